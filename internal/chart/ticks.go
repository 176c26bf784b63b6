package chart

import (
	"math"
	"slices"
	"strconv"
	"time"
)

// ruler maps a span of values onto a stretch of a sheet.
type ruler struct {
	span
	from, to float64
}

func (r ruler) place(value float64) float64 {
	if r.high == r.low {
		return (r.from + r.to) / 2
	}
	return r.from + (value-r.low)/(r.high-r.low)*(r.to-r.from)
}

type tick struct {
	at   float64
	text string
}

func tickTexts(ticks []tick) (texts []string) {
	for _, t := range ticks {
		texts = append(texts, t.text)
	}
	return texts
}

// roundTicks returns about count round numbers, of which the first and last enclose a span.
func roundTicks(s span, count float64, unit string, whole bool) (ticks []tick) {
	if s.empty() || s.size() < 1e-290 {
		s = span{0, 1}
	}
	if s.high-s.low <= s.size()*1e-11 {
		s = s.with(0)
	}
	rough := (s.high - s.low) / max(count, 1)
	step := math.Pow10(int(math.Floor(math.Log10(rough))))
	for _, times := range []float64{1, 2, 5, 10} {
		if step*times >= rough*0.9 {
			step *= times
			break
		}
	}
	if whole {
		step = max(step, 1)
	}
	first, last := math.Floor(s.low/step+1e-9), math.Ceil(s.high/step-1e-9)
	for n := first; n <= last; n++ {
		size := max(-first, last) * step
		if size >= 1e4 && size < 1e15 && step >= 1000 { // 500K rather than 0.5M
			size = max(1e4, math.Abs(n*step))
		}
		ticks = append(ticks, tick{n * step, withUnit(scaled(n*step, size), unit)})
	}
	return ticks
}

func spanOf(ticks []tick) span { return span{ticks[0].at, ticks[len(ticks)-1].at} }

// calendarStep is a way to mark time: every so many seconds, days or months.
type calendarStep struct {
	seconds, days, months int
	layout                string
}

func (c calendarStep) length() float64 {
	return float64(c.seconds+c.days*day) + float64(c.months)*month
}

var calendarSteps = []calendarStep{
	{seconds: 1, layout: "15:04:05"}, {seconds: 10, layout: "15:04:05"}, {seconds: 60, layout: "15:04"}, {seconds: 300, layout: "15:04"},
	{seconds: 900, layout: "15:04"}, {seconds: hour, layout: "15:04"}, {seconds: 3 * hour, layout: "15:04"}, {seconds: 6 * hour, layout: "15:04"},
	{seconds: 12 * hour, layout: "15:04"}, {days: 1, layout: "2 Jan"}, {days: 2, layout: "2 Jan"}, {days: 7, layout: "2 Jan"}, {days: 14, layout: "2 Jan"},
	{months: 1, layout: "Jan 2006"}, {months: 2, layout: "Jan 2006"}, {months: 3, layout: "Jan 2006"}, {months: 6, layout: "Jan 2006"},
	{months: 12, layout: "2006"}, {months: 24, layout: "2006"}, {months: 60, layout: "2006"}, {months: 120, layout: "2006"},
	{months: 240, layout: "2006"}, {months: 600, layout: "2006"}, {months: 1200, layout: "2006"}, {months: 6000, layout: "2006"}, {months: 24000, layout: "2006"},
}

// ticks marks the times from first to last, by the clocks of their zone. A tick that starts a day or a year says which.
func (c calendarStep) ticks(first, last time.Time) (ticks []tick) {
	y, m, d := first.Date()
	wall := time.Date(y, m, d, 0, 0, 0, 0, time.UTC)
	if c.months > 0 {
		wall = time.Date(0, time.Month((y*12+int(m)-1)/c.months*c.months+1), 1, 0, 0, 0, 0, time.UTC)
	}
	var previous time.Time
	for ; ; wall = wall.AddDate(0, c.months, c.days).Add(time.Duration(c.seconds) * time.Second) {
		at := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), 0, first.Location())
		if at.After(last) {
			return ticks
		}
		if skipped := at.Format(time.DateTime) != wall.Format(time.DateTime); skipped || at.Before(first) {
			continue
		}
		layout := c.layout
		switch {
		case c.days > 0 && (ticks == nil || at.Year() != previous.Year()):
			layout = "2 Jan 2006"
		case c.seconds > 0 && ticks == nil:
			layout = "2 Jan 2006 " + layout
		case c.seconds > 0 && at.Day() != previous.Day():
			layout = "2 Jan"
		}
		ticks, previous = append(ticks, tick{float64(at.Unix()), at.Format(layout)}), at
	}
}

