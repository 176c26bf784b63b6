package engine

import (
	"math"
	"math/big"
	"sort"
	"time"

	"github.com/candor/candor/catalog"
)

var (
	monthsIn  = map[string]int{"year": 12, "quarter": 3, "month": 1, "fiscalYear": 12, "fiscalQuarter": 3}
	secondsIn = map[string]int64{"week": 7 * 86400, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
)

func (n *naive) dateOf(m moment) moment { return moment{n.day(m), catalog.Date} }

func (n *naive) today() moment {
	in := func(d time.Duration) moment { return n.dateOf(moment{time.Now().Add(d), catalog.TimestampTZ}) }
	n.unsure = n.unsure || !equal(in(0), in(time.Minute)) // the engine reads the clock later
	return in(0)
}

func isoWeek(t time.Time) int {
	_, week := t.ISOWeek()
	return week
}

// instantAt returns the first instant at which the request's clocks show a time. One that they skipped moves on by the gap.
func (n *naive) instantAt(wall time.Time) time.Time {
	_, before := wall.AddDate(0, 0, -1).In(n.zone).Zone()
	_, after := wall.AddDate(0, 0, 1).In(n.zone).Zone()
	for _, offset := range []int{before, after} {
		if at := wall.Add(-time.Duration(offset) * time.Second); n.clock(moment{at, catalog.TimestampTZ}).Equal(wall) {
			return at
		}
	}
	return wall.Add(-time.Duration(before) * time.Second)
}

// moved moves a time that has no zone.
func moved(t time.Time, steps int, unit string) time.Time {
	if monthsIn[unit] == 0 {
		return time.Unix(t.Unix()+int64(steps)*secondsIn[unit], int64(t.Nanosecond())).UTC()
	}
	first := t.AddDate(0, steps*monthsIn[unit], 1-t.Day())
	return first.AddDate(0, 0, min(t.Day(), first.AddDate(0, 1, -1).Day())-1)
}

func (n *naive) dateAdd(m moment, steps float64, unit string) any {
	if math.Abs(steps) > 1e12 || math.Abs(steps) > 1e6 && monthsIn[unit] > 0 || !inTheYears(m.Time) {
		return null("outOfDomain")
	}
	to := moment{moved(m.UTC(), int(steps), unit), kindOfMoved([]catalog.Kind{m.kind}, []string{unit})}
	if m.kind == catalog.TimestampTZ && !withinADay(unit) && steps != 0 {
		to.Time = n.instantAt(moved(n.clock(m), int(steps), unit))
	}
	if m.kind == catalog.Timestamp && inTheYears(to.Time) && (to.Year() < 1678 || to.Year() > 2261) {
		n.unsure = true // it is null if the type has nanoseconds
	}
	return inDomain(inTheYears(to.Time), to)
}

func inTheYears(t time.Time) bool { return t.UTC().Year() >= 1 && t.UTC().Year() <= 9999 }

// beside returns a time on the clock of another: a date beside an instant is its day's first.
func (n *naive) beside(m, other moment) time.Time {
	if m.kind == catalog.Date && other.kind == catalog.TimestampTZ {
		return n.instantAt(m.Time)
	}
	return m.UTC()
}

func (n *naive) dateDiff(from, to moment, unit string) any {
	start, end := n.clock(from), n.clock(to)
	if withinADay(unit) {
		start, end = n.beside(from, to), n.beside(to, from)
	}
	direction, most := end.Compare(start), int(1e12)
	if monthsIn[unit] > 0 {
		most = 1e6
	}
	passing := sort.Search(most, func(steps int) bool { return moved(start, direction*steps, unit).Compare(end) == direction })
	return rat(direction * (passing - 1))
}

func (n *naive) daysBetween(from, to moment) any {
	return big.NewRat(n.day(to).Unix()-n.day(from).Unix(), secondsIn["day"])
}

func (n *naive) secondsBetween(from, to moment) any {
	start, end := n.beside(from, to), n.beside(to, from)
	return n.add(big.NewRat(end.Unix()-start.Unix(), 1), big.NewRat(int64(end.Nanosecond()-start.Nanosecond()), 1e9))
}

func makeDate(year, month, day int) any {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return inDomain(inTheYears(t) && int(t.Month()) == month && t.Day() == day, moment{t, catalog.Date})
}

func (n *naive) fromEpoch(seconds any) any {
	if !finite(seconds) || math.Abs(asFloat(seconds)) > 1e12 {
		return null("outOfDomain")
	}
	micros := asSpelled(n.round(n.multiply(asSpelled(seconds), rat(1e6)), 0))
	t := time.UnixMicro(micros.Num().Int64()).UTC()
	return inDomain(inTheYears(t), moment{t, catalog.TimestampTZ})
}
