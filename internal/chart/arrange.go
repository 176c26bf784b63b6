package chart

import (
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/render"
)

func (c *Chart) seriesLimit() int {
	if c.kind == heatmap {
		return maxCategories
	}
	return maxSeries
}

// arrange sets the rows along an axis, in series and panels.
func (c *Chart) arrange(f *frame, r roles) {
	c.makeAxis(f, r)
	place := make([]int, len(r.x.cells))
	var rows []int
	for i, s := range c.x.slots {
		for _, row := range s.rows {
			place[row], rows = i, append(rows, row)
		}
	}
	slices.Sort(rows)
	c.makePanels(f, r, rows, func(y *column, rows []int) []point {
		points := slices.Repeat([]point{{y: math.NaN(), text: noValue}}, len(c.x.slots))
		for _, row := range rows {
			pt, v := &points[place[row]], y.cells[row]
			switch {
			case pt.missing():
				pt.y, pt.text = v.at, v.label
			case !math.IsNaN(v.at): // the series that were gathered
				pt.y += v.at
				pt.text = y.numberLabel(pt.y, catalog.Value{}, 1)
			}
			pt.present, pt.unfinished = true, pt.unfinished || f.unfinished[row] || y.unfinished != ""
		}
		return points
	})
}

// arrangePoints makes each row a point.
func (c *Chart) arrangePoints(f *frame, r roles) {
	c.x = &axis{column: r.x}
	var rows []int
	for row, v := range r.x.cells {
		if !math.IsNaN(v.at) {
			rows, c.x.slots = append(rows, row), append(c.x.slots, slot{cell: v})
		}
	}
	c.makePanels(f, r, rows, func(y *column, rows []int) (points []point) {
		for _, row := range rows {
			x, v := r.x.cells[row], y.cells[row]
			pt := point{x: x.at, y: v.at, present: true, unfinished: f.unfinished[row]}
			pt.text = r.x.label + ": " + r.x.withUnit(x.label) + "\n" + y.label + ": " + y.withUnit(v.label)
			if r.label != nil {
				pt.label = r.label.cells[row].label
			}
			if !pt.missing() {
				points = append(points, pt)
			}
		}
		return points
	})
	for _, y := range r.y {
		lacking := len(y.cells) - len(rows)
		for _, row := range rows {
			if math.IsNaN(y.cells[row].at) {
				lacking++
			}
		}
		of := y.label
		if len(rows) < len(y.cells) {
			of = r.x.label + " or " + of
		}
		if lacking > 0 {
			c.say("Not drawn: %s with no number for %s.", render.Count(int64(lacking), f.noun()), of)
		}
	}
}

// withUnit adds the unit to one of a column's labels. A percentage has it already.
func (c *column) withUnit(label string) string {
	if c.unit == "%" || label == noValue {
		return label
	}
	return withUnit(label, c.unit)
}

func (c *Chart) makePanels(f *frame, r roles, rows []int, points func(y *column, rows []int) []point) {
	if r.series == nil {
		for i, y := range r.y {
			at := slices.IndexFunc(c.panels, func(p *panel) bool { return c.shares(p, y) })
			if at < 0 {
				at, c.panels = len(c.panels), append(c.panels, &panel{})
			}
			p := c.panels[at]
			if len(r.y) > maxSeries {
				i = len(p.series)
			}
			p.measures = append(p.measures, y)
			p.series = append(p.series, &series{name: capital(y.label), measure: y, colour: seriesColour(i), points: points(y, rows)})
		}
		return
	}
	values := c.seriesValues(f, r, rows)
	for _, y := range r.y {
		p := &panel{measures: []*column{y}}
		for i, value := range values {
			s := &series{name: value.marked(), measure: y, colour: seriesColour(i), points: points(y, value.rows)}
			if value.isRest {
				s.colour = restColour
			}
			p.series = append(p.series, s)
		}
		c.panels = append(c.panels, c.restApart(p)...)
	}
}

// restApart gives the line of the rest a panel of its own, if it would flatten all the others.
func (c *Chart) restApart(p *panel) []*panel {
	last := len(p.series) - 1
	if c.kind != line || last < 1 || p.series[last].colour != restColour {
		return []*panel{p}
	}
	named, rest := &panel{measures: p.measures, series: p.series[:last]}, &panel{measures: p.measures, series: p.series[last:], isRest: true}
	if rest.extent().size() > unlike/2*named.extent().size() {
		return []*panel{named, rest}
	}
	return []*panel{p}
}

// unlike is the ratio of sizes at which the smaller measure would lie flat.
const unlike = 6

// shares reports whether a measure can be read from a panel's scale.
func (c *Chart) shares(p *panel, y *column) bool {
	if len(p.measures) == maxSeries || c.kind == scatter {
		return false
	}
	return c.kind == stacked || !slices.ContainsFunc(p.measures, func(other *column) bool {
		a, b := y.extent().size(), other.extent().size()
		return y.unit != other.unit || y.counts != other.counts || y.adds != other.adds || max(a, b) > unlike*min(a, b) && min(a, b) > 0
	})
}

// seriesValues picks the values that get a series, and gathers the others if that is honest.
func (c *Chart) seriesValues(f *frame, r roles, rows []int) []slot {
	values, limit, y := slotsOf(f, r.series, rows, true), c.seriesLimit(), r.y[0]
	if r.series.scale == nominal && !numbered(r.series, values) {
		values = bySize(values, y, false)
	}
	if r.series.name == f.known.topped && slices.ContainsFunc(values, func(s slot) bool { return s.isRest }) {
		c.say("The values of %s with the largest %s are named. All the rest together are %s.", r.series.label, y.label, render.Others)
	}
	if c.kind == heatmap && isOrdered(r.series) {
		limit = 2 * maxCategories
	}
	hasRest := len(values) > 0 && values[len(values)-1].isRest
	if len(values) <= limit || hasRest && len(values) == limit+1 {
		return values
	}
	c.crowded = true
	count := humanize.Comma(int64(len(values)))
	if hasRest || f.page.Truncated {
		count = "the"
	}
	if c.kind == scatter { // a point is the same in any colour
		y = &column{cells: slices.Repeat([]cell{{at: 1}}, len(y.cells)), adds: true, label: "number of points"}
	} else if !f.mayAdd(r) || r.series.isPeriod() {
		c.totalled = false
		c.say(onlyTheLargest, count, r.series.label, limit, sizeWords(values, y))
		kept, _ := largest(values, y, limit)
		return kept
	}
	kept, others := largest(values, y, limit-1)
	rest := slot{cell: restCell(render.Others)}
	for _, s := range others {
		rest.rows = append(rest.rows, s.rows...)
	}
	c.added = c.kind != scatter
	c.say("Of %s values of %s, the %d with the largest %s are named. All the rest together are %s.", count, r.series.label, limit-1, y.label, render.Others)
	return append(kept, rest)
}
