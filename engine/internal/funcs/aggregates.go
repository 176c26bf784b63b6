package funcs

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

func aggregates() []Func {
	x := []Param{param("x", anything)}
	extreme := func(fn ir.Fn) func(*Call) ir.Expr {
		return func(c *Call) ir.Expr { return c.likeArgument(c.reduce(fn, c.Args[0].Type(), c.Args[0])) }
	}
	return []Func{{
		Name: "count", Params: []Param{optional("x", anything, "")}, Returns: catalog.Integer,
		Doc: "the number of rows, or of values that are not null", Example: "count(where price > 4)", Gives: "3",
		Summing: ir.Totals, Nulls: NeverNull,
		Build: func(c *Call) ir.Expr {
			if len(c.Args) == 0 {
				return ir.CountOf(c.counted)
			}
			return c.reduce(ir.Count, ir.Integer, c.Args[0])
		},
	}, {
		Name: "countDistinct", Params: x, Returns: catalog.Integer,
		Doc: "the number of different values", Example: "countDistinct(region)", Gives: "2",
		Summing: ir.CountsDistinct, Nulls: NeverNull,
		Build: func(c *Call) ir.Expr { return c.reduce(ir.CountDistinct, ir.Integer, c.Args[0]) },
	}, {
		Name: "sum", Params: []Param{param("x", number)},
		Doc: "the sum, which of no values is null", Example: "sum(price * qty)", Gives: "30",
		Summing: ir.Totals, Weighing: Summed,
		Build: func(c *Call) ir.Expr { return ir.SumOf(c.Args[0], c.counted) },
	}, {
		Name: "min", Params: []Param{param("x", ordered)},
		Doc: "the least", Example: "min(day)", Gives: `"2025-01-10"`,
		Summing: ir.Picks, Build: extreme(ir.Min),
	}, {
		Name: "max", Params: []Param{param("x", ordered)},
		Doc: "the greatest", Example: "max(price per region)", Gives: "8 8 6 6",
		Summing: ir.Picks, Build: extreme(ir.Max),
	}, {
		Name: "first", Params: x, By: MayOrder,
		Doc: "the first value that is not null", Example: "first(region by price)", Gives: `"US"`,
		Summing: ir.Picks,
		Build:   func(c *Call) ir.Expr { return c.likeArgument(c.inOrder(ir.AnyValue, c.Args[0].Type(), c.Args[0])) },
	}, {
		Name: "last", Params: x, By: MayOrder,
		Doc: "the last value that is not null", Example: "last(qty by day)", Gives: "4",
		Summing: ir.Picks,
		Build: func(c *Call) ir.Expr {
			last := c.inOrder(ir.AnyValue, c.Args[0].Type(), c.Args[0])
			for i, key := range last.InOrder {
				last.InOrder[i] = ir.SortKey{Expr: key.Expr, Descending: !key.Descending, NullsFirst: true}
			}
			return c.likeArgument(last)
		},
	}}
}

// likeArgument bounds the digits of a result that is one of the first argument's values.
func (c *Call) likeArgument(e ir.Expr) ir.Expr { return ir.Bounded(e, MostDigits(c.Args[:1])) }
