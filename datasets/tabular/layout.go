package tabular

import (
	"bytes"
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
func chooseSeparator(head []byte, tabs, noQuotes bool) (separator byte, tied bool) {
	separator, best := byte(','), [2]int{}
	if tabs {
		separator = '\t'
	}
	for _, candidate := range []byte(separators) {
		d := &delimited{source: &text{}, separator: candidate, noQuotes: noQuotes, buffer: head, ended: true}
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
func isDatum(c cell) bool { return isValue(c) && !yearLike().Match(c.text) }

const totalWords = `^(?i)((grand|overall|sub)[ -]?)?(totals?|totaal|totale|totalt|sum|summe|summa|suma|somme|gesamt\w*|insgesamt|overall|all|razem|итого|всего|合計|合计|总计)`

var (
	totalLabel = lazy.Regexp(totalWords + `($|[\s:(])`)
	// onlyTotal leaves out names such as All Saints.
	onlyTotal = lazy.Regexp(totalWords + `\s*($|[:(])`)
	noteLabel = lazy.Regexp(`^(?i)((data )?sources?|notes?|quelle|stand|generated|exported|printed|created|downloaded|last updated)( on| at| by|:)|^(©|copyright |end of |\(?\d+ (rows?|records?)\b|[-_=*]{3})`)
	prose     = lazy.Regexp(`^[#*(]|: |\S+ \S+ \S+|\w \w+\.$`)
)

// mayBeFooter reports whether a full-width record should wait to see if rows follow it.
func mayBeFooter(r *record) bool {
	label := r.cells[0].text
	if len(label) > 0 && '0' <= label[0] && label[0] <= '9' && len(r.cells[len(r.cells)-1].text) > 0 {
		return false // the common case, settled cheaply
	}
	return len(label) == 0 || r.used() == 1 || totalLabel().Match(label) || endsInTotal(label) || noteLabel().Match(label)
}

// endsInTotal knows a spreadsheet's subtotals, such as North Total.
func endsInTotal(label []byte) bool {
	return bytes.EqualFold(label[max(0, len(label)-len(" total")):], []byte(" total"))
}

// isNote reports whether a record at the end of a file is a note, and not a row
// that was cut short. apart means that a blank line or another note is above it.
func isNote(r *record, width int, apart, firstIsText bool) bool {
	label := r.label()
	switch short := len(r.cells) < width; {
	case width == 1:
		return false
	case noteLabel().Match(label):
		return apart || short || r.filled() == 1 || !firstIsText
	case isValue(cell{text: label}):
		return false
	case short && r.filled() == 1:
		return apart || !firstIsText && !isMarker(label) && !isDigit(label[0]) || prose().Match(label)
	case short || r.filled() == 1:
		return prose().Match(label) && (apart || !firstIsText)
	}
	return false
}
