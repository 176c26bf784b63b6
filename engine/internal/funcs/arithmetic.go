package funcs

import (
	"math/big"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/result"
)

// term is what is added or subtracted.
var term = &Takes{Needs: "a number", Accepts: func(k catalog.Kind) bool { return k.Numeric() || k == catalog.Date }, Like: ir.Integer}

func arithmetic() []Func {
	terms, pair := []Param{param("x", term), param("y", term)}, []Param{param("x", number), param("y", number)}
	return []Func{{
		Name: "add", Params: terms, Repeats: RepeatsLast,
		Doc: "x + y; a date plus an integer moves by days, as dateAdd does", Example: "price + 0.1", Gives: "5.1 8.1 3.1 6.1",
		Fails: result.OutOfDomain, Build: func(c *Call) ir.Expr { return c.chain(ir.Add) },
	}, {
		Name: "subtract", Params: terms,
		Doc: "x - y; a date minus an integer moves by days, and a date minus a date is days", Example: "day - '2025-01-01'", Gives: "9 40 50 63",
		Fails: result.OutOfDomain, Build: func(c *Call) ir.Expr { return c.chain(ir.Subtract) },
	}, {
		Name: "multiply", Params: pair, Repeats: RepeatsLast,
		Doc: "x * y", Example: "price * qty", Gives: "10 8 12 null",
		Meaning: ir.Scales, Build: func(c *Call) ir.Expr { return c.chain(ir.Multiply) },
	}, {
		Name: "divide", Params: pair, Returns: catalog.Float,
		Doc: "x / y, true division; by zero, null", Example: "qty / 2", Gives: "1 0.5 2 null",
		Meaning: ir.Scales, Fails: result.DivisionByZero,
		Build: func(c *Call) ir.Expr { return unsignedZero(quotient(c.Args[0], c.Args[1])) },
	}, {
		Name: "mod", Params: pair,
		Doc: "x % y, with the sign of x; by zero, null; else NaN if x is infinite", Example: "price % 2", Gives: "1 0 1 0",
		Fails: result.DivisionByZero, Build: remainder,
	}, {
		Name: "negate", Params: []Param{param("x", number)},
		Doc: "-x", Example: "-qty", Gives: "-2 -1 -4 null",
		Build: func(c *Call) ir.Expr {
			c.reversible = true
			return combine(ir.Subtract, ir.Const{Text: "0", Of: ir.Integer}, c.Args[0])
		},
	}, {
		Name: "abs", Params: []Param{param("x", number)},
		Doc: "the size of x", Example: "abs(qty - 3)", Gives: "1 2 1 null",
		Build: func(c *Call) ir.Expr { return absolute(c.Args[0]) },
	}}
}

// chain adds, subtracts or multiplies all the arguments, from the left.
func (c *Call) chain(fn ir.Fn) ir.Expr {
	if slices.ContainsFunc(c.Values, func(v *ir.Value) bool { return v.Kind() == catalog.Date }) {
		return c.onDates(fn)
	}
	c.certain = true
	value := c.Args[0]
	for i, next := range c.Args[1:] {
		if fn == ir.Multiply && value.Type().Scale+next.Type().Scale > catalog.MaxDigits {
			return c.refuse(i+1, catalog.Errorf(catalog.LimitExceeded, "The product would have more than %d decimal places", catalog.MaxDigits).Fix("round its arguments first"))
		}
		value = combine(fn, value, next)
	}
	varying := slices.DeleteFunc(slices.Clone(c.Values), func(v *ir.Value) bool { return v.Constant })
	byZero := fn == ir.Multiply && slices.ContainsFunc(c.Args, func(e ir.Expr) bool { return e == ir.Const{Text: "0", Of: ir.Integer} })
	c.reversible = len(varying) == 1 && !byZero
	return value
}

