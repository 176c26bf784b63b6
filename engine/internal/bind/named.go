package bind

import (
	"slices"
	"sync"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
)

// named is a query's result, as later ones can use it.
type named struct {
	*Query
	shared         *ir.Shared
	fields         []*ir.Value
	withheld       []string
	rowID, present ir.Expr
	// row identifies its rows, in all of which the constant keys are the same.
	row      *ir.Key
	constant []*ir.Key
	level    *ir.Value
	// ways lists the relationships that it keeps, with their keys among its fields.
	ways func() []*relationship
	// savedAs is set if it is a view. savedIn and savedAt are then the state and the clock that it was asked for in.
	savedAs string
	savedIn *catalog.View
	savedAt *literal.Clock
}

// share closes the query that is being bound, and makes its result. allFields means that it names none.
func (b *binder) share(s *selection, allFields bool) *named {
	q := b.query
	r := &named{Query: q, fields: q.Outputs, row: s.row, constant: q.Filter.fixed(), level: s.Level}
	standsFor := map[*ir.Key]*ir.Value{}
	if g := q.Groups; g != nil {
		b.shareGroups(g)
		r.row, r.level = g.Key, g.Level
		r.fields = slices.Concat(r.fields, g.marks())
		for i, key := range g.Keys {
			standsFor[g.gathers[i]] = key
		}
	} else {
		for _, v := range q.Outputs {
			if standsFor[v.Identity] == nil || slices.Contains(s.root.Fields, v) { // a field itself goes before a copy
				standsFor[v.Identity] = v
			}
		}
	}
	if allFields && q.Groups == nil {
		r.withheld = s.withheld()
	}
	r.ways = sync.OnceValue(func() []*relationship { return s.keptWays(r.fields, standsFor) })
	q.Repeatable = q.Repeatable || !stable(q.SortedBy...) || q.Groups != nil && !q.Groups.Having.Stable()

	rows, order := ir.Builder{Node: q.Kept()}, q.Order()
	if q.Limit > 0 {
		q.cutAt(q.Limit, rows.Node)
		rows.Node = &ir.Limit{Input: rows.Node, By: order, N: q.Limit}
	}
	if q.Limit == 1 {
		r.constant = append(r.constant, r.row)
	}
	if len(order) == 1 && order[0].Expr == q.From.RowID {
		r.rowID = q.From.RowID
	} else {
		r.rowID = rows.Column("row", &ir.Window{Reduce: *ir.Aggregated(ir.RowNumber, ir.Integer, nil), By: order})
	}
	r.present = rows.Column("present", ir.Always)
	b.shared++
	r.shared = &ir.Shared{Input: rows.Node, Number: b.shared}
	return r
}

// uniqueKeys lists sets of the result's fields that are certain to tell its rows apart.
func (r *named) uniqueKeys() [][]*ir.Value {
	switch g := r.Groups; {
	case r.Limit == 1:
		return [][]*ir.Value{{}}
	case g != nil && g.Level == nil:
		return [][]*ir.Value{g.Keys}
	case g != nil || r.Multiplied:
		return nil
	}
	lost := func(v *ir.Value) bool { return !slices.Contains(r.fields, v) }
	return slices.DeleteFunc(slices.Clone(r.From.uniqueKeys()), func(key []*ir.Value) bool { return slices.ContainsFunc(key, lost) })
}

// keptWays lists the catalog's relationships, of the rows or of any that their paths reach, whose keys are all kept.
func (s *selection) keptWays(fields []*ir.Value, standsFor map[*ir.Key]*ir.Value) []*relationship {
	var kept []*relationship
	for _, at := range append([]*step{s.root}, s.steps...) {
		for _, r := range at.relationships() {
			way := *r
			way.own = nil
			for _, key := range r.own {
				if slices.Contains(fields, key) { // a key itself goes before a copy
					way.own = append(way.own, key)
				} else if v := standsFor[key.Identity]; v != nil && v.Kind() == key.Kind() {
					way.own = append(way.own, v)
				}
			}
			taken := slices.ContainsFunc(kept, func(have *relationship) bool { return have.Name == r.Name })
			if len(way.own) == len(r.own) && !taken && (r.Err == nil || at == s.root) {
				kept = append(kept, &way)
			}
		}
	}
	return kept
}

// use reads a result. prefix starts the label of each field.
func (b *binder) use(result *named, prefix string) *Relation {
	node := &ir.Use{Of: result.shared, Columns: map[*ir.Column]ir.Expr{}}
	column := func(label string, e ir.Expr) ir.Expr {
		if e == nil {
			return nil
		}
		c := ir.NewColumn(label, e)
		node.Columns[c] = e
		return c
	}
	reuse := ir.NewReuse(result.Name, prefix, result.row, result.constant)
	values := map[*ir.Value]*ir.Value{}
	value := func(old *ir.Value) *ir.Value {
		if old != nil && values[old] == nil {
			v := reuse.Value(old, column("field", old.Expr))
			v.Why, v.Skipped = column("why", old.Why), column("skipped", old.Skipped)
			v.Rows, v.Flaws = func() ir.Node { return node }, reuse.Flaws(old.Flaws, column)
			values[old] = v
		}
		return values[old]
	}
	r := &Relation{
		Name: result.Name, Result: result.Query, Root: result.From.Root, SnapshotAt: result.From.SnapshotAt, Node: node,
		Withheld: result.withheld, Key: reuse.Row, Present: column("present", result.present), Level: value(result.level),
		Flaws: reuse.Flaws(result.Result().Flaws, column),
	}
	r.RowID, _ = column("row", result.rowID).(*ir.Column)
	for _, old := range result.fields {
		r.Fields = append(r.Fields, value(old))
	}
	for _, key := range result.uniqueKeys() {
		mapped := []*ir.Value{}
		for _, old := range key {
			mapped = append(mapped, value(old))
		}
		r.unique = append(r.unique, mapped)
	}
	r.relationships = sync.OnceValue(func() []*relationship {
		var ways []*relationship
		for _, old := range result.ways() {
			way := *old
			way.own = nil
			for _, key := range old.own {
				way.own = append(way.own, value(key))
			}
			ways = append(ways, &way)
		}
		return ways
	})
	b.inherit(result.Query, reuse, r)
	if m := result.From.meanings; m != nil && result.passesOn {
		b.withMeanings(r, m.view, m.entity, prefix)
	}
	return r
}

// inherit ties the timelines of a use to the query that filtered them.
func (b *binder) inherit(from *Query, reuse *ir.Reuse, r *Relation) {
	b.query.Repeatable = b.query.Repeatable || from.Repeatable
	for line, old := range reuse.Lines {
		line.SnapshotAt = from.SnapshotAt(old)
		b.query.Upstream[line] = Upstream{Query: from, Line: old}
	}
	for _, v := range r.Fields {
		if v.Time != nil && len(v.Time.Moves) > 0 && from.Clock.ZoneOf(v.Time.Line.Of.Kind()).String() != b.clock.ZoneOf(v.Time.Line.Of.Kind()).String() {
			v.StartTimeline() // its buckets are those of another zone
		}
	}
}
