package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/guptarohit/asciigraph"

	"github.com/candor/candor/internal/render"
)

var terminalColours = []asciigraph.AnsiColor{
	asciigraph.DodgerBlue, asciigraph.DarkOrange, asciigraph.ForestGreen, asciigraph.Crimson,
	asciigraph.MediumPurple, asciigraph.Teal, asciigraph.Goldenrod, asciigraph.HotPink, asciigraph.Gray,
}

const (
	plotLines = 14
	// valueColumns is the room for a value beside a plot.
	valueColumns = 9
)

// valueText writes a value of a scale with the digits that tell it from its neighbours.
func valueText(value float64, all span, symbol string) string {
	step := math.Pow10(int(math.Floor(math.Log10(max(all.high-all.low, all.size()*1e-6, 1e-290)))) - 2)
	return withUnit(scaled(math.Round(value/step)*step, all.size()), symbol)
}

// textLines draws all series together if colour can tell them apart, and otherwise each alone on the same scale.
func (c *Chart) textLines(s render.Screen, p *panel, width int) {
	all := p.extent()
	if all.low == all.high {
		all = all.with(0)
	}
	across := ruler{c.x.extent(), 0, float64(max(10, width-valueColumns-6) - 1)}
	var data [][]float64 // two lines for each series
	var colours []asciigraph.AnsiColor
	merged := false
	for i, each := range p.series {
		low, high := c.sample(each, across, ruler{all, 0, 1})
		data, colours = append(data, low, high), append(colours, terminalColours[i], terminalColours[i])
		merged = merged || slices.Compare(low, high) != 0
	}
	draw := func(data [][]float64, height int, more ...asciigraph.Option) {
		values := asciigraph.YAxisValueFormatter(func(value float64) string { return valueText(all.low+value*(all.high-all.low), all, p.symbol()) })
		drawn := asciigraph.PlotMany(data, append(more, values, asciigraph.Height(height), asciigraph.LowerBound(0), asciigraph.UpperBound(1))...)
		fmt.Fprintln(s, drawn)
		if axis := strings.IndexAny(drawn, "┤┼"); axis >= 0 {
			fmt.Fprintln(s, c.textAxis(across, ansi.StringWidth(drawn[:axis])))
		}
	}
	s.Line("%s", p.heading())
	if s.Colour && len(p.series) > 1 {
		draw(data, plotLines, asciigraph.SeriesColors(colours...))
		for i, each := range p.series {
			fmt.Fprintf(s, "  %s■%s %s", terminalColours[i], asciigraph.Default, cut(each.name, 30))
		}
		fmt.Fprintln(s)
	} else {
		for i, each := range p.series {
			if c.by != nil || len(p.series) > 1 {
				s.Line("%s", each.name)
			}
			draw(data[2*i:2*i+2], max(6, plotLines/len(p.series)))
		}
	}
	if merged {
		s.Line("Where points share a column, both their least and their greatest are drawn.")
	}
}

// sample gives each column of text the least and the greatest of a series' points
// in it, or where it has none, the value on the line between two.
func (c *Chart) sample(s *series, across, up ruler) (low, high []float64) {
	low = slices.Repeat([]float64{math.NaN()}, int(across.to)+1)
	high = slices.Clone(low)
	column := func(slot int) int { return int(math.Round(across.place(c.x.slots[slot].at))) }
	for _, run := range c.runs(s) {
		for n, slot := range run {
			at, y := column(slot), up.place(s.points[slot].y)
			if math.IsNaN(low[at]) {
				low[at], high[at] = y, y
			}
			low[at], high[at] = min(low[at], y), max(high[at], y)
			from, before := column(run[max(n-1, 0)]), up.place(s.points[run[max(n-1, 0)]].y)
			for x := at - 1; x > from; x-- {
				low[x] = before + (y-before)*float64(x-from)/float64(at-from)
				high[x] = low[x]
			}
		}
	}
	return low, high
}

// textAxis writes the labels of a continuous axis that starts after a margin, below a star for each unfinished period.
func (c *Chart) textAxis(across ruler, margin int) string {
	var stars, line string
	for _, slot := range c.x.slots {
		if at := margin + int(math.Round(across.place(slot.at))); slot.unfinished && at >= len(stars) {
			stars += strings.Repeat(" ", at-len(stars)) + "*"
		}
	}
	columns := func(text string) float64 { return float64(ansi.StringWidth(text)) }
	for _, t := range c.x.ticks(across, columns) {
		at := margin + int(min(across.place(t.at)-columns(t.text)/2+0.5, across.to+3-columns(t.text)))
		if used := ansi.StringWidth(line); used == 0 || at > used {
			line += strings.Repeat(" ", max(0, at-used)) + t.text
		}
	}
	return strings.TrimPrefix(stars+"\n"+line, "\n")
}

var pointMarks = []rune("•o+x^#@%~")

func (c *Chart) textPoints(s render.Screen, p *panel, width int) {
	up := ruler{p.extent(), plotLines + 3, 0}
	across := ruler{c.x.extent(), 0, float64(max(10, width-valueColumns-6) - 1)}
	rows := make([][]rune, int(up.from)+1)
	for i := range rows {
		rows[i] = []rune(strings.Repeat(" ", int(across.to)+1))
	}
	for i, each := range p.series {
		for _, pt := range each.points {
			rows[int(math.Round(up.place(pt.y)))][int(math.Round(across.place(pt.x)))] = pointMarks[i]
		}
	}
	s.Line("%s", p.heading())
	for i, row := range rows {
		value := valueText(up.high-(up.high-up.low)*float64(i)/up.from, up.span, p.symbol())
		fmt.Fprintf(s, "%*s ┤%s\n", valueColumns, value, strings.TrimRight(string(row), " "))
	}
	fmt.Fprintln(s, c.textAxis(across, valueColumns+2))
	s.Line("%*s%s", valueColumns+2, "", c.x.heading())
	if c.by != nil {
		textLegend(s, p, pointMarks)
	}
}

var heatBlocks = []rune("·░▒▓█")

func (c *Chart) textHeatMap(s render.Screen, p *panel, width int) {
	down, along := make([]string, len(p.series)), len(c.x.slots)
	for i, each := range p.series {
		down[i] = cut(each.name, width/4)
	}
	margin := ansi.StringWidth(slices.MaxFunc(down, func(a, b string) int { return ansi.StringWidth(a) - ansi.StringWidth(b) })) + 1
	band := min(6, (width-margin-2)/along)
	if !c.x.continuous() || c.x.step == 0 || band == 0 {
		if c.x.continuous() && len(p.series) <= len(terminalColours) {
			c.textLines(s, p, width)
		} else {
			c.textBars(s, p, width)
		}
		return
	}
	all := p.extent()
	depth := ruler{all, 0, float64(len(heatBlocks)) - 0.001}
	s.Line("%s: %s %s %s", p.heading(), Number(all.low, p.symbol()), string(heatBlocks), Number(all.high, p.symbol()))
	for i, each := range p.series {
		row := down[i] + strings.Repeat(" ", margin-ansi.StringWidth(down[i]))
		for _, pt := range each.points {
			block := ' '
			if !pt.missing() {
				block = heatBlocks[int(depth.place(pt.y))]
			}
			row += strings.Repeat(string(block), band)
		}
		fmt.Fprintln(s, strings.TrimRight(row, " "))
	}
	half := float64(band) / 2
	fmt.Fprintln(s, c.textAxis(ruler{c.x.extent(), half, float64(along*band) - half}, margin))
}
