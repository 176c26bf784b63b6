package funcs

import (
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/result"
)

func timeConversions() []Func {
	samples := []string{"2025-03-02", "2025-02-30", " 2025-03-02 17:45 ", "2025-03-02T23:45:00.5-05:00", "2025-03-02T00:10:00Z"}
	x := []Param{param("x", &Takes{
		Needs: "a string, a date or a timestamp", Like: ir.Text, Samples: samples,
		Accepts: func(k catalog.Kind) bool { return k == catalog.String || k.Dated() },
	})}
	instant := &Takes{Needs: "a string", Like: ir.Text, Samples: samples, Accepts: kindOf(catalog.String, catalog.TimestampTZ)}
	return []Func{{
		Name: "toDate", Aliases: []string{"date"}, Params: x, Returns: catalog.Date,
		Doc:     "the day of x, which for an instant is in the time zone; text is read as for toTimestamp or toInstant, with any fraction",
		Example: "toDate('2025-03-0' || qty)", Gives: `"2025-03-02" "2025-03-01" "2025-03-04" null`,
		Fails: result.NotConvertible, Build: toDate,
	}, {
		Name: "toTimestamp", Params: x,
		Doc: "a date's midnight; a timestamp or an instant stays as it is; text is YYYY-MM-DD from year 1, then perhaps T or a space " +
			"and HH:MM, :SS and a fraction, perhaps amid white space; it does not convert if it has an offset, or is finer than microseconds",
		Example: "toTimestamp('2025-03-02 17:45')", Gives: `"2025-03-02T17:45:00"`,
		Fails: result.NotConvertible, Build: toTimestamp,
	}, {
		Name: "toInstant", Aliases: []string{"toTimestamptz"}, Params: []Param{param("x", instant)}, Returns: catalog.TimestampTZ,
		Doc: "text as for toTimestamp, but with a time of day and then an offset (Z, +02, -0530 or +05:30, under 24 hours), " +
			"as a timestamptz; an instant stays as it is",
		Example: "toInstant('2025-03-02T17:45:00+02:00')", Gives: `"2025-03-02T15:45:00Z"`,
		Fails: result.NotConvertible,
		Build: func(c *Call) ir.Expr {
			c.certain, c.Zoned = c.Values[0].Kind() == catalog.TimestampTZ, true
			if c.certain {
				return c.Args[0]
			}
			return readInstant(c.Args[0], exactFraction)
		},
	}}
}

// The parts of ISO 8601. DuckDB's casts take much else, and drop an offset or nanoseconds in silence.
const (
	isoDay        = `(?:[1-9]\d{3}|0[1-9]\d\d|00[1-9]\d|000[1-9])-\d\d-\d\d`
	isoHour       = `(?:[01]\d|2[0-3])`
	isoOffset     = `(?:Z|[+-]` + isoHour + `(?::?[0-5]\d)?)`
	exactFraction = `\d{1,6}0*`
	anyFraction   = `\d+`
)

func isoTime(fraction ir.Word) ir.Word {
	return `[T ]` + isoHour + `:[0-5]\d(?::[0-5]\d(?:\.` + fraction + `)?)?`
}

func readWall(t ir.Expr, fraction ir.Word) ir.Expr {
	return ir.Apply(ir.TryCast, ir.Timestamp, extract(t, amidSpace("("+isoDay+"(?:"+isoTime(fraction)+")?)"), 1))
}

func readInstant(t ir.Expr, fraction ir.Word) ir.Expr {
	wall := ir.Apply(ir.TryCast, ir.Timestamp, extract(t, amidSpace("("+isoDay+isoTime(fraction)+")"+isoOffset), 1))
	// Each part of the offset gets its sign and a leading zero, and Z leaves only the zero.
	part := func(digits ir.Word, unit time.Duration) ir.Expr {
		signed := replaceAll(t, `(?s)^.*:[\d.]+(?:Z|([+-])(\d\d):?(\d*)).*`, `\10`+digits)
		return ir.Apply(ir.Multiply, ir.Integer, ir.Apply(ir.TryCast, ir.Integer, signed), ir.Int(unit.Microseconds()))
	}
	offset := ir.Apply(ir.Add, ir.Integer, part(`\2`, time.Hour), part(`\3`, time.Minute))
	micros := ir.Apply(ir.Subtract, ir.Integer, literal.MicrosOf(wall), ir.Choose(ir.Test(ir.NotNull, wall), offset))
	return ir.Apply(ir.FromMicros, catalog.Type{Kind: catalog.TimestampTZ}, micros)
}

// writtenAs returns text that is written out just as a type spells it as a
// constant, so that a condition on it knows the period that it asks for.
func (c *Call) writtenAs(of catalog.Type) (ir.Const, bool) {
	at, ok := catalog.Value{Kind: of.Kind, Text: c.constant(0)}.Time()
	exact := ok && at.Year() > 0 && at.Nanosecond() == 0 && catalog.TimeValue(of.Kind, at).Text == c.constant(0)
	return ir.Const{Text: c.constant(0), Of: of}, exact
}

func toDate(c *Call) ir.Expr {
	x := c.Args[0]
	if day, ok := c.writtenAs(ir.Date); ok {
		c.certain = true
		return day
	}
	c.certain = x.Type() != ir.Text
	switch x.Type().Kind {
	case catalog.Date:
		return x
	case catalog.String:
		c.Zoned = true
		return ir.Apply(ir.Coalesce, ir.Date, c.Clock.DayOf(readWall(x, anyFraction)), c.Clock.DayOf(readInstant(x, anyFraction)))
	default:
		c.Zoned = x.Type().Kind == catalog.TimestampTZ
		return c.startOf(ir.Move{Unit: ir.Day})
	}
}

func toTimestamp(c *Call) ir.Expr {
	x := c.Args[0]
	if moment, ok := c.writtenAs(ir.Timestamp); ok {
		c.certain = true
		return moment
	}
	c.certain = x.Type() != ir.Text
	switch x.Type().Kind {
	case catalog.String:
		return readWall(x, exactFraction)
	case catalog.Date:
		c.move = &ir.Move{Unit: ir.Day, Shifts: true}
		return ir.Convert(x, ir.Timestamp)
	default:
		return x
	}
}
