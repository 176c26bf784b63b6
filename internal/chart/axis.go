package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/render"
)

// axis is the places along x.
type axis struct {
	*column
	slots []slot
	// step is the distance between slots if they are evenly spaced, with one for each gap, and else 0.
	step float64
}

// slot is one value of a key, and the rows that have it.
type slot struct {
	cell
	rows       []int
	unfinished bool
}

func (s slot) marked() string {
	if s.unfinished {
		return s.label + "*"
	}
	return s.label
}

// slotsOf groups some rows by a column: in its order if it has one, and else as they come. The rest come last.
func slotsOf(f *frame, c *column, rows []int, merge bool) (slots []slot) {
	found, isPeriod := map[string]int{}, slices.Contains(c.members(), f.period())
	for _, row := range rows {
		i, ok := found[c.cells[row].id]
		if !ok || !merge {
			i, slots = len(slots), append(slots, slot{cell: c.cells[row]})
			found[c.cells[row].id] = i
		}
		slots[i].rows = append(slots[i].rows, row)
		slots[i].unfinished = slots[i].unfinished || isPeriod && f.unfinished[row]
	}
	order := func(s slot) float64 {
		switch {
		case s.isRest:
			return math.Inf(1)
		case c.scale == nominal:
			return 0
		case math.IsNaN(s.at):
			return math.MaxFloat64
		}
		return s.at
	}
	slices.SortStableFunc(slots, func(a, b slot) int { return cmp.Compare(order(a), order(b)) })
	return slots
}

// size is a measure over a slot's rows, for ranking: the sum if it adds up, and else the mean.
func (s slot) size(y *column) float64 {
	sum, n := 0.0, 0.0
	for _, row := range s.rows {
		if value := y.cells[row].at; !math.IsNaN(value) {
			sum, n = sum+value, n+1
		}
	}
	switch {
	case n == 0 || s.isRest:
		return math.Inf(-1)
	case y.adds:
		return sum
	}
	return sum / n
}

// bySize returns slots with the largest first, and the rest last. If absolute, a loss is as large as a gain.
func bySize(slots []slot, y *column, absolute bool) []slot {
	type sized struct {
		slot
		size float64
	}
	list := make([]sized, len(slots))
	for i, s := range slots {
		if list[i] = (sized{s, s.size(y)}); absolute && !math.IsInf(list[i].size, 0) {
			list[i].size = math.Abs(list[i].size)
		}
	}
	slices.SortStableFunc(list, func(a, b sized) int { return cmp.Compare(b.size, a.size) })
	sorted := make([]slot, len(list))
	for i, s := range list {
		sorted[i] = s.slot
	}
	return sorted
}

// largest splits slots into the n largest, in the order that they had, and the others.
func largest(slots []slot, y *column, n int) (kept, others []slot) {
	isKept := map[int]bool{}
	for _, s := range bySize(slots, y, y.adds)[:n] {
		isKept[s.rows[0]] = true
	}
	for _, s := range slots {
		if isKept[s.rows[0]] {
			kept = append(kept, s)
		} else {
			others = append(others, s)
		}
	}
	return kept, others
}

// numbered reports whether categories are such as 2025-Q1, whose own order means more than their size.
func numbered(c *column, slots []slot) bool {
	return !identifierName().MatchString(c.name) && !slices.ContainsFunc(slots, func(s slot) bool {
		return s.id != "null" && !s.isRest && strings.IndexFunc(strings.TrimLeft(s.label, "QW"), unicode.IsDigit) != 0
	})
}

func (c *Chart) makeAxis(f *frame, r roles) {
	all := make([]int, len(r.x.cells))
	for i := range all {
		all[i] = i
	}
	x := *r.x
	sortedBars := f.sorted && c.kind != line && len(all) <= maxCategories && r.series == nil && c.sideways
	if sortedBars {
		x.scale = nominal
	}
	c.x = &axis{column: &x, slots: slotsOf(f, r.x, all, f.grouped || r.series != nil)}
	if sortedBars {
		slices.SortFunc(c.x.slots, func(a, b slot) int { return a.rows[0] - b.rows[0] })
	}
	if x.scale == nominal {
		c.limitCategories(f, r)
		return
	}
	placed := slices.DeleteFunc(slices.Clone(c.x.slots), func(s slot) bool { return math.IsNaN(s.at) })
	loose := c.x.slots[len(placed):]
	if x.edges != nil {
		return
	}
	c.x.slots = placed
	if gaps := c.x.fillGaps(); gaps > 0 && x.isPeriod() {
		c.say("Left as gaps: %s that the result has nothing for.", render.Count(int64(gaps), "period"))
	}
	if c.sideways && len(c.x.slots) > 2*maxCategories {
		c.sideways = false
		c.say("The bars stand upright, since there are too many to lie one above another.")
	}
	for _, s := range loose {
		if c.kind != line && len(c.x.slots) <= maxCategories {
			c.x.slots = append(c.x.slots, s)
		} else {
			c.say("Not drawn: %s where %s is %s.", render.Count(int64(len(s.rows)), f.noun()), x.label, s.label)
		}
	}
}

// limitCategories puts the largest first unless an order was asked for, and leaves out those that have no room.
func (c *Chart) limitCategories(f *frame, r roles) {
	slots, limit := c.x.slots, maxCategories
	ownOrder := f.sorted && !f.known.ranked || c.kind == line || numbered(r.x, slots)
	switch {
	case c.kind == line:
		limit = maxRows
	case f.page.Truncated && !f.known.ranked && len(slots) <= 100: // that many were asked for
		limit = 100
	case slices.ContainsFunc(slots, func(s slot) bool { return s.isRest }):
		limit = 100
	}
	count := int64(len(slots))
	if f.known.ranked {
		count = f.page.Total
	}
	switch {
	case len(slots) <= limit+limit/5:
	case f.sorted && !f.known.ranked:
		slots = slots[:limit]
		c.say("Of %s values of %s, only the first %d are drawn.", humanize.Comma(count), r.x.label, limit)
	default:
		slots, _ = largest(slots, r.y[0], limit)
		c.say("Of %s values of %s, only the %d with the largest %s are drawn.", humanize.Comma(count), r.x.label, limit, r.y[0].label)
	}
	if c.x.slots = slots; !ownOrder {
		c.x.slots = bySize(slots, r.y[0], false)
	}
}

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
