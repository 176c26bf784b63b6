package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// savedView is a view that the role may see.
type savedView struct {
	name, description string
	// plan is nil, and err says why, if it does not bind.
	plan *plan.Complete
	err  *catalog.Error
}

// views binds those that the role may see, in the order of their names.
func (c *call) views(ctx context.Context) (all []savedView, err error) {
	for _, name := range slices.Sorted(maps.Keys(c.view.SavedViews())) {
		if c.view.SavedView(name) != name {
			continue // an entity has its name
		}
		v := savedView{name: name, description: c.view.SavedViews()[name].Description}
		if v.plan, err = c.complete(ctx, name, ""); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			v.err = catalog.AsError(err)
		}
		if v.err == nil || v.err.Code != catalog.UnknownEntity {
			all = append(all, v)
		}
	}
	return all, nil
}

// complete plans the reading of a whole entity or view, with its named fields.
func (c *call) complete(ctx context.Context, name, asOf string) (*plan.Complete, error) {
	aside := *c // planning would overwrite the request's joins
	return planned(ctx, &aside, func(given bind.Context) (*plan.Complete, error) { return plan.Whole(given, name, asOf) })
}

// stored returns the entity that a name means, for a tool that needs snapshots of its own. what names its work.
func (c *call) stored(ctx context.Context, name, what string) (*catalog.Entity, error) {
	if _, err := c.view.Name(name); err == nil { // any other name must fail just as a hidden view does
		return c.view.Entity(name)
	}
	p, err := c.complete(ctx, name, "")
	if err != nil {
		return nil, err
	}
	return nil, catalog.Errorf(catalog.InvalidRequest, "%s is a view, which has no %s of its own", catalog.Quote(p.Name), what).
		Fix("ask of what it reads, such as %s", catalog.Quote(p.Reads[0].Name)).At("entity")
}

// listedView does not count the view's rows, which would run it.
func (c *call) listedView(ctx context.Context, v savedView) (listed result.ListedEntity, err error) {
	listed = result.ListedEntity{Name: v.name, Kind: result.ViewKind, Description: v.description, Freshness: []result.Freshness{}, Error: v.err}
	if v.plan == nil {
		return listed, nil
	}
	listed.FieldCount, listed.Restricted = new(len(v.plan.Fields)), v.plan.Restricted()
	listed.NullBecause = map[string]result.Reason{"rows": result.NotCounted}
	listed.Freshness, err = c.freshness(ctx, v.plan.Reads...)
	return listed, err
}

// describeView runs a view to describe its rows.
func (c *call) describeView(ctx context.Context, req query.Describe) (*result.Description, error) {
	p, err := c.complete(ctx, req.Entity, req.AsOf)
	if err != nil {
		return nil, err
	}
	e := &catalog.Entity{
		Name: p.Name, Description: c.view.SavedViews()[p.Name].Description, Stamp: new(catalog.Snapshot), Fields: fieldsOf(p, nil), Redacted: p.Withheld,
		Definitions: cmp.Or(p.Definer, new(catalog.Entity)).Definitions, DefaultPageSize: p.Root.DefaultPageSize, MaxPageSize: p.Root.MaxPageSize,
	}
	fields, err := c.chooseFields(e, p.Definer, req.Fields)
	if err := cmp.Or(err, c.bind(p.Input, e.FieldNames())); err != nil {
		return nil, err
	}
	if e.Stamp.Rows, err = c.profileOf(ctx, p, fields); err != nil {
		return nil, err
	}
	d := c.describe(e)
	d.Kind, d.Restricted, d.Snapshots = result.ViewKind, p.Restricted(), []result.ListedSnapshot{}
	if d.Key, d.NullBecause = p.CertainKey(), nil; d.Key == nil {
		d.NullBecause = map[string]result.Reason{"key": result.Unchecked}
	}
	d.Relationships = []result.Relationship{}
	for _, way := range p.Ways() {
		d.Relationships = append(d.Relationships, relationshipOf(way.Relationship, way.Own))
	}
	if err := c.describeReads(ctx, d, p); err != nil {
		return nil, err
	}
	for _, caveat := range p.Caveats {
		if p.Definer == nil || caveat.Entity.Name != p.Definer.Name {
			d.Caveats = append(d.Caveats, caveat.Caveat)
		}
	}
	c.addMeaning(ctx, d, p.Definer)
	return d, cmp.Or(ctx.Err(), c.addFields(d, e, fields))
}

// describeReads adds to a view's description the age, the definitions and the findings of what it reads.
func (c *call) describeReads(ctx context.Context, d *result.Description, p *plan.Complete) error {
	pg, err := c.pager(p.Input)
	if err != nil {
		return err
	}
	texts, _, err := definitions(ctx, pg, p.Input)
	if err != nil {
		return err
	}
	room, all := c.view.Limits().MaxResponseBytes/4, &result.Findings{}
	d.Definitions, d.DefinitionsCount = abridged(texts, room)
	for _, e := range p.Reads {
		if e, err = c.examineFields(ctx, e, e.Fields); err != nil {
			return err
		}
		found := findingsOf(e)
		all.Findings, all.Expected = append(all.Findings, found.Findings...), append(all.Expected, found.Expected...)
	}
	addFindings(d, all, room)
	d.Freshness, err = c.freshness(ctx, p.Reads...)
	return err
}

// fieldsOf returns the fields of a plan that an entity, which may be nil, does not store. Each one's index is its place in the plan.
func fieldsOf(p *plan.Complete, e *catalog.Entity) (fields []*catalog.Field) {
	for i, v := range p.Fields {
		f := &catalog.Field{Name: v.Name, Type: v.Expr.Type(), Index: i, Amount: catalog.Amount{Unit: v.Unit}}
		if len(v.Sources) == 1 && v.Sources[0].Fidelity == ir.Identical && !v.Sources[0].Aggregated {
			f.Description = v.Sources[0].Field.Description
		}
		if d := cmp.Or(p.Definer, new(catalog.Entity)).Definition(v.Name); d != nil && d.Kind == catalog.NamedField {
			f.Description, f.UnitField, f.Additive = d.Description, d.UnitField, d.Additive
		}
		if e == nil || i >= len(e.Fields) {
			fields = append(fields, f)
		}
	}
	return fields
}

// profileOf measures some of [fieldsOf], and counts the rows.
func (c *call) profileOf(ctx context.Context, p *plan.Complete, fields []*catalog.Field) (rows int64, err error) {
	pg, err := c.pager(p.Input)
	if err != nil {
		return 0, err
	}
	if rows, err = recallCount(ctx, pg, p.Count); err != nil || len(fields) == 0 {
		return rows, err
	}
	from, err := sqlgen.Select(p.Rows)
	if err != nil {
		return 0, err
	}
	aliases := make([]string, len(p.Fields))
	for i := range aliases {
		aliases[i] = sqlgen.StoredColumn(i)
	}
	from.SQL = "(" + from.SQL + ") AS worked(" + strings.Join(append(aliases, "rowid"), ", ") + ")"
	r := &rowsInScope{Source: sourceOf(pg, from), known: c.measured.of(from)}
	profiles, err := r.profiles(ctx, fields)
	for i, measured := range profiles {
		fields[i].Profile = measured
	}
	return rows, err
}
