package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

const (
	hour  = 3600
	day   = 24 * hour
	year  = 365.2425 * day
	month = year / 12
)

var grainSeconds = map[query.Op]float64{
	"minute": 60, "hour": hour, "day": day, "week": 7 * day, "month": month, "quarter": 3 * month, "fiscalQuarter": 3 * month, "year": year, "fiscalYear": year,
}

// evenStep returns the distance between the values of a key that has buckets, or between values that keep to one.
func (a *axis) evenStep() float64 {
	unit := cmp.Or(a.binWidth, 1)
	if a.scale == temporal {
		unit = grainSeconds[a.grain]
	}
	if a.binWidth > 0 || a.bucketed || unit == 0 {
		return unit
	}
	least := math.Inf(1)
	for i := 1; i < len(a.slots); i++ {
		least = min(least, a.slots[i].at-a.slots[i-1].at)
	}
	steps := max(1, math.Round(least/unit))
	if len(a.slots) < 2 {
		return unit
	}
	for i := 1; i < len(a.slots); i++ {
		units := (a.slots[i].at - a.slots[i-1].at) / unit
		if a.scale == numeric && units != math.Round(units) || math.Mod(math.Round(units), steps) != 0 {
			return 0
		}
	}
	// Values that are mostly far apart are events, not a series with gaps.
	if (a.slots[len(a.slots)-1].at-a.slots[0].at)/(steps*unit) > 3*float64(len(a.slots)) {
		return 0
	}
	return steps * unit
}

// fillGaps adds an empty slot for each step that has no row, and counts them.
func (a *axis) fillGaps() (gaps int) {
	step := a.evenStep()
	if len(a.slots) == 0 || step == 0 || (a.slots[len(a.slots)-1].at-a.slots[0].at)/step > 2*maxRows {
		return 0
	}
	filled := a.slots[:1:1]
	for _, s := range a.slots[1:] {
		last := filled[len(filled)-1]
		for n := 1.0; n < math.Round((s.at-last.at)/step); n++ {
			filled = append(filled, slot{cell: a.after(last.cell, n*step)})
		}
		filled = append(filled, s)
	}
	gaps = len(filled) - len(a.slots)
	a.slots, a.step = filled, step
	return gaps
}

func (a *axis) after(from cell, distance float64) cell {
	if a.scale == numeric {
		return a.cellOf(catalog.Value{Kind: catalog.Decimal, Text: strconv.FormatFloat(significant(from.at+distance, 14), 'f', -1, 64)}, 1)
	}
	var when time.Time
	switch unit := grainSeconds[a.grain]; {
	case unit >= month:
		when = from.when.AddDate(0, int(math.Round(distance/month)), 0)
	case unit >= day:
		when = from.when.AddDate(0, 0, int(math.Round(distance/day)))
	default:
		when = from.when.Add(time.Duration(distance) * time.Second)
	}
	return cell{label: period(when, a.grain), at: float64(when.Unix()), when: when}
}

// continuous reports whether every slot has a place on a scale.
func (a *axis) continuous() bool {
	return a.scale != nominal && a.edges == nil && len(a.slots) > 1 && !math.IsNaN(a.slots[len(a.slots)-1].at)
}

// longestStep is how far apart two neighbours may be and still be joined by a line.
func (a *axis) longestStep() float64 {
	switch {
	case !a.continuous() || a.step > 0:
		return math.Inf(1)
	case a.bucketed || a.binWidth > 0:
		return 1.5 * a.evenStep()
	}
	var steps []float64
	for i := 1; i < len(a.slots); i++ {
		steps = append(steps, a.slots[i].at-a.slots[i-1].at)
	}
	slices.Sort(steps)
	return 10 * steps[len(steps)/2]
}
