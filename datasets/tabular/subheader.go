package tabular

import (
	"slices"
	"strconv"

	"github.com/candor/candor/internal/lazy"
)

const (
	// mostHeaderRows is the deepest header that is noticed unasked.
	mostHeaderRows = 4
	// bodyRows is how many rows show what a column holds.
	bodyRows = 30
)

var unitLike = lazy.Regexp(`^([(\[].+[)\]]|(?i:in )?(?:[%‰$€£¥]|°[CF]?|[kcmµμnhMG]?(?:m|g|l|L|s|t|W|Wh|Pa|V|J|Hz|B|mol)[23²³]?|` +
	`(?i:h|min|ha|ft|lbs?|oz|mph|pp[mb]|psi|rpm|deg ?[CF]?|EUR|USD|GBP|CHF|pcs|percent|years|days|hours|tonnes))(/\pL{1,4}[23²³]?)?)$`)

// subheader is the record below the header, which may be more of it.
type subheader struct {
	*record
	header *record
	// body is the first rows that are certain.
	body []*record
}

var subheaderRules = []func(subheader) ruling{
	subheader.unitsBesideNumbers,
	subheader.holdsNumbers,
	subheader.units,
	subheader.yearsBelowGroups,
	subheader.labelledYears,
	subheader.namesAboveValues,
	subheader.namesBelowGroups,
}

// headerRows rules on the second record of a table. Unless that is a row, it also says how many the header has.
func headerRows(table []*record) (rows int, said ruling) {
	if len(table) < 3 || table[1].blank() || table[1].fault != "" || len(table[1].cells) < max(2, table[0].used()) ||
		slices.EqualFunc(table[1].cells, table[0].cells, sameName) {
		return 1, isRow
	}
	rows = 2
	if n := slices.IndexFunc(table[2:min(len(table), mostHeaderRows+1)], func(r *record) bool {
		return r.blank() || slices.ContainsFunc(r.cells, func(c cell) bool { return len(c.text) > 0 && !isName(c) })
	}); n > 0 {
		rows += n
	}
	s := subheader{record: table[1], header: table[0]}
	for _, r := range table[rows:min(len(table), bodyRows)] {
		if r.filled() > 1 && len(r.cells) >= s.header.used() && !labelsFooter(r.label()) {
			s.body = append(s.body, r)
		}
	}
	if len(s.body) == 0 {
		return 1, isRow
	}
	if said = decide(subheaderRules, s); said == isNoRow && rows > 2 {
		said = isUnsure
	}
	return rows, said
}

// below counts the body's cells in a column that pass a test.
func (s subheader) below(column int, test func(cell) bool) (n int) {
	for _, r := range s.body {
		if test(r.at(column)) {
			n++
		}
	}
	return n
}

func (s subheader) aboveValues(column int) bool {
	return s.below(column, isValue) > 0 && s.below(column, isName) == 0
}

// count counts its cells that have text and pass a test.
func (s subheader) count(test func(column int, c cell) bool) (n int) {
	for i, c := range s.cells {
		if len(c.text) > 0 && test(i, c) {
			n++
		}
	}
	return n
}

// unlabelled reports whether it lacks the first cell that every row has.
func (s subheader) unlabelled() bool {
	return len(s.cells[0].text) == 0 && s.below(0, func(c cell) bool { return len(c.text) == 0 }) == 0
}

// tellsApart reports whether the header has groups, as repeated or blank names, and this gives each column a name of its own.
func (s subheader) tellsApart() bool {
	upper := joinNames([]*record{s.header})
	grouped := s.count(func(i int, _ cell) bool {
		return i > 0 && (i >= len(upper) || upper[i] == "" || slices.Contains(upper[:i], upper[i]))
	})
	return grouped > 0 && !hasRepeats(joinNames([]*record{s.header, s.record}))
}

func hasRepeats(names []string) bool {
	names = slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return name == "" })
	return len(slices.Compact(names)) < len(names)
}

func (s subheader) isUnit(column int, c cell) bool {
	return s.aboveValues(column) && unitLike().Match(c.text) && !isStandIn(c.text)
}

// unitsBesideNumbers doubts a record with no label that has both units and numbers, such as 1000 for thousands.
func (s subheader) unitsBesideNumbers() ruling {
	return when(s.unlabelled() && s.count(s.isUnit) > 0 && slices.ContainsFunc(s.cells, isDatum), isUnsure)
}

// holdsNumbers keeps a record that has a value like those below it.
func (s subheader) holdsNumbers() ruling {
	return when(s.count(func(i int, c cell) bool {
		return isDatum(c) && (!isMoment(c) || s.below(i, isMoment) > 0) || isYear(c) && 2*s.below(i, isYear) >= len(s.body)
	}) > 0, isRow)
}

// units takes a record that has nothing but units of measure, each above numbers.
func (s subheader) units() ruling {
	switch n := s.count(s.isUnit); {
	case n == s.filled():
		return isNoRow
	case n > 0:
		return isUnsure
	}
	return passes
}

// yearsBelowGroups takes years or dates that are above other numbers.
func (s subheader) yearsBelowGroups() ruling {
	n := s.count(func(i int, c cell) bool { return isValue(c) && s.aboveValues(i) })
	if n > 1 && n == s.filled() && s.unlabelled() && s.tellsApart() {
		return isNoRow
	}
	return when(n > 0 && s.unlabelled() || n > 1 && s.tellsApart(), isUnsure)
}

// labelledYears doubts years that lie close together, in columns that have no other number like a year.
func (s subheader) labelledYears() ruling {
	const widestStep = 10
	var years []int
	for i, c := range s.cells {
		if !isYear(c) || !s.aboveValues(i) {
			continue
		}
		year, _ := strconv.Atoi(string(c.text))
		if s.below(i, isYear) > 0 || len(years) > 0 && max(year, years[len(years)-1])-min(year, years[len(years)-1]) > widestStep {
			return passes
		}
		years = append(years, year)
	}
	return when(len(years) > 1, isUnsure)
}

// namesAboveValues doubts words in columns of numbers or dates. One such word in a labelled row is just an odd value.
func (s subheader) namesAboveValues() ruling {
	n := s.count(func(i int, c cell) bool { return isName(c) && s.aboveValues(i) })
	return when(n > 1 || n == 1 && s.unlabelled(), isUnsure)
}

// namesBelowGroups doubts words that complete a header, whatever the columns hold.
func (s subheader) namesBelowGroups() ruling { return when(s.unlabelled() && s.tellsApart(), isUnsure) }
