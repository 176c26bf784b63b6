package chart

import (
	"math"
	"slices"
)

// lines draws each series, with a dashed line to a ring for an unfinished period.
func (c *Chart) lines(s *sheet, p *panel, places slotPlaces, up ruler) {
	width := 2.0
	if places.band < 3 {
		width = 1.2
	}
	for _, each := range slices.Backward(p.series) { // the largest on top
		at := func(i int) xy { return xy{places.middles[i], up.place(each.points[i].y)} }
		colour := paint{each.colour, 1}
		for _, run := range c.runs(each) {
			var stretch path
			for n := 1; n < len(run); n++ {
				dashed := each.points[run[n-1]].unfinished || each.points[run[n]].unfinished
				if n > 1 && dashed != stretch.dashed {
					s.add(stretch)
				}
				if n == 1 || dashed != stretch.dashed {
					stretch = path{colour, []xy{at(run[n-1])}, width, dashed}
				}
				stretch.points = append(stretch.points, at(run[n]))
			}
			if len(run) > 1 {
				s.add(stretch)
			}
			for _, i := range run {
				mark := dot{paint: colour, xy: at(i), radius: min(2.8, max(1.5, places.band/4))}
				if len(p.series)*len(each.points) <= maxHovers {
					mark.hover = c.hover(each, i)
				}
				switch {
				case each.points[i].unfinished:
					mark.radius, mark.hollow = 4, true
				case len(run) > 1 && places.band < 14: // too close to show, but there to hover over
					mark.radius, mark.opacity = 4, 0
				}
				if mark.opacity > 0 || mark.hover != "" {
					s.add(mark)
				}
			}
		}
	}
}

// points draws a scatter, and names its points if they are few.
func (c *Chart) points(s *sheet, p *panel, left float64, up ruler) {
	extent := c.x.extent()
	margin := (extent.high - extent.low) / 25
	across := ruler{span{extent.low - margin, extent.high + margin}, left, s.right}
	ticks := c.x.ticks(across, labelWidth)
	for _, t := range ticks {
		s.line(grid, xy{across.place(t.at), up.from}, xy{across.place(t.at), up.to})
	}
	s.tickLabels(ticks, across)
	count := len(c.x.slots)
	radius, opacity := 4.0, 0.85
	switch {
	case count > maxHovers:
		radius, opacity = 2, 0.35
	case count > 100:
		radius, opacity = 3, 0.6
	}
	var dots []dot
	var names []string
	for _, each := range p.series {
		for _, pt := range each.points {
			mark := dot{paint: paint{each.colour, opacity}, xy: xy{across.place(pt.x), up.place(pt.y)}, radius: radius, hollow: pt.unfinished}
			if count <= maxHovers {
				mark.hover = c.pointHover(each, pt)
			}
			s.add(mark)
			dots, names = append(dots, mark), append(names, pt.label)
		}
	}
	if count <= 2*maxCategories {
		s.nameDots(dots, names, left)
	}
}

func (c *Chart) pointHover(s *series, pt point) string {
	said := pt.text
	if c.by != nil {
		said = s.name + "\n" + said
	}
	if pt.label != "" {
		said = pt.label + "\n" + said
	}
	return said
}

// nameDots writes each name beside its dot, on a side where it covers nothing, if there is one.
func (s *sheet) nameDots(dots []dot, names []string, left float64) {
	type area struct{ x, y, reach float64 }
	var taken []area
	for _, d := range dots {
		taken = append(taken, area{d.x, d.y, d.radius})
	}
	for i, d := range dots {
		name := shorten(names[i], smallSize, 130)
		half := widthOf(name, smallSize) / 2
		for _, want := range []area{{d.x + 7 + half, d.y, half}, {d.x - 7 - half, d.y, half}, {d.x, d.y - 12, half}, {d.x, d.y + 12, half}} {
			covers := func(a area) bool { return math.Abs(a.x-want.x) < a.reach+half+2 && math.Abs(a.y-want.y) < 11 }
			if name != "" && want.x-half >= left && want.x+half <= s.right && !slices.ContainsFunc(taken, covers) {
				s.add(label{paint: muted, xy: xy{want.x, want.y + 4}, text: name, size: smallSize, anchor: middle})
				taken = append(taken, want)
				break
			}
		}
	}
}
