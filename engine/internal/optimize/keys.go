package optimize

import (
	"slices"

	"github.com/candor/candor/engine/internal/ir"
)

// pushDownKeys makes each aggregate that is looked up below a filter group only the
// rows that some passing row will look up. Grouping a whole table to use a few of
// its groups is what would otherwise make a rollup slow.
//
// The parts of the filter that need no aggregate choose those groups. For a row that
// fails them the aggregates come out wrong, but the filter drops that row. A window
// would read it first, so nothing below one is changed. number is free for a shared result.
func pushDownKeys(node ir.Node, number int) ir.Node {
	filter, ok := node.(*ir.Filter)
	if !ok {
		return node
	}
	late := Collective(filter.Input)
	early := ir.AllOf(slices.DeleteFunc(ir.Conjuncts(filter.Keep), func(e ir.Expr) bool { return ir.Uses(e, late) })...)
	if len(late) == 0 || early == ir.Always {
		return node
	}
	passing, input := shareEarly(filter, early, late, number)
	keep := ir.AllOf(slices.DeleteFunc(ir.Conjuncts(filter.Keep), func(e ir.Expr) bool { return !ir.Uses(e, late) })...)
	if passing == nil {
		passing, input, keep = ir.Filtered(filter.Input, early), filter.Input, filter.Keep
	}
	var rewrite func(ir.Node) ir.Node
	rewrite = func(node ir.Node) ir.Node {
		switch n := node.(type) {
		case *ir.Project:
			if slices.ContainsFunc(n.Adds, func(d ir.Definition) bool { return !ir.RowByRow(d.Expr) }) {
				return n
			}
			return &ir.Project{Input: rewrite(n.Input), Adds: n.Adds}
		case *ir.Join:
			join := *n
			join.Left = rewrite(n.Left)
			lookup := ir.Test(ir.And, n.Lookup...)
			if groups, ok := n.Right.(*ir.Aggregate); ok && len(n.Lookup) > 0 && !ir.Uses(lookup, late) && ir.ReadsOnly(lookup, passing) && (!n.Few || picks(early)) {
				join.Right = lookedUpBy(passing, groups, n)
			}
			return &join
		default:
			return n
		}
	}
	return ir.Filtered(rewrite(input), keep)
}

// lookedUpBy returns an aggregate with only the groups that some rows look up.
func lookedUpBy(rows ir.Node, groups *ir.Aggregate, lookup *ir.Join) *ir.Aggregate {
	// The rows may be the aggregate's own, so their values need columns of their own.
	wanted, tests := &ir.Aggregate{Input: rows}, ir.Conjuncts(lookup.On)
	for i, key := range wanted.Group("wanted", lookup.Lookup...) {
		pairing, _ := tests[i].(*ir.Call) // Equal or Same
		tests[i] = ir.Test(pairing.Fn, groups.Groups[i].Expr, key)
	}
	input := &ir.Join{Kind: ir.Semi, Left: groups.Input, Right: wanted, On: ir.AllOf(tests...)}
	return &ir.Aggregate{Input: input, Groups: groups.Groups, Measures: groups.Measures}
}

// picks reports whether a test is likely to pass few rows: whether it does more than compare sizes.
func picks(test ir.Expr) bool {
	return slices.ContainsFunc(ir.Conjuncts(test), func(e ir.Expr) bool {
		call, ok := e.(*ir.Call)
		return ok && !slices.Contains([]ir.Fn{ir.Less, ir.AtMost, ir.Greater, ir.AtLeast, ir.NotNaN, ir.NotNull, ir.NotTrue}, call.Fn)
	})
}
