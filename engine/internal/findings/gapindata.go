package findings

import (
	"slices"

	"github.com/candor/candor/catalog"
)

// A series with more gaps than this has them by nature, as a school has holidays.
const mostGaps = 3

// calendar numbers the periods in which a series could have a value.
type calendar struct {
	period func(day) int
	// between returns the first and last days of the periods between those of two days.
	between func(before, after day) (from, to day)
	// A gap is at least shortest periods long, and has side nearly full ones on each side.
	shortest, side int
}

// gaps returns the stretches that are missing from a series that is otherwise full.
func gaps(days []day, step catalog.Step) (found []catalog.Finding) {
	c := calendarOf(days, step)
	periods := make([]int, len(days))
	for i, d := range days {
		periods[i] = c.period(d)
	}
	full := func(first int) bool {
		from, _ := slices.BinarySearch(periods, first)
		to, _ := slices.BinarySearch(periods, first+c.side)
		return 10*(to-from) >= 9*c.side
	}
	for i := 1; i < len(days); i++ {
		if periods[i]-periods[i-1] > c.shortest && full(periods[i-1]-c.side+1) && full(periods[i]) {
			from, to := c.between(days[i-1], days[i])
			found = append(found, catalog.Finding{Code: catalog.GapInData, From: from.String(), To: to.String()})
		}
	}
	if len(found) > mostGaps {
		return nil
	}
	return found
}

func calendarOf(days []day, step catalog.Step) calendar {
	switch step {
	case catalog.Daily, catalog.Weekdaily:
		return openDays(days)
	case catalog.Weekly:
		return calendar{
			shortest: 2, side: 8,
			period:  func(d day) int { return int(d-days[0]) / 7 },
			between: func(before, after day) (day, day) { return before + 7, after - 1 },
		}
	default:
		return months(monthsIn(step), days)
	}
}

// openDays passes over the days of the week that never occur, such as a shop's Sundays.
func openDays(days []day) calendar {
	open := weekdaysOf(days)
	nextOpen := func(d, direction day) day {
		for d += direction; !slices.Contains(open, d.weekday()); {
			d += direction
		}
		return d
	}
	return calendar{
		shortest: 5, side: 4 * len(open),
		period: func(d day) int {
			weeks := (int(d-days[0]) + days[0].weekday()) / 7
			return weeks*len(open) + slices.Index(open, d.weekday())
		},
		between: func(before, after day) (day, day) { return nextOpen(before, 1), nextOpen(after, -1) },
	}
}

// months has periods of so many months, each dated in its first month or by its last day.
func months(length int, days []day) calendar {
	back := 0
	if endMonths(days) {
		back = length - 1
	}
	return calendar{
		shortest: 1, side: 6,
		period: func(d day) int { return (d.month() - days[0].month()) / length },
		between: func(before, after day) (day, day) {
			return firstOfMonth(before.month() - back + length), firstOfMonth(after.month()-back) - 1
		},
	}
}
