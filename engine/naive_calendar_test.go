package engine

import (
	"cmp"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/calendar"
)

func (n *naive) useCalendar(s query.Selection) {
	n.zone, _ = calendar.Zone(cmp.Or(s.TimeZone, s.Calendar.TimeZone))
	n.calendar = s.Calendar
}

// clock returns what the request's clocks show, placed in UTC.
func (n *naive) clock(m moment) time.Time {
	if m.kind != catalog.TimestampTZ {
		return m.Time
	}
	_, offset := m.In(n.zone).Zone()
	return m.UTC().Add(time.Duration(offset) * time.Second)
}

func (n *naive) day(m moment) time.Time { return n.clock(m).Truncate(24 * time.Hour) }

func daysSinceMonday(day time.Time) int { return (int(day.Weekday()) + 6) % 7 }

func withinADay(grain string) bool { return grain == "hour" || grain == "minute" || grain == "second" }

func (n *naive) startOf(m moment, grain string) moment {
	clock, day := n.clock(m), n.day(m)
	switch grain {
	case "minute":
		return moment{m.Truncate(time.Minute), m.kind}
	case "hour":
		return moment{m.Add(-clock.Sub(clock.Truncate(time.Hour))), m.kind}
	case "week":
		for !strings.EqualFold(day.Weekday().String(), cmp.Or(n.calendar.WeekStart, "monday")) {
			day = day.AddDate(0, 0, -1)
		}
	case "fiscalYear", "fiscalQuarter":
		day = day.AddDate(0, 0, 1-day.Day())
		for (int(day.Month())-cmp.Or(n.calendar.FiscalYearStart, 1))%monthsIn[grain] != 0 {
			day = day.AddDate(0, -1, 0)
		}
	case "month":
		day = day.AddDate(0, 0, 1-day.Day())
	case "quarter":
		day = day.AddDate(0, -(int(day.Month())-1)%3, 1-day.Day())
	case "year":
		day = day.AddDate(0, 0, 1-day.YearDay())
	}
	return moment{day, catalog.Date}
}

// stepped returns the bucket that is some steps after another.
func stepped(bucket moment, grain string, steps int) moment {
	switch grain {
	case "minute":
		bucket.Time = bucket.Add(time.Duration(steps) * time.Minute)
	case "hour":
		bucket.Time = bucket.Add(time.Duration(steps) * time.Hour)
	case "day":
		bucket.Time = bucket.AddDate(0, 0, steps)
	case "week":
		bucket.Time = bucket.AddDate(0, 0, 7*steps)
	case "month":
		bucket.Time = bucket.AddDate(0, steps, 0)
	case "quarter", "fiscalQuarter":
		bucket.Time = bucket.AddDate(0, 3*steps, 0)
	case "year", "fiscalYear":
		bucket.Time = bucket.AddDate(steps, 0, 0)
	}
	return bucket
}

// spelled returns a moment as a response writes it, or the null value for nil.
func (n *naive) spelled(v any) catalog.Value {
	if v == nil {
		return catalog.Value{}
	}
	m := asMoment(v)
	return catalog.TimeValue(m.kind, m.UTC()).In(n.zone)
}
