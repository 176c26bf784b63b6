package plan

import (
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// grain is a calendar's unit: some months, or a length of time on the clock.
type grain struct {
	months int
	length time.Duration
}

var (
	grains = map[query.Op]grain{
		"year": {months: 12}, "quarter": {months: 3}, "month": {months: 1},
		"week": {length: 7 * day}, "day": {length: day}, "hour": {length: time.Hour}, "minute": {length: time.Minute},
	}
	// cycles are the grains that give a number, with DuckDB's names for them.
	cycles = map[query.Op]Word{"monthOfYear": "month", "dayOfWeek": "isodow", "hourOfDay": "hour"}
)

func (g grain) daily() bool { return g.months > 0 || g.length >= day }

// start returns the start of the bucket that holds a wall time. Go counts time from a Monday.
func (g grain) start(wall time.Time) time.Time {
	if g.months > 0 {
		return time.Date(wall.Year(), wall.Month()-(wall.Month()-1)%time.Month(g.months), 1, 0, 0, 0, 0, time.UTC)
	}
	return wall.Truncate(g.length)
}

// bucket applies a grain to a date or time.
func (b *binder) bucket(op query.Op, x *operand, path string) (*operand, error) {
	g, kind := grains[op], x.kind()
	ok, needs := kind.Dated(), "a date or timestamp"
	if op == "hourOfDay" || cycles[op] == "" && !g.daily() {
		ok, needs = ok && kind != catalog.Date || kind == catalog.Time && op == "hourOfDay", "a timestamp"
	}
	if err := expect(ok, op, x, needs, path); err != nil {
		return nil, err
	}
	b.dated(x)
	wall, value := x.expr, derived(x.expr, x)
	if kind != catalog.Date {
		wall = b.wall(x.expr)
	}
	switch value.op, value.bucketed, value.digits = op, x, 2; {
	case cycles[op] != "":
		value.expr = call(DatePart, integer, cycles[op], wall)
	case g.daily():
		value.expr = call(Truncate, date, Word(op), wall)
	case kind == catalog.Timestamp || b.zone == time.UTC:
		value.expr = call(Truncate, catalog.Type{Kind: kind}, Word(op), wall)
	default: // going back by the clock's minutes keeps the two hours of a repeated one apart
		past := call(Subtract, integer, microsOf(wall), microsOf(call(Truncate, timestamp, Word(op), wall)))
		value.expr = call(FromMicros, catalog.Type{Kind: kind}, call(Subtract, integer, microsOf(x.expr), past))
	}
	return value, nil
}

func microsOf(e Expr) Expr { return call(Micros, integer, micros(e)) }

// ordinal numbers a grain's buckets consecutively.
func (g grain) ordinal(bucket Expr) Expr {
	if g.months == 0 {
		return floorDivide(microsOf(bucket), Int(g.length.Microseconds()))
	}
	years := call(Multiply, integer, call(DatePart, integer, Word("year"), bucket), Int(12))
	return floorDivide(call(Add, integer, years, call(Subtract, integer, call(DatePart, integer, Word("month"), bucket), Int(1))), Int(g.months))
}

// advance returns the bucket that is n after another.
func (g grain) advance(bucket, n Expr) Expr {
	times := func(size int64) Expr { return call(Multiply, integer, n, Int(size)) }
	switch {
	case g.months > 0:
		return call(AddMonths, date, bucket, times(int64(g.months)))
	case g.daily():
		return call(AddDays, date, bucket, times(int64(g.length/day)))
	}
	return call(FromMicros, bucket.Type(), call(Add, integer, microsOf(bucket), times(g.length.Microseconds())))
}

// momentLike returns the type in which to read an operation's constant dates and times.
func (o *operation) momentLike() catalog.Type {
	like := date
	for _, arg := range o.args {
		switch constant := strings.TrimSpace(arg.literal.Text()); {
		case arg.kind() == catalog.Timestamp || arg.kind() == catalog.TimestampTZ || arg.kind() == catalog.Time:
			return arg.expr.Type()
		case len(constant) > len(time.DateOnly) && strings.ContainsAny(constant[len(time.DateOnly):], "Zz+-"):
			like = catalog.Type{Kind: catalog.TimestampTZ}
		case len(constant) > len(time.DateOnly):
			like = timestamp
		}
	}
	return like
}

func (o *operation) between() (*operand, error) {
	like := o.momentLike()
	is := func(k catalog.Kind) bool { return k.Dated() }
	if o.op == "secondsBetween" {
		is = func(k catalog.Kind) bool { return k == like.Kind || k == catalog.Date && like.Kind.Dated() }
	}
	if err := o.need(like, is, "a date or timestamp like its other argument", 0, 1); err != nil {
		return nil, err
	}
	from, to := o.args[0], o.args[1]
	o.zoned = o.zoned || like.Kind == catalog.TimestampTZ
	if o.op == "daysBetween" {
		days := derived(call(DaysBetween, integer, o.dayOf(from.expr), o.dayOf(to.expr)), from, to)
		days.digits = rowDigits
		return days, nil
	}
	count, scale, unit := microsOf, 6, "0.000001"
	if from.expr.Type().Nanos || to.expr.Type().Nanos {
		count, scale, unit = nanosOf, 9, "0.000000001"
	}
	instant := func(e Expr) Expr {
		if e.Type().Kind == catalog.Date && like.Kind == catalog.TimestampTZ && o.zone != time.UTC {
			e = call(Instant, timestamp, micros(e), Const{Text: o.zone.String(), Of: text})
		}
		return cast(count(e), wide)
	}
	const secondsDigits = 15
	seconds := derived(call(Multiply, decimal(catalog.MaxDigits, scale), call(Subtract, wide, instant(to.expr), instant(from.expr)), Const{Text: unit, Of: decimal(scale, scale)}), from, to)
	seconds.digits = secondsDigits
	return seconds, nil
}
