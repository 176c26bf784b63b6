package funcs

import (
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
)

func calendar() []Func {
	// part is an entry for a part of a date or time that repeats, by DuckDB's name for it.
	part := func(name string, takes *Takes, duckName ir.Word, doc, example, gives string, aliases ...string) Func {
		return Func{
			Name: name, Aliases: aliases, Params: []Param{param("t", takes)}, Returns: catalog.Integer,
			Doc: doc, Example: example, Gives: gives,
			Build: func(c *Call) ir.Expr {
				c.axis = countingAxis{}
				return ir.Bounded(c.datePart(duckName), 3)
			},
		}
	}
	grains := oneOf("year", "quarter", "month", "week", "day", "hour", "minute", "fiscalYear", "fiscalQuarter")
	return []Func{
		{
			Name: "year", Params: []Param{param("t", dated)}, Returns: catalog.Integer,
			Doc: "the year, as a number", Example: "year(day)", Gives: "2025",
			Build: func(c *Call) ir.Expr {
				c.move, c.axis = &ir.Move{Unit: ir.Year, Layout: "2006"}, countingAxis{}
				return ir.Bounded(c.datePart("year"), 7)
			},
		},
		part("quarter", dated, "quarter", "1 to 4", "quarter(day)", "1"),
		part("month", dated, "month", "1 to 12", "month(day)", "1 2 2 3", "monthOfYear"),
		part("week", dated, "week", "the ISO week, 1 to 53, whatever the calendar", "week(day)", "2 7 8 10"),
		part("day", dated, "day", "the day of the month", "day(day)", "10 10 20 5", "dayOfMonth"),
		part("dayOfWeek", dated, "isodow", "1 is Monday, and 7 Sunday", "dayOfWeek(day)", "5 1 4 3", "isodow"),
		part("dayOfYear", dated, "doy", "1 to 366", "dayOfYear(day)", "10 41 51 64"),
		part("hour", timed, "hour", "0 to 23", "hour('2025-03-02T17:45:00')", "17", "hourOfDay"),
		part("minute", timed, "minute", "0 to 59", "minute('2025-03-02T17:45:00')", "45"),
		part("second", timed, "second", "0 to 59, without the fraction", "second('2025-03-02T17:45:30.9')", "30"),
		{
			Name: "startOf", Params: []Param{param("t", dated), param("grain", grains)},
			Doc:     "the bucket that holds t: its first date, or for an hour or a minute its first moment; weeks and fiscal years start where the calendar says",
			Example: "startOf(day, 'month')", Gives: `"2025-01-01" "2025-02-01" "2025-02-01" "2025-03-01"`,
			Build: func(c *Call) ir.Expr { return c.startOf(c.Clock.Start(ir.Unit(c.word(1)))) },
		},
	}
}

// wall returns what the request's clocks show at the first argument, which is put into buckets.
func (c *Call) wall() ir.Expr {
	x := c.Args[0]
	c.Buckets = c.Values[0]
	if x.Type().Kind == catalog.Date {
		return x
	}
	return c.Clock.Wall(x)
}

func (c *Call) datePart(name ir.Word) ir.Expr {
	return ir.Apply(ir.DatePart, ir.Integer, name, c.wall())
}

func (c *Call) startOf(move ir.Move) ir.Expr {
	wall, of, unit := c.wall(), catalog.Type{Kind: c.Values[0].Kind()}, move.Unit
	c.move, c.Grain = &move, unit
	switch {
	case literal.Daily(unit):
		return firstDate(wall, axisAlong(unit, move.Offset))
	case of == ir.Date:
		return c.refuseType(0, "a timestamp")
	case c.Clock.ZoneOf(of.Kind) == time.UTC:
		return ir.Apply(ir.Truncate, of, ir.Word(unit), wall)
	}
	// Going back by the clock's minutes keeps the two hours of a repeated one apart.
	start := ir.Apply(ir.Truncate, ir.Timestamp, ir.Word(unit), wall)
	past := ir.Apply(ir.Subtract, ir.Integer, literal.MicrosOf(wall), literal.MicrosOf(start))
	return ir.Apply(ir.FromMicros, of, ir.Apply(ir.Subtract, ir.Integer, literal.MicrosOf(c.Args[0]), past))
}

