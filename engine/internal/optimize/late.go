package optimize

import (
	"slices"

	"github.com/candor/candor/engine/internal/ir"
)

// lateFetch finds whether a sorted statement can sort only row ids, and then fetch
// the few rows of a page. Each row must follow from one row of a table alone.
func lateFetch(root ir.Node) *ir.LateFetch {
	sort, ok := root.(*ir.Sort)
	if !ok || len(sort.By) < 2 {
		return nil
	}
	rows := sort.Input
	if filter, ok := rows.(*ir.Filter); ok {
		rows = filter.Input
	}
	for node := rows; ; node = node.Inputs()[0] {
		switch n := node.(type) {
		case *ir.Scan:
			return &ir.LateFetch{Rows: rows, RowID: n.RowID}
		case *ir.Filter:
		case *ir.Project:
			if slices.ContainsFunc(n.Adds, func(d ir.Definition) bool { return !ir.RowByRow(d.Expr) }) {
				return nil
			}
		case *ir.Join:
			if _, grouped := n.Right.(*ir.Aggregate); grouped || n.Kind != ir.Optional && n.Kind != ir.Certain {
				return nil
			}
		default:
			return nil
		}
	}
}
