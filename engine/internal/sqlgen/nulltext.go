package sqlgen

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// hidingRange keeps DuckDB from knowing the range of text that a choice may make null. Where a table's statistics
// settle the choice as null, DuckDB 2.0 still compares that range, and then fails to plan. least of one value is that value.
func hidingRange(call *ir.Call, sql string) string {
	isText := slices.Contains([]catalog.Kind{catalog.String, catalog.JSON, catalog.Binary}, call.Of.Kind)
	if isText && (call.Fn == ir.When || call.Fn == "nullif" || call.Fn == ir.Case && !choosesConstant(call.Args)) {
		return "least(" + sql + ")"
	}
	return sql
}

// choosesConstant reports whether the arguments of a [ir.Case] give a constant, and never null, whichever test holds.
func choosesConstant(args []ir.Expr) bool {
	for ; len(args) > 1; args = args[2:] {
		if !isConstantText(args[1]) {
			return false
		}
	}
	return len(args) == 1 && isConstantText(args[0])
}

func isConstantText(e ir.Expr) bool {
	switch e.(type) {
	case ir.Const, ir.Word:
		return true
	default:
		return false
	}
}
