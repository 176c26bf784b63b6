package chart

import (
	"cmp"
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/candor/candor/internal/render"
)

const (
	defaultWidth = 80
	// maxTextBars is the most periods or bins drawn as bars, each with its value. More make a line.
	maxTextBars = 100
)

// Draw draws the chart in text.
func (c *Chart) Draw(s render.Screen) {
	s.Heading("%s", c.Title)
	width := cmp.Or(s.Width, defaultWidth)
	for i, p := range c.panels {
		if i > 0 {
			s.Line("")
		}
		switch long := len(c.x.slots) > maxTextBars; {
		case p.extent().empty():
			s.Line("%s: %s", p.heading(), nothingToDraw)
		case c.kind == scatter:
			c.textPoints(s, p, width)
		case c.kind == heatmap && c.x.scale == nominal:
			c.textGrid(s, p)
		case c.kind == heatmap:
			c.textHeatMap(s, p, width)
		case c.x.continuous() && (long || c.kind == line && (len(p.series) > 1 || len(c.x.slots) > 24)):
			c.textLines(s, p, width)
		case c.kind == stacked:
			c.textStacks(s, p, width)
		default:
			c.textBars(s, p, width)
		}
	}
	for _, caveat := range c.Caveats {
		s.Line("%s", caveat)
	}
}

// cut shortens a label in the middle.
func cut(text string, width int) string {
	over := ansi.StringWidth(text) - width
	if over <= 0 {
		return text
	}
	head := ansi.Truncate(text, width*3/5, "")
	return head + "…" + ansi.TruncateLeft(text, ansi.StringWidth(head)+over+2, "")
}

// barTable is labels and values, with bars to come in its last column.
type barTable struct {
	render.Table
	labels, values int
}

func newBarTable(heading string) *barTable {
	table := render.Table{Headers: []string{"", heading, ""}, Numeric: []bool{1: true}, Rigid: []bool{true, true, true}}
	return &barTable{Table: table, values: ansi.StringWidth(heading)}
}

func (t *barTable) add(label, value string, unfinished bool) {
	if unfinished {
		label += " *"
	}
	t.Rows = append(t.Rows, []string{label, value, ""})
	t.labels, t.values = max(t.labels, ansi.StringWidth(label)), max(t.values, ansi.StringWidth(value))
}

// columnOf spreads values over the room that is left.
func (t *barTable) columnOf(values span, width int) func(float64) int {
	r := ruler{values, 0, float64(max(4, width-t.labels-t.values-6))}
	return func(value float64) int { return int(math.Round(r.place(value))) }
}

func (c *Chart) textBars(s render.Screen, p *panel, width int) {
	heading := cut(p.heading(), width/3)
	if len(p.measures) > 1 { // each row names its own
		heading = p.unit()
	}
	t := newBarTable(heading)
	var points []point
	for i, slot := range c.x.slots {
		for n, each := range p.series {
			pt, label := each.points[i], cut(slot.label, width/3)
			switch {
			case slot.rows == nil && n == 0: // a gap
			case !pt.present:
				continue
			case c.by != nil || len(p.series) > 1:
				label = cut(slot.label, width/4) + " · " + cut(strings.TrimSuffix(each.name, "*"), width/5)
			}
			t.add(label, pt.text, pt.unfinished)
			points = append(points, pt)
		}
	}
	at := t.columnOf(p.extent().with(0), width)
	for i, pt := range points {
		block := "█"
		if pt.unfinished {
			block = "░"
		}
		if !pt.missing() && pt.y != 0 {
			t.Rows[i][2] = strings.Repeat(" ", at(min(pt.y, 0))) + cmp.Or(strings.Repeat(block, at(max(pt.y, 0))-at(min(pt.y, 0))), "▏")
		}
	}
	s.Table(t.Table)
}

var stackBlocks = []rune("█▒▓░▚▤▥▦▫")

func (c *Chart) textStacks(s render.Screen, p *panel, width int) {
	t := newBarTable(cut(p.heading(), width/3))
	for i, slot := range c.x.slots {
		total := ""
		for _, f := range c.figures(p, i) {
			total = f.text
		}
		t.add(cut(slot.label, width/3), total, slot.unfinished)
	}
	all := c.valueSpan(p)
	at := t.columnOf(all, width)
	blocks := map[colour]rune{}
	for i, each := range p.series {
		blocks[each.colour] = stackBlocks[i]
	}
	for i := range c.x.slots {
		row := []rune(strings.Repeat(" ", at(all.high)+1))
		for _, each := range c.pieces(p, i) {
			for x := at(min(each.from, each.to)); x < at(max(each.from, each.to)); x++ {
				row[x] = blocks[each.colour]
			}
		}
		t.Rows[i][2] = strings.TrimRight(string(row), " ")
	}
	s.Table(t.Table)
	textLegend(s, p, stackBlocks)
}

// textGrid writes a heat map of categories as figures, since their names leave no room for shades.
func (c *Chart) textGrid(s render.Screen, p *panel) {
	t := render.Table{Headers: []string{p.heading()}, Numeric: []bool{false}, Rigid: make([]bool, len(p.series)+1)}
	for _, each := range p.series {
		t.Headers, t.Numeric = append(t.Headers, cut(each.name, 16)), append(t.Numeric, true)
	}
	for i, slot := range c.x.slots {
		row := []string{slot.marked()}
		for _, each := range p.series {
			if pt := each.points[i]; pt.missing() {
				row = append(row, "")
			} else {
				row = append(row, Number(pt.y, p.symbol()))
			}
		}
		t.Rows = append(t.Rows, row)
	}
	if hidden := s.Table(t); len(hidden) > 0 {
		s.Line("No room for %s. A picture has them all.", some(hidden))
	}
}

func textLegend(s render.Screen, p *panel, marks []rune) {
	var entries []string
	for i, each := range p.series {
		entries = append(entries, string(marks[i])+" "+cut(each.name, 30))
	}
	s.Line("%s", strings.Join(entries, "  "))
}
