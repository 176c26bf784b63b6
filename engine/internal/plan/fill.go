package plan

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// TooManyBuckets is the text of the failure of a statement that would fill too many gaps.
const TooManyBuckets = "candor: too many buckets"

// fillGaps repeats each group for the empty buckets that follow it, and the first
// also for those before it, with no measures in the copies.
func (g *grouping) fillGaps(a *Aggregate) error {
	var along *groupKey
	var others []Expr
	// A grain that came from compute counts only if no key has one of its own.
	stated := slices.ContainsFunc(g.keys, func(key *groupKey) bool { return key.stated })
	for _, key := range g.keys {
		if key.axis != nil && key.stated == stated {
			along = key
		} else {
			others = append(others, key.expr)
		}
	}
	if len(others) != len(g.keys)-1 {
		return catalog.Errorf(catalog.InvalidRequest, "fillGaps needs exactly one group key with a grain, a binWidth or edges; change groupBy, or leave fillGaps out.").At("fillGaps")
	}
	overAll := func(fn Fn, e Expr) Expr { return &Window{Call: Call{Fn: fn, Args: []Expr{e}, Of: e.Type()}} }
	minus := func(x, y Expr) Expr { return call(Subtract, integer, x, y) }

	// A bucket that is off the axis, such as null, comes after the last.
	first := g.column("first", overAll(Min, choose(test(NotNull, along.axis.steps(along.expr, along.expr)), along.expr)))
	steps := g.column("steps", along.axis.steps(first, along.expr))
	last := g.column("last", call(Coalesce, integer, overAll(Max, steps), Int(-1)))
	own := g.column("own", call(Coalesce, integer, steps, minus(last, Int(-1))))
	neighbour := func(fn Fn) Expr {
		return &Window{Call: Call{Fn: fn, Args: []Expr{own}, Of: integer}, Per: others, By: []SortKey{{Expr: own}}}
	}
	from := g.column("from", choose(test(IsNull, neighbour(Lag)), Int(0), own))
	to := g.column("to", call(Greatest, integer, own, call(Coalesce, integer, minus(neighbour(Lead), Int(1)), last)))
	size := g.column("size", overAll(Sum, minus(to, minus(from, Int(1)))))
	bounded := choose(test(AtMost, size, Int(query.MaxFilledGroups)), to, call(Fail, integer, Word(TooManyBuckets)))
	step := g.column("step", call(Series, integer, from, bounded))

	held := test(Equal, step, own)
	replaced := []Definition{{asColumn(along.expr), choose(held, along.expr, along.axis.advance(first, step))}}
	for _, m := range a.Measures {
		replaced = append(replaced, Definition{m.Column, choose(held, m.Column)})
	}
	g.node = &Project{Input: g.node, Adds: slices.Clip(replaced)}
	return nil
}

func asColumn(e Expr) *Column {
	c, _ := e.(*Column)
	return c
}
