package chart

import (
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/candor/candor/internal/render"
)

// axis is the places along x.
type axis struct {
	*column
	slots []slot
	// step is the distance between slots if they are evenly spaced, with one for each gap, and else 0.
	step float64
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
	case f.page.Truncated && len(slots) <= 100: // that many were asked for
		limit = 100
	case slices.ContainsFunc(slots, func(s slot) bool { return s.isRest }):
		limit = 100
	}
	count := humanize.Comma(int64(len(slots)))
	switch {
	case f.known.ranked:
		c.say(onlyTheLargest, humanize.Comma(f.page.Total), r.x.label, len(slots), r.y[0].label)
	case len(slots) <= limit+limit/5:
	case f.sorted:
		slots = slots[:limit]
		c.say("Of %s values of %s, only the first %d are drawn.", count, r.x.label, limit)
	default:
		c.say(onlyTheLargest, count, r.x.label, limit, sizeWords(slots, r.y[0]))
		slots, _ = largest(slots, r.y[0], limit)
	}
	if c.x.slots = slots; !ownOrder {
		c.x.slots = bySize(slots, r.y[0], false)
	}
}
