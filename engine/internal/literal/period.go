package literal

import (
	"slices"
	"time"
)

// Period is the time from Start up to, but not including, End.
type Period struct{ Start, End time.Time }

// AllTime lies beyond any date that a request can state.
var AllTime = Period{time.Date(-1, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(10001, 1, 1, 0, 0, 0, 0, time.UTC)}

// Empty reports whether the period holds no time.
func (p Period) Empty() bool { return !p.Start.Before(p.End) }

// Overlap returns the time that two periods share.
func (p Period) Overlap(other Period) Period {
	if other.Start.After(p.Start) {
		p.Start = other.Start
	}
	if other.End.Before(p.End) {
		p.End = other.End
	}
	return p
}

// Periods are in order, and neither meet nor are empty.
type Periods []Period

// Union returns the time that is in any of some periods.
func Union(periods ...Period) Periods {
	periods = slices.DeleteFunc(slices.Clone(periods), Period.Empty)
	slices.SortFunc(periods, func(a, b Period) int { return a.Start.Compare(b.Start) })
	var joined Periods
	for _, p := range periods {
		last := len(joined) - 1
		if last < 0 || p.Start.After(joined[last].End) {
			joined = append(joined, p)
		} else if p.End.After(joined[last].End) {
			joined[last].End = p.End
		}
	}
	return joined
}

// Complement returns all the other time.
func (ps Periods) Complement() Periods {
	var gaps []Period
	start := AllTime.Start
	for _, p := range ps {
		gaps, start = append(gaps, Period{start, p.Start}), p.End
	}
	return Union(append(gaps, Period{start, AllTime.End})...)
}

// Intersect returns the time that is in both.
func (ps Periods) Intersect(others Periods) Periods {
	return Union(slices.Concat(ps.Complement(), others.Complement())...).Complement()
}

// Unbounded reports whether the periods are all of time.
func (ps Periods) Unbounded() bool {
	return len(ps) == 1 && ps[0].Start.Equal(AllTime.Start) && ps[0].End.Equal(AllTime.End)
}

// Bounded reports whether there are some periods, and they have both a start and an end.
func (ps Periods) Bounded() bool {
	return len(ps) > 0 && ps[0].Start.After(AllTime.Start) && ps[len(ps)-1].End.Before(AllTime.End)
}

// Without returns the time that is in none of some others.
func (ps Periods) Without(others Periods) Periods { return ps.Intersect(others.Complement()) }

// Meets reports whether some of their time is in a period.
func (ps Periods) Meets(other Period) bool {
	return slices.ContainsFunc(ps, func(p Period) bool { return !p.Overlap(other).Empty() })
}

// Seconds returns their length, which may be too great for a [time.Duration].
func (ps Periods) Seconds() (n int64) {
	for _, p := range ps {
		n += p.End.Unix() - p.Start.Unix()
	}
	return n
}
