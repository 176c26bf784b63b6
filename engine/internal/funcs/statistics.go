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
		Name: "percentile", Aliases: []string{"quantileCont"},
		Params:  []Param{x[0], param("fraction", constantNumber("0", "0.25", "0.9", "1"))},
		Returns: catalog.Float,
		Doc:     "the value with that fraction of them below it, interpolated", Example: "percentile(price, 0.25)", Gives: "4.5",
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
		Name: "weightedAvg", Params: []Param{x[0], param("weight", number)}, Returns: catalog.Float,
		Doc:     "sum(x * weight) / sum(weight), over the rows that have both; null if the weights add up to 0",
		Example: "round(weightedAvg(price, qty), 2)", Gives: "4.29",
		Weighing: Central, Fails: result.DivisionByZero, Build: weightedAverage,
	}, {
		Name: "mode", Params: []Param{param("x", ordered)},
		Doc: "the commonest value; of several, the least", Example: "mode(region)", Gives: `"EU"`,
		Summing: ir.Picks, Weighing: Central, Build: mode,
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

// weightedAverage adds exactly, unless the sums could have too many digits.
func weightedAverage(c *Call) ir.Expr {
	args := c.Args
	digits := ir.RowDigits
	for _, x := range args {
		digits += MostDigits([]ir.Expr{x}) + x.Type().Scale
	}
	if digits > catalog.MaxDigits {
		args = c.floats()
	}
	return unsignedZero(quotient(ir.SumOf(combine(ir.Multiply, args[0], args[1]), c.counted), ir.SumOf(args[1], c.counted)))
}

// mode gives DuckDB the values in order, as it settles a tie by which came first.
func mode(c *Call) ir.Expr {
	x := c.Args[0]
	commonest := c.reduce("mode", x.Type(), x)
	commonest.InOrder = ir.Ascending(x, x) // with one key, DuckDB would take a constant x for a fraction
	return c.likeArgument(commonest)
}
