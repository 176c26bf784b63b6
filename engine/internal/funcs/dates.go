package funcs

import (
	"strconv"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

// dates are the functions that make a time of something else.
func dates() []Func {
	return []Func{{
		Name: "makeDate", Aliases: []string{"dateFromParts"}, Returns: catalog.Date,
		Params:  []Param{param("year", integer), param("month", integer), param("day", integer)},
		Doc:     "that date; null if the years 1 to 9999 have no such day",
		Example: "makeDate(2025, month(day), 30)", Gives: `"2025-01-30" null null "2025-03-30"`,
		Fails: result.OutOfDomain, Build: makeDate,
	}, {
		Name: "fromEpoch", Params: []Param{param("seconds", number)}, Returns: catalog.TimestampTZ,
		Doc:     "the instant that many seconds after 1970 began in UTC, rounded to the microsecond; null outside the years 1 to 9999",
		Example: "fromEpoch(1740937500)", Gives: `"2025-03-02T17:45:00Z"`,
		Fails: result.OutOfDomain, Build: fromEpoch,
	}, {
		Name: "snapshotDate", Returns: catalog.Date,
		Doc:     "the date, in the request's time zone, of the requested entity's snapshot",
		Example: "day >= dateAdd(snapshotDate(), -4, 'month')", Gives: "false false true true",
		Build: func(c *Call) ir.Expr { return c.dateAt(c.SnapshotAt) },
	}, {
		Name: "today", Aliases: []string{"currentDate", "curdate"}, Returns: catalog.Date,
		Doc:     "the date now in the request's time zone; it is the same for all pages, and stated in applied",
		Example: "day <= today()", Gives: "true",
		Build: func(c *Call) ir.Expr { return c.dateAt(c.Now()) },
	}}
}

func (c *Call) dateAt(instant time.Time) ir.Expr {
	c.Zoned = true
	return ir.Const{Text: instant.In(c.Clock.Zone).Format(time.DateOnly), Of: ir.Date}
}

// makeDate counts days from the first of the month, as DuckDB's own function fails on a day that the month lacks.
func makeDate(c *Call) ir.Expr {
	if date, ok := c.writtenDate(); ok {
		return date
	}
	year, month, day := integerFrom(c.Args[0], firstYear, lastYear), integerFrom(c.Args[1], 1, 12), integerFrom(c.Args[2], 1, 31)
	first := ir.Apply("make_date", ir.Date, year, month, ir.Int(1))
	date := ir.Apply(ir.AddDays, ir.Date, first, ir.Apply(ir.Subtract, ir.Integer, day, ir.Int(1)))
	return ir.Choose(ir.Test(ir.Equal, ir.Apply(ir.DatePart, ir.Integer, ir.Word("day"), date), day), date)
}

// writtenDate returns the date of three constants, if they make one.
func (c *Call) writtenDate() (ir.Const, bool) {
	var parts [3]int
	for i := range parts {
		n, err := strconv.Atoi(c.constant(i))
		if err != nil || n < 1 || n > lastYear {
			return ir.Const{}, false
		}
		parts[i] = n
	}
	date := time.Date(parts[0], time.Month(parts[1]), parts[2], 0, 0, 0, 0, time.UTC)
	return ir.Const{Text: date.Format(time.DateOnly), Of: ir.Date}, parts == [3]int{date.Year(), int(date.Month()), date.Day()}
}

func fromEpoch(c *Call) ir.Expr {
	// beyond is more seconds than lead to any year, and few enough for their microseconds to fit in 18 digits.
	const beyond, million = ir.Int(300_000_000_000), ir.Int(1_000_000)
	seconds := ir.Choose(inRange(c.floats()[0], -beyond, beyond), c.Args[0])
	var micros ir.Expr
	if seconds.Type() == ir.Float {
		// The fraction is taken apart, as the whole number of microseconds can have more digits than a float.
		whole := onFloats("trunc", seconds)
		fraction := onFloats(ir.Round, onFloats(ir.Multiply, onFloats(ir.Subtract, seconds, whole), million), ir.Int(0))
		micros = ir.Apply(ir.Multiply, ir.Integer, ir.Convert(whole, ir.Integer), million)
		micros = ir.Apply(ir.Add, ir.Integer, micros, ir.Convert(fraction, ir.Integer))
	} else {
		micros = ir.Apply(ir.Multiply, ir.Integer, ir.Convert(seconds, ir.Decimal(catalog.MaxDigits, 6)), million)
	}
	return withinYears(ir.Apply(ir.FromMicros, catalog.Type{Kind: catalog.TimestampTZ}, micros))
}
