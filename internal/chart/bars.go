package chart

import (
	"math"
	"slices"
)

// piece is one bar, or one part of a stack.
type piece struct {
	point
	paint
	// from and to are values, and lane is its place among the bars of its slot.
	from, to float64
	lane     int
	hover    string
}

// lanes counts the bars that stand side by side in a slot.
func (c *Chart) lanes(p *panel) int {
	if c.kind == stacked {
		return 1
	}
	return len(p.series)
}

func (c *Chart) pieces(p *panel, slot int) (pieces []piece) {
	var reach span
	for i, s := range p.series {
		pt := s.points[slot]
		if pt.missing() {
			continue
		}
		next := piece{point: pt, paint: paint{s.colour, 1}, to: pt.y, lane: i}
		if len(p.series)*len(s.points) <= maxHovers {
			next.hover = c.hover(s, slot)
		}
		if pt.unfinished {
			next.opacity = faded
		}
		if c.by == nil && len(p.series) == 1 && c.x.slots[slot].isRest {
			next.colour = restColour
		}
		if c.kind == stacked {
			next.from, next.lane = reach.high, 0
			if pt.y < 0 {
				next.from = reach.low
			}
			next.to = next.from + pt.y
			reach = reach.with(next.to)
		}
		pieces = append(pieces, next)
	}
	return pieces
}

// figure is a value that is written at the end of a bar.
type figure struct {
	text  string
	at    float64
	lane  int
	below bool
}

// figures returns each bar's value, or a stack's sum.
func (c *Chart) figures(p *panel, slot int) (figures []figure) {
	pieces := c.pieces(p, slot)
	if c.kind != stacked {
		for _, each := range pieces {
			figures = append(figures, figure{Number(each.y, p.symbol()), each.y, each.lane, each.y < 0})
		}
		return figures
	}
	reach := p.stack(slot)
	sum := Number(reach.low+reach.high, p.symbol())
	if !c.totalled || len(pieces) == 0 || sum == "100%" { // the axis already shows a whole
		return nil
	}
	return []figure{{text: sum, at: reach.high}}
}

// widestFigure measures the figures that lie below zero, or those that don't.
func (c *Chart) widestFigure(p *panel, below bool) (width float64) {
	for slot := range c.x.slots {
		for _, f := range c.figures(p, slot) {
			if f.below == below {
				width = max(width, widthOf(f.text, smallSize))
			}
		}
	}
	return width
}

// length keeps a bar that is not zero from vanishing.
func (p piece) length(r ruler) float64 {
	if p.y == 0 {
		return 0
	}
	return max(0.5, math.Abs(r.place(p.to)-r.place(p.from)))
}

func (c *Chart) uprightBars(s *sheet, p *panel, places slotPlaces, up ruler) {
	lanes, filled := float64(c.lanes(p)), 0.76
	if c.x.binWidth > 0 && lanes == 1 {
		filled = 0.94
	}
	width := min(places.band*filled/lanes, 90)
	room := width
	if lanes == 1 {
		room = places.band - 3
	}
	written := max(c.widestFigure(p, false), c.widestFigure(p, true)) <= room
	for slot, middleX := range places.middles {
		left := middleX - width*lanes/2
		for _, each := range c.pieces(p, slot) {
			s.add(box{each.paint, left + width*float64(each.lane), up.place(max(each.from, each.to)), width, each.length(up), each.hover})
		}
		for _, f := range c.figures(p, slot) {
			at := xy{left + width*(float64(f.lane)+0.5), up.place(f.at) - 4}
			if f.below {
				at.y += 16
			}
			if written {
				s.add(label{paint: plain, xy: at, text: f.text, size: smallSize, anchor: middle})
			}
		}
	}
}

// sidewaysBars lays some panels out side by side, after one column of labels.
func (c *Chart) sidewaysBars(s *sheet, panels []*panel) {
	var texts []string
	for _, slot := range c.x.slots {
		texts = append(texts, slot.marked())
	}
	margin := min(widest(texts), s.room()*0.36)
	lanes := c.lanes(slices.MaxFunc(panels, func(a, b *panel) int { return c.lanes(a) - c.lanes(b) }))
	band := max(22, float64(lanes)*13+10)
	if len(texts) <= 8 || widest(texts) > margin {
		band = max(band, 32)
	}
	top, bottom := s.y+22, s.y+22+band*float64(len(texts))
	for i, text := range texts {
		lines := twoLines(text, textSize, margin)
		for n, line := range lines {
			s.text(plain, s.left+margin, top+band*(float64(i)+0.5)+13*(float64(n)-float64(len(lines)-1)/2), end, line)
		}
	}
	width := (s.room() - margin) / float64(len(panels))
	for i, p := range panels {
		left := s.left + margin + width*float64(i) + 10
		s.heading(p.heading(), left, width-10)
		across := ruler{c.valueSpan(p), left, left + width - 16 - c.widestFigure(p, false)}
		if below := c.widestFigure(p, true); below > 0 {
			across.from += below + 4
		}
		if across.high == across.low {
			across.high++
		}
		if c.kind == stacked {
			c.sidewaysGrid(s, p, across, top, bottom)
		}
		c.sidewaysPanel(s, p, across, top, band)
		s.line(rule, xy{across.place(0), top}, xy{across.place(0), bottom})
	}
	if s.y = bottom; c.kind == stacked {
		s.y += 20
	}
}

// sidewaysGrid gives stacks a scale, since their parts have no figures.
func (c *Chart) sidewaysGrid(s *sheet, p *panel, across ruler, top, bottom float64) {
	for _, t := range c.valueTicks(p, (across.to-across.from)/80) {
		if x := across.place(t.at); t.at >= across.low && t.at <= across.high {
			s.line(grid, xy{x, top}, xy{x, bottom})
			s.text(muted, min(x, s.width-labelWidth(t.text)/2), bottom+12, middle, t.text)
		}
	}
}

func (c *Chart) sidewaysPanel(s *sheet, p *panel, across ruler, top, band float64) {
	lanes := float64(c.lanes(p))
	thickness := min((band-6)/lanes, 22)
	if lanes > 1 {
		thickness = 13
	}
	for slot := range c.x.slots {
		first := top + band*(float64(slot)+0.5) - thickness*lanes/2
		pieces := c.pieces(p, slot)
		for _, each := range pieces {
			s.add(box{each.paint, across.place(min(each.from, each.to)), first + thickness*float64(each.lane), each.length(across), thickness - 1, each.hover})
		}
		for _, f := range c.figures(p, slot) {
			text := label{paint: plain, xy: xy{across.place(f.at) + 4, first + thickness*(float64(f.lane)+0.5) + 3.5}, text: f.text, size: smallSize}
			if f.below {
				text.x, text.anchor = text.x-8, end
			}
			s.add(text)
		}
		for lane := range c.lanes(p) { // so that no value does not pass for zero
			if !slices.ContainsFunc(pieces, func(each piece) bool { return each.lane == lane }) {
				s.add(label{paint: muted, xy: xy{across.place(0) + 4, first + thickness*(float64(lane)+0.5) + 3.5}, text: "–", size: smallSize})
			}
		}
	}
}
