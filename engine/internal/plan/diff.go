package plan

import (
	"slices"

	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
)

const added, changed, removed, unchanged = ir.Word(bind.Added), ir.Word(bind.Changed), ir.Word(bind.Removed), ir.Word(bind.Unchanged)

func (c *Comparison) place(e ir.Expr) position { return position(c.Statement.Add(e) + 1) }

// byKey pairs each row with the one that has its key. Null is a key like any other.
func (c *Comparison) byKey() {
	var was, now []ir.Expr
	var order []ir.SortKey
	var uniqueBefore, uniqueAfter bool
	for _, key := range c.Keys {
		a, b := funcs.AsKeys(key.Before.Expr, key.After.Expr)
		was, now, order = append(was, a), append(now, b), append(order, ir.SortKey{Expr: ir.Apply(ir.Coalesce, b.Type(), b, a)})
		if key.Before.Expr.Type() == key.After.Expr.Type() {
			uniqueBefore, uniqueAfter = uniqueBefore || key.Before.Profile.Identifies(), uniqueAfter || key.After.Profile.Identifies()
		}
	}
	if !uniqueBefore {
		c.Repeats = append(c.Repeats, repeats(c.Before.Node, was))
	}
	if !uniqueAfter {
		c.Repeats = append(c.Repeats, repeats(c.After.Node, now))
	}
	differs := c.placePairs()
	before, passedBefore := c.tested(c.Before, c.Earlier)
	after, passedAfter := c.tested(c.After, c.Later)
	pairs := &ir.Join{Kind: ir.Full, Left: after, Right: before, On: ir.Pairwise(ir.Same, now, was)}
	rows := ir.Builder{Node: ir.Filtered(pairs, ir.AnyOf(passedBefore, passedAfter))}
	change := rows.Column("change", ir.Choose(ir.Test(ir.IsNull, c.Before.RowID), added, ir.Test(ir.IsNull, c.After.RowID), removed, differs, changed, unchanged))
	is := func(kind ir.Word) ir.Expr { return ir.CountOf(ir.Test(ir.Equal, change, kind)) }
	c.Counts = ir.Summary(rows.Node, is(added), is(changed), is(removed), is(unchanged))
	c.list(c.wanted(rows.Node, change), change, order)
	c.outline(c.Before.RowID, c.After.RowID)
}

// tested returns a snapshot's rows, and whether each passes the filter.
func (c *Comparison) tested(side *bind.Relation, filtered *bind.Query) (ir.Node, ir.Expr) {
	if filtered == nil {
		return side.Node, ir.Bool(!c.Filtered())
	}
	rows := ir.Builder{Node: filtered.Rows.Node}
	passes := rows.Column("passes", filtered.Filter.Expr())
	return rows.Node, passes
}

// repeats counts the keys that some rows repeat.
func repeats(rows ir.Node, key []ir.Expr) ir.Select {
	groups := &ir.Aggregate{Input: rows}
	groups.Group("key", key...)
	return ir.Summary(groups, ir.CountOf(ir.Test(ir.Greater, groups.Measure("n", ir.CountOf(nil)), ir.Int(1))))
}

// placePairs puts both sides of each field in the result, and returns the test of whether any differs.
func (c *Comparison) placePairs() ir.Expr {
	var was, now []ir.Expr
	for _, p := range slices.Concat(c.Keys, c.Pairs) {
		place, placed := c.places[p]
		if placed {
			continue
		}
		if p.Before != nil {
			place.was = c.place(p.Before.Expr)
		}
		if p.After != nil {
			place.now = c.place(p.After.Expr)
		}
		if p.InBoth() && !slices.Contains(c.Keys, p) {
			a, b := funcs.AsKeys(p.Before.Expr, p.After.Expr)
			was, now = append(was, a), append(now, b)
			if p.Before.Expr.Type() != p.After.Expr.Type() {
				place.differs = c.place(ir.Test(ir.Not, ir.Test(ir.Same, a, b)))
			}
		}
		c.places[p] = place
	}
	was, now = bundled(was), bundled(now)
	differences := make([]ir.Expr, len(was))
	for i := range was {
		differences[i] = ir.Test(ir.Not, ir.Test(ir.Same, was[i], now[i]))
	}
	return ir.AnyOf(differences...)
}

