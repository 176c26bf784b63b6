package bind

import (
	"slices"

	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

// Groups are the groups of a query, before Having.
type Groups struct {
	*Frame
	Keys []*ir.Value
	// Size counts each group's rows.
	Size   ir.Expr
	Having *Predicate
	// RolledUp lists the keys that subtotals roll up, from the last. The frame's Level says how many a group does.
	RolledUp []*ir.Value
	// Rest is set if a key has a top.
	Rest *Rest
	// Filled is set if gaps are filled.
	Filled *Filled
	// Unpivoted, if these groups are a pivot's, are those that it was made from.
	Unpivoted *Groups

	// gathers stands, for each key, for the value of the rows that it was made from.
	gathers []*ir.Key
	// made makes the groups from the rows, and is nil after a pivot. shared reads them, if they have been shared.
	made   *ir.Aggregate
	shared *ir.Use
}

// CanMeasure reports whether [Groups.Measure] may be called.
func (g *Groups) CanMeasure() bool { return g.made != nil && g.Filled == nil }

// Measure gives each group one more aggregate of its rows.
func (g *Groups) Measure(value ir.Expr) ir.Expr {
	c := ir.NewColumn("n", value)
	g.made.Measures = append(g.made.Measures, ir.Definition{Column: c, Expr: value})
	if g.shared != nil {
		g.shared.Columns[c] = c
	}
	return c
}

// Plain returns the grouping of the rows that match, if it has keys and nothing else stands between the two.
func (g *Groups) Plain() *ir.Aggregate {
	if !g.CanMeasure() || len(g.Keys) == 0 || g.Level != nil || g.Rest != nil {
		return nil
	}
	return g.made
}

// shareGroups has a statement make some groups once, though it may read them for their counts and ties too.
func (b *binder) shareGroups(g *Groups) {
	b.shared++
	g.shared = ir.UseAsItIs(&ir.Shared{Input: g.Node, Number: b.shared})
	g.Node = g.shared
}

// Rest marks the groups that gather the values of a key beyond its top.
type Rest struct {
	Key *ir.Value
	// Is is true of those groups, and Values counts the values in each.
	Is, Values *ir.Value
}

// The fields that mark subtotals and gathered values in a named result.
const (
	levelField = "_level"
	otherField = result.OtherNote
)

// marks lists the fields that tell special groups from the others.
func (g *Groups) marks() []*ir.Value {
	var marks []*ir.Value
	if g.Level != nil {
		marks = append(marks, g.Level)
	}
	if g.Rest != nil {
		marks = append(marks, g.Rest.Values)
	}
	return marks
}

// IsRolledUp is true of the subtotals in which a key is rolled up.
func (g *Groups) IsRolledUp(key *ir.Value) ir.Expr {
	if i := slices.Index(g.RolledUp, key); i >= 0 {
		return ir.Test(ir.AtLeast, g.Level.Expr, ir.Int(len(g.RolledUp)-i))
	}
	return ir.Never
}

// IsPlain is true of the groups that are no subtotals.
func (g *Groups) IsPlain() ir.Expr {
	if g.Level == nil {
		return ir.Always
	}
	return ir.Test(ir.Equal, g.Level.Expr, ir.Int(0))
}

// IsRest is true of the groups that gather the rest of a key's values.
func (g *Groups) IsRest(key *ir.Value) ir.Expr {
	if g.Rest == nil || g.Rest.Key != key {
		return ir.Never
	}
	return g.Rest.Is.Expr
}

// apart lists what must partition the groups too, when some keys do: a subtotal's
// null, or that of the rest, is not a key's own.
func (g *Groups) apart(per []ir.Expr) []*ir.Value {
	var more []*ir.Value
	if g.Level != nil {
		more = append(more, g.Level)
	}
	if g.Rest != nil && slices.Contains(per, g.Rest.Key.Expr) {
		more = append(more, g.Rest.Is)
	}
	return more
}

// mark returns a column of the compiler's own as a value of the groups.
func (g *Groups) mark(name string, column ir.Expr) *ir.Value {
	v := ir.Element(column, ir.Grain{Label: name, Keys: []*ir.Key{g.Key}})
	g.label(v, name)
	return v
}

// aggregate makes groups of some rows, with subtotals of some keys, and gives the measures' aggregates their columns.
func (g *grouping) aggregate(rows ir.Node, rolledUp []*groupKey, filled bool) (*ir.Aggregate, []summed, error) {
	a := &ir.Aggregate{Input: rows}
	identities := g.groupKeys(a, rolledUp)
	all := funcs.Over{MayBeEmpty: len(g.keys) == len(rolledUp) || filled, Column: a.Measure}
	// The last subtotal takes in the rows of all the groups that it rolls up.
	var agreed []*ir.Value
	for _, key := range g.keys {
		if !slices.Contains(rolledUp, key) {
			agreed = append(agreed, key.ofRows)
		}
	}
	var sums []summed
	for _, m := range g.measures {
		for _, c := range m.aggregates {
			g.rows.weigh(c, g.rows.row, agreed, rows, g.rows.query.Filter.fixed()...)
		}
		s, err := m.sum(g.Frame, func(c *collective) funcs.Over {
			over := c.over(identities...)
			over.MayBeEmpty, over.Column = all.MayBeEmpty, all.Column
			return over
		})
		if err != nil {
			return nil, nil, err
		}
		sums = append(sums, s)
	}
	g.strikeKeys(a)
	g.Size, g.Flaws = all.Count(nil), g.rows.Flaws.Grouped(a.Measure)
	if i := slices.IndexFunc(g.keys, func(key *groupKey) bool { return key.isRest != nil }); i >= 0 {
		g.countRest(g.keys[i].all, g.keys[i].isRest, all)
	}
	return a, sums, nil
}

// groupKeys starts the groups, and returns the keys that identify them.
func (g *grouping) groupKeys(a *ir.Aggregate, rolledUp []*groupKey) []*ir.Key {
	g.Groups = &Groups{Frame: &Frame{Builder: ir.Builder{Node: a}, Name: "the groups", Key: new(ir.Key), OfGroups: true}, made: a}
	var identities []*ir.Key
	for _, key := range g.keys {
		first := len(a.Groups)
		v := ir.GroupKey(a.Group("key", key.ofRows.Expr)[0], key.ofRows, g.Key)
		if key.isRest != nil {
			g.Rest = &Rest{Key: v, Is: g.mark(otherField, a.Group("rest", key.isRest)[0])}
			g.Order = append(g.Order, ir.SortKey{Expr: g.Rest.Is.Expr})
		}
		if slices.Contains(rolledUp, key) {
			v.Nullable, g.RolledUp = true, append(g.RolledUp, v)
			a.Rollup = append(a.Rollup, a.Groups[first:len(a.Groups):len(a.Groups)])
		}
		g.Keys, g.Order = append(g.Keys, v), append(g.Order, ir.SortKey{Expr: v.Expr})
		g.gathers, identities = append(g.gathers, key.all.Identity), append(identities, v.Identity)
	}
	if rolledUp != nil {
		a.Level = &ir.Column{Label: "level", Of: ir.Integer}
		g.Level = g.mark(levelField, ir.Bounded(a.Level, 2))
		g.Order, identities = append(g.Order, ir.SortKey{Expr: a.Level}), append(identities, g.Level.Identity)
	}
	g.Key.FollowsFrom(identities...)
	return identities
}

// explainKeys gives the reason for each null of a key that is no value of it. An item leaves such a key out instead.
func (g *Groups) explainKeys() {
	for _, key := range g.Keys {
		rolledUp, rest := g.IsRolledUp(key), g.IsRest(key)
		if rolledUp != ir.Never || rest != ir.Never {
			key.Why = ir.Choose(rolledUp, ir.Word(result.Subtotal), rest, ir.Word(result.Other))
		}
	}
}

func (g *grouping) defineKeys() {
	for i, key := range g.Keys {
		g.define(key, g.keys[i].as)
	}
	g.explainKeys()
}

func (g *grouping) defineAll(sums []summed) error {
	g.defineKeys()
	g.ofMeasures = true
	defer func() { g.ofMeasures = false }()
	for _, s := range sums {
		if err := s.define(g.env()); err != nil {
			return err
		}
	}
	return nil
}
