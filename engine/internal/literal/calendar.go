package literal

import (
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// Day is the length of a day on the calendar, where no clock changes.
const Day = 24 * time.Hour

var (
	months  = map[ir.Unit]int{ir.Year: 12, ir.Quarter: 3, ir.Month: 1, ir.FiscalYear: 12, ir.FiscalQuarter: 3}
	lengths = map[ir.Unit]time.Duration{ir.Week: 7 * Day, ir.Day: Day, ir.Hour: time.Hour, ir.Minute: time.Minute, ir.Second: time.Second}
)

// Months returns the months in a unit, or 0 if it has a fixed length instead.
func Months(unit ir.Unit) int { return months[unit] }

// Length returns the length of a unit, or 0 if it is counted in months.
func Length(unit ir.Unit) time.Duration { return lengths[unit] }

// Daily reports whether a unit is made of whole days.
func Daily(unit ir.Unit) bool { return months[unit] > 0 || lengths[unit] >= Day }

// Start returns the move to the start of a unit in this calendar.
func (c *Clock) Start(unit ir.Unit) ir.Move {
	switch {
	case unit == ir.Week:
		return ir.Move{Unit: unit, Offset: c.WeekOffset}
	case unit.Fiscal():
		return ir.Move{Unit: unit, Offset: c.FiscalOffset % months[unit]}
	}
	return ir.Move{Unit: unit}
}

// startOf returns the start of the unit that holds a wall time, with an [ir.Move.Offset]. Go counts time from a Monday.
func startOf(wall time.Time, unit ir.Unit, offset int) time.Time {
	if n := months[unit]; n > 0 {
		past := (int(wall.Month()) - 1 - offset + n) % n
		return time.Date(wall.Year(), wall.Month()-time.Month(past), 1, 0, 0, 0, 0, time.UTC)
	}
	return wall.AddDate(0, 0, -offset).Truncate(lengths[unit]).AddDate(0, 0, offset)
}

// Shift moves a wall time by n units. A day that the new month lacks becomes its last.
func Shift(wall time.Time, unit ir.Unit, n int) time.Time {
	if months[unit] == 0 {
		return time.Unix(wall.Unix()+int64(n)*int64(lengths[unit]/time.Second), int64(wall.Nanosecond())).UTC()
	}
	moved := wall.AddDate(0, n*months[unit], 0)
	if moved.Day() != wall.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

// Follow returns what a value is when its timeline is at an instant.
func (c *Clock) Follow(t *ir.Time, at time.Time) time.Time {
	zone := c.ZoneOf(t.Line.Of.Kind())
	for _, move := range t.Moves {
		wall := WallOf(at, zone)
		switch {
		case move.Shifts && move.Shift == 0:
		case move.Shifts && Daily(move.Unit):
			at = momentOf(Shift(wall, move.Unit, move.Shift), zone)
		case move.Shifts:
			at = Shift(at.UTC(), move.Unit, move.Shift)
		case Daily(move.Unit):
			at, zone = startOf(wall, move.Unit, move.Offset), time.UTC
		default: // going back by the clock's minutes keeps the two hours of a repeated one apart
			at = at.UTC().Add(startOf(wall, move.Unit, 0).Sub(wall))
		}
	}
	return at
}

// ValueAt spells what a value is when its timeline is at an instant.
func (c *Clock) ValueAt(v *ir.Value, at time.Time) catalog.Value {
	moved := c.Follow(v.Time, at).UTC()
	if layout := v.Time.Layout(); layout != "" {
		return catalog.Value{Kind: v.Kind(), Text: moved.Format(layout)}
	}
	return catalog.TimeValue(v.Kind(), moved)
}

// Reaches returns the first instant of a value's timeline at which the value is at least a time.
func (c *Clock) Reaches(t *ir.Time, least time.Time) time.Time {
	if len(t.Moves) == 0 || least.Equal(AllTime.Start) || least.Equal(AllTime.End) {
		return least
	}
	reached := func(at time.Time) bool { return !c.Follow(t, at).Before(least) }
	early, late := AllTime.Start.Unix(), AllTime.End.Unix()
	for early < late {
		if middle := early + (late-early)/2; reached(time.Unix(middle, 0).UTC()) {
			late = middle
		} else {
			early = middle + 1
		}
	}
	at := time.Unix(early, 0).UTC()
	// Only a shift keeps the fraction of a second.
	if exact := at.Add(time.Duration(least.Nanosecond()) - time.Second); least.Nanosecond() > 0 && reached(exact) {
		at = exact
	}
	if t.Line.Of.Kind() == catalog.Date {
		return at.Add(Day - 1).Truncate(Day)
	}
	return at
}
