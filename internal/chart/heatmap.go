package chart

import "math"

// shade is a value's colour: deeper for more, and another hue below zero if there are values on both sides.
func shade(value float64, all span) paint {
	const faintest = 0.15
	p, depth := paint{colour: firstSeries}, ruler{all, 0, 1}.place(value)
	if all.low < 0 {
		if depth = math.Abs(value) / all.size(); value < 0 {
			p.colour = seriesColour(3)
		}
	}
	p.opacity = faintest + (1-faintest)*depth
	return p
}

func (c *Chart) heatMap(s *sheet, p *panel) {
	var names []string
	figures := 0.0
	for _, each := range p.series {
		names = append(names, each.name)
		for _, pt := range each.points {
			if !pt.missing() {
				figures = max(figures, widthOf(Number(pt.y, p.symbol()), smallSize))
			}
		}
	}
	margin, all := min(widest(names), s.room()*0.3), p.extent()
	height := min(30, max(15, 440/float64(len(names))))
	s.heading(p.heading(), s.left, s.room())
	s.y += 22
	if all.empty() {
		return
	}
	s.shadeKey(all, p.symbol(), s.left+margin+8)
	if c.by != nil {
		s.text(muted, s.left, s.y+4, start, shorten(c.by.label, textSize, s.room()))
		s.y += 14
	}
	top := s.y
	s.y += height * float64(len(names))
	places := c.placeSlots(s, s.left+margin+8, false)
	gap := 0.0
	if places.band > 6 {
		gap = 1
	}
	for row, each := range p.series {
		y := top + height*float64(row)
		s.text(plain, s.left+margin, y+height/2, end, shorten(each.name, textSize, margin))
		for i, pt := range each.points {
			if pt.missing() {
				continue
			}
			fill := box{paint: shade(pt.y, all), x: places.middles[i] - places.band/2, y: y, width: places.band - gap, height: height - 1}
			if len(names)*len(each.points) <= maxHovers {
				fill.hover = c.hover(each, i)
			}
			s.add(fill)
			text := label{paint: plain, xy: xy{places.middles[i], y + height/2 + 3.5}, text: Number(pt.y, p.symbol()), size: smallSize, anchor: middle}
			if fill.opacity > 0.85 {
				text.colour = white
			}
			if figures+3 > places.band {
				text.text = ""
			}
			if pt.unfinished {
				text.text += "*"
			}
			if text.text != "" {
				s.add(text)
			}
		}
	}
}

// shadeKey shows the shades from the least value to the greatest.
func (s *sheet) shadeKey(all span, symbol string, left float64) {
	const steps, width = 9, 12
	least, y := Number(all.low, symbol), s.y+6
	s.text(muted, left, y, start, least)
	x := left + labelWidth(least) + 6
	for i := range steps {
		s.add(box{paint: shade(all.low+(all.high-all.low)*float64(i)/(steps-1), all), x: x + width*float64(i), y: y - 5, width: width, height: 10})
	}
	s.text(muted, x+steps*width+6, y, start, Number(all.high, symbol))
	s.y += 20
}
