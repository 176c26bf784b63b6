package tabular

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/candor/candor/internal/lazy"
)

// gap is what may part two tables: an empty line, a lone label, or both.
type gap struct{ blank, label bool }

// stacked is a record below a gap, which may be the header of a second table.
type stacked struct {
	*record
	table *grid
}

var stackedRules = []func(stacked) ruling{
	stacked.headerAgain,
	stacked.holdsData,
	stacked.namesAboveValues,
	stacked.mayBeRowOfText,
	stacked.sharesName,
	stacked.usualNames,
	stacked.casedAsHeader,
}

func (g *grid) startsTable(r *record) bool {
	return r.filled() > 1 && !g.habits.doubleSpaced && g.opts.SkipFooter == nil && decide(stackedRules, stacked{r, g}) == isUnsure
}

func (g *grid) secondTable(r *record) error {
	return badLine(g.part.Label, r.line, "looks like the header of a second table").
		Fix("load that one with --skip-lines %d, and the first with --skip-footer and the number of lines below it; "+
			"if it is a row, give --skip-footer 0", r.line-1)
}

// within returns its cells that are in the table's columns.
func (s stacked) within() []cell { return s.cells[:min(len(s.cells), s.table.width)] }

// headerAgain lets the same header continue the table, unless it has a title of its own, which would become a row.
func (s stacked) headerAgain() ruling {
	g := s.table
	if !g.repeatsHeader(s.record) {
		return passes
	}
	if g.gap.label && (g.gap.blank || g.headers[0].line > 1) {
		return isUnsure
	}
	return isRow
}

func (s stacked) holdsData() ruling { return when(slices.ContainsFunc(s.within(), isDatum), isRow) }

// namesAboveValues doubts names where the rows above have only numbers or dates.
func (s stacked) namesAboveValues() ruling {
	header := s.table.header
	for i, c := range s.within() {
		column := s.table.column(i)
		valued := !column.mostlyText() && column.classes[booleans].count == 0 && column.classes[words].count <= column.symbols+1
		if valued && (isName(c) || header != nil && isYear(c) && isYear(header.at(i))) {
			return isUnsure
		}
	}
	return passes
}

// mayBeRowOfText holds the later rules, which have only words to go by, to nothing but names below an empty line.
func (s stacked) mayBeRowOfText() ruling {
	unlikeName := func(c cell) bool { return len(c.text) > 0 && !isName(c) }
	return when(!s.table.gap.blank || s.table.header == nil || slices.ContainsFunc(s.cells, unlikeName), isRow)
}

// sharesName doubts a record that has a column's own name in it.
func (s stacked) sharesName() ruling {
	for i, c := range s.cells {
		if utf8.RuneCount(c.text) > 1 && bytes.EqualFold(c.text, s.table.header.at(i).text) {
			return isUnsure
		}
	}
	return passes
}

var usualName = lazy.Regexp(`^(?i)(\pL+[ _])?(id|code|key|name|title|label|type|kind|category|group|status|description|comment|notes?|value|` +
	`city|town|country|region|address|email|phone|product|item|colou?r|size|department|team|role|owner|manager|customer|supplier|company|` +
	`vorname|bezeichnung|beschreibung|ort|stadt|land|produkt|artikel|farbe|abteilung|typ|nom|prénom|libellé|ville|pays|produit|couleur|` +
	`nombre|código|descripción|ciudad|país|artículo|tipo|nome|città|cidade|naam|имя|название|город|名称|名前|氏名|姓名)$`)

// usualNames doubts a record of which at least half, and at least two, are what columns are often called.
func (s stacked) usualNames() ruling {
	n := 0
	for _, c := range s.cells {
		if usualName().Match(c.text) {
			n++
		}
	}
	return when(n > 1 && 2*n >= s.filled(), isUnsure)
}

// casedAsHeader doubts a record that is in the header's letter case, which no early row is.
func (s stacked) casedAsHeader() ruling {
	return when(s.table.headerCase != mixedCase && caseOf(s.record) == s.table.headerCase, isUnsure)
}

// letterCase is how every cell of a record is written.
type letterCase int

const (
	mixedCase letterCase = iota
	lowerCase
	titleCase
	upperCase
)

func caseOf(r *record) letterCase {
	all := mixedCase
	for _, c := range r.cells {
		own := mixedCase
		switch first, _ := utf8.DecodeRune(c.text); {
		case len(c.text) == 0:
			continue
		case unicode.IsLower(first):
			own = lowerCase
		case unicode.IsUpper(first) && bytes.ContainsFunc(c.text, unicode.IsLower):
			own = titleCase
		case unicode.IsUpper(first):
			own = upperCase
		}
		if own == mixedCase || all != mixedCase && own != all {
			return mixedCase
		}
		all = own
	}
	return all
}

// caseOfHeaderAlone returns the header's letter case, if two or more rows come before the first empty line and none is in it.
func caseOfHeaderAlone(header *record, sample []*record) letterCase {
	if end := slices.IndexFunc(sample, (*record).blank); end >= 0 {
		sample = sample[:end]
	}
	if header == nil || len(sample) < 2 {
		return mixedCase
	}
	own := caseOf(header)
	if slices.ContainsFunc(sample, func(r *record) bool { return caseOf(r) == own }) {
		return mixedCase
	}
	return own
}