// bundled packs many values into a few rows, which compare and sort as their members do in turn.
// DuckDB plans a test for each pair of columns in time that grows with the square of their number.
func bundled(values []ir.Expr) (bundles []ir.Expr) {
	const size = 50
	if len(values) <= size {
		return values
	}
	for members := range slices.Chunk(values, size) {
		bundles = append(bundles, ir.Apply("row", ir.Text, members...))
	}
	return bundles
}

// byRow compares how many times each distinct row occurs.
func (c *Comparison) byRow() {
	before, after := &ir.Aggregate{Input: ir.Filtered(c.tested(c.Before, c.Earlier))}, &ir.Aggregate{Input: ir.Filtered(c.tested(c.After, c.Later))}
	var was, now, either []ir.Expr
	for _, p := range c.Pairs {
		if !p.InBoth() {
			continue
		}
		a, b := funcs.AsKeys(p.Before.Expr, p.After.Expr)
		keyA, keyB := before.Group("was", a)[0], after.Group("now", b)[0]
		was, now, either = append(was, keyA), append(now, keyB), append(either, ir.Apply(ir.Coalesce, b.Type(), keyB, keyA))
		if a != p.Before.Expr || b != p.After.Expr { // each side shows its own spelling
			keyA = before.Measure("was", ir.Aggregated(ir.Min, p.Before.Expr.Type(), nil, p.Before.Expr))
			keyB = after.Measure("now", ir.Aggregated(ir.Min, p.After.Expr.Type(), nil, p.After.Expr))
		}
		c.places[p] = pairPlace{was: c.place(keyA), now: c.place(keyB)}
	}
	had := funcs.Over{MayBeEmpty: true, Column: before.Measure}.Count(nil)
	has := funcs.Over{MayBeEmpty: true, Column: after.Measure}.Count(nil)
	rows := ir.Builder{Node: &ir.Join{Kind: ir.Full, Left: after, Right: before, On: ir.Pairwise(ir.Same, bundled(now), bundled(was))}}
	gain := rows.Column("gain", ir.Apply(ir.Subtract, ir.Integer, has, had))
	change := rows.Column("change", ir.Choose(ir.Test(ir.Greater, gain, ir.Int(0)), added, ir.Test(ir.Less, gain, ir.Int(0)), removed, unchanged))
	size, kept := ir.Apply(ir.Abs, ir.Integer, gain), ir.Choose(ir.Test(ir.Less, has, had), has, had)
	sum := ir.SumOfCounts
	c.Counts = ir.Summary(rows.Node, sum(size, ir.Test(ir.Equal, change, added)), ir.CountOf(ir.Never), sum(size, ir.Test(ir.Equal, change, removed)), sum(kept, nil))
	rows.Node = c.wanted(rows.Node, change)
	order := append(bundled(either), rows.Column("copy", ir.Apply(ir.Series, ir.Integer, ir.Int(1), size)))
	c.list(rows.Node, change, ir.Ascending(order...))
	first := func(groups *ir.Aggregate, of *bind.Relation) ir.Expr {
		return groups.Measure("first", ir.Aggregated(ir.Min, ir.Integer, nil, of.RowID))
	}
	c.outline(first(before, c.Before), first(after, c.After))
}

func (c *Comparison) wanted(rows ir.Node, change ir.Expr) ir.Node {
	var tests []ir.Expr
	for _, kind := range listedChanges {
		if c.wants(kind) {
			tests = append(tests, ir.Test(ir.Equal, change, ir.Word(kind)))
		}
	}
	return ir.Filtered(rows, ir.AnyOf(tests...))
}

func (c *Comparison) list(rows ir.Node, change ir.Expr, order []ir.SortKey) {
	c.change = c.place(change)
	c.Statement.From = &ir.Sort{Input: rows, By: append(ir.Ascending(change), order...)}
}
