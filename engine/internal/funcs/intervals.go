package funcs

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/result"
)

// Units takes a unit of time.
var Units = oneOf("year", "quarter", "month", "week", "day", "hour", "minute", "second", "fiscalYear", "fiscalQuarter")

func intervals() []Func {
	moment := &Takes{Needs: "a date or timestamp", Accepts: func(k catalog.Kind) bool { return k.Dated() || k == catalog.Time }, Like: ir.Date}
	unit := param("unit", Units)
	return []Func{{
		Name: "dateAdd", Params: []Param{param("t", dated), param("n", integer), unit},
		Doc: "t moved by n units: days and larger ones on the wall clock, smaller ones in elapsed time; a day that the new month lacks " +
			"becomes its last; a date moved by less than days is a timestamp; null if t or the result is outside the years 1 to 9999",
		Example: "dateAdd(day, qty, 'month')", Gives: `"2025-03-10" "2025-03-10" "2025-06-20" null`,
		Fails: result.OutOfDomain, Build: func(c *Call) ir.Expr { return c.shift(c.Args[0], c.Args[1], ir.Unit(c.word(2))) },
	}, {
		Name: "dateDiff", Params: []Param{param("from", dated), param("to", dated), unit}, Returns: catalog.Integer,
		Doc: "the most whole units by which from can move toward to without passing it, negative if to is earlier: " +
			"days and larger ones on the wall clock, with months as dateAdd has them, and smaller ones in elapsed time",
		Example: "dateDiff('2025-01-15', day, 'month')", Gives: "0 0 1 1",
		Build: dateDiff,
	}, {
		Name: "daysBetween", Params: []Param{param("from", dated), param("to", dated)}, Returns: catalog.Integer,
		Doc: "calendar days from one to the other, whatever the time of day", Example: "daysBetween('2025-01-01', day)", Gives: "9 40 50 63",
		Build: func(c *Call) ir.Expr { return daysBetween(c.Clock.DayOf(c.Args[0]), c.Clock.DayOf(c.Args[1])) },
	}, {
		Name: "secondsBetween", Params: []Param{param("from", moment), param("to", moment)}, Returns: catalog.Decimal,
		Doc: "exact seconds from one to the other", Example: "secondsBetween('2025-03-02T17:45:00', '2025-03-02T18:00:30')", Gives: "930",
		Build: secondsBetween,
	}}
}

func daysBetween(from, to ir.Expr) ir.Expr {
	return ir.Bounded(ir.Apply(ir.DaysBetween, ir.Integer, from, to), ir.RowDigits)
}

// moments returns two arguments on one clock. A date beside a timestamp is its day's first moment.
func (c *Call) moments() (from, to ir.Expr) {
	like := c.momentType().Kind
	c.Zoned = c.Zoned || like == catalog.TimestampTZ
	var both [2]ir.Expr
	for i, e := range c.Args[:2] {
		both[i] = e
		switch kind := e.Type().Kind; {
		case kind == catalog.Date && like == catalog.TimestampTZ:
			both[i] = c.Clock.Instant(e)
		case kind != like && (kind != catalog.Date || !like.Dated()):
			c.refuseType(i, "a date or timestamp like its other argument")
		}
	}
	return both[0], both[1]
}

func secondsBetween(c *Call) ir.Expr {
	from, to := c.moments()
	count, scale, unit := literal.MicrosOf, 6, "0.000001"
	if from.Type().Nanos || to.Type().Nanos {
		count, scale, unit = literal.NanosOf, 9, "0.000000001"
	}
	const secondsDigits = 15
	elapsed := ir.Apply(ir.Subtract, ir.WideInteger, ir.Convert(count(to), ir.WideInteger), ir.Convert(count(from), ir.WideInteger))
	seconds := ir.Apply(ir.Multiply, ir.Decimal(catalog.MaxDigits, scale), elapsed, ir.Const{Text: unit, Of: ir.Decimal(scale, scale)})
	return ir.Bounded(seconds, secondsDigits)
}

// dateDiff is the inverse of [Call.shift].
func dateDiff(c *Call) ir.Expr {
	unit := ir.Unit(c.word(2))
	from, to := c.moments()
	if literal.Daily(unit) {
		from, to = c.Clock.Wall(c.Args[0]), c.Clock.Wall(c.Args[1])
	}
	minus := func(a, b ir.Expr) ir.Expr { return ir.Apply(ir.Subtract, ir.Integer, a, b) }
	// Counting in half microseconds lets the nanoseconds tip the balance, within 64 bits.
	halvesFrom := func(start ir.Expr) ir.Expr {
		halves := ir.Apply(ir.Multiply, ir.Integer, minus(literal.MicrosOf(to), literal.MicrosOf(start)), ir.Int(2))
		return ir.Apply(ir.Add, ir.Integer, halves, ir.Apply("sign", ir.Integer, minus(oddNanos(c.Args[1]), oddNanos(c.Args[0]))))
	}
	const secondsDigits = 13
	if literal.Months(unit) == 0 {
		return ir.Bounded(ir.Apply(ir.Quotient, ir.Integer, halvesFrom(from), ir.Int(2*literal.Length(unit).Microseconds())), secondsDigits)
	}
	months := calendarAxis{unit: ir.Month}.Steps(from, to)
	left, zero := halvesFrom(shiftWall(from, months, ir.Month)), ir.Int(0)
	overshot := ir.Choose(
		ir.AllOf(ir.Test(ir.Greater, months, zero), ir.Test(ir.Less, left, zero)), ir.Int(1),
		ir.AllOf(ir.Test(ir.Less, months, zero), ir.Test(ir.Greater, left, zero)), ir.Int(-1), zero)
	return ir.Bounded(ir.Apply(ir.Quotient, ir.Integer, minus(months, overshot), ir.Int(literal.Months(unit))), ir.RowDigits)
}
