package literal

import (
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/internal/calendar"
	"github.com/candor/candor/internal/message"
)

// Clock is a request's calendar. Its zone applies only to timestamptz values: a date,
// or a timestamp without a zone, is placed in UTC.
type Clock struct {
	Zone *time.Location
	// WeekOffset is the days after Monday that a week starts, and FiscalOffset the months after January that a fiscal year does.
	WeekOffset, FiscalOffset int
}

// ClockNamed loads a request's timeZone.
func ClockNamed(name string) (*Clock, error) {
	zone, ok := calendar.Zone(name)
	if !ok {
		return nil, catalog.Errorf(catalog.InvalidValue, "%s is not a time zone", catalog.Quote(name)).
			Fix("%s an IANA name such as UTC or America/New_York", message.Send).At("timeZone")
	}
	return &Clock{Zone: zone}, nil
}

// ZoneOf returns the zone of the calendar of a kind of value.
func (c *Clock) ZoneOf(kind catalog.Kind) *time.Location {
	if kind == catalog.TimestampTZ {
		return c.Zone
	}
	return time.UTC
}

// momentsAt lists the instants at which a zone's clocks showed wall: none if
// they skipped it, two if they went back over it.
func momentsAt(wall time.Time, zone *time.Location) []time.Time {
	var moments []time.Time
	for _, near := range []time.Time{wall.Add(-Day), wall.Add(Day)} {
		_, offset := near.In(zone).Zone()
		moment := wall.Add(-time.Duration(offset) * time.Second)
		if WallOf(moment, zone).Equal(wall) && (len(moments) == 0 || !moments[0].Equal(moment)) {
			moments = append(moments, moment)
		}
	}
	return moments
}

// FirstMoment returns the first instant at which a zone's clocks showed wall or later.
func FirstMoment(wall time.Time, zone *time.Location) time.Time {
	if moments := momentsAt(wall, zone); len(moments) > 0 {
		return moments[0]
	}
	_, jump := wall.Add(-Day).In(zone).ZoneBounds()
	return jump.UTC()
}

// momentOf returns the first instant at which a zone's clocks showed wall. If they
// skipped it, that is when they would have shown it: 02:30 becomes 03:30.
func momentOf(wall time.Time, zone *time.Location) time.Time {
	if moments := momentsAt(wall, zone); len(moments) > 0 {
		return moments[0]
	}
	_, offset := wall.Add(-Day).In(zone).Zone()
	return wall.Add(-time.Duration(offset) * time.Second)
}

// WallOf returns what a zone's clocks show at an instant, placed in UTC.
func WallOf(instant time.Time, zone *time.Location) time.Time {
	_, offset := instant.In(zone).Zone()
	return instant.UTC().Add(time.Duration(offset) * time.Second)
}

// InMicros returns a date or timestamp as a timestamp in microseconds, rounding
// down. DuckDB's own cast rounds to nearest, which can cross midnight.
func InMicros(e ir.Expr) ir.Expr {
	switch of := e.Type(); {
	case of.Nanos:
		return ir.Apply(ir.FromMicros, ir.Timestamp, ir.FloorDivide(ir.Apply(ir.Nanos, ir.Integer, e), 1000))
	case of.Kind == catalog.Date:
		return ir.Convert(e, ir.Timestamp)
	}
	return e
}

// MicrosOf counts the microseconds of a date or timestamp from 1970.
func MicrosOf(e ir.Expr) ir.Expr { return ir.Apply(ir.Micros, ir.Integer, InMicros(e)) }

// NanosOf counts the nanoseconds of a date or timestamp from 1970, in a type wide enough for any.
func NanosOf(e ir.Expr) ir.Expr {
	if e.Type().Nanos {
		return ir.Convert(ir.Apply(ir.Nanos, ir.Integer, e), ir.WideInteger)
	}
	return ir.Apply(ir.Multiply, ir.WideInteger, ir.Convert(MicrosOf(e), ir.WideInteger), ir.Int(1000))
}

// Wall returns what the clocks show at a date, timestamp or timestamptz, in microseconds.
func (c *Clock) Wall(e ir.Expr) ir.Expr {
	if c.ZoneOf(e.Type().Kind) != time.UTC {
		return ir.Apply(ir.WallTime, ir.Timestamp, InMicros(e), Text(c.Zone.String()))
	}
	return InMicros(e)
}

// Instant returns the timestamptz at which the clocks show a date or timestamp, in microseconds, as [momentOf] does.
func (c *Clock) Instant(wall ir.Expr) ir.Expr {
	instant := catalog.Type{Kind: catalog.TimestampTZ}
	if c.Zone == time.UTC {
		return ir.Convert(InMicros(wall), instant)
	}
	// Of a time that was shown twice DuckDB takes the second. The offset of the day before leads to the first.
	wall, zone := InMicros(wall), Text(c.Zone.String())
	plusDays := func(e ir.Expr, days int64) ir.Expr {
		return ir.Apply(ir.FromMicros, instant, ir.Apply(ir.Add, ir.Integer, MicrosOf(e), ir.Int(days*Day.Microseconds())))
	}
	first := plusDays(ir.Apply(ir.Instant, instant, plusDays(wall, -1), zone), 1)
	return ir.Choose(ir.Test(ir.Equal, c.Wall(first), wall), first, ir.Apply(ir.Instant, instant, wall, zone))
}

// DayOf returns the calendar day of a date, timestamp or timestamptz.
func (c *Clock) DayOf(e ir.Expr) ir.Expr {
	if e.Type().Kind == catalog.Date {
		return e
	}
	return ir.Convert(c.Wall(e), ir.Date)
}
