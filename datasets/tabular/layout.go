package tabular

import (
	"slices"

	"github.com/candor/candor/internal/lazy"
)

// The layout is settled here, from the start of the file. Every later record is
// then held to it, so a wrong choice is an error and not a misreading.

const (
	sampleRecords = 200
	sampleBytes   = 4 << 20
)

// separators are in order of preference: the later, the likelier within a value.
const separators = "\t;|,"

var (
	sepLine = lazy.Regexp(`^(?i)"?sep=([^\r\n"])"?[,;\t]*(\r|\n|$)`)
	webPage = lazy.Regexp(`^(?i)\s*<(!doctype|\?xml|html|table|meta|head)[\s>]`)
)

// chooseSeparator picks the separator that splits the most records alike. tied
// means that another did as well. If the file's name says tabs, any tabs will do.
func chooseSeparator(head []byte, tabs bool, quotes quoting) (separator byte, tied bool) {
	separator, best := byte(','), [2]int{}
	if tabs {
		separator = '\t'
	}
	for _, candidate := range []byte(separators) {
		d := &delimited{source: &text{}, separator: candidate, quoting: quotes, faultsBytes: true, buffer: head, ended: true}
		var sample []*record
		for len(sample) < sampleRecords {
			r, err := d.next()
			if r == nil {
				if err != nil && len(d.record.cells) > 1 { // the real reading will say what is wrong
					sample = append(sample, d.record.clone())
				}
				break
			}
			if !r.blank() {
				sample = append(sample, r.clone())
			}
		}
		width, count := commonWidth(sample)
		if count == 0 || len(sample[0].cells) == 1 && (count == 1 || 10*count < len(sample)) {
			continue
		}
		if tabs && candidate == '\t' {
			break
		}
		score := [2]int{count, width}
		if order := slices.Compare(score[:], best[:]); order > 0 {
			separator, best, tied = candidate, score, false
		} else if order == 0 {
			tied = true
		}
	}
	return separator, tied
}

// commonWidth returns the commonest number of cells above one, and how many records have it.
func commonWidth(sample []*record) (width, count int) {
	width, counts := 1, map[int]int{}
	for _, r := range sample {
		if n := len(r.cells); n > 1 && !r.blank() {
			if counts[n]++; counts[n] > count || counts[n] == count && n > width {
				width, count = n, counts[n]
			}
		}
	}
	return width, count
}

// namesAll reports whether the first record is plainly the header of the rest.
func namesAll(table []*record) bool {
	width, _ := commonWidth(table)
	return table[0].filled() == width && !slices.ContainsFunc(table[0].cells, isDatum) && headsData(table)
}

// headsData reports whether the first record names a column of numbers or dates.
func headsData(table []*record) bool {
	for i, name := range table[0].cells {
		data := 0
		for _, r := range table[1:] {
			if i < len(r.cells) && isValue(r.cells[i]) {
				data++
			}
		}
		if len(name.text) > 0 && !isDatum(name) && 2*data >= len(table) {
			return true
		}
	}
	return false
}

var yearLike = lazy.Regexp(`^(1[89]|2[01])\d\d$`)

// isValue reports whether a cell spells a number, date or time.
func isValue(c cell) bool {
	var n number
	var m moment
	return n.read(c.text, '.', true) || n.read(c.text, ',', true) || m.read(c.text)
}

// isDatum reports whether a cell is a value that would be odd as a column's name.
func isDatum(c cell) bool { return isValue(c) && !isYear(c) }

func isYear(c cell) bool { return yearLike().Match(c.text) }

func isMoment(c cell) bool { return new(moment).read(c.text) }

// datesHeadNumbers reports whether the only data in the first record are dates, with numbers below them.
func datesHeadNumbers(table []*record) bool {
	numbers := 0
	for i, name := range table[0].cells {
		if !isDatum(name) {
			continue
		}
		if !isMoment(name) || slices.ContainsFunc(table[1:], func(r *record) bool { return isMoment(r.at(i)) }) {
			return false
		}
		if slices.ContainsFunc(table[1:], func(r *record) bool { return isValue(r.at(i)) }) {
			numbers++
		}
	}
	return numbers > 0
}
