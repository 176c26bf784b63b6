package ir

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Time says how a value follows a date or timestamp, so that a bound on one is a bound on the other.
type Time struct {
	Line *Timeline
	// Moves lead from the line's value to this one. None reverses the order of two days, though a shift by
	// months can bring several to the last of a month.
	Moves []Move
}

// Timeline is a date or timestamp that follows no other.
type Timeline struct {
	Of *Value
	// SnapshotAt is the time that it is as of. If it is zero, that is the time of the relation that has it.
	SnapshotAt time.Time
	// Follows are the times that some of its rows have: the members of a union, or the one that a constant pads.
	Follows []*Time
	// Among is the line that its values were picked from, as a customer's first order is from all orders.
	Among *Timeline
}

// Move takes a time to the start of its unit, or else shifts it.
type Move struct {
	Unit Unit
	// Offset is the days after Monday that a week starts, or the months after January that a fiscal year does.
	Offset int
	// Shift is a number of units to move by. It applies if Shifts.
	Shift  int
	Shifts bool
	// Layout, in the notation of package time, spells the result as a number or as text.
	Layout string
}

// Unit is a unit of the calendar or the clock.
type Unit string

// The units.
const (
	Year    Unit = "year"
	Quarter Unit = "quarter"
	Month   Unit = "month"
	Week    Unit = "week"
	Day     Unit = "day"
	Hour    Unit = "hour"
	Minute  Unit = "minute"
	Second  Unit = "second"

	FiscalYear    Unit = "fiscalYear"
	FiscalQuarter Unit = "fiscalQuarter"
)

// Fiscal reports whether a unit starts with the fiscal year.
func (u Unit) Fiscal() bool { return u == FiscalYear || u == FiscalQuarter }

// String words a unit for a message.
func (u Unit) String() string {
	if plain, fiscal := strings.CutPrefix(string(u), "fiscal"); fiscal {
		return "fiscal " + strings.ToLower(plain)
	}
	return string(u)
}

// after returns the time of a value that is moved, or nil if it can't be followed.
func (t *Time) after(m Move) *Time {
	if t.Layout() != "" {
		return nil
	}
	return &Time{Line: t.Line, Moves: append(slices.Clip(t.Moves), m)}
}

// picked returns the time of a value that is one of those of another, such as their least.
func (t *Time) picked(v *Value) *Time {
	if slices.ContainsFunc(t.Moves, func(m Move) bool { return m.Shifts }) {
		return nil
	}
	return &Time{Line: &Timeline{Of: v, Among: t.OfData().Line}, Moves: t.Moves}
}

// OfData returns the time on the line where the data starts and ends. The last first order is not the end of the orders.
func (t *Time) OfData() *Time {
	return &Time{Line: cmp.Or(t.Line.Among, t.Line), Moves: t.Moves}
}

// Followed lists how a value follows its own line, and each that this follows in turn. t may be nil.
func (t *Time) Followed() []*Time {
	if t == nil {
		return nil
	}
	all := []*Time{t}
	for i := 0; i < len(all) && i < maxFollowed; i++ {
		for _, f := range all[i].Line.Follows {
			all = append(all, &Time{Line: f.Line, Moves: slices.Concat(f.Moves, all[i].Moves)})
		}
	}
	return all
}

// maxFollowed bounds that list, which unions of unions could double again and again.
const maxFollowed = 200

// On returns how a value follows a timeline, or nil if it does not. t may be nil.
func (t *Time) On(line *Timeline) *Time {
	for _, followed := range t.Followed() {
		if followed.Line == line {
			return followed
		}
	}
	return nil
}

// Bucket returns the unit whose start the value is, or "" if it is none. t may be nil.
func (t *Time) Bucket() Unit {
	if t == nil || len(t.Moves) == 0 || t.Moves[len(t.Moves)-1].Shifts {
		return ""
	}
	return t.Moves[len(t.Moves)-1].Unit
}

// Offset returns that of the value's [Time.Bucket], which it must have.
func (t *Time) Offset() int { return t.Moves[len(t.Moves)-1].Offset }

// Layout returns how a value that is no longer a date is spelled, or "".
func (t *Time) Layout() string {
	if len(t.Moves) == 0 {
		return ""
	}
	return t.Moves[len(t.Moves)-1].Layout
}
