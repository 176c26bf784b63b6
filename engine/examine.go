package engine

import (
	"context"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/findings"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// examine returns a copy of an entity with the findings of some of its fields and,
// if rows is set, those of its rows. What the snapshot does not hold for this view is
// worked out from the rows in scope and the visible fields, and remembered.
func (c *call) examine(ctx context.Context, e *catalog.Entity, fields []int, rows bool) (*catalog.Entity, error) {
	examined := withOwnFields(e)
	var unknown []*catalog.Field
	for _, i := range slices.Compact(slices.Sorted(slices.Values(fields))) {
		if e.Fields[i].Findings == nil {
			unknown = append(unknown, examined.Fields[i])
		}
	}
	rows = rows && e.Findings == nil
	if len(unknown) == 0 && !rows {
		return examined, nil
	}
	aside := *c // planning the scope would overwrite the request's joins
	r, err := aside.inScope(ctx, e)
	if err != nil {
		return nil, err
	}
	if rows {
		if examined.Findings, err = r.rowFindings(ctx); err != nil {
			return nil, err
		}
	}
	found, err := r.fieldFindings(ctx, unknown)
	if err != nil {
		return nil, err
	}
	for i, f := range unknown {
		if f.Findings = found[i]; e.HoldsUnits(f) { // its profile lists them
			profiles, err := r.profiles(ctx, unknown[i:i+1])
			if err != nil {
				return nil, err
			}
			f.Profile = profiles[0]
		}
	}
	return examined, nil
}

func (r *rowsInScope) fieldFindings(ctx context.Context, fields []*catalog.Field) ([]*catalog.FieldFindings, error) {
	return r.known.findings.ofFields(fields, func(missing []*catalog.Field) ([]*catalog.FieldFindings, error) {
		t, columns, err := r.table(ctx, missing)
		if err != nil {
			return nil, err
		}
		return t.OfFields(ctx, columns)
	})
}

func (r *rowsInScope) rowFindings(ctx context.Context) (*catalog.RowFindings, error) {
	e := r.entity
	return r.known.rowFindings(e, func() ([]catalog.Finding, error) {
		t, columns, err := r.table(ctx, e.Fields)
		if err != nil {
			return nil, err
		}
		return t.OfRows(ctx, columns, findings.Known{Entity: e.Name, Key: e.DeclaredKey, KeyCheck: e.Stamp.DeclaredKey, KeptTotals: e.Stamp.KeptTotals})
	})
}

func (r *rowsInScope) table(ctx context.Context, fields []*catalog.Field) (*findings.Table, []*findings.Field, error) {
	rows, err := r.count(ctx)
	if err != nil {
		return nil, nil, err
	}
	profiles, err := r.profiles(ctx, fields)
	if err != nil {
		return nil, nil, err
	}
	columns := make([]*findings.Field, len(fields))
	for i, f := range fields {
		columns[i] = &findings.Field{Name: f.StoredName(), SQL: sqlgen.StoredColumn(f.Index), Type: f.Type, Profile: profiles[i]}
	}
	return &findings.Table{Source: r.Source, Rows: rows, Narrowed: r.entity.Narrowed()}, columns, nil
}
