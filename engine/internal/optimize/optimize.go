// Package optimize rewrites a statement into one that gives the same rows sooner.
// It does only what DuckDB does not. Each rewrite has a file.
package optimize

import (
	"slices"

	"github.com/candor/candor/engine/internal/ir"
)

// Select applies every rewrite.
func Select(s ir.Select) ir.Select {
	if s.Repeatable {
		s.From = ir.Transform(s.From, addExactly)
	}
	number := 0
	s.From = ir.Transform(groupOnce(s.From), func(node ir.Node) ir.Node {
		number--
		return pushDownKeys(dropImplied(node), number)
	})
	s.Late = lateFetch(s)
	return s
}

// withMeasures returns an aggregate in which each call for which replace returns something is replaced.
func withMeasures(a *ir.Aggregate, replace func(*ir.Reduce) ir.Expr) *ir.Aggregate {
	rewritten := *a
	rewritten.Measures = slices.Clone(a.Measures)
	for i, m := range a.Measures {
		replaced := false
		e := ir.Rewrite(m.Expr, func(part ir.Expr) (with ir.Expr) {
			if r, ok := part.(*ir.Reduce); ok {
				with = replace(r)
			}
			replaced = replaced || with != nil
			return with
		})
		if replaced { // otherwise it stays the very same, by which other rewrites know it
			rewritten.Measures[i].Expr = e
		}
	}
	return &rewritten
}

// Collective returns the columns of some rows that depend on other rows, through an aggregate or a window.
func Collective(node ir.Node) map[*ir.Column]bool {
	switch n := node.(type) {
	case *ir.Project:
		columns := Collective(n.Input)
		for _, add := range n.Adds {
			if !ir.RowByRow(add.Expr) || ir.Uses(add.Expr, columns) {
				columns[add.Column] = true
			}
		}
		return columns
	case *ir.Join:
		columns := Collective(n.Left)
		if ir.Uses(n.On, columns) { // then so does the choice of a partner
			for _, c := range ir.ColumnsOf(n.Right) {
				columns[c] = true
			}
		}
		if a, ok := n.Right.(*ir.Aggregate); ok {
			for _, m := range a.Measures {
				columns[m.Column] = true
			}
		}
		return columns
	default:
		return map[*ir.Column]bool{}
	}
}
