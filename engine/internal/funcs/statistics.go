package funcs

import (
	"math/big"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func statistics() []Func {
	x := []Param{param("x", number)}
	return []Func{{
		Name: "avg", Aliases: []string{"average", "mean"}, Params: x, Returns: catalog.Float,
		Doc: "the mean", Example: "avg(price)", Gives: "5.5",
		Weighing: Central,
		Build: func(c *Call) ir.Expr {
			mean := c.reduce(ir.Avg, ir.Float, c.Args[0])
			mean.AddsFloats = c.Args[0].Type() == ir.Float
			return mean
		},
	}, {
		Name: "median", Params: x, Returns: catalog.Float,
		Doc: "the middle value, interpolated", Example: "median(qty)", Gives: "2",
		Weighing: Central, Build: func(c *Call) ir.Expr { return c.percentile(0.5) },
	}, {
		Name: "percentile", Aliases: []string{"quantileCont"}, Params: []Param{x[0], param("fraction", constantNumber("0", "0.25", "0.9", "1"))}, Returns: catalog.Float,
		Doc: "the value with that fraction of them below it, interpolated", Example: "percentile(price, 0.25)", Gives: "4.5",
		Weighing: Central,
		Build: func(c *Call) ir.Expr {
			fraction, ok := literal.ParseNumber(c.constant(1))
			if !ok || fraction.Sign() < 0 || fraction.Cmp(big.NewRat(1, 1)) > 0 {
				return c.refuse(1, BadFraction())
			}
			nearest, _ := fraction.Float64()
			return c.percentile(nearest)
		},
	}, {
		Name: "stddev", Aliases: []string{"stdev", "stddevSamp"}, Params: x, Returns: catalog.Float,
		Doc: "the standard deviation of a sample", Example: "round(stddev(price), 2)", Gives: "2.08",
		Weighing: Spread, Fails: result.TooFewValues, Build: spread("stddev_samp", 2),
	}}
}

// BadFraction is the error for a percentile's fraction.
func BadFraction() error {
	return catalog.Errorf(catalog.InvalidValue, "percentile needs a fraction from 0 to 1").Fix("%s 0.95 for the 95th", message.Send)
}

var nan = floatConstant("NaN")

// some is true if a test holds of any row that counts.
func (c *Call) some(test ir.Expr) ir.Expr {
	return ir.Test(ir.Greater, ir.CountOf(ir.AllOf(c.counted, test)), ir.Int(0))
}

// percentile is NaN if any value is. DuckDB would sort NaN above the rest.
func (c *Call) percentile(fraction float64) ir.Expr {
	x := c.Args[0]
	value := c.reduce(ir.Percentile, ir.Float, ir.Convert(x, ir.Float), floatConstant(catalog.FloatValue(fraction).Text))
	if !c.Values[0].MayBeNaN() {
		return value
	}
	return ir.Choose(c.some(isNaN(x)), nan, value)
}

// spread builds a statistic that needs some number of rows. It is NaN if any value is not finite, where DuckDB would fail.
func spread(fn ir.Fn, fewest int) func(*Call) ir.Expr {
	return func(c *Call) ir.Expr {
		var args, finite []ir.Expr
		for _, x := range c.Args {
			args = append(args, ir.Convert(x, ir.Float))
			if x.Type() == ir.Float {
				finite = append(finite, ir.Test(ir.Finite, x))
			}
		}
		value := ir.Aggregated(fn, ir.Float, ir.AllOf(c.counted, ir.AllOf(finite...)), args...)
		value.AddsFloats = true
		if finite == nil {
			return value
		}
		enough := ir.Test(ir.AtLeast, c.reduce(ir.Count, ir.Integer, args[0]), ir.Int(fewest))
		return ir.Choose(ir.AllOf(enough, c.some(ir.Test(ir.Not, ir.AllOf(finite...)))), nan, value)
	}
}
