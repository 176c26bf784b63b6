package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/guptarohit/asciigraph"

	"github.com/candor/candor/internal/render"
)

const (
	// maxBars is the most periods drawn as bars, each with its value. More make a line.
	maxBars      = 24
	defaultWidth = 80
)

// Draw draws the chart in text.
func (c *Chart) Draw(s render.Screen) {
	s.Heading("%s", c.Title)
	width := cmp.Or(s.Width, defaultWidth)
	least, most := c.ends(yOf)
	first, last := c.ends(xOf)
	switch {
	case len(c.series) == 0:
	case c.timed && first < last && least <= most && (len(c.series) > 1 || len(c.series[0].points) > maxBars):
		c.lines(s, width)
	default:
		c.bars(s, width)
	}
	for _, caveat := range c.Caveats {
		s.Line("%s", caveat)
	}
}

func (c *Chart) bars(s render.Screen, width int) {
	t, labels, texts := render.Table{Headers: []string{"", c.measure, ""}, Numeric: []bool{1: true}, Rigid: []bool{true, true, true}}, 0, ansi.StringWidth(c.measure)
	var values []float64
	for _, each := range c.series {
		for _, pt := range each.points {
			label := ansi.Truncate(strings.TrimSpace(pt.label+" "+each.name), width/3, "…")
			if pt.unfinished {
				label += " *"
			}
			t.Rows, values = append(t.Rows, []string{label, pt.text, map[bool]string{false: "█", true: "░"}[pt.unfinished]}), append(values, pt.y)
			labels, texts = max(labels, ansi.StringWidth(label)), max(texts, len(pt.text))
		}
	}
	// Bars start at zero, wherever that is.
	least, most := c.ends(yOf)
	least, most = min(least, 0), max(most, 0)
	at := func(y float64) int {
		return int(math.Round((y - least) / (most - least) * float64(max(4, width-labels-texts-6))))
	}
	for i, y := range values {
		if math.IsNaN(y) || y == 0 {
			t.Rows[i][2] = ""
		} else {
			t.Rows[i][2] = strings.Repeat(" ", at(min(y, 0))) + cmp.Or(strings.Repeat(t.Rows[i][2], at(max(y, 0))-at(min(y, 0))), "▏")
		}
	}
	s.Table(t)
}

var terminalColours = []asciigraph.AnsiColor{
	asciigraph.DodgerBlue, asciigraph.DarkOrange, asciigraph.ForestGreen, asciigraph.Crimson, asciigraph.MediumPurple, asciigraph.Teal, asciigraph.Goldenrod, asciigraph.Gray,
}

// lines draws all series together if colour can tell them apart, and otherwise each alone on the same scale.
func (c *Chart) lines(s render.Screen, width int) {
	least, most := c.ends(yOf)
	precision := uint(max(0, 2-math.Floor(math.Log10(cmp.Or(most-least, 1)))))
	margin := len(fmt.Sprintf("%.*f", precision, -max(math.Abs(least), math.Abs(most)))) + 3
	columns := max(10, width-margin-2)
	var data [][]float64 // two lines for each series
	var colours []asciigraph.AnsiColor
	merged := false
	for i, each := range c.series {
		low, high := c.sample(each, columns)
		data, colours = append(data, low, high), append(colours, terminalColours[i], terminalColours[i])
		merged = merged || slices.Compare(low, high) != 0
	}
	if merged {
		defer s.Line("Where periods share a column, both their least and their greatest are drawn.")
	}
	draw := func(data [][]float64, height int, more ...asciigraph.Option) {
		drawn := asciigraph.PlotMany(data, append(more, asciigraph.Height(height), asciigraph.LowerBound(least), asciigraph.UpperBound(most), asciigraph.Precision(precision))...)
		fmt.Fprintln(s, drawn)
		if axis := strings.IndexAny(drawn, "┤┼"); axis >= 0 {
			fmt.Fprintln(s, strings.Repeat(" ", ansi.StringWidth(drawn[:axis]))+c.timeAxis(columns))
		}
	}
	if s.Colour && len(c.series) > 1 {
		draw(data, 14, asciigraph.SeriesColors(colours...))
		for i, each := range c.series {
			fmt.Fprintf(s, "  %s■%s %s", terminalColours[i], asciigraph.Default, ansi.Truncate(each.name, 30, "…"))
		}
		fmt.Fprintln(s)
		return
	}
	for i, each := range c.series {
		if each.name != "" {
			s.Line("%s", each.name)
		}
		draw(data[2*i:2*i+2], max(6, 14/len(c.series)))
	}
}

// sample gives each column of text the least and the greatest of a series' points
// in it, or where it has none, the value on the line between two.
func (c *Chart) sample(s *series, columns int) (low, high []float64) {
	low = slices.Repeat([]float64{math.NaN()}, columns)
	high, column := slices.Clone(low), c.columnOf(columns)
	for _, run := range c.runs(s) {
		for i, pt := range run {
			at := column(pt)
			if math.IsNaN(low[at]) {
				low[at], high[at] = pt.y, pt.y
			}
			low[at], high[at] = min(low[at], pt.y), max(high[at], pt.y)
			previous := run[max(i-1, 0)]
			for from, x := column(previous), at-1; x > from; x-- {
				low[x] = previous.y + (pt.y-previous.y)*float64(x-from)/float64(at-from)
				high[x] = low[x]
			}
		}
	}
	return low, high
}

// columnOf spreads the time axis over some columns of text.
func (c *Chart) columnOf(columns int) func(point) int {
	first, last := c.ends(xOf)
	return func(pt point) int { return int(math.Round((pt.x - first) / (last - first) * float64(columns-1))) }
}

// timeAxis labels the first and last periods, and as many between as have room.
func (c *Chart) timeAxis(columns int) (line string) {
	points, column := c.byTime(), c.columnOf(columns)
	label := func(pt point) string { return pt.label + map[bool]string{true: "*"}[pt.unfinished] }
	last := label(points[len(points)-1])
	for _, pt := range points {
		if at := column(pt); line == "" || at > len(line)+2 && at+len(label(pt))+2 < columns-len(last) {
			line += strings.Repeat(" ", at-len(line)) + label(pt)
		}
	}
	return line + strings.Repeat(" ", max(1, columns-len(line)-len(last))) + last
}
