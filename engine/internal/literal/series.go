package literal

import (
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// Series is the dates that a timeline has.
type Series struct {
	// Ends are the least and the greatest. Both are null if there are none.
	Ends [2]catalog.Value
	Step catalog.Step
}

// longSteps are the steps of more than a day.
var longSteps = map[catalog.Step]ir.Unit{catalog.Yearly: ir.Year, catalog.Quarterly: ir.Quarter, catalog.Monthly: ir.Month, catalog.Weekly: ir.Week}

// Span returns the time that the data stands for. A reading stands for its month, quarter or
// year, on whichever day of it that is dated. Any other date stands for the time up to the next.
func (s Series) Span() Period {
	if s.Ends[0].IsNull() {
		return Period{}
	}
	span, unit := AllTime, longSteps[s.Step] // an end that can't be read is beyond it
	if first, ok := s.Ends[0].Time(); ok {
		span.Start = first
		if months[unit] > 0 {
			span.Start = startOf(first.UTC(), unit, 0)
		}
	}
	switch last, ok := s.Ends[1].Time(); {
	case !ok:
	case months[unit] > 0:
		span.End = Shift(startOf(last.UTC(), unit, 0), unit, 1)
	case unit == ir.Week || s.Ends[1].Kind == catalog.Date:
		span.End = s.Beside(last, 1, time.UTC)
	default:
		span.End = last.Add(1)
	}
	return span
}

// Beside returns when the date after one of the series would come, or with a direction of -1 the
// date before. Unless the step is longer, that is the start of the next day in a zone.
func (s Series) Beside(date time.Time, direction int, zone *time.Location) time.Time {
	unit, long := longSteps[s.Step]
	switch date = date.UTC(); {
	case months[unit] > 0 && endsMonth(date):
		return Shift(date.Add(Day), unit, direction).Add(-Day)
	case long:
		return Shift(date, unit, direction)
	}
	day := WallOf(date, zone).Truncate(Day).AddDate(0, 0, direction)
	for s.Step == catalog.Weekdaily && onWeekend(day) {
		day = day.AddDate(0, 0, direction)
	}
	return FirstMoment(day, zone)
}

// MayFallIn reports whether a date of the series could lie in some periods, were it to go on both ways.
func (s Series) MayFallIn(periods Periods) bool {
	return slices.ContainsFunc(periods, func(p Period) bool {
		day := p.Start.UTC().Truncate(Day)
		for day.Before(p.End) && !s.dueOn(day) {
			day = day.Add(Day)
		}
		return day.Before(p.End)
	})
}

// dueOn reports whether a day is in step with the series.
func (s Series) dueOn(day time.Time) bool {
	first, okFirst := s.Ends[0].Time()
	last, okLast := s.Ends[1].Time()
	first, last = first.UTC(), last.UTC()
	switch unit := longSteps[s.Step]; {
	case s.Step == catalog.Weekdaily:
		return !onWeekend(day)
	case unit == "" || !okFirst || !okLast:
		return true
	case unit == ir.Week:
		return day.Weekday() == last.Weekday()
	case int(day.Month()-last.Month())%months[unit] != 0:
		return false
	}
	return endsMonth(first) && endsMonth(last) && endsMonth(day) || day.Day() == first.Day() && day.Day() == last.Day()
}

// ExceedsStep reports whether some periods are together longer than a step at its longest, which is at least a day.
func (s Series) ExceedsStep(periods Periods) bool {
	if s.Step == catalog.Weekdaily {
		return weekdaysExceed(periods, Day)
	}
	days := map[catalog.Step]int64{catalog.Yearly: 366, catalog.Quarterly: 92, catalog.Monthly: 31, catalog.Weekly: 7}[s.Step]
	return periods.Seconds() > max(days, 1)*int64(Day/time.Second)
}

// weekdaysExceed reports whether some periods, less their weekends, are longer than a limit.
func weekdaysExceed(periods Periods, limit time.Duration) bool {
	for _, p := range periods {
		for day := p.Start.UTC().Truncate(Day); day.Before(p.End) && limit >= 0; day = day.Add(Day) {
			if part := p.Overlap(Period{day, day.Add(Day)}); !onWeekend(day) {
				limit -= part.End.Sub(part.Start)
			}
		}
	}
	return limit < 0
}

func endsMonth(t time.Time) bool { return t.Add(Day).Day() == 1 }

func onWeekend(t time.Time) bool { return t.Weekday() == time.Saturday || t.Weekday() == time.Sunday }
