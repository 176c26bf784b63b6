package plan

import (
	"math"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
)

// period is the time from start up to, but not including, end. A date or a
// timestamp without a zone is placed in UTC.
type period struct{ start, end time.Time }

const day = 24 * time.Hour

func parseTime(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// readMoment reads a literal for a date, timestamp or timestamptz.
func readMoment(text string, of catalog.Type, zone *time.Location) (span, *catalog.Error) {
	if of.Kind != catalog.TimestampTZ {
		zone = time.UTC
	}
	iso := strings.ToUpper(strings.Replace(text, " ", "T", 1))
	if wall, ok := parseTime(iso, time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04"); ok {
		wholeDay := len(iso) == len(time.DateOnly)
		switch {
		case of.Kind == catalog.Date && wall.Equal(wall.Truncate(day)):
			s := point(wall.Format(time.DateOnly), of)
			s.period = period{wall, wall.Add(day)}
			return s, nil
		case of.Kind == catalog.Date:
			return span{}, unreadable(text, "a date such as 2025-03-02, with no time of day")
		case wholeDay:
			s := timestampSpan(period{firstMoment(wall, zone), firstMoment(wall.Add(day), zone)}, of)
			s.day = iso
			return s, nil
		}
		moments := momentsAt(wall, zone)
		if len(moments) != 1 {
			return span{}, catalog.Errorf(catalog.InvalidValue, "The clocks in %s showed %s %d times, because they were changed; give its offset, as in %s.",
				zone, catalog.Quote(text), len(moments), firstMoment(wall, zone).In(zone).Format(time.RFC3339))
		}
		return timestampSpan(period{moments[0], moments[0].Add(1)}, of), nil
	}
	instant, ok := parseTime(iso, time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07")
	switch {
	case ok && of.Kind == catalog.TimestampTZ:
		return timestampSpan(period{instant, instant.Add(1)}, of), nil
	case ok:
		return span{}, catalog.Errorf(catalog.InvalidValue, "%s has an offset, but the field is a %s with no zone; send it without the offset.", catalog.Quote(text), of.Kind)
	case of.Kind == catalog.Date:
		return span{}, unreadable(text, "a date such as 2025-03-02")
	}
	return span{}, unreadable(text, "a date such as 2025-03-02 or a timestamp such as 2025-03-02T17:45:00")
}

// timestampSpan returns the first and last values of a type within a period.
func timestampSpan(p period, of catalog.Type) span {
	unit := time.Microsecond
	least, most := time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(10000, 1, 1, 0, 0, 0, -1, time.UTC)
	if of.Nanos {
		// DuckDB can't parse the first and last days that nanoseconds reach.
		unit, least, most = 1, time.Unix(0, math.MinInt64).Add(day), time.Unix(0, math.MaxInt64).Add(-day)
	}
	at := func(t time.Time) bound {
		switch {
		case t.Before(least):
			return bound{beyond: -1}
		case t.After(most):
			return bound{beyond: 1}
		}
		return bound{value: Const{Text: catalog.TimeValue(of.Kind, t.UTC()).Text, Of: of}}
	}
	return span{first: at(p.start.Add(unit - 1).Truncate(unit)), last: at(p.end.Add(-1).Truncate(unit)), period: p}
}

// momentsAt lists the instants at which a zone's clocks showed wall: none if
// they skipped it, two if they went back over it.
func momentsAt(wall time.Time, zone *time.Location) []time.Time {
	var moments []time.Time
	for _, near := range []time.Time{wall.Add(-day), wall.Add(day)} {
		_, offset := near.In(zone).Zone()
		moment := wall.Add(-time.Duration(offset) * time.Second)
		if wallOf(moment, zone).Equal(wall) && (len(moments) == 0 || !moments[0].Equal(moment)) {
			moments = append(moments, moment)
		}
	}
	return moments
}

// firstMoment returns the first instant at which a zone's clocks showed wall or later.
func firstMoment(wall time.Time, zone *time.Location) time.Time {
	if moments := momentsAt(wall, zone); len(moments) > 0 {
		return moments[0]
	}
	_, jump := wall.Add(-day).In(zone).ZoneBounds()
	return jump.UTC()
}

// wallOf returns what a zone's clocks show at an instant, placed in UTC.
func wallOf(instant time.Time, zone *time.Location) time.Time {
	_, offset := instant.In(zone).Zone()
	return instant.UTC().Add(time.Duration(offset) * time.Second)
}

// zoneNamed loads a request's timeZone.
func zoneNamed(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	// Zone folders also hold entries that are not IANA names, and differ between machines.
	if err != nil || name == "Local" || name == "Factory" || name != "" && (name[0] < 'A' || name[0] > 'Z') || strings.ContainsAny(name, ".\\") || strings.Contains(name, "//") {
		return nil, catalog.Errorf(catalog.InvalidValue, "%s is not a time zone; send an IANA name such as UTC or America/New_York.", catalog.Quote(name)).At("timeZone")
	}
	return zone, nil
}

// micros returns a date or timestamp as a timestamp in microseconds, rounding
// down. DuckDB's own cast rounds to nearest, which can cross midnight.
func micros(e Expr) Expr {
	switch of := e.Type(); {
	case of.Nanos:
		return call(FromMicros, timestamp, floorDivide(call(Nanos, integer, e), 1000))
	case of.Kind == catalog.Date:
		return cast(e, timestamp)
	}
	return e
}

func floorDivide(n Expr, by Int) Expr {
	borrow := choose(test(Less, call(Remainder, integer, n, by), Int(0)), Int(1), Int(0))
	return call(Subtract, integer, call(Quotient, integer, n, by), borrow)
}

// wall returns what the request's clocks show at a date, timestamp or timestamptz.
func (b *binder) wall(e Expr) Expr {
	if e.Type().Kind == catalog.TimestampTZ && b.zone != time.UTC {
		return call(WallTime, timestamp, micros(e), Const{Text: b.zone.String(), Of: text})
	}
	return micros(e)
}

// dayOf returns the calendar day of a date, timestamp or timestamptz.
func (b *binder) dayOf(e Expr) Expr {
	if e.Type().Kind == catalog.Date {
		return e
	}
	return cast(b.wall(e), date)
}

// nanosOf counts a timestamp from 1970, in a type wide enough for any of them.
func nanosOf(e Expr) Expr {
	if e.Type().Nanos {
		return cast(call(Nanos, integer, e), wide)
	}
	return call(Multiply, wide, cast(call(Micros, integer, micros(e)), wide), Int(1000))
}
