package findings

import (
	"slices"

	"github.com/candor/candor/catalog"
)

// stepOf returns how far apart some days come, which are in order. A step longer than
// a day makes the data seem to reach further, so it needs evidence that is no chance.
func stepOf(days []day) catalog.Step {
	const fewestDays, fewestWeekdays = 3, 10
	if len(days) < fewestDays {
		return catalog.Daily
	}
	date := days[0].time().Day()
	if endMonths(days) || all(days, func(d day) bool { return d.time().Day() == date }) {
		first := days[0].month()
		for _, step := range []catalog.Step{catalog.Yearly, catalog.Quarterly, catalog.Monthly} {
			if all(days, func(d day) bool { return (d.month()-first)%monthsIn(step) == 0 }) {
				return step
			}
		}
	}
	// Weeks or weekdays must fill half their span.
	span := int(days[len(days)-1]-days[0]) + 1
	switch open := weekdaysOf(days); {
	case len(open) == 1 && 2*len(days) > span/7:
		return catalog.Weekly
	case slices.Equal(open, mondayToFriday) && len(days) >= fewestWeekdays && 2*len(days) > span*5/7:
		return catalog.Weekdaily
	default:
		return catalog.Daily
	}
}

// mondayToFriday is in the numbers of [day.weekday].
var mondayToFriday = []int{0, 1, 4, 5, 6}

// monthsIn returns the length of a step of a month or more.
func monthsIn(step catalog.Step) int {
	switch step {
	case catalog.Yearly:
		return 12
	case catalog.Quarterly:
		return 3
	default:
		return 1
	}
}

// endMonths reports whether each day is the last of its month.
func endMonths(days []day) bool {
	return all(days, func(d day) bool { return (d + 1).time().Day() == 1 })
}

// weekdaysOf lists the days of the week that occur, in order.
func weekdaysOf(days []day) (open []int) {
	for weekday := range 7 {
		if slices.ContainsFunc(days, func(d day) bool { return d.weekday() == weekday }) {
			open = append(open, weekday)
		}
	}
	return open
}
