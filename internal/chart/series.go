package chart

import (
	"math"
	"strings"

	"github.com/candor/candor/internal/render"
)

// panel is some series that share a scale.
type panel struct {
	measures []*column
	series   []*series
	// isRest means that it holds only the series of the rest.
	isRest bool
}

// series is a measure, or its part for one value of a key.
type series struct {
	name    string
	measure *column
	colour  colour
	// points has one for each slot of the axis, or in a scatter for each row.
	points []point
}

type point struct {
	// y is NaN where there is no value, and text is y in full. Only a scatter's points have an x and a label.
	x, y        float64
	text, label string
	// present means that a row is here, though its value may be null.
	present, unfinished bool
}

func (pt point) missing() bool { return math.IsNaN(pt.y) }

func (p *panel) unit() string { return p.measures[0].unit }

func (p *panel) symbol() string { return p.measures[0].symbol() }

func (p *panel) heading() string {
	all := column{label: strings.Join(labels(p.measures), ", "), unit: p.unit()}
	if p.isRest {
		return all.heading() + ": " + render.Others + ", on a scale of their own"
	}
	return all.heading()
}

func (p *panel) extent() span {
	s := noSpan()
	for _, each := range p.series {
		for _, pt := range each.points {
			s = s.with(pt.y)
		}
	}
	return s
}

// stack returns how far a slot's stack reaches on each side of zero.
func (p *panel) stack(slot int) (s span) {
	for _, each := range p.series {
		if pt := each.points[slot]; !pt.missing() {
			s = span{s.low + min(pt.y, 0), s.high + max(pt.y, 0)}
		}
	}
	return s
}

// runs splits a series where a value is missing, so that no line is drawn through a gap. It returns places on the axis.
func (c *Chart) runs(s *series) (runs [][]int) {
	longest, last := c.x.longestStep(), -1
	for i, pt := range s.points {
		switch {
		case !pt.missing():
			if last < 0 || c.x.slots[i].at-c.x.slots[last].at > longest {
				runs = append(runs, nil)
			}
			runs[len(runs)-1], last = append(runs[len(runs)-1], i), i
		case pt.present || c.x.step > 0 || !c.x.continuous() || c.x.bucketed:
			last = -1
		}
	}
	return runs
}

// hover words one point of a series.
func (c *Chart) hover(s *series, slot int) string {
	pt, said := s.points[slot], c.x.slots[slot].label
	if c.by != nil {
		said += " · " + s.name
	}
	if pt.unfinished {
		said += " (unfinished)"
	}
	return said + "\n" + s.measure.label + ": " + s.measure.withUnit(pt.text)
}
