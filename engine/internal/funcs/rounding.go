package funcs

import (
	"strconv"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

func rounding() []Func {
	return []Func{{
		Name: "round", Params: []Param{param("x", number), optional("digits", wholeFrom(1-catalog.MaxDigits, catalog.MaxDigits, "-1", "0", "1", "3"), "0")},
		Doc: "x to that many decimal places; halves go away from zero", Example: "round(price / 3, 2)", Gives: "1.67 2.67 1 2",
		Build: func(c *Call) ir.Expr { return round(c.Args[0], c.whole(1)) },
	}, {
		Name: "floor", Params: []Param{param("x", number)},
		Doc: "the greatest whole number at or below x: an integer, unless x is a float", Example: "floor(price * -0.5)", Gives: "-3 -4 -2 -3",
		Build: toWhole(ir.Floor),
	}, {
		Name: "ceil", Aliases: []string{"ceiling"}, Params: []Param{param("x", number)},
		Doc: "the least whole number at or above x: an integer, unless x is a float", Example: "ceil(price * 0.5)", Gives: "3 4 2 3",
		Build: toWhole("ceil"),
	}, {
		Name: "bin", Params: []Param{param("x", number), param("width", constantNumber("2", "0.5", "10"))},
		Doc: "the lower edge of the bin of that width that holds x", Example: "bin(price, 5)", Gives: "5 5 0 5",
		Build: evenBins,
	}}
}

// toWhole builds floor or ceil.
func toWhole(fn ir.Fn) func(*Call) ir.Expr {
	return func(c *Call) ir.Expr {
		x := c.Args[0]
		switch x.Type().Kind {
		case catalog.Integer:
			return x
		case catalog.Float:
			return unsignedZero(onFloats(fn, x))
		}
		digits := ir.Digits(x) + 1
		return ir.Bounded(ir.Apply(ir.Cast, ir.ExactType(catalog.Integer, digits, 0), ir.Apply(fn, ir.WideInteger, x)), digits)
	}
}

// unsignedZero turns a float's -0 into 0.
func unsignedZero(x ir.Expr) ir.Expr { return onFloats(ir.Add, x, ir.Int(0)) }

func round(x ir.Expr, places int) ir.Expr {
	of := x.Type()
	switch {
	case of == ir.Float:
		return roundFloat(x, places)
	case places >= of.Scale:
		return x
	}
	digits := ir.Digits(x) + 1
	wide := ir.Convert(x, ir.Decimal(catalog.MaxDigits, of.Scale))
	return ir.Bounded(ir.Apply(ir.Round, ir.ExactType(of.Kind, digits, max(places, 0)), wide, ir.Int(places)), digits)
}

// roundFloat rounds a float as it is spelled. The float that is spelled 1.005 is a
// little less than that, so it is compared with the float nearest to the half.
func roundFloat(x ir.Expr, places int) ir.Expr {
	power := floatConstant("1e" + strconv.Itoa(max(places, -places)))
	toUnits, fromUnits := ir.Multiply, ir.Divide
	if places < 0 {
		toUnits, fromUnits = fromUnits, toUnits
	}
	size := ir.Apply(ir.Abs, ir.Float, x)
	units := ir.Apply(ir.Floor, ir.Float, ir.Apply(toUnits, ir.Float, size, power))
	plus := func(n ir.Expr) ir.Expr {
		return ir.Apply(fromUnits, ir.Float, ir.Apply(ir.Add, ir.Float, units, n), power)
	}
	below, half := plus(ir.Int(0)), plus(floatConstant("0.5"))
	rounded := ir.Choose(ir.AllOf(ir.Test(ir.AtLeast, size, half), ir.Test(ir.Greater, size, below)), plus(ir.Int(1)), below)
	signed := unsignedZero(onFloats(ir.Multiply, onFloats("sign", x), rounded))
	// From 2^52 units on, and for NaN, there is no fraction to round.
	return ir.Choose(ir.Test(ir.Less, units, ir.Int(1<<52)), signed, x)
}

func floatConstant(text string) ir.Const { return ir.Const{Text: text, Of: ir.Float} }
