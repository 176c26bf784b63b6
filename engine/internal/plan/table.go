package plan

import (
	"slices"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// table is an entity's rows in the caller's scope.
type table struct {
	entity *catalog.Entity
	node   Node
	rowID  *Column
	// columns are by the index of their fields.
	columns map[int]*Column
}

// scan is the only way to read an entity, and so the one place that a row filter applies.
func (b *binder) scan(e *catalog.Entity) (*table, error) {
	if !slices.ContainsFunc(b.reads, func(have *catalog.Entity) bool { return have.Stamp.ID == e.Stamp.ID }) {
		b.reads = append(b.reads, e)
	}
	if e.RowFilter != nil {
		t, err := b.scanFiltered(e)
		if err != nil { // the cause would show the filter
			return nil, cannotBind(e)
		}
		return t, nil
	}
	b.snapshots = append(b.snapshots, e.Stamp)
	t := &table{entity: e, rowID: &Column{Label: "row", Of: integer}, columns: map[int]*Column{}}
	scan := &Scan{SnapshotID: e.Stamp.ID, RowID: t.rowID, Stored: map[*Column]int{}}
	for _, f := range e.Fields {
		t.columns[f.Index] = &Column{Label: f.Name, Of: f.Type}
		scan.Stored[t.columns[f.Index]] = f.Index
	}
	t.node = scan
	return t, nil
}

func cannotBind(e *catalog.Entity) error {
	return catalog.Errorf(catalog.Forbidden, "This role's row filter does not fit this snapshot of %s, so none of its rows may be read; the store's owner must mend the filter in candor.yaml.", catalog.Quote(e.Name))
}

func (b *binder) scanFiltered(e *catalog.Entity) (*table, error) {
	inner := &binder{view: b.view.Unbound(), zone: time.UTC, known: b.known, unbound: true}
	whole, err := inner.view.Snapshot(e.Entry())
	if err != nil {
		return nil, err
	}
	s, err := inner.open(whole)
	if err != nil {
		return nil, err
	}
	filter, err := query.Decode[query.Filter](e.RowFilter)
	if err != nil {
		return nil, err
	}
	keep, err := inner.filter(s, filter, "", 0)
	if err != nil || keep == nil {
		return nil, cannotBind(e)
	}
	b.snapshots, b.needs = append(b.snapshots, inner.snapshots...), append(b.needs, inner.needs...)
	return &table{entity: e, node: filtered(s.node, keep.expr()), rowID: s.root.rowID, columns: s.root.columns}, nil
}

func (t *table) operand(f *catalog.Field) *operand {
	o := &operand{
		name: f.Name, expr: t.columns[f.Index], nullable: f.Profile == nil || f.Profile.Nulls > 0, digits: f.Type.WholeDigits(),
		field: f, entity: t.entity, over: func() Node { return t.node },
	}
	if p := f.Profile; p != nil && p.Min != nil && f.Type.Kind.Exact() {
		o.digits = max(wholeDigitsOf(*p.Min), wholeDigitsOf(*p.Max))
	}
	return o
}

func wholeDigitsOf(number string) int {
	whole, _, _ := strings.Cut(strings.TrimLeft(number, "-0"), ".")
	return len(whole)
}

// Scoped is an entity's rows in the caller's scope, for those who measure them.
type Scoped struct {
	Input
	// Rows yields every visible field, Count their number, and Span the ends of the entity's timeField.
	Rows, Count, Span Select
}

// Scope plans the reading of a whole entity.
func Scope(view *catalog.View, e *catalog.Entity, known Facts) (*Scoped, error) {
	b := &binder{view: view, zone: time.UTC, known: known}
	t, err := b.scan(e)
	if err != nil {
		return nil, err
	}
	s := &Scoped{Input: b.input(), Rows: Select{From: t.node}, Count: summary(t.node, countOf(nil))}
	for _, f := range e.Fields {
		s.Rows.Add(t.columns[f.Index])
	}
	if e.TimeField != nil {
		s.Span = t.operand(e.TimeField).ends()
	}
	return s, nil
}

// summary yields one row of aggregates.
func summary(from Node, aggregates ...Expr) Select {
	a, s := &Aggregate{Input: from}, Select{}
	for _, e := range aggregates {
		s.Add(a.measure("n", e))
	}
	s.From = a
	return s
}

// ends yields the least and greatest of the value.
func (o *operand) ends() Select {
	return summary(o.over(), reduce(Min, o.expr.Type(), nil, o.expr), reduce(Max, o.expr.Type(), nil, o.expr))
}
