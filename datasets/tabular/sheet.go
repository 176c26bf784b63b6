package tabular

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/catalog"
)

// sheet reads a worksheet as records. excelize's streaming reader gives no cell's
// style, so the sheet is read twice in step: raw, and formatted with every date
// format replaced by a tag that says what kind it was.
type sheet struct {
	raw, shown *excelize.Rows
	from1904   bool
	line       int
	// width is how many cells a record is padded to: a sheet leaves empty ones out.
	width  int
	record record
}

const (
	dateTag  = "candor-date"
	clockTag = "candor-time"
	spanTag  = "candor-span"
)

func (p *pass) readSheet() error {
	book, err := excelize.OpenFile(p.part.Path, excelize.Options{TmpDir: p.Scratch})
	if err != nil {
		return catalog.Errorf(catalog.BadInput, "%s is not a readable xlsx workbook; unpack it if it is an archive, or save it again without a password.", catalog.Quote(p.part.Label)).Because(err)
	}
	defer book.Close()
	name, err := p.chooseSheet(book)
	if err != nil {
		return err
	}
	if err := tagDates(book); err != nil {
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
	s := &sheet{from1904: props.Date1904 != nil && *props.Date1904}
	for _, rows := range []**excelize.Rows{&s.raw, &s.shown} {
		if *rows, err = book.Rows(name); err != nil {
			return err
		}
		defer (*rows).Close()
	}
	p.irregular = true
	if err := p.skipTop(func() (bool, error) { r, err := s.next(); return r != nil, err }); err != nil {
		return err
	}
	defer p.advance(p.part.Size)
	return (&grid{pass: p, from: s}).read(p.opts.SkipLines == nil, lastLine)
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
		return "", catalog.Errorf(catalog.BadInput, "%s has no sheet with anything in it; export it again.", catalog.Quote(p.part.Label))
	}
	listed := make([]string, min(len(names), catalog.ListLimit))
	for i := range listed {
		listed[i] = catalog.Quote(names[i])
	}
	return "", catalog.Errorf(catalog.BadInput, "%s %s; choose one of %s with --sheet.", catalog.Quote(p.part.Label), fault, strings.Join(listed, ", "))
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

var (
	// literals are the parts of a number format that stand for themselves.
	literals       = regexp.MustCompile(`"[^"]*"|\\.|[_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general|am/pm`)
	maybeThousands = regexp.MustCompile(`^-?\d{1,3}\.\d{3}$`)
	zeros          = regexp.MustCompile(`^00+$`)
)

// tagFor returns the number format that stands in for a style's, or "" to keep it.
func tagFor(style *excelize.Style) string {
	id, code := style.NumFmt, ""
	if style.CustomNumFmt != nil {
		id, code = 0, literals.ReplaceAllString(strings.ToLower(*style.CustomNumFmt), "")
	}
	switch {
	case zeros.MatchString(code): // a code padded with zeros, such as a postcode
		return ""
	case id == 46 || strings.Contains(code, "["):
		return strconv.Quote(spanTag)
	case 18 <= id && id <= 21 || id == 45 || id == 47 || 32 <= id && id <= 35 || strings.ContainsAny(code, "hs") && !strings.ContainsAny(code, "yd"):
		return strconv.Quote(clockTag)
	case 14 <= id && id <= 22 || 27 <= id && id <= 36 || 50 <= id && id <= 58 || strings.ContainsAny(code, "ymd"):
		return strconv.Quote(dateTag)
	}
	return "General"
}

func tagDates(book *excelize.File) error {
	var tags []string
	for style, err := book.GetStyle(0); err == nil; style, err = book.GetStyle(len(tags)) {
		tags = append(tags, tagFor(style))
	}
	for i, tag := range tags {
		if tag != "" {
			tagged, err := book.NewStyle(&excelize.Style{CustomNumFmt: &tag})
			if err != nil {
				return err
			}
			book.Styles.CellXfs.Xf[i].NumFmtID = book.Styles.CellXfs.Xf[tagged].NumFmtID
		}
	}
	return nil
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
	if !s.raw.Next() || !s.shown.Next() {
		return nil, s.raw.Error()
	}
	raw, err := s.raw.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	shown, err := s.shown.Columns()
	s.line++
	s.record = record{cells: s.record.cells[:0], line: s.line, lastLine: s.line}
	for i, value := range raw {
		s.record.cells = append(s.record.cells, s.cell(value, append(shown, "")[min(i, len(shown))]))
	}
	s.pad(&s.record)
	return &s.record, err
}

func (s *sheet) cell(raw, shown string) cell {
	serial, err := strconv.ParseFloat(raw, 64)
	tag := strings.TrimPrefix(shown, "-")
	switch padded := len(shown) > 1 && shown[0] == '0' && isDigit(shown[1]); {
	case err != nil:
		return cell{text: []byte(strings.TrimSpace(raw))}
	case padded || shown == "TRUE" || shown == "FALSE":
		return cell{text: []byte(shown)}
	case tag == spanTag || tag == clockTag && serial < 1:
		millis := int64(math.Round(math.Abs(serial) * 24 * 60 * 60 * 1000))
		clock := fmt.Sprintf("%s%02d:%02d:%02d.%03d", shown[:len(shown)-len(tag)], millis/3_600_000, millis/60_000%60, millis/1000%60, millis%1000)
		return cell{text: []byte(strings.TrimSuffix(clock, ".000"))}
	case tag == dateTag || tag == clockTag:
		return cell{text: []byte(s.date(serial))}
	case maybeThousands.MatchString(raw): // it may be text, so the rest of the sheet has a say
		return cell{text: []byte(raw)}
	case strings.Contains(raw, ".") && len(raw) > floatDigits: // a sheet writes 2.45 as 2.4500000000000002
		raw = catalog.FloatValue(serial).Text
	}
	return cell{text: []byte(raw), form: numeric}
}

// date spells a serial number, to the millisecond, which is all that a sheet keeps.
func (s *sheet) date(serial float64) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if s.from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if 0 < serial && serial < 61 { // Excel counts a 29 February 1900
		serial++
	}
	days := math.Floor(serial)
	t := epoch.AddDate(0, 0, int(days)).Add(time.Duration(math.Round((serial-days)*24*60*60*1000)) * time.Millisecond)
	return strings.TrimSuffix(catalog.TimeValue(catalog.Timestamp, t).Text, "T00:00:00")
}
