package tabular

import (
	"archive/zip"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// sheet reads a worksheet as records: its values through excelize, and its markup in step.
type sheet struct {
	values   *excelize.Rows
	markup   *markup
	formats  []numberFormat
	from1904 bool
	line     int
	// width is how many cells a record is padded to: a sheet leaves empty ones out.
	width        int
	uncalculated int64
	record       record
}

func (p *pass) readSheet() error {
	book, err := excelize.OpenFile(p.part.Path, excelize.Options{TmpDir: p.Scratch})
	if err != nil {
		return catalog.Errorf(catalog.BadInput, "%s is not a readable xlsx workbook", catalog.Quote(p.part.Label)).
			Fix("unpack it if it is an archive, or save it again without a password").Because(err)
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
	props, err := book.GetWorkbookProps()
	if err != nil {
		return err
	}
	archive, err := zip.OpenReader(p.part.Path)
	if err != nil {
		return err
	}
	defer archive.Close()
	s := &sheet{formats: numberFormats(book), from1904: props.Date1904 != nil && *props.Date1904}
	if s.markup, err = openMarkup(&archive.Reader, book, name); err != nil {
		return err
	}
	defer s.markup.Close()
	if s.values, err = book.Rows(name); err != nil {
		return err
	}
	defer s.values.Close()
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

// noticeGaps tells of the cells that a person sees filled, but that hold no value.
func (s *sheet) noticeGaps(g *grid) error {
	if g.header != nil {
		s.markup.tableFrom = g.header.line + 1
	}
	_, err := s.markup.cells(math.MaxInt) // merges are listed after the rows
	if n := s.uncalculated; n > 0 {
		g.notify(catalog.Notice{
			Code: catalog.Assumed, Kind: assumed.UnsavedFormulas,
			Message: message.Fact("%s with no saved result became null%s", plural(n, "formula"), g.of()).
				Fix("open the workbook in a spreadsheet, save it, and load it again").String(),
		})
	}
	if n := s.markup.mergedDown; n > 0 {
		g.notify(catalog.Notice{
			Code: catalog.Assumed, Kind: assumed.MergedCells,
			Message: message.Fact("A cell that is merged over rows fills only the first, which leaves nulls in %s%s",
				plural(n, "place"), g.of()).
				Fix("unmerge, fill down, and load it again").String(),
		})
	}
	return err
}

func (p *pass) chooseSheet(book *excelize.File) (string, error) {
	names := book.GetSheetList()
	if i := catalog.Match(names, func(name string) string { return name }, p.opts.Sheet); i >= 0 {
		return names[i], nil
	}
	filled := slices.DeleteFunc(slices.Clone(names), func(name string) bool { n, _ := lastRow(book, name, 1); return n == 0 })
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
		Fix("choose one of %s with --sheet", strings.Join(listed, ", "))
}

// lastRow returns the number of the last row that has values, looking at no more than most of them.
func lastRow(book *excelize.File, name string, most int) (last int, err error) {
	rows, err := book.Rows(name)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for line := 1; most > 0 && rows.Next(); line++ {
		if cells, _ := rows.Columns(excelize.Options{RawCellValue: true}); len(cells) > 0 {
			last, most = line, most-1
		}
	}
	return last, rows.Error()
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
	if !s.values.Next() {
		return nil, s.values.Error()
	}
	values, err := s.values.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	s.line++
	marked, err := s.markup.cells(s.line)
	marked = append(marked, make([]cellMarkup, max(0, len(values)-len(marked)))...)
	s.record = record{cells: s.record.cells[:0], line: s.line, lastLine: s.line}
	for i, value := range values {
		s.record.cells = append(s.record.cells, s.cell(value, marked[i]))
	}
	s.pad(&s.record)
	return &s.record, err
}

func (s *sheet) cell(value string, marked cellMarkup) cell {
	if marked.uncalculated() {
		s.uncalculated++
	}
	var format numberFormat
	if 0 <= marked.Style && marked.Style < len(s.formats) {
		format = s.formats[marked.Style]
	}
	switch serial, err := strconv.ParseFloat(value, 64); {
	case marked.Type == "b" && err == nil:
		return cell{text: strconv.AppendBool(nil, serial != 0)}
	case marked.Type != "" && marked.Type != "n" || err != nil:
		return cell{text: []byte(strings.TrimSpace(value))}
	case len(value) < format.digits && serial >= 0 && serial == math.Floor(serial):
		return cell{text: fmt.Appendf(nil, "%0*.0f", format.digits, serial)}
	case format.span || format.clock && serial < 1:
		millis := int64(math.Round(math.Abs(serial) * 24 * 60 * 60 * 1000))
		clock := fmt.Sprintf("%02d:%02d:%02d.%03d", millis/3_600_000, millis/60_000%60, millis/1000%60, millis%1000)
		if serial < 0 {
			clock = "-" + clock
		}
		return cell{text: []byte(strings.TrimSuffix(clock, ".000"))}
	case (format.date || format.clock) && (serial >= 1 || s.from1904): // day 0 is no date
		return cell{text: []byte(s.date(serial))}
	case strings.Contains(value, ".") && len(value) > floatDigits: // a sheet writes 2.45 as 2.4500000000000002
		value = catalog.FloatValue(serial).Text
	}
	return cell{text: []byte(value), form: numeric}
}

// date spells a serial number, to the millisecond, which is all that a sheet keeps.
func (s *sheet) date(serial float64) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if s.from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if serial < 61 { // Excel counts a 29 February 1900
		serial++
	}
	days := math.Floor(serial)
	t := epoch.AddDate(0, 0, int(days)).Add(time.Duration(math.Round((serial-days)*24*60*60*1000)) * time.Millisecond)
	return strings.TrimSuffix(catalog.TimeValue(catalog.Timestamp, t).Text, "T00:00:00")
}
