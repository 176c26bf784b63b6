package tabular

import (
	"fmt"
	"math"

	"github.com/candor/candor/catalog"
)

// isTotal reports whether a last record holds the sums of the rows above. Sums
// alone can be chance (1, 2, 3), so it must be labelled as a total, or have no
// value where every other row has a label.
func (g *grid) isTotal(r *record, labelled bool) bool {
	sums, others, unlabelled := 0, 0, false
	for i, c := range r.cells[:min(len(r.cells), g.width)] {
		switch column := g.column(i); {
		case len(c.text) == 0:
			unlabelled = unlabelled || column.seen() >= g.rows
		case column.sumsTo(c):
			sums++
		default:
			others++
		}
	}
	return sums > 0 && (labelled || unlabelled && others == 0 && g.rows > 1)
}

// sumsTo reports whether a cell is the sum of the column's numbers in this part.
func (c *column) sumsTo(total cell) bool {
	for i := range c.styles {
		var n number
		if s := &c.styles[i]; c.classes[numbers].count > 0 && s.misfit == 0 && n.read(total.text, s.markFor(total), true) && near(s.sum, n.value, n.scale) {
			return true
		}
	}
	return false
}

// near allows for a total that is rounded to its own last digit.
func near(sum, total float64, scale int) bool {
	return math.Abs(sum-total) <= 0.5*math.Pow10(-scale)+1e-11*math.Abs(total)
}

// doubtLastRow speaks up if the last row, though not labelled as a total, is one in every column.
func (g *grid) doubtLastRow() {
	const fewestRows = 4 // in less, it is too often chance
	sums := 0
	for i := range g.width {
		c := g.column(i)
		s := &c.styles[min(c.styles[0].misfit, 1)]
		if c.classes[numbers].count == 0 || c.mostlyText() || s.lastLine != g.lastLine {
			continue
		}
		if s.last == 0 || math.Abs(s.sum-2*s.last) > 1e-11*math.Abs(s.sum) {
			return
		}
		sums++
	}
	if sums > 0 && g.rows >= fewestRows {
		g.notify(keptLastRow(g.lastLine, "holds the sums of the rows above but is not labelled as a total"))
	}
}

func keptLastRow(line int, why string) catalog.Notice {
	return catalog.Notice{
		Code: catalog.Assumed, Flag: "--skip-footer",
		Message: fmt.Sprintf("Line %d %s, so it was kept as a row; if it is a total, load again with --skip-footer.", line, why),
	}
}