func absolute(x ir.Expr) ir.Expr {
	of := x.Type()
	if of == ir.Integer { // the least integer has no opposite
		of = ir.ExactType(catalog.Integer, ir.Digits(x), 0)
	}
	return ir.Bounded(ir.Apply(ir.Abs, of, ir.Convert(x, of)), ir.Digits(x))
}

func quotient(x, y ir.Expr) ir.Expr {
	return ir.Apply(ir.Divide, ir.Float, ir.Convert(x, ir.Float), ir.Convert(y, ir.Float))
}

func remainder(c *Call) ir.Expr {
	of := CommonType(c.Args...)
	x, y := ir.Convert(c.Args[0], of), ir.Convert(c.Args[1], of)
	nonZero := ir.Test(ir.Not, ir.Test(ir.Equal, y, ir.Int(0)))
	rest := ir.Apply(ir.Remainder, of, x, y)
	if of == ir.Float {
		rest = unsignedZero(rest)
	}
	return ir.Bounded(ir.Choose(nonZero, rest), MostDigits(c.Args))
}

// combine adds, subtracts or multiplies: exactly, unless one side is a float.
func combine(fn ir.Fn, x, y ir.Expr) ir.Expr {
	a, b := x.Type(), y.Type()
	if a == ir.Float || b == ir.Float {
		value := onFloats(fn, ir.Convert(x, ir.Float), ir.Convert(y, ir.Float))
		if fn == ir.Multiply {
			return unsignedZero(value)
		}
		return value
	}
	digits, scale := max(ir.Digits(x), ir.Digits(y))+1, max(a.Scale, b.Scale)
	if fn == ir.Multiply {
		digits, scale = ir.Digits(x)+ir.Digits(y), a.Scale+b.Scale
	}
	of := ir.ExactType(ir.WiderKind(a.Kind, b.Kind), digits, scale)
	if constant, ok := foldIntegers(fn, x, y); ok && of == ir.Integer {
		return constant
	}
	switch wide := of.Precision > ir.NarrowDigits; {
	case wide && fn == ir.Multiply:
		a, b = ir.Decimal(catalog.MaxDigits, a.Scale), ir.Decimal(catalog.MaxDigits, b.Scale)
	case wide || of == ir.Integer:
		a, b = of, of
	case fn == ir.Multiply:
		a, b = narrowDecimal(x, 0), narrowDecimal(y, 0)
		of.Precision = min(ir.NarrowDigits, a.Precision+b.Precision)
	default:
		a, b = narrowDecimal(x, scale-a.Scale+1), narrowDecimal(y, scale-b.Scale+1)
		of.Precision = max(a.WholeDigits(), b.WholeDigits()) + 1 + scale
	}
	return ir.Bounded(ir.Apply(fn, of, ir.Convert(x, a), ir.Convert(y, b)), digits)
}

// foldIntegers works out whole constants now, so that 4 * 7 can stand where a constant must.
func foldIntegers(fn ir.Fn, x, y ir.Expr) (ir.Const, bool) {
	left, _ := x.(ir.Const)
	right, _ := y.(ir.Const)
	a, okA := literal.ParseNumber(left.Text)
	b, okB := literal.ParseNumber(right.Text)
	if !okA || !okB {
		return ir.Const{}, false
	}
	operations := map[ir.Fn]func(z, a, b *big.Rat) *big.Rat{ir.Add: (*big.Rat).Add, ir.Subtract: (*big.Rat).Sub, ir.Multiply: (*big.Rat).Mul}
	return ir.Const{Text: operations[fn](a, a, b).FloatString(0), Of: ir.Integer}, true
}

// narrowDecimal returns a decimal type for a value that stays narrow with some
// more digits: its own if it can, to save a cast.
func narrowDecimal(x ir.Expr, more int) catalog.Type {
	of := x.Type()
	if of.Kind == catalog.Decimal && of.Precision+more <= ir.NarrowDigits {
		return of
	}
	return ir.Decimal(max(ir.Digits(x)+of.Scale, 1), of.Scale)
}
