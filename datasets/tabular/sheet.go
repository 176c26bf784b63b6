package tabular

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/message"
)

// sheet reads a worksheet as records.
type sheet struct {
	book       *workbook
	name       string
	markup     *markup
	strings    sharedStrings
	formats    []numberFormat
	currencies *currencies
	line       int
	// width is how many cells a record is padded to: a sheet leaves empty ones out.
	width int
	// results counts the formulas that have one, zeroResults those for which it is 0, and uncalculated the rest.
	results, zeroResults, uncalculated int64
	// onlyZeros reports whether every formula's result is 0.
	onlyZeros   func() bool
	hiddenLines []int
	marked      []cellMarkup
	record      record
}

func (p *pass) readSheet() error {
	book, err := openWorkbook(p.part.Path, p.part.Label)
	if err != nil {
		return err
	}
	defer book.Close()
	name, err := p.chooseSheet(book)
	if err != nil {
		return err
	}
	lastLine, err := p.lastLineKept(func() (int, error) { return lastRow(book, name, math.MaxInt) })
	if err != nil {
		return err
	}
	s := &sheet{book: book, name: name, currencies: &p.currencies, strings: sharedStrings{scratch: p.Scratch}}
	s.onlyZeros = sync.OnceValue(s.scanForZeros)
	if s.formats, err = numberFormats(book); err != nil {
		return err
	}
	defer s.strings.Close()
	if err := s.strings.read(p.ctx, book); err != nil {
		return err
	}
	if s.markup, err = openMarkup(book, name); err != nil {
		return err
	}
	defer s.markup.Close()
	p.sheet = s
	defer func() { p.sheet = nil }()
	p.irregular = true
	if err := p.skipTop(func() (bool, error) { r, err := s.next(); return r != nil, err }); err != nil {
		return err
	}
	defer p.advance(p.part.Size)
	g := &grid{pass: p, from: s}
	if err := g.read(p.opts.SkipLines == nil, lastLine); err != nil || p.rereading {
		return err
	}
	return s.noticeGaps(g)
}

func (p *pass) chooseSheet(book *workbook) (string, error) {
	names := book.sheetNames()
	if i := catalog.Match(names, func(name string) string { return name }, cmp.Or(p.part.Sheet, p.opts.Sheet)); i >= 0 {
		return names[i], nil
	}
	filled := slices.DeleteFunc(slices.Clone(names), func(name string) bool { n, err := lastRow(book, name, 1); return n == 0 && err == nil })
	fault := "has several sheets"
	switch {
	case p.opts.Sheet != "":
		fault = "has no sheet " + catalog.Quote(p.opts.Sheet)
	case len(filled) == 1:
		return filled[0], nil
	case len(filled) == 0:
		return "", catalog.Errorf(catalog.BadInput, "%s has no sheet with anything in it", catalog.Quote(p.part.Label)).
			Fix("export it again")
	}
	listed := make([]string, min(len(names), catalog.ListLimit))
	for i := range listed {
		listed[i] = catalog.Quote(names[i])
	}
	return "", catalog.Errorf(catalog.BadInput, "%s %s", catalog.Quote(p.part.Label), fault).
		Fix("choose one of %s with --sheet%s", strings.Join(listed, ", "), message.OrAllSheets)
}

// lastRow returns the number of the last row that has values, looking at no more than most of them.
func lastRow(book *workbook, name string, most int) (last int, err error) {
	err = scanRows(book, name, func(line int, cells []cellMarkup) bool {
		if slices.ContainsFunc(cells, cellMarkup.filled) {
			last, most = line, most-1
		}
		return most > 0
	})
	return last, err
}

// square pads the first records, and so all later ones, to the widest of them.
func (s *sheet) square(sample []*record) {
	for _, r := range sample {
		s.width = max(s.width, len(r.cells))
	}
	for _, r := range sample {
		s.pad(r)
	}
}

func (s *sheet) pad(r *record) {
	if len(r.cells) > 0 {
		r.cells = append(r.cells, make([]cell, max(0, s.width-len(r.cells)))...)
	}
}

func (s *sheet) next() (*record, error) {
	m := s.markup
	if err := m.reach(s.line + 1); err != nil || m.row.Line <= s.line {
		return nil, err
	}
	s.line++
	s.record = record{cells: s.record.cells[:0], line: s.line, lastLine: s.line}
	if m.row.Line > s.line {
		return &s.record, nil
	}
	var err error
	if s.marked, err = m.byColumn(s.marked[:0]); err != nil {
		return nil, s.book.damaged(m.part, err)
	}
	for _, marked := range s.marked {
		value, err := s.value(marked)
		if err != nil {
			return nil, s.book.damaged(m.part, err)
		}
		s.record.cells = append(s.record.cells, s.cell(value, marked))
	}
	s.record.computedFrom = computedFrom(s.marked, s.line)
	if m.row.Hidden && len(s.marked) > 0 {
		s.hiddenLines = append(s.hiddenLines, s.line)
	}
	s.pad(&s.record)
	return &s.record, nil
}

// value returns what a cell holds. A program that writes formulas without calculating them saves no
// results, or else saves 0 for each and asks that they be calculated when the workbook is opened.
func (s *sheet) value(c cellMarkup) (string, error) {
	switch {
	case c.uncalculated() || c.zeroFormula() && s.book.about.Calculation.OnLoad && s.onlyZeros():
		s.uncalculated++
		return "", nil
	case c.zeroFormula():
		s.zeroResults++
		fallthrough
	case c.Formula != nil:
		s.results++
	}
	if c.Type == "s" && c.value() != "" {
		return s.strings.at(c.value())
	}
	return c.value(), nil
}

func (s *sheet) scanForZeros() (only bool) {
	calculated := func(c cellMarkup) bool { return c.Formula != nil && !c.uncalculated() && !c.zeroFormula() }
	_ = scanRows(s.book, s.name, func(_ int, cells []cellMarkup) bool { // the reading itself meets any error
		only = !slices.ContainsFunc(cells, calculated)
		return only
	})
	return only
}
