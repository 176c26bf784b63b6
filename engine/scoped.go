package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/internal/profile"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// What a manifest says of an entity counts all its rows. Under a row filter, the
// same things are measured here on the rows in scope.

func (c *call) scope(ctx context.Context, e *catalog.Entity) (*plan.Scoped, *pager.Pager, error) {
	s, err := planned(ctx, c, func(given bind.Context) (*plan.Scoped, error) { return plan.Scope(given, e) })
	if err != nil {
		return nil, nil, err
	}
	pg, err := c.pager(s.Input)
	return s, pg, err
}

func (c *call) rowCount(ctx context.Context, e *catalog.Entity) (int64, error) {
	if !e.Narrowed() {
		return e.Stamp.Rows, nil
	}
	s, pg, err := c.scope(ctx, e)
	if err != nil {
		return 0, err
	}
	return recallCount(ctx, pg, s.Count)
}

// timeSpan returns the ends of an entity's timeField.
func (c *call) timeSpan(ctx context.Context, e *catalog.Entity) (from, through *catalog.Value, err error) {
	if f := e.TimeField; f.Profile != nil {
		return new(valueOf(f.Type.Kind, f.Profile.Min)), new(valueOf(f.Type.Kind, f.Profile.Max)), nil
	}
	s, pg, err := c.scope(ctx, e)
	if err != nil {
		return nil, nil, err
	}
	ends, err := pg.Recall(ctx, s.Span)
	if err != nil {
		return nil, nil, err
	}
	return &ends[0][0], &ends[0][1], nil
}

// rowsInScope is an entity as a relation to measure, and what has been measured of it.
type rowsInScope struct {
	profile.Source
	entity *catalog.Entity
	// count returns the number of rows.
	count func(context.Context) (int64, error)
	known *measurements
}

// inScope returns an entity's rows. Its columns are named as the stored ones, rowid included.
func (c *call) inScope(ctx context.Context, e *catalog.Entity) (*rowsInScope, error) {
	r := &rowsInScope{entity: e, count: func(context.Context) (int64, error) { return e.Stamp.Rows, nil }}
	from, in := sqlgen.Statement{SQL: sqlgen.Table(e.Stamp.ID)}, bind.Input{Snapshots: []*catalog.Snapshot{e.Stamp}}
	if e.Altered() {
		s, pg, err := c.scope(ctx, e)
		if err != nil {
			return nil, err
		}
		if from, err = sqlgen.Select(s.Placed); err != nil {
			return nil, err
		}
		var aliases []string
		for _, f := range e.Fields {
			aliases = append(aliases, sqlgen.StoredColumn(f.Index))
		}
		from.SQL = "(" + from.SQL + ") AS scoped(" + strings.Join(append(aliases, "rowid"), ", ") + ")"
		in = s.Input
		if e.Narrowed() {
			r.count = func(ctx context.Context) (int64, error) { return recallCount(ctx, pg, s.Count) }
		}
	}
	pg, err := c.pager(in)
	if err != nil {
		return nil, err
	}
	r.Source, r.known = sourceOf(pg, from), c.measured.of(from)
	return r, nil
}

func sourceOf(pg *pager.Pager, from sqlgen.Statement) profile.Source {
	return profile.Source{From: from.SQL, Query: func(ctx context.Context, sql string) (*duck.Table, error) {
		return pg.Run(ctx, sqlgen.Statement{SQL: sql, Params: from.Params})
	}}
}

// profiles returns the profiles of some fields, measuring those that are neither stored nor remembered.
func (r *rowsInScope) profiles(ctx context.Context, fields []*catalog.Field) ([]*catalog.Profile, error) {
	unknown := slices.DeleteFunc(slices.Clone(fields), func(f *catalog.Field) bool { return f.Profile != nil })
	measured, err := r.known.profiles.ofFields(unknown, func(missing []*catalog.Field) ([]*catalog.Profile, error) {
		columns := make([]profile.Column, len(missing))
		for i, f := range missing {
			columns[i] = profile.Column{SQL: sqlgen.StoredColumn(f.Index), Type: f.Type}
		}
		_, profiles, err := profile.Measure(ctx, r.Source, columns)
		return profiles, err
	})
	if err != nil {
		return nil, err
	}
	all := make([]*catalog.Profile, len(fields))
	for i, f := range fields {
		if all[i] = f.Profile; f.Profile == nil {
			all[i], measured = measured[0], measured[1:]
		}
	}
	return all, nil
}

// profiled returns an entity with its count of rows, and a profile of every field.
func (c *call) profiled(ctx context.Context, e *catalog.Entity) (*catalog.Entity, error) {
	if !e.Altered() {
		return e, nil
	}
	r, err := c.inScope(ctx, e)
	if err != nil {
		return nil, err
	}
	measured := withOwnFields(e)
	measured.Stamp = new(*e.Stamp)
	if measured.Stamp.Rows, err = r.count(ctx); err != nil {
		return nil, err
	}
	profiles, err := r.profiles(ctx, e.Fields)
	for i, p := range profiles {
		measured.Fields[i].Profile = p
	}
	return measured, err
}

// withOwnFields returns a copy of an entity whose fields may be changed.
func withOwnFields(e *catalog.Entity) *catalog.Entity {
	own := *e
	own.Fields = make([]*catalog.Field, len(e.Fields))
	for i, f := range e.Fields {
		own.Fields[i] = new(*f)
		if f == e.TimeField {
			own.TimeField = own.Fields[i]
		}
	}
	return &own
}
