package funcs

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

func ranks() []Func {
	x := []Param{optional("x", &Takes{Needs: ordered.Needs, Accepts: catalog.Kind.Ordered, Like: ir.Text, Orders: true}, "")}
	largestFirst, smallestFirst := ir.SortKey{Descending: true}, ir.SortKey{}
	return []Func{{
		Name: "rowNumber", Returns: catalog.Integer, By: MustOrder,
		Doc: "1, 2, 3 and so on", Example: "rowNumber(per region by price desc)", Gives: "2 1 2 1",
		Build: func(c *Call) ir.Expr { return c.numbered(ir.RowNumber) },
	}, {
		Name: "rank", Params: x, Returns: catalog.Integer, By: Ranks,
		Doc: "1 for the largest x, or the first by the clause; ties share a rank", Example: "rank(price)", Gives: "3 1 4 2",
		Build: ranking(ir.Rank, ir.Integer, largestFirst),
	}, {
		Name: "rankAsc", Params: x, Returns: catalog.Integer, By: Ranks,
		Doc: "1 for the smallest x", Example: "rankAsc(qty)", Gives: "2 1 3 null",
		Build: ranking(ir.Rank, ir.Integer, smallestFirst),
	}, {
		Name: "denseRank", Params: x, Returns: catalog.Integer, By: Ranks,
		Doc: "rank, with no gap after a tie", Example: "denseRank(region)", Gives: "2 2 1 1",
		Build: ranking("dense_rank", ir.Integer, largestFirst),
	}, {
		Name: "percentRank", Params: x, Returns: catalog.Float, By: Ranks,
		Doc: "0 for the smallest x, and 1 for the largest", Example: "percentRank(qty)", Gives: "0.5 0 1 null",
		Build: ranking("percent_rank", ir.Float, smallestFirst),
	}, {
		Name: "ntile", Params: []Param{param("n", wholeFrom(1, 1_000_000, "1", "2", "4"))}, Returns: catalog.Integer, By: MustOrder,
		Doc: "1 to n, in parts as equal as can be, the larger ones first", Example: "ntile(2 by price)", Gives: "1 2 1 2",
		Build: func(c *Call) ir.Expr { return c.numbered("ntile", ir.Int(c.whole(0))) },
	}}
}

func (c *Call) numbered(fn ir.Fn, args ...ir.Expr) ir.Expr {
	c.why = ir.Word(result.NotCounted)
	w := ir.Window{Reduce: *ir.Aggregated(fn, ir.Integer, nil, args...), By: c.order()}
	return c.over.Column("number", ir.Bounded(c.among(c.counted, w), ir.RowDigits))
}

// ranking builds a rank. An argument stands for a by clause in the given direction, and has no rank where it is null.
func ranking(fn ir.Fn, of catalog.Type, direction ir.SortKey) func(*Call) ir.Expr {
	return func(c *Call) ir.Expr {
		w, counted := ir.Window{Reduce: *ir.Aggregated(fn, of, nil), By: c.over.By}, c.counted
		c.why = c.unlessLeftOut(ir.Word(result.NullInput))
		if len(c.Args) > 0 {
			w.By = append([]ir.SortKey{{Expr: c.Args[0], Descending: direction.Descending}}, w.By...)
			counted = ir.AllOf(counted, ir.Unless(c.NullInputs()))
		}
		return c.over.Column("rank", ir.Bounded(c.among(counted, w), ir.RowDigits))
	}
}
