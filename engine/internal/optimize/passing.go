package optimize

import (
	"slices"

	"github.com/candor/candor/engine/internal/ir"
)

// step puts a projection or a join on top of some rows.
type step func(rows ir.Node) ir.Node

// splitLate parts the steps that made some rows: early is the rows with those that need no aggregate, and
// later are the others, in order. It fails if a step could not be moved past a filter.
func splitLate(node ir.Node, late map[*ir.Column]bool) (early ir.Node, later []step, ok bool) {
	switch n := node.(type) {
	case *ir.Project:
		early, later, ok = splitLate(n.Input, late)
		isLate := func(d ir.Definition) bool { return late[d.Column] }
		if adds := slices.DeleteFunc(slices.Clone(n.Adds), isLate); len(adds) > 0 {
			early = &ir.Project{Input: early, Adds: adds}
		}
		if adds := slices.DeleteFunc(slices.Clone(n.Adds), func(d ir.Definition) bool { return !isLate(d) }); len(adds) > 0 {
			later = append(later, func(rows ir.Node) ir.Node { return &ir.Project{Input: rows, Adds: adds} })
		}
		return early, later, ok && !slices.ContainsFunc(n.Adds, func(d ir.Definition) bool { return !ir.RowByRow(d.Expr) })
	case *ir.Join:
		early, later, ok = splitLate(n.Left, late)
		join := func(rows ir.Node) ir.Node {
			moved := *n
			moved.Left = rows
			return &moved
		}
		if slices.ContainsFunc(ir.ColumnsOf(n.Right), func(c *ir.Column) bool { return late[c] }) {
			later = append(later, join)
		} else {
			early = join(early)
		}
		return early, later, ok && (n.Kind == ir.Optional || n.Kind == ir.Certain)
	default:
		return node, nil, true
	}
}

// shareEarly returns the rows that pass the early test, to be found once, and all of a filter's input made from just those.
// That pays where finding them takes a join, and the test picks few. Otherwise it returns nil.
func shareEarly(filter *ir.Filter, test ir.Expr, late map[*ir.Column]bool, number int) (passing, input ir.Node) {
	early, later, ok := splitLate(filter.Input, late)
	if !ok || !picks(test) || ir.OneScan(early) || ir.ReadsOnly(test, baseOf(early)) {
		return nil, nil
	}
	// The key of an aggregate's groups is not late, so an early step may yet read what a later one yields.
	complete := ir.ReadsOnly(test, early)
	for node := early; node != baseOf(node); node = node.Inputs()[0] {
		switch n := node.(type) {
		case *ir.Join:
			complete = complete && ir.ReadsOnly(n.On, n)
		case *ir.Project:
			complete = complete && !slices.ContainsFunc(n.Adds, func(d ir.Definition) bool { return !ir.ReadsOnly(d.Expr, n.Input) })
		}
	}
	if !complete {
		return nil, nil
	}
	passing = ir.UseAsItIs(&ir.Shared{Input: ir.Filtered(early, test), Number: number})
	input = passing
	for _, next := range later {
		input = next(input)
	}
	return passing, input
}

// baseOf returns the rows beneath all of a node's projections and joins.
func baseOf(node ir.Node) ir.Node {
	switch n := node.(type) {
	case *ir.Project:
		return baseOf(n.Input)
	case *ir.Join:
		return baseOf(n.Left)
	default:
		return node
	}
}
