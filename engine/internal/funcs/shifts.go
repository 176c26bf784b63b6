package funcs

import (
	"strconv"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
)

// The years that a time that is worked out may have. Nanoseconds reach fewer.
const (
	firstYear, lastYear           = 1, 9999
	firstNanosYear, lastNanosYear = 1678, 2261
)

// onDates adds or subtracts where some argument is a date.
func (c *Call) onDates(fn ir.Fn) ir.Expr {
	if fn == ir.Subtract && c.Values[0].Kind() == catalog.Date && c.Values[1].Kind() == catalog.Date {
		c.certain = true
		return daysBetween(c.Args[1], c.Args[0])
	}
	var date, days ir.Expr
	for i, x := range c.Args {
		switch kind := x.Type().Kind; {
		case kind == catalog.Date && date == nil && (fn == ir.Add || i == 0):
			date = x
		case kind == catalog.Date:
			return c.refuseType(i, "a number")
		case kind != catalog.Integer:
			return c.refuseType(i, "a whole number of days")
		case days == nil:
			days = x
		default:
			days = combine(ir.Add, days, x)
		}
	}
	if fn == ir.Subtract {
		days = combine(ir.Subtract, ir.Const{Text: "0", Of: ir.Integer}, days)
	}
	return c.shift(date, days, ir.Day)
}

// shift moves a time by n units. It is the twin in SQL of [literal.Clock.Follow].
func (c *Call) shift(t, n ir.Expr, unit ir.Unit) ir.Expr {
	n = c.steps(n, unit)
	of := t.Type()
	if !of.Nanos { // a Parquet file can hold a year so far off that moving it would overflow
		t = withinYears(t)
	}
	if of == ir.Date && literal.Daily(unit) {
		return withinYears(shiftWall(t, n, unit))
	}
	micros := literal.InMicros(t)
	moved := shiftWall(micros, n, unit)
	if literal.Daily(unit) && c.Clock.ZoneOf(of.Kind) != time.UTC {
		// Without the test, moving by nothing would leave the second of two hours that the clocks repeat.
		moved = ir.Choose(ir.Test(ir.Equal, n, ir.Int(0)), micros, c.Clock.Instant(shiftWall(c.Clock.Wall(t), n, unit)))
	}
	if of.Nanos {
		whole := literal.MicrosOf(ir.Choose(inYears(moved, firstNanosYear, lastNanosYear), moved))
		nanos := ir.Apply(ir.Add, ir.Integer, ir.Apply(ir.Multiply, ir.Integer, whole, ir.Int(1000)), oddNanos(t))
		return ir.Apply("make_timestamp_ns", of, nanos)
	}
	return withinYears(moved)
}

// steps returns n, or null where so many units lead out of all years, and could overflow.
func (c *Call) steps(n ir.Expr, unit ir.Unit) ir.Expr {
	most := mostSteps(unit)
	written, _ := n.(ir.Const)
	if count, err := strconv.Atoi(written.Text); err == nil && -most <= count && count <= most {
		c.move = &ir.Move{Unit: unit, Shift: count, Shifts: true}
		return ir.Convert(n, ir.Integer)
	}
	return integerFrom(n, -most, most)
}

func mostSteps(unit ir.Unit) int {
	const years = lastYear + 1
	if months := literal.Months(unit); months > 0 {
		return years * 12 / months
	}
	return years * 366 * int(literal.Day/time.Second) / int(literal.Length(unit)/time.Second)
}

// integerFrom returns an integer in 64 bits where it is from least to most, and null elsewhere.
func integerFrom(n ir.Expr, least, most int) ir.Expr {
	return ir.Convert(ir.Choose(inRange(n, ir.Int(least), ir.Int(most)), n), ir.Integer)
}

// shiftWall moves a date, or a time in microseconds, on a calendar whose clocks never change.
func shiftWall(t, n ir.Expr, unit ir.Unit) ir.Expr {
	times := func(size int64) ir.Expr { return ir.Apply(ir.Multiply, ir.Integer, n, ir.Int(size)) }
	switch {
	case literal.Months(unit) > 0:
		return ir.Apply(ir.AddMonths, t.Type(), t, times(int64(literal.Months(unit))))
	case t.Type() == ir.Date:
		return ir.Apply(ir.AddDays, ir.Date, t, times(int64(literal.Length(unit)/literal.Day)))
	}
	return ir.Apply(ir.FromMicros, t.Type(), ir.Apply(ir.Add, ir.Integer, literal.MicrosOf(t), times(literal.Length(unit).Microseconds())))
}

// oddNanos returns the nanoseconds past a time's last whole microsecond.
func oddNanos(t ir.Expr) ir.Expr {
	if !t.Type().Nanos {
		return ir.Int(0)
	}
	rest := ir.Apply(ir.Remainder, ir.Integer, ir.Apply(ir.Nanos, ir.Integer, t), ir.Int(1000))
	return ir.Apply(ir.Remainder, ir.Integer, ir.Apply(ir.Add, ir.Integer, rest, ir.Int(1000)), ir.Int(1000))
}

func inYears(t ir.Expr, first, last ir.Int) ir.Expr {
	return ir.Test(ir.Between, ir.Apply(ir.DatePart, ir.Integer, ir.Word("year"), t), first, last)
}

// withinYears returns a time, or null if its year is not one that can be written.
func withinYears(t ir.Expr) ir.Expr { return ir.Choose(inYears(t, firstYear, lastYear), t) }
