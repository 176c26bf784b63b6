package engine

import (
	"context"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
)

// Names are those that the role can use on an entity or a view.
type Names struct {
	// Fields are stored or named, and Paths lead one step on to those of a partner.
	Fields, Paths     []string
	Filters, Measures []string
	// ToMany are the relationships that lead to many rows, and ToManyFields the fields and measures of those rows.
	ToMany, ToManyFields []string
	Functions            []string
}

// ViewNames lists the views that the role can use. On any failure there are none.
func (e *Engine) ViewNames(ctx context.Context) (names []string) {
	_ = e.unlogged(ctx, func(c *call) error {
		views, err := c.views(ctx)
		for _, v := range views {
			if v.err == nil {
				names = append(names, v.name)
			}
		}
		return err
	})
	return names
}

// NamesIn returns those of an entity or a view. On any failure there are none.
func (e *Engine) NamesIn(ctx context.Context, entity string) (names Names) {
	_ = e.unlogged(ctx, func(c *call) error {
		p, err := c.complete(ctx, entity, "")
		if err != nil {
			return err
		}
		if p.Definer != nil {
			names = c.usable(p.Definer)
		}
		names.Fields = ir.Names(p.Fields)
		for _, f := range funcs.All() {
			names.Functions = append(names.Functions, f.Name)
		}
		for _, way := range p.Ways() {
			theirs := c.usable(way.To)
			if way.ToMany {
				names.ToMany = append(names.ToMany, way.Name)
				names.ToManyFields = slices.Concat(names.ToManyFields, theirs.Fields, theirs.Filters, theirs.Measures)
				continue
			}
			for _, name := range append(theirs.Fields, theirs.Filters...) {
				names.Paths = append(names.Paths, way.Name+"."+name)
			}
		}
		return nil
	})
	return names
}

// usable names an entity's fields, and its definitions that the role may see and that bind.
func (c *call) usable(e *catalog.Entity) Names {
	names := Names{Fields: e.FieldNames()}
	lists := map[catalog.DefinitionKind]*[]string{catalog.NamedField: &names.Fields, catalog.NamedFilter: &names.Filters, catalog.NamedMeasure: &names.Measures}
	for _, d := range c.defined(e) {
		if d.Usable() {
			*lists[d.Kind] = append(*lists[d.Kind], d.Name)
		}
	}
	return names
}
