package literal

import (
	"math"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/internal/message"
)

func parseTime(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// wholePeriods are the spellings that stand for all of a unit.
var wholePeriods = map[string]ir.Unit{"2006": ir.Year, "2006-01": ir.Month, time.DateOnly: ir.Day}

// readMoment reads a constant for a date, timestamp or timestamptz.
func readMoment(text string, of catalog.Type, zone *time.Location) (Span, error) {
	iso := strings.ToUpper(strings.Replace(text, " ", "T", 1))
	for layout, unit := range wholePeriods {
		if start, ok := parseTime(iso, layout); ok {
			return wholeSpan(start, unit, of, zone), nil
		}
	}
	if wall, ok := parseTime(iso, "2006-01-02T15:04:05", "2006-01-02T15:04"); ok {
		return wallSpan(text, wall, of, zone)
	}
	instant, ok := parseTime(iso, time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07")
	switch {
	case ok && of.Kind == catalog.TimestampTZ:
		return timestampSpan(Period{instant, instant.Add(1)}, of), nil
	case ok:
		return Span{}, catalog.Errorf(catalog.InvalidValue, "%s has an offset, but the field is a %s with no zone", catalog.Quote(text), of.Kind).
			Fix("%s it without the offset", message.Send)
	case of.Kind == catalog.Date:
		return Span{}, Unreadable(text, "a date such as 2025-03-02")
	}
	return Span{}, Unreadable(text, "a date such as 2025-03-02 or a timestamp such as 2025-03-02T17:45:00")
}

func wholeSpan(start time.Time, unit ir.Unit, of catalog.Type, zone *time.Location) Span {
	end := Shift(start, unit, 1)
	if of.Kind == catalog.Date {
		s := point(start.Format(time.DateOnly), of)
		s.Last.Value.Text, s.Period = end.Add(-Day).Format(time.DateOnly), Period{start, end}
		return s
	}
	s := timestampSpan(Period{FirstMoment(start, zone), FirstMoment(end, zone)}, of)
	if unit == ir.Day {
		s.Day = start.Format(time.DateOnly)
	}
	return s
}

func wallSpan(text string, wall time.Time, of catalog.Type, zone *time.Location) (Span, error) {
	if of.Kind == catalog.Date {
		if !wall.Equal(wall.Truncate(Day)) {
			return Span{}, Unreadable(text, "a date such as 2025-03-02, with no time of day")
		}
		return wholeSpan(wall, ir.Day, of, zone), nil
	}
	moments := momentsAt(wall, zone)
	if len(moments) != 1 {
		return Span{}, catalog.Errorf(catalog.InvalidValue, "The clocks in %s showed %s %d times, because they were changed", zone, catalog.Quote(text), len(moments)).
			Fix("give its offset, as in %s", FirstMoment(wall, zone).In(zone).Format(time.RFC3339))
	}
	return timestampSpan(Period{moments[0], moments[0].Add(1)}, of), nil
}

// timestampSpan returns the first and last values of a type within a period.
func timestampSpan(p Period, of catalog.Type) Span {
	unit := time.Microsecond
	least, most := time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(10000, 1, 1, 0, 0, 0, -1, time.UTC)
	if of.Nanos {
		// DuckDB can't parse the first and last days that nanoseconds reach.
		unit, least, most = 1, time.Unix(0, math.MinInt64).Add(Day), time.Unix(0, math.MaxInt64).Add(-Day)
	}
	at := func(t time.Time) Bound {
		switch {
		case t.Before(least):
			return Bound{Beyond: -1}
		case t.After(most):
			return Bound{Beyond: 1}
		}
		return Bound{Value: ir.Const{Text: catalog.TimeValue(of.Kind, t.UTC()).Text, Of: of}}
	}
	return Span{First: at(p.Start.Add(unit - 1).Truncate(unit)), Last: at(p.End.Add(-1).Truncate(unit)), Period: p}
}

func readTimeOfDay(text string) (Span, error) {
	t, ok := parseTime(text, time.TimeOnly, "15:04")
	if !ok {
		return Span{}, Unreadable(text, "a time of day such as 17:45:00")
	}
	at := func(u time.Time) Bound {
		if u.Day() != t.Day() {
			return Bound{Beyond: 1}
		}
		return Bound{Value: ir.Const{Text: catalog.TimeValue(catalog.Time, u).Text, Of: catalog.Type{Kind: catalog.Time}}}
	}
	return Span{First: at(t.Add(time.Microsecond - 1).Truncate(time.Microsecond)), Last: at(t.Truncate(time.Microsecond))}, nil
}

// MomentType returns the type that a constant date or time spells, going by its shape alone.
func MomentType(text string) catalog.Type {
	text = strings.TrimSpace(text)
	switch {
	case len(text) <= len(time.DateOnly):
		return ir.Date
	case strings.ContainsAny(text[len(time.DateOnly):], "Zz+-"):
		return catalog.Type{Kind: catalog.TimestampTZ}
	}
	return ir.Timestamp
}
