package funcs

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
)

func intervals() []Func {
	moment := &Takes{Needs: "a date or timestamp", Accepts: func(k catalog.Kind) bool { return k.Dated() || k == catalog.Time }, Like: ir.Date}
	return []Func{{
		Name: "daysBetween", Params: []Param{param("from", dated), param("to", dated)}, Returns: catalog.Integer,
		Doc: "calendar days from one to the other", Example: "daysBetween('2025-01-01', day)", Gives: "9 40 50 63",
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

// onDates adds or subtracts where some argument is a date.
func (c *Call) onDates(ir.Fn) ir.Expr {
	for i, v := range c.Values {
		if v.Kind() == catalog.Date {
			return c.refuseType(i, "a number")
		}
	}
	return nil
}
