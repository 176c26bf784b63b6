package tabular

import (
	"math"
	"strconv"
	"strings"
)

// summary is a record at the end of a table, with how its numbers compare to the rows above.
type summary struct {
	*record
	rows int64
	// sums, means and misses count its numbers that are their column's sum, its mean, or neither.
	// zeros are sums of nothing, and texts the cells beside the label that hold other words.
	sums, means, misses, zeros, texts int
	// sumDigits and meanDigits are the most digits that agree. The more, the less it can be chance.
	sumDigits, meanDigits int
	// labelMissing means that it lacks the label that every row has.
	labelMissing bool
	// ofAllRows means that a sheet computes it from the whole of its column.
	ofAllRows bool
}

// Sums alone can be chance (1, 2, 3), so each rule needs a label or a formula too.
var summaryRules = []func(summary) ruling{
	summary.byFormula,
	summary.plainTotal,
	summary.namedTotal,
	summary.average,
	summary.unlabelledTotal,
}

// beyondChance is how many digits of a sum or mean must agree to outweigh other cells that don't.
const beyondChance = 3

// fewestRows is how many rows must add up to another for that alone to be more than chance.
const fewestRows = 4

// mayBeChance reports whether all that agrees is one small sum of a few rows.
func (s summary) mayBeChance() bool {
	return s.sums == 1 && s.sumDigits < beyondChance && s.rows < fewestRows
}

func (s summary) byFormula() ruling { return when(s.ofAllRows, isNoRow) }

// plainTotal is labelled just Total. Some of its numbers may be no sums, as rates are not, but so may those of a firm of that name.
func (s summary) plainTotal() ruling {
	switch {
	case !onlyTotal().Match(s.label()) || s.sums+s.zeros == 0:
		return passes
	case s.misses+s.texts == 0 || s.sumDigits >= beyondChance:
		return isNoRow
	}
	return when(s.sums > 0, isUnsure)
}

// namedTotal has a label such as Total sales, or All Saints, so each number must be a sum.
func (s summary) namedTotal() ruling {
	if !totalLabel().Match(s.label()) || s.sums == 0 || s.misses+s.means > 0 {
		return passes
	}
	if s.texts > 0 && s.sumDigits < beyondChance || s.mayBeChance() {
		return isUnsure
	}
	return isNoRow
}

// average holds the means. Average is also a grade, whose small count may be the mean of the others.
func (s summary) average() ruling {
	switch {
	case !meanLabel().Match(s.label()) || s.means == 0:
		return passes
	case s.misses+s.texts == 0 && s.meanDigits > 1 && s.rows > 2 || s.meanDigits >= beyondChance:
		return isNoRow
	}
	return when(s.means >= s.misses, isUnsure)
}

func (s summary) unlabelledTotal() ruling {
	allSums := s.labelMissing && isValue(cell{text: s.label()}) && s.sums > 0 && s.misses+s.means+s.texts == 0 && s.rows > 1
	if allSums && s.mayBeChance() {
		return isUnsure
	}
	return when(allSums, isNoRow)
}

// accompanies reports whether it is a further statistic, given that a record beside it is certainly one.
func (s summary) accompanies() bool {
	return s.texts == 0 && s.sums+s.means+s.misses > 0 && (statisticLabel().Match(s.label()) || meanLabel().Match(s.label()))
}

func (g *grid) summarize(r *record) summary {
	s := summary{record: r, rows: g.rows, labelMissing: len(r.cells[0].text) == 0 && g.column(0).seen() >= g.rows}
	s.ofAllRows = g.rows > 1 && r.computedFrom > 0 && r.computedFrom <= g.firstLine
	labelled := false
	for i, c := range r.cells[:min(len(r.cells), g.width)] {
		switch n, sum, mean := g.column(i).beside(c); {
		case len(c.text) == 0:
		case n == nil:
			if labelled && (isName(c) || isValue(c)) && !totalLabel().Match(c.text) {
				s.texts++
			}
		case n.special: // a sum over NaN
		case near(sum, n.value, n.scale) && n.value == 0:
			s.zeros++
		case near(sum, n.value, n.scale):
			s.sums, s.sumDigits = s.sums+1, max(s.sumDigits, len(strings.TrimRight(digitsOf(n), "0")))
		case near(mean, n.value, n.scale):
			s.means, s.meanDigits = s.means+1, max(s.meanDigits, len(digitsOf(n)))
		default:
			s.misses++
		}
		labelled = labelled || len(c.text) > 0
	}
	return s
}

func digitsOf(n *number) string {
	return strconv.FormatFloat(math.Abs(n.value)*math.Pow10(n.scale), 'f', 0, 64)
}

// judgeSummaries rules on the last records together: they are no rows if one is certainly a summary, and the rest go with it.
func (g *grid) judgeSummaries(last []*record) ruling {
	all := isRow
	for _, r := range last {
		if r.blank() {
			continue
		}
		if !g.fits(r) {
			return isRow
		}
		s := g.summarize(r)
		switch said := decide(summaryRules, s); {
		case said == isNoRow && all != isUnsure:
			all = isNoRow
		case said == isNoRow, s.accompanies() && (said == isRow || all == isNoRow):
		case said == isUnsure:
			all = isUnsure
		default:
			return isRow
		}
	}
	return all
}
