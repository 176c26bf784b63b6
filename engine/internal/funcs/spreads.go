package funcs

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

// spreads are the statistics of how values vary, alone or together.
func spreads() []Func {
	x, y := param("x", number), param("y", number)
	return []Func{{
		Name: "stddev", Aliases: []string{"stdev", "stddevSamp"}, Params: []Param{x}, Returns: catalog.Float,
		Doc:     "the standard deviation of a sample; null for one value, else NaN if any is not finite",
		Example: "round(stddev(price), 2)", Gives: "2.08",
		Weighing: Spread, Fails: result.TooFewValues, Build: spread("stddev_samp", 2),
	}, {
		Name: "variance", Aliases: []string{"var", "varSamp"}, Params: []Param{x}, Returns: catalog.Float,
		Doc: "the square of stddev", Example: "round(variance(price), 2)", Gives: "4.33",
		Weighing: Spread, Fails: result.TooFewValues, Build: spread("var_samp", 2),
	}, {
		Name: "stddevPop", Aliases: []string{"stdevp"}, Params: []Param{x}, Returns: catalog.Float,
		Doc:     "the standard deviation of a whole population; NaN if any value is not finite, else 0 for one value",
		Example: "stddevPop(price per region)", Gives: "1.5",
		Weighing: Spread, Build: spread("stddev_pop", 1),
	}, {
		Name: "corr", Aliases: []string{"correl"}, Params: []Param{x, y}, Returns: catalog.Float,
		Doc: "Pearson's correlation over the rows that have both; null for one row, " +
			"else NaN if any value is not finite, else null if x or y never varies",
		Example: "round(corr(price, qty), 2)", Gives: "-0.95",
		Weighing: Spread, Fails: result.OutOfDomain, Build: correlation,
	}, {
		Name: "slope", Aliases: []string{"regrSlope"}, Params: []Param{y, x}, Returns: catalog.Float,
		Doc: "the slope of the least-squares line of y on x, over the rows that have both; null for one row, " +
			"else NaN if any value is not finite, else null if x never varies",
		Example: "round(slope(price, qty), 2)", Gives: "-1.57",
		Weighing: Spread, Fails: result.OutOfDomain,
		Build: func(c *Call) ir.Expr { return c.unlessInfinite(2, ir.Choose(c.varies(1), c.ofFinite("regr_slope"))) },
	}}
}

// spread builds a statistic that needs some number of rows.
func spread(fn ir.Fn, fewest int) func(*Call) ir.Expr {
	return func(c *Call) ir.Expr { return c.unlessInfinite(fewest, c.ofFinite(fn)) }
}

// ofFinite applies an aggregate to the rows whose arguments are finite. DuckDB can fail on the others.
func (c *Call) ofFinite(fn ir.Fn) ir.Expr {
	value := ir.Aggregated(fn, ir.Float, ir.AllOf(c.counted, c.allFinite()), c.floats()...)
	value.AddsFloats = true
	return value
}

// unlessInfinite returns a statistic, or NaN if there are enough rows for it and one is not finite.
func (c *Call) unlessInfinite(fewest int, value ir.Expr) ir.Expr {
	finite := c.allFinite()
	if finite == ir.Always {
		return value
	}
	enough := ir.Test(ir.AtLeast, c.reduce(ir.Count, ir.Integer, c.Args[0]), ir.Int(fewest))
	return ir.Choose(ir.AllOf(enough, c.some(ir.Test(ir.Not, finite))), nan, value)
}

// varies is true if an argument has two different values. A variance of 0 would not tell, as rounding can leave a trace.
func (c *Call) varies(i int) ir.Expr {
	x := c.floats()[i]
	return ir.Test(ir.Less, c.reduce(ir.Min, ir.Float, x), c.reduce(ir.Max, ir.Float, x))
}

func correlation(c *Call) ir.Expr {
	r := c.ofFinite("corr")
	// Rounding can take it just past 1.
	bounded := ir.Choose(ir.Test(ir.Finite, r), onFloats(ir.Greatest, onFloats("least", r, ir.Int(1)), ir.Int(-1)), nan)
	return c.unlessInfinite(2, ir.Choose(ir.AllOf(c.varies(0), c.varies(1)), bounded))
}