// firstDate returns the start of the bucket, of a day or more, that holds a wall time.
func firstDate(wall ir.Expr, a calendarAxis) ir.Expr {
	offset := ir.Int(a.offset)
	switch {
	case offset == 0:
		return ir.Apply(ir.Truncate, ir.Date, ir.Word(a.unit), wall)
	case a.unit == ir.Week:
		earlier := ir.Apply(ir.AddDays, ir.Date, ir.Convert(wall, ir.Date), -offset)
		return ir.Apply(ir.AddDays, ir.Date, ir.Apply(ir.Truncate, ir.Date, ir.Word(a.unit), earlier), offset)
	}
	// The date is made of its parts, as DuckDB is slow to add months.
	whole := func(fn ir.Fn, x, y ir.Expr) ir.Expr { return ir.Apply(fn, ir.Integer, x, y) }
	year, month := whole(ir.DatePart, ir.Word("year"), wall), whole(ir.DatePart, ir.Word("month"), wall)
	year = whole(ir.Subtract, year, ir.Convert(ir.Test(ir.AtMost, month, offset), ir.Integer))
	first := ir.Expr(offset + 1)
	if a.unit == ir.Quarter {
		first = ir.Choose(ir.Test(ir.AtMost, month, offset), offset+10, whole(ir.Subtract, month, whole(ir.Remainder, whole(ir.Subtract, month, first), ir.Int(3))))
	}
	return ir.Apply("make_date", ir.Date, year, first, ir.Int(1))
}

// AxisOf returns the axis along which a value's buckets lie, or nil if it has none.
func AxisOf(v *ir.Value) ir.Axis {
	if unit := v.Time.Bucket(); unit != "" && v.Kind().Dated() {
		return axisAlong(unit, v.Time.Offset())
	}
	return v.Axis
}

// CalendarStep numbers the buckets of a value consecutively, or returns nil if they are not the calendar's.
func CalendarStep(v *ir.Value) ir.Expr {
	switch unit := v.Time.Bucket(); {
	case unit == "":
		return nil
	case v.Kind().Dated():
		return calendarAxis{unit: unit}.ordinal(v.Expr)
	case v.Kind() == catalog.Integer:
		return v.Expr
	default:
		first := ir.Apply("try_strptime", ir.Timestamp, v.Expr, ir.Word(bucketPatterns[v.Time.Layout()].pattern))
		return calendarAxis{unit: unit}.ordinal(first)
	}
}

// bucketPatterns are the spellings of a date that name its bucket and keep its order, by their layouts.
var bucketPatterns = map[string]struct {
	pattern string
	unit    ir.Unit
}{"2006": {"%Y", ir.Year}, "2006-01": {"%Y-%m", ir.Month}, time.DateOnly: {"%Y-%m-%d", ir.Day}}

type countingAxis struct{}

func (countingAxis) Steps(first, bucket ir.Expr) ir.Expr {
	return ir.Apply(ir.Subtract, ir.Integer, bucket, first)
}

func (countingAxis) Advance(first, n ir.Expr) ir.Expr { return ir.Apply(ir.Add, ir.Integer, first, n) }

// calendarAxis is equal to another if their buckets are the same.
type calendarAxis struct {
	// unit is never fiscal.
	unit   ir.Unit
	offset int
}

func axisAlong(unit ir.Unit, offset int) calendarAxis {
	switch unit {
	case ir.FiscalYear:
		unit = ir.Year
	case ir.FiscalQuarter:
		unit = ir.Quarter
	}
	return calendarAxis{unit, offset}
}

// ordinal numbers buckets consecutively. An offset moves them all alike, so it plays no part.
func (a calendarAxis) ordinal(bucket ir.Expr) ir.Expr {
	months := literal.Months(a.unit)
	if months == 0 {
		return ir.FloorDivide(literal.MicrosOf(bucket), ir.Int(literal.Length(a.unit).Microseconds()))
	}
	years := ir.Apply(ir.Multiply, ir.Integer, ir.Apply(ir.DatePart, ir.Integer, ir.Word("year"), bucket), ir.Int(12))
	month := ir.Apply(ir.Subtract, ir.Integer, ir.Apply(ir.DatePart, ir.Integer, ir.Word("month"), bucket), ir.Int(1))
	return ir.FloorDivide(ir.Apply(ir.Add, ir.Integer, years, month), ir.Int(months))
}

func (a calendarAxis) Steps(first, bucket ir.Expr) ir.Expr {
	return ir.Apply(ir.Subtract, ir.Integer, a.ordinal(bucket), a.ordinal(first))
}

func (a calendarAxis) Advance(first, n ir.Expr) ir.Expr { return shiftWall(first, n, a.unit) }
