package tabular

import (
	"bytes"
	"slices"
)

// opening is the start of a file, in which the top of the table is to be found.
type opening struct {
	sample []*record
	// first is the first record with any text, and wide the first that is filled as a row is.
	first, wide int
	// used is the most cells that a row uses.
	used int
}

// A topRule gives the index of the table's first record, if it applies.
type topRule func(opening) (top int, applies bool)

// The first rule that applies decides. Each may rely on those before it having failed.
var (
	headedRules = []topRule{
		opening.belowComments,
		opening.belowWideTitles,
		opening.nothingAbove,
		opening.belowTitleAboveDates,
		opening.aboveData,
		opening.belowPlainTitles,
		opening.sparseHeader,
	}
	headlessRules = []topRule{
		opening.nothingAbove,
		opening.sparseFirstRow,
	}
)

// findTop returns the index of the table's first record: its header, if it has
// one. What comes before is titles. unsure means that the first of those could as
// well be the header of a table of one column.
func findTop(sample []*record, headed bool) (top int, unsure bool) {
	o, rules := newOpening(sample), headlessRules
	if headed {
		rules = headedRules
	}
	for _, rule := range rules {
		if top, applies := rule(o); applies {
			return top, false
		}
	}
	return o.wide, headed && !bytes.ContainsAny(sample[o.first].label(), " :#")
}

func newOpening(sample []*record) opening {
	width, _ := commonWidth(sample)
	used, full := 0, 0
	for _, r := range sample {
		if len(r.cells) == width {
			used, full = max(used, r.used()), max(full, r.filled())
		}
	}
	first := slices.IndexFunc(sample, func(r *record) bool { return !r.blank() })
	wide := slices.IndexFunc(sample, func(r *record) bool {
		keyAndValue := r.filled() == 2 && full > 2 && r.used() < used
		return len(r.cells) >= used && 2*r.filled() > full && !keyAndValue
	})
	return opening{sample: sample, first: first, wide: wide, used: used}
}

// titles are the records above the first wide one.
func (o opening) titles() []*record { return o.sample[o.first:o.wide] }

// apart reports whether a blank line ends the titles.
func (o opening) apart() bool { return o.sample[o.wide-1].blank() }

// belowComments passes over lines that start with #, whatever separators they hold.
func (o opening) belowComments() (int, bool) {
	i := slices.IndexFunc(o.sample, func(r *record) bool { return !r.blank() && !bytes.HasPrefix(r.label(), []byte("# ")) })
	return i, i > o.first && namesAll(o.sample[i:])
}

// belowWideTitles finds a header below a blank line and a few titles that are as wide as the table.
func (o opening) belowWideTitles() (int, bool) {
	const longestPreamble = 12
	if o.wide > o.first {
		return 0, false
	}
	for i := 2; i < min(len(o.sample), longestPreamble); i++ {
		r := o.sample[i]
		named := r.filled() >= o.used && !slices.ContainsFunc(r.cells, func(c cell) bool { return isDatum(c) || isMarker(c.text) })
		if o.sample[i-1].blank() && named && headsData(o.sample[i:]) && !headsData(o.sample[:i-1]) {
			return i, true
		}
	}
	return 0, false
}

// nothingAbove is the usual file, which starts with its table.
func (o opening) nothingAbove() (int, bool) { return o.first, o.wide <= o.first }

// belowTitleAboveDates takes dates for the header, below titles that are each one label.
func (o opening) belowTitleAboveDates() (int, bool) {
	return o.wide, datesHeadNumbers(o.sample[o.wide:]) && (o.apart() || !namesGroups(o.sample[o.wide-1]))
}

// aboveData applies if the first wide record is a row. The header is then the
// record above, with few names, or else the very first.
func (o opening) aboveData() (int, bool) {
	isData := slices.ContainsFunc(o.sample[o.wide].cells, isDatum) && (!o.apart() || !headsData(o.sample[o.wide:]))
	if !o.apart() && len(o.sample[o.wide-1].cells) >= o.used {
		return o.wide - 1, isData
	}
	return o.first, isData
}

// belowPlainTitles takes the first wide record, if a blank line or the data below marks it as the header.
func (o opening) belowPlainTitles() (int, bool) {
	return o.wide, o.apart() || headsData(o.sample[o.wide:])
}

// sparseHeader starts at the first record if some title is more than a label in the first cell.
func (o opening) sparseHeader() (int, bool) {
	return o.first, slices.ContainsFunc(o.titles(), func(r *record) bool {
		return r.filled() > 1 || len(r.cells[0].text) == 0 && !r.blank()
	})
}

// sparseFirstRow keeps records that have separators and adjoin the table: with no header, they are rows.
func (o opening) sparseFirstRow() (int, bool) {
	return o.first, !o.apart() && slices.ContainsFunc(o.titles(), func(r *record) bool { return len(r.cells) > 1 })
}
