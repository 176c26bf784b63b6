package funcs

import (
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
)

// longestSpelling is more bytes than a number, a time or a boolean takes as text.
const longestSpelling = 48

// spelled returns an argument as text, as an answer writes it.
func (c *Call) spelled(i int) ir.Expr {
	c.Zoned = c.Zoned || c.Values[i].Kind() == catalog.TimestampTZ
	return spell(c.Clock, c.Args[i])
}

// spell writes a value as [catalog.Value.AppendJSON] does, without the quotes.
func spell(clock *literal.Clock, x ir.Expr) ir.Expr {
	of, plain := x.Type(), ir.Convert(x, ir.Text)
	switch of.Kind {
	case catalog.Binary:
		return ir.Apply("to_base64", ir.Text, x)
	case catalog.Decimal:
		if of.Precision == of.Scale { // DuckDB then leaves out the 0 before the point
			plain = replaceAll(plain, `^(-?)\.`, `\10.`)
		}
		return ir.Apply(ir.TrimZeros, ir.Text, plain)
	case catalog.Float:
		return spellFloat(x)
	case catalog.Date:
		return spellDated(x)
	case catalog.Timestamp:
		return spellWall(x)
	case catalog.TimestampTZ:
		return spellInstant(clock, x)
	default:
		return plain
	}
}

// chain joins texts, and is null if any is.
func chain(parts ...ir.Expr) ir.Expr {
	whole := parts[0]
	for _, part := range parts[1:] {
		whole = ir.Apply(ir.Append, ir.Text, whole, part)
	}
	return whole
}

// spellFloat mends DuckDB's spelling, which has the same digits, but ends a whole
// number in .0 and takes to an exponent at other sizes than [catalog.FloatValue].
func spellFloat(x ir.Expr) ir.Expr {
	plain, size := ir.Convert(x, ir.Text), ir.Apply(ir.Abs, ir.Float, x)
	small := replaceAll(replaceAll(plain, `(\d)\.?(\d*)e-05`, `0.0000\1\2`), `(\d)\.?(\d*)e-06`, `0.00000\1\2`)
	return ir.Choose(
		ir.Test("isnan", x), ir.Word("NaN"),
		ir.Test("isinf", x), ir.Apply(ir.Replace, ir.Text, plain, ir.Word("inf"), ir.Word("Infinity")),
		ir.Test(ir.Greater, size, ir.Int(catalog.MaxSafeInteger)), replaceAll(plain, `^(-?\d)(\d*?)0*\.0$`, `\1.\2e+15`),
		replaceAll(small, `\.0$`, ""))
}

// spellDated mends DuckDB's spelling of the year 0, which is 1 BC.
func spellDated(x ir.Expr) ir.Expr {
	plain := ir.Convert(x, ir.Text)
	if x.Type().Nanos {
		return plain
	}
	return ir.Choose(ir.Test(ir.Less, x, ir.Const{Text: "0001-01-01", Of: ir.Date}), replaceAll(plain, `^0001(.*) \(BC\)`, `0000\1`), plain)
}

func spellWall(x ir.Expr) ir.Expr {
	return ir.Apply(ir.Replace, ir.Text, spellDated(x), ir.Word(" "), ir.Word("T"))
}

func spellInstant(clock *literal.Clock, x ir.Expr) ir.Expr {
	inUTC := chain(spellWall(x), ir.Word("Z"))
	if clock.Zone == time.UTC {
		return inUTC
	}
	const minute = ir.Int(time.Minute / time.Microsecond)
	wall := clock.Wall(x)
	offset := ir.Apply(ir.Subtract, ir.Integer, literal.MicrosOf(wall), literal.MicrosOf(x))
	distance := ir.Apply(ir.FromMicros, ir.Timestamp, ir.Apply(ir.Abs, ir.Integer, offset))
	local := chain(
		replaceAll(spellWall(wall), `\.\d+`, ""), extract(spellWall(x), `\.\d+`, 0), // only x has the nanoseconds
		ir.Choose(ir.Test(ir.Less, offset, ir.Int(0)), ir.Word("-"), ir.Word("+")), ir.Apply("strftime", ir.Text, distance, ir.Word("%H:%M")))
	// RFC 3339 can't spell the odd seconds of local mean time.
	odd := ir.Test(ir.Not, ir.Test(ir.Equal, ir.Apply(ir.Remainder, ir.Integer, offset, minute), ir.Int(0)))
	return ir.Choose(ir.AnyOf(ir.Test(ir.Equal, offset, ir.Int(0)), odd), inUTC, local)
}

// asJSON returns an argument as [catalog.Value.AppendJSON] writes it.
func (c *Call) asJSON(i int) ir.Expr {
	x, spelled := c.Args[i], c.spelled(i)
	quoted := ir.Apply(ir.Cast, ir.Text, ir.Apply("to_json", ir.JSON, spelled))
	var bare ir.Expr
	switch x.Type().Kind {
	case catalog.Boolean, catalog.JSON:
		return spelled
	case catalog.Integer:
		bare = ir.AllOf(ir.Test(ir.AtLeast, x, ir.Int(-catalog.MaxSafeInteger)), ir.Test(ir.AtMost, x, ir.Int(catalog.MaxSafeInteger)))
	case catalog.Decimal:
		bare = ir.Test(ir.AtMost, bytesOf(replaceAll(spelled, `^[-0.]+|\.`, "")), ir.Int(catalog.MaxSafeDigits))
	case catalog.Float:
		bare = ir.Test(ir.Finite, x)
	default:
		return quoted
	}
	return ir.Choose(bare, spelled, quoted)
}
