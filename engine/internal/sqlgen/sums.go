package sqlgen

import (
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// DuckDB 2.0 adds in 64 bits, unchecked, where a column's range times the most rows fits them. It takes
// the most rows of an outer join as the product of its sides, which is 0 if one is empty. So a sum would wrap.

// hasOuterJoin reports whether a tree has a join that yields rows though one side has none.
func hasOuterJoin(root ir.Node) (found bool) {
	ir.Walk(root, func(n ir.Node) bool {
		join, ok := n.(*ir.Join)
		found = found || ok && slices.Contains([]ir.JoinKind{ir.Optional, ir.Full, ir.Latest, ir.EachOrNone}, join.Kind)
		return !found
	})
	return found
}

// mayWrap reports whether an aggregate adds up 64-bit numbers whose sum may need more.
func mayWrap(r *ir.Reduce) bool {
	if r.Fn != ir.Sum && r.Fn != ir.Avg {
		return false
	}
	of := r.Args[0].Type()
	_, counts := r.Args[0].(ir.Int)
	return of.Kind.Exact() && !counts && of.Precision <= ir.NarrowDigits && ir.Digits(r.Args[0])+of.Scale+ir.RowDigits > ir.NarrowDigits
}

// inFull makes DuckDB add a number up in 128 bits. TRY hides a column's range cheaply, but would hide an expression's failure too.
func inFull(x ir.Expr, sql string) string {
	if _, plain := x.(*ir.Column); plain {
		return "TRY(" + sql + ")"
	}
	return fmt.Sprintf("CAST(%s AS DECIMAL(%d,%d))", sql, catalog.MaxDigits, x.Type().Scale)
}