// apart reports whether no two labels touch.
func apart(ticks []tick, r ruler, width func(string) float64) bool {
	for i := 1; i < len(ticks); i++ {
		if r.place(ticks[i].at)-r.place(ticks[i-1].at) < (width(ticks[i].text)+width(ticks[i-1].text))/2+width("  ") {
			return false
		}
	}
	return true
}

// ticks labels a continuous axis as densely as there is room for.
func (a *axis) ticks(r ruler, width func(string) float64) []tick {
	if len(a.slots) == 0 {
		return nil
	}
	every := func(stride int) (ticks []tick) {
		for i := 0; i < len(a.slots); i += stride {
			ticks = append(ticks, tick{a.slots[i].at, a.slots[i].marked()})
		}
		return ticks
	}
	if all := every(1); a.step > 0 && apart(all, r, width) {
		return all
	}
	room, extent := r.to-r.from, a.extent()
	switch {
	case a.scale == temporal && a.grain != "fiscalYear" && a.grain != "fiscalQuarter":
		zone := a.slots[0].when.Location()
		first, last := time.Unix(int64(math.Ceil(extent.low)), 0).In(zone), time.Unix(int64(extent.high), 0).In(zone)
		for _, step := range calendarSteps {
			if step.length() < grainSeconds[a.grain]*0.9 || (extent.high-extent.low)/step.length() > room/width("0000") {
				continue
			}
			ticks := step.ticks(first, last)
			if a.grain == "quarter" && step.months < 12 {
				for i, t := range ticks {
					ticks[i].text = period(time.Unix(int64(t.at), 0).In(zone), a.grain)
				}
			}
			if len(ticks) > 1 && apart(ticks, r, width) {
				return ticks
			}
		}
	case a.binWidth > 0:
		for _, stride := range []float64{1, 2, 4, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 1e4, 1e5} {
			if (r.high-r.low)/(stride*a.binWidth) > room/width("00") {
				continue
			}
			if ticks := a.edgeTicks(r.span, stride*a.binWidth); apart(ticks, r, width) {
				return ticks
			}
		}
	case a.scale == numeric && (a.grain == "" || a.grain == "year"):
		for count := min(10, room/width("000000")); count >= 1; count-- {
			if ticks := a.numberTicks(r.span, count); len(ticks) > 1 && apart(ticks, r, width) {
				return ticks
			}
		}
	}
	for stride := max(1, int(float64(len(a.slots))*width("0")/room)); ; stride += 1 + stride/8 {
		if ticks := every(stride); apart(ticks, r, width) {
			return ticks
		}
	}
}

// edgeTicks marks the edges of bins, each of which is drawn around the place of its lower edge.
func (a *axis) edgeTicks(within span, step float64) (ticks []tick) {
	half := a.binWidth / 2
	first, last := math.Ceil((within.low+half)/step-1e-9), math.Floor((within.high+half)/step+1e-9)
	for n := range int(last - first + 1) {
		edge := (first + float64(n)) * step
		ticks = append(ticks, tick{edge - half, withUnit(scaled(edge, within.size()), a.symbol())})
	}
	return ticks
}

// numberTicks returns round numbers within a span.
func (a *axis) numberTicks(within span, count float64) []tick {
	whole := !slices.ContainsFunc(a.slots, func(s slot) bool { return s.at != math.Round(s.at) })
	ticks := roundTicks(within, count, a.symbol(), whole)
	for i := range ticks {
		if a.grain == "year" {
			ticks[i].text = strconv.Itoa(int(ticks[i].at))
		}
	}
	return slices.DeleteFunc(ticks, func(t tick) bool { return t.at < within.low || t.at > within.high })
}

// extent spans the slots that are drawn.
func (a *axis) extent() span {
	s := noSpan()
	for _, slot := range a.slots {
		s = s.with(slot.at)
	}
	return s
}
