package tabular

import (
	"math"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// beside reads a cell as the column's numbers are written, and returns their sum and mean in this part.
// It returns nil if it is no such number.
func (c *column) beside(total cell) (n *number, sum, mean float64) {
	for i := range c.styles {
		s, read := &c.styles[i], new(number)
		if c.classes[numbers].count == 0 || s.misfit > 0 || !read.read(total.text, s.markFor(total), true) {
			continue
		}
		if n == nil || near(s.sum, read.value, read.scale) {
			n, sum, mean = read, s.sum, s.sum/float64(c.classes[numbers].count-s.unsummed)
		}
	}
	return n, sum, mean
}

// startPart forgets the sums of the parts before.
func (c *column) startPart() {
	for i := range c.styles {
		c.styles[i].sum, c.styles[i].unsummed = 0, c.classes[numbers].count
	}
}

// subtotals is the evidence for totals that are not the last row. Those stay, but with a notice.
type subtotals struct {
	found tally
	// opening is a first row that is labelled as a total.
	opening *record
	// before holds each column's sum at the start of the current section.
	before []float64
}

// seeSubtotal looks at a record that is labelled as a total, before it is counted as a row.
func (g *grid) seeSubtotal(r *record) {
	if g.rows == 0 {
		g.opening = r
	} else if g.sums(r, func(i int, _, sum float64) float64 { return sum - g.before[i] }) {
		g.found.add(place{line: r.line})
	}
}

func (g *grid) startSection() {
	for i := range g.before {
		g.before[i] = g.column(i).likelyStyle().sum
	}
}

// sums reports whether some number of a record, other than 0, is the sum that is expected of its column.
func (g *grid) sums(r *record, expected func(column int, value, sum float64) float64) bool {
	for i, c := range r.cells[:min(len(r.cells), g.width)] {
		if n, sum, _ := g.column(i).beside(c); n != nil && n.value != 0 && near(expected(i, n.value, sum), n.value, n.scale) {
			return true
		}
	}
	return false
}

func (g *grid) noticeSubtotals() {
	if g.opening != nil && g.rows > 2 && g.sums(g.opening, func(_ int, value, sum float64) float64 { return sum - value }) {
		g.found = tally{g.found.count + 1, place{line: g.opening.line}}
	}
	if g.found.count > 0 {
		g.notify(catalog.Notice{
			Code: catalog.Assumed, Kind: assumed.SubtotalsKept, Rows: g.found.count,
			Message: message.Fact("Kept %s holding the total of other rows, the first on line %d%s",
				plural(g.found.count, "row"), g.found.first.line, g.of()).
				Fix("filter out such rows, or a sum will count twice").String(),
		})
	}
}

// likelyStyle has a decimal point, unless some number so far could not be read with one.
func (c *column) likelyStyle() *style { return &c.styles[min(c.styles[0].misfit, 1)] }

// near allows for a total that is rounded to its own last digit.
func near(sum, total float64, scale int) bool {
	return math.Abs(sum-total) <= 0.5*math.Pow10(-scale)+1e-11*math.Abs(total)
}

// doubtLastRow speaks up if the last row, though not labelled as a total, is one in every column.
func (g *grid) doubtLastRow() {
	sums := 0
	for i := range g.width {
		c := g.column(i)
		s := c.likelyStyle()
		if c.classes[numbers].count == 0 || c.mostlyText() || s.lastLine != g.lastLine {
			continue
		}
		if isSum := math.Abs(s.sum-2*s.last) <= 1e-11*math.Abs(s.sum) && !math.IsInf(s.sum, 0); s.last == 0 || !isSum { // NaN is no sum
			return
		}
		sums++
	}
	if sums > 0 && g.rows >= fewestRows {
		g.keepLastRow(g.lastLine, "holds the sums of the rows above but is not labelled as a total")
	}
}

func (g *grid) keepLastRow(line int, why string) {
	g.endsInDoubt = true
	g.notify(catalog.Notice{
		Code: catalog.Assumed, Kind: assumed.LastRowKept, Flag: "--skip-footer",
		Message: message.Fact("Line %d %s, so it was kept as a row", line, why).
			Fix("if it is a total, load again with --skip-footer").String(),
	})
}
