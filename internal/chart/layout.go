package chart

import (
	"math"
	"slices"
	"strings"
)

const (
	fileWidth  = 800
	fileMargin = 24
	// tickSpacing is about how far apart the lines of a grid are.
	tickSpacing = 42
	// maxHovers is the most marks that each get a text for hovering.
	maxHovers = 2000
)

// file lays the chart out to stand alone, between its title and some notes.
func (c *Chart) file(disclosure []string) *sheet {
	s := newSheet(fileWidth, fileMargin)
	s.paragraph(label{paint: plain, size: titleSize, bold: true}, c.Title)
	s.y += 10
	c.layOut(s)
	s.y += 10
	s.notes(plain, c.Caveats)
	for _, line := range disclosure {
		if strings.HasPrefix(line, "!") {
			s.notes(plain, []string{line})
		} else {
			s.notes(muted, []string{line})
		}
	}
	return s
}

func (s *sheet) notes(p paint, lines []string) {
	for _, line := range lines {
		s.paragraph(label{paint: p, size: smallSize}, clean(line))
	}
}

func (c *Chart) layOut(s *sheet) {
	if !c.hasMarks() {
		s.paragraph(label{paint: muted, size: textSize}, nothingToDraw)
		return
	}
	if c.kind != heatmap {
		c.legend(s)
	}
	across := 1
	if c.sideways {
		across = max(1, min(len(c.panels), int(s.room()/240)))
	}
	for panels := range slices.Chunk(c.panels, across) {
		switch {
		case c.sideways:
			c.sidewaysBars(s, panels)
		case c.kind == heatmap:
			c.heatMap(s, panels[0])
		default:
			c.upright(s, panels[0])
		}
		s.y += 12
	}
	if !c.sideways && (c.kind == scatter || c.x.scale == numeric && c.x.grain == "") {
		s.text(muted, (s.left+s.right)/2, s.y-2, middle, shorten(c.x.heading(), textSize, s.room()))
		s.y += 10
	}
}

const nothingToDraw = "There are no values to draw."

// legend names each colour once, and the look of an unfinished period.
func (c *Chart) legend(s *sheet) {
	x, y := s.left, s.y+8
	entry := func(name string, swatch func(at xy) shape) {
		name = shorten(name, textSize, min(s.room()-18, 260))
		width := 16 + widthOf(name, textSize)
		if x > s.left && x+width > s.right {
			x, y = s.left, y+18
		}
		s.add(swatch(xy{x + 5, y}))
		s.text(plain, x+16, y, start, name)
		x += width + 16
	}
	square := func(p paint) func(xy) shape {
		return func(at xy) shape { return box{paint: p, x: at.x - 5, y: at.y - 5, width: 11, height: 11} }
	}
	unfinished := false
	for _, p := range c.panels {
		for _, each := range p.series {
			if c.by != nil && each.measure == c.panels[0].measures[0] || c.by == nil && len(p.series) > 1 {
				entry(each.name, square(paint{each.colour, 1}))
			}
			unfinished = unfinished || slices.ContainsFunc(each.points, func(pt point) bool { return pt.unfinished && !pt.missing() })
		}
	}
	switch {
	case !unfinished:
	case c.kind == line || c.kind == scatter:
		entry("* unfinished", func(at xy) shape { return dot{paint: muted, xy: at, radius: 4, hollow: true} })
	case x > s.left:
		entry("* faded: unfinished", square(paint{ink, 0.15}))
	default:
		entry("* unfinished", square(paint{firstSeries, faded}))
	}
	if x > s.left {
		s.y = y + 16
	}
}

func (s *sheet) heading(text string, x, room float64) {
	s.add(label{paint: plain, xy: xy{x, s.y + textSize}, text: shorten(text, textSize, room/boldWidth), size: textSize, bold: true})
}

// valueSpan is what a panel's scale must cover. A bar starts at zero, and a line does unless that would flatten it.
func (c *Chart) valueSpan(p *panel) span {
	s := p.extent()
	if c.kind == stacked {
		for i := range c.x.slots {
			stack := p.stack(i)
			s = s.with(stack.low).with(stack.high)
		}
	}
	switch spread := (s.high - s.low) / s.size(); {
	case c.kind == line && spread < 0.5, c.kind == scatter && spread < 0.8:
		return s
	}
	return s.with(0)
}

func (c *Chart) valueTicks(p *panel, count float64) []tick {
	whole := !slices.ContainsFunc(p.series, func(s *series) bool {
		return slices.ContainsFunc(s.points, func(pt point) bool { return !pt.missing() && pt.y != math.Round(pt.y) })
	})
	return roundTicks(c.valueSpan(p), count, p.symbol(), whole)
}

// upright lays out a panel whose values run upward.
func (c *Chart) upright(s *sheet, p *panel) {
	height := min(320, max(190, s.room()*0.45))
	if len(c.panels) > 1 {
		height = max(150, height*0.6)
	}
	margin := 0.0 // the same for every panel, so that they line up
	for _, each := range c.panels {
		margin = max(margin, widest(tickTexts(c.valueTicks(each, height/tickSpacing)))+8)
	}
	s.heading(p.heading(), s.left, s.room())
	ticks, left, top := c.valueTicks(p, height/tickSpacing), s.left+margin, s.y+34
	up := ruler{spanOf(ticks), top + height, top}
	if up.low < 0 && c.kind == bar { // room for a value under a bar
		up.from -= 14
	}
	for _, t := range ticks {
		p := grid
		if t.at == 0 {
			p = rule
		}
		s.line(p, xy{left, up.place(t.at)}, xy{s.right, up.place(t.at)})
		s.text(muted, left-8, up.place(t.at), end, t.text)
	}
	s.y = top + height
	switch c.kind {
	case scatter:
		c.points(s, p, left, up)
	case line:
		c.lines(s, p, c.placeSlots(s, left, c.x.continuous()), up)
	default:
		c.uprightBars(s, p, c.placeSlots(s, left, false), up)
	}
}
