package optimize

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// lateFetch finds whether a sorted statement can sort only row ids, and then fetch
// the few rows of a page. Each row must follow from one row of a table alone.
func lateFetch(s ir.Select) *ir.LateFetch {
	sort, ok := s.From.(*ir.Sort)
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
			if sortsLightly(s.Values, sort, n) {
				return nil
			}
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

// sortsLightly reports whether the values add so little to a sort that a second scan would cost more.
func sortsLightly(values []ir.Expr, sort *ir.Sort, table *ir.Scan) bool {
	const fewValues, fewRows = 2, 10_000
	keys := ir.SortedBy(sort.By)
	carried := slices.DeleteFunc(slices.Clone(values), func(e ir.Expr) bool { return slices.Contains(keys, e) })
	mayBeLong := func(e ir.Expr) bool {
		return slices.Contains([]catalog.Kind{catalog.String, catalog.JSON, catalog.Binary}, e.Type().Kind)
	}
	return len(carried) <= fewValues && (table.Rows <= fewRows || !slices.ContainsFunc(carried, mayBeLong))
}
