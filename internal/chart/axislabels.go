package chart

import (
	"math"
	"strings"
)

// slotPlaces are the middles of an axis' slots on a sheet, and the width that each has.
type slotPlaces struct {
	middles []float64
	band    float64
}

func labelWidth(text string) float64 { return widthOf(text, textSize) }

// placeSlots spreads the slots from left to the sheet's edge, evenly or by value, and labels them below.
func (c *Chart) placeSlots(s *sheet, left float64, byValue bool) slotPlaces {
	a := c.x
	places := slotPlaces{band: (s.right - left) / float64(len(a.slots))}
	across := ruler{a.extent(), left + places.band/2, s.right - places.band/2}
	for i, slot := range a.slots {
		at := left + (float64(i)+0.5)*places.band
		if byValue {
			at = across.place(slot.at)
		}
		places.middles = append(places.middles, at)
	}
	if !a.continuous() || !byValue && a.step == 0 {
		c.nameSlots(s, places)
		return places
	}
	if a.binWidth > 0 { // out to the edges of the bins
		across = ruler{span{across.low - a.binWidth/2, across.high + a.binWidth/2}, left, s.right}
	}
	if a.scale == temporal && len(a.slots) <= 2*maxCategories && a.step > 0 && c.namePeriods(s, places) {
		return places
	}
	s.tickLabels(a.ticks(across, labelWidth), across)
	return places
}

func (s *sheet) tickLabels(ticks []tick, across ruler) {
	for _, t := range ticks {
		x, half := across.place(t.at), labelWidth(t.text)/2
		s.line(rule, xy{x, s.y}, xy{x, s.y + 4})
		s.text(muted, min(max(x, half+2), s.width-half-s.left/2), s.y+14, middle, t.text)
	}
	s.y += 22
}

// namePeriods labels every period, with its year on a second line where that changes, if there is room.
func (c *Chart) namePeriods(s *sheet, places slotPlaces) bool {
	var upper, lower []string
	whole := true
	for _, slot := range c.x.slots {
		at := strings.LastIndex(slot.label, " ")
		if at < 0 || grainSeconds[c.x.grain] < day || c.x.grain == "fiscalYear" {
			return false
		}
		whole = whole && labelWidth(slot.marked())+8 < places.band
		upper, lower = append(upper, slot.label[:at]+slot.marked()[len(slot.label):]), append(lower, slot.label[at+1:])
	}
	if whole || widest(upper)+3 > places.band {
		return false
	}
	for i, x := range places.middles {
		s.text(muted, x, s.y+12, middle, upper[i])
		if i == 0 || lower[i] != lower[i-1] {
			s.text(muted, x, s.y+27, middle, lower[i])
		}
	}
	s.y += 35
	return true
}

// nameSlots labels categories: level if their words fit, and else slanted or upright.
func (c *Chart) nameSlots(s *sheet, places slotPlaces) {
	var texts []string
	level := true
	for _, slot := range c.x.slots {
		texts = append(texts, slot.marked())
		level = level && widest(strings.Fields(slot.marked())) <= places.band-4 && len(wrap(slot.marked(), textSize, places.band-4)) <= 2
	}
	if !level && c.kind == line && numbered(c.x.column, c.x.slots) && widest(texts) < 80 {
		nameSome(s, places, texts)
		return
	}
	const leastSize = 8
	depth := 0.0
	for i := 0; i < len(texts); i += int(math.Ceil(leastSize / places.band)) {
		x := places.middles[i]
		if level {
			for n, line := range wrap(texts[i], textSize, places.band-4) {
				s.text(muted, x, s.y+12+15*float64(n), middle, line)
				depth = max(depth, 20+15*float64(n))
			}
			continue
		}
		name := label{paint: muted, xy: xy{x + 4, s.y + 10}, size: textSize, anchor: end, slant: 45}
		room := min(140, x*math.Sqrt2)
		if places.band < 15 {
			name.slant, name.size, room = 90, min(textSize, max(leastSize, places.band)), 110
		}
		name.text = shorten(texts[i], name.size, room)
		s.add(name)
		depth = max(depth, 14+widthOf(name.text, name.size)*math.Sin(name.slant*math.Pi/180))
	}
	s.y += depth
}

// nameSome labels every few of the places along a line, where a reader can count the ones between.
func nameSome(s *sheet, places slotPlaces, texts []string) {
	for i := 0; i < len(texts); i += int(math.Ceil((widest(texts) + 16) / places.band)) {
		x := places.middles[i]
		s.line(rule, xy{x, s.y}, xy{x, s.y + 4})
		s.text(muted, x, s.y+14, middle, texts[i])
	}
	s.y += 22
}
