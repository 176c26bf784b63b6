package bind

import "github.com/candor/candor/engine/internal/ir"

// maxContenders is the greatest n for which each group's nth value is found first.
const maxContenders = 100

// contenders returns the rows that may rank among the first n of their group, and a count of all the rows.
// Finding each group's nth value, and ranking only the rows that reach it, is several times quicker than sorting them all.
func contenders(rows ir.Node, rank *ir.Window, n int) (kept ir.Node, all ir.Expr) {
	by := rank.By[0]
	nth, reaches := ir.NthLeast, ir.AtMost
	if by.Descending {
		nth, reaches = ir.NthGreatest, ir.AtLeast
	}
	groups := &ir.Aggregate{Input: rows}
	on := ir.Pairwise(ir.Same, rank.Per, groups.Group("per", rank.Per...))
	bar := groups.Measure("bar", ir.Aggregated(nth, by.Expr.Type(), nil, by.Expr, ir.Int(n)))
	// A group with fewer than n values has no bar, and its nulls may rank too.
	kept = ir.Filtered(&ir.Join{Kind: ir.Certain, Left: rows, Right: groups, On: on}, ir.AnyOf(ir.Test(reaches, by.Expr, bar), ir.Test(ir.IsNull, bar)))
	count := ir.Summary(rows, ir.CountOf(nil))
	return &ir.Join{Kind: ir.Certain, Left: kept, Right: count.From, On: ir.Always}, count.Values[0]
}
