package meaning

import (
	"context"
	"maps"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
)

// Undefined reports a name that was removed.
type Undefined struct {
	Edit
	// Formula is what it stood for. A relationship has none.
	Formula string `json:"formula,omitempty"`
}

// Undefine removes a named field, filter or measure, or else a declared relationship.
func Undefine(ctx context.Context, s *store.Store, entity, name string) (*Undefined, error) {
	u := &undefiner{Undefined{Edit: Edit{Change: Removed, Entity: entity, Name: name}}}
	return &u.Undefined, apply(ctx, s, u, &u.Edit)
}

// Names lists what [Undefine] can remove from an entity.
func Names(conf catalog.EntityConfig) (names []string) {
	for _, u := range removable(conf) {
		names = append(names, u.Name)
	}
	return names
}

// removable reads the file alone, so that what does not bind, or is not loaded, can be removed too.
func removable(conf catalog.EntityConfig) (all []Undefined) {
	add := func(kind catalog.DefinitionKind, name string, formula catalog.Formula) {
		if formula.Text != "" {
			all = append(all, Undefined{Edit{Kind: string(kind), Name: name}, formula.Text})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(conf.Fields)) {
		add(catalog.NamedField, name, conf.Fields[name].Formula)
	}
	for _, name := range slices.Sorted(maps.Keys(conf.Filters)) {
		add(catalog.NamedFilter, name, conf.Filters[name].Formula)
	}
	for _, name := range slices.Sorted(maps.Keys(conf.Measures)) {
		add(catalog.NamedMeasure, name, conf.Measures[name].Formula)
	}
	for _, name := range slices.Sorted(maps.Keys(conf.Relationships)) {
		all = append(all, Undefined{Edit: Edit{Kind: relationshipKind, Name: name}})
	}
	return all
}

type undefiner struct{ Undefined }

func (u *undefiner) propose(_ context.Context, before *draft, p *patch) error {
	e, unknown := before.entity(u.Entity)
	if unknown == nil {
		u.Entity = e.Name
	}
	key, conf := before.settings(u.Entity)
	all := removable(conf)
	switch i := catalog.Match(all, func(have Undefined) string { return have.Name }, u.Name); {
	case i >= 0:
		u.Kind, u.Name, u.Formula = all[i].Kind, all[i].Name, all[i].Formula
		p.remove(placeOf(key, u.Kind, u.Name))
		return nil
	case all != nil:
		return catalog.Errorf(catalog.UnknownField, "candor.yaml defines no %s for %s", catalog.Quote(u.Name), catalog.Quote(u.Entity)).Suggest(u.Name, Names(conf))
	case unknown != nil:
		return unknown
	}
	return catalog.Errorf(catalog.UnknownField, "candor.yaml defines nothing for %s", catalog.Quote(u.Entity)).Fix("name an entity that has a definition or a link")
}

func (*undefiner) try(context.Context, *draft, *draft) error { return nil }
