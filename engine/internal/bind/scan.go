package bind

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/traps"
)

// stored returns the value of one of the entity's fields.
func (r *Relation) stored(f *catalog.Field) *ir.Value {
	return r.Fields[slices.IndexFunc(r.Entity.Fields, func(have *catalog.Field) bool { return have.Index == f.Index })]
}

// Whole binds the reading of all of an entity's rows in scope.
func Whole(ctx Context, e *catalog.Entity) (*Relation, Input, error) {
	b := newBinder(ctx)
	r, err := b.scan(b.View, e, "")
	return r, b.finishInput(), err
}

// scan is the only way to read an entity, and so the one place that a row filter
// or an exclude applies. prefix starts the label of each field.
func (b *binder) scan(view *catalog.View, e *catalog.Entity, prefix string) (*Relation, error) {
	if !slices.ContainsFunc(b.input.Reads, func(have *catalog.Entity) bool { return have.Stamp.ID == e.Stamp.ID }) {
		b.input.Reads = append(b.input.Reads, e)
	}
	b.query.Scans = append(b.query.Scans, e)
	r := &Relation{Name: e.Name, Entity: e, Root: e, SnapshotAt: e.Stamp.SnapshotAt, Withheld: e.Redacted, Key: new(ir.Key)}
	byIndex, err := b.columns(view, r)
	if err != nil {
		return nil, err
	}
	examined := b.examined(e)
	for _, f := range examined.Fields {
		origin := &ir.Origin{Label: prefix + f.Name, Entity: e, Field: f, Rows: r.Node, Column: byIndex[f.Index]}
		if f.Findings != nil {
			origin.Step = f.Findings.Step
			origin.Gaps = slices.DeleteFunc(slices.Clone(f.Findings.Found), func(found catalog.Finding) bool { return found.Code != catalog.GapInData || e.Expects(found) })
		}
		r.Fields = append(r.Fields, ir.Stored(origin, r.Key))
	}
	if len(e.DeclaredKey) > 1 {
		if key, _ := e.Key(); key != nil {
			r.Key.FollowsFrom(ir.Identities(r.storedAll(key))...)
		}
	}
	stored := traps.Stored{Fields: r.Fields, RowID: r.RowID, Key: r.Key}
	stored.Set(examined, prefix)
	r.Flaws, r.Present, r.relationships = stored.Flaws, r.RowID, relationshipsOf(view, r)
	b.withMeanings(r, view, e, prefix)
	return r, nil
}

func (r *Relation) storedAll(fields []*catalog.Field) []*ir.Value {
	values := make([]*ir.Value, len(fields))
	for i, f := range fields {
		values[i] = r.stored(f)
	}
	return values
}

// columns gives a relation its node and row id, and returns its columns by the indexes of their fields.
func (b *binder) columns(view *catalog.View, r *Relation) (map[int]*ir.Column, error) {
	e := r.Entity
	if e.Narrowed() {
		return b.narrowedColumns(view, r)
	}
	b.input.Snapshots = append(b.input.Snapshots, e.Stamp)
	scan := &ir.Scan{SnapshotID: e.Stamp.ID, Rows: e.Stamp.Rows, RowID: &ir.Column{Label: "row", Of: ir.Integer}, Stored: map[*ir.Column]int{}}
	columns := map[int]*ir.Column{}
	cleaned := &ir.Project{Input: scan}
	for _, f := range e.Fields {
		c := &ir.Column{Label: f.Name, Of: f.Type}
		if f.Cleaning != nil {
			raw := &ir.Column{Label: f.Name, Of: f.Cleaning.Stored}
			columns[f.Index], scan.Stored[raw] = c, f.Index
			cleaned.Adds = append(cleaned.Adds, ir.Definition{Column: c, Expr: funcs.Cleaned(raw, f.Cleaning, f.Type)})
			continue
		}
		if p := f.Profile; p != nil && p.Min != nil && f.Type.Kind.Exact() {
			ir.Bounded(c, max(ir.WholeDigitsOf(*p.Min), ir.WholeDigitsOf(*p.Max)))
		}
		if f.Type == ir.Float {
			c = ir.StoredFloat(f.Name, f.Profile)
		}
		columns[f.Index], scan.Stored[c] = c, f.Index
	}
	if r.Node, r.RowID = scan, scan.RowID; cleaned.Adds != nil {
		r.Node = cleaned
	}
	return columns, nil
}
