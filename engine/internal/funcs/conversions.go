package funcs

import (
	"fmt"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/result"
)

func conversions() []Func {
	x := param("x", &Takes{
		Needs: "a string, a number or a boolean", Like: ir.Text, Samples: []string{"12", " -1.75 ", "1e3", ".5", "1,000"},
		Accepts: kindOf(catalog.String, catalog.Boolean, catalog.Integer, catalog.Decimal, catalog.Float),
	})
	return []Func{{
		Name: "toInteger", Aliases: []string{"toInt"}, Params: []Param{x}, Returns: catalog.Integer,
		Doc: "x cut toward zero; true is 1 and false 0; text is a number such as 12, -.5 or 1.5e3 (three digits of exponent at most), " +
			"perhaps amid white space; a float is taken as it is spelled, and it or text must give an integer of 64 bits",
		Example: "toInteger(price / 2)", Gives: "2 4 1 3",
		Fails: result.NotConvertible, Build: toInteger,
	}, {
		Name: "toDecimal", Params: []Param{x, optional("digits", wholeFrom(0, catalog.MaxDigits, "0", "2", "12"), "")}, Returns: catalog.Decimal,
		Doc: "x, read as for toInteger, as an exact number, rounded to digits places with halves away from zero; without digits nothing " +
			"is rounded, and text or a float that needs over 9 places does not convert; those places and the whole part share 38 digits",
		Example: "toDecimal('1.25') * qty", Gives: "2.5 1.25 5 null",
		Fails: result.NotConvertible, Build: toDecimal,
	}, {
		Name: "toFloat", Params: []Param{x}, Returns: catalog.Float,
		Doc:     "the float nearest to x, read as for toInteger; text may also be NaN, Infinity or -Infinity, but no number too large for a float",
		Example: "toFloat('1e3') + price", Gives: "1005 1008 1003 1006",
		Fails: result.NotConvertible, Build: toFloat,
	}, {
		Name: "toText", Aliases: []string{"toString"}, Params: []Param{param("x", anything)}, Returns: catalog.String,
		Doc:     "x as an answer's JSON spells it, without quotes: a decimal has no final zeros, and an instant the offset of the time zone",
		Example: "toText(price)", Gives: `"5" "8" "3" "6"`,
		Build: func(c *Call) ir.Expr {
			c.reversible = true
			return c.spelled(0)
		},
	}}
}

const (
	// numeral is text that is a number. DuckDB's casts would also take 0x10 and 1_000.
	numeral = `[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?`
	// keptPlaces leaves room to multiply three such decimals.
	keptPlaces = 9
)

// amidSpace returns the expression for all of a text, which is re but for white space at its ends.
func amidSpace(re ir.Word) ir.Word { return "^" + spaceClass + "*" + re + spaceClass + "*$" }

// inFull spells text or a float as a number with no exponent, or gives null. DuckDB's
// casts drop digits of a number that has one.
func inFull(x ir.Expr) ir.Expr {
	t := ir.Convert(x, ir.Text)
	exponent := ir.Apply(ir.TryCast, ir.Integer, extract(t, `[eE]([+-]?\d{1,3})`, 1))
	reach := ir.Apply(ir.Abs, ir.Integer, exponent)
	// With that many zeros on both sides, the point can move either way.
	zeros := ir.Apply("repeat", ir.Text, ir.Word("0"), reach)
	digits := chain(zeros, replaceAll(t, `(?s)[eE].*|\D`, ""), zeros)
	point := total([]ir.Expr{bytesOf(extract(t, `^[^.\d]*(\d*)`, 1)), reach, exponent})
	moved := chain(extract(t, `([+-]?)[.\d]`, 1), ir.Apply("left", ir.Text, digits, point), ir.Word("."),
		ir.Apply("substring", ir.Text, digits, ir.Apply(ir.Add, ir.Integer, point, ir.Int(1))))
	return ir.Choose(
		ir.Test(ir.Matches, t, ir.Word(`[+-]?\d+\.?\d*`)), t,
		ir.Test(ir.Not, ir.Test(ir.Matches, t, amidSpace(numeral))), ir.Null(ir.Text),
		ir.Test(ir.IsNull, exponent), extract(t, numeral, 0),
		moved)
}

// asNumber returns the argument with a boolean as 1 or 0, and records whether it is exact, and so certain to convert.
func (c *Call) asNumber() ir.Expr {
	x := c.Args[0]
	if x.Type() == ir.Boolean {
		x = ir.Bounded(ir.Convert(x, ir.Integer), 1)
	}
	c.certain = x.Type().Kind.Exact()
	return x
}

func toInteger(c *Call) ir.Expr {
	x := c.asNumber()
	switch x.Type().Kind {
	case catalog.Integer:
		return x
	case catalog.Decimal:
		whole := ir.Apply("trunc", ir.Decimal(x.Type().Precision, 0), x)
		return ir.Bounded(ir.Apply(ir.Cast, ir.ExactType(catalog.Integer, ir.Digits(x), 0), whole), ir.Digits(x))
	default:
	}
	read := ir.Apply(ir.TryCast, ir.Integer, replaceAll(inFull(x), `^([+-]?)0*(\d*).*`, `\10\2`))
	if x.Type() != ir.Float {
		return read
	}
	safe := ir.Test(ir.AtMost, ir.Apply(ir.Abs, ir.Float, x), ir.Int(catalog.MaxSafeInteger))
	return ir.Choose(safe, ir.Apply(ir.TryCast, ir.Integer, ir.Apply("trunc", ir.Float, x)), read)
}

func toDecimal(c *Call) ir.Expr {
	x, rounds := c.asNumber(), len(c.Args) > 1
	if of := x.Type(); of.Kind.Exact() {
		switch {
		case rounds && c.whole(1) < of.Scale:
			digits := ir.Digits(x) + 1
			return ir.Bounded(ir.Convert(x, ir.ExactType(catalog.Decimal, digits, c.whole(1))), digits)
		case of.Kind == catalog.Decimal:
			return x
		}
		return ir.Convert(x, ir.ExactType(catalog.Decimal, ir.Digits(x), 0))
	}
	places, kept := keptPlaces, fmt.Sprintf(`^([+-]?\d*(?:\.\d{0,%d})?)0*$`, keptPlaces)
	if rounds { // the cast rounds by the one digit more
		places, kept = c.whole(1), fmt.Sprintf(`^([+-]?\d*(?:\.\d{0,%d})?)`, c.whole(1)+1)
	}
	cut := ir.Apply("regexp_extract", ir.Text, inFull(x), literal.Text(kept), ir.Int(1))
	return ir.Apply(ir.TryCast, ir.Decimal(catalog.MaxDigits, places), cut)
}

func toFloat(c *Call) ir.Expr {
	x := c.asNumber()
	c.certain = x.Type() != ir.Text
	if c.certain {
		return nearestFloat(x)
	}
	read := ir.Apply(ir.TryCast, ir.Float, extract(x, amidSpace("("+numeral+")"), 1))
	return ir.Choose(ir.Test(ir.Finite, read), read, ir.Apply(ir.TryCast, ir.Float, extract(x, amidSpace("(NaN|-?Infinity)"), 1)))
}

// nearestFloat converts a number. One with many digits goes by way of text, since DuckDB's cast would round it twice.
func nearestFloat(x ir.Expr) ir.Expr {
	if x.Type().Precision > catalog.MaxSafeDigits {
		x = ir.Convert(x, ir.Text)
	}
	return ir.Convert(x, ir.Float)
}
