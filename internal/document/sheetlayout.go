package document

import (
	"slices"

	"github.com/charmbracelet/x/ansi"
	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/catalog"
)

// Widths are in characters. A sheet no wider than widestPrinted is printed one page wide.
const narrowestColumn, widestColumn, widestPrinted = 9, 60, 170

// Columns past fittedColumns share one width: excelize takes cubic time to set each its own.
const fittedColumns = 100

// header names the sheet's columns. A field that is compared has two.
func (s *Sheet) header() (headings []string) {
	for _, c := range s.columns {
		name := c.heading()
		if c.Kind == catalog.TimestampTZ {
			name += " (" + s.zone.String() + ")"
		}
		if c.compared {
			headings = append(headings, name+" before", name+" after")
		} else {
			headings = append(headings, name)
		}
	}
	if s.noted {
		headings = append(headings, s.unusedName("note"))
	}
	return headings
}

// start lays the sheet out by its sample, which may be all its rows, and writes that.
func (s *Sheet) start(all bool) (err error) {
	s.settle(all)
	mayBeNoted := s.page.Changes != nil || len(s.page.Notes) > 0
	s.noted = s.noted || !all && mayBeNoted
	s.name, s.headings = s.book.sheetName(s.title), s.header()
	for _, c := range s.columns {
		right := classOf(c.Kind) != ""
		if s.rightward = append(s.rightward, right); c.compared {
			s.rightward = append(s.rightward, right)
		}
	}
	s.rightward = append(s.rightward, false) // the note
	if s.out, err = s.open(); err != nil {
		return err
	}
	var header []stored
	for _, text := range s.headings {
		header = append(header, asText(text))
	}
	if err := s.put(header, look{head: true}); err != nil {
		return err
	}
	for _, r := range s.rows {
		if err := s.write(r); err != nil {
			return err
		}
	}
	s.rows = nil
	return nil
}

// filtered reports whether the header has buttons to sort and filter. A sort would shuffle totals in among the rest.
func (s *Sheet) filtered() bool { return s.totals == nil && !s.subtotals && s.page.Returned > 0 }

// open adds the sheet to the workbook, with all that must come before its rows.
func (s *Sheet) open() (*excelize.StreamWriter, error) {
	file, widths, width := s.book.file, s.widths(), 0
	if err := s.book.addSheet(s.name); err != nil {
		return nil, err
	}
	for _, w := range widths {
		width += w
	}
	if width <= widestPrinted {
		if err := s.book.printOneWide(s.name); err != nil {
			return nil, err
		}
	}
	if s.filtered() {
		corner, err := excelize.CoordinatesToCellName(len(widths), s.page.Returned+1)
		if err == nil {
			err = file.AutoFilter(s.name, "A1:"+corner, nil)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(widths) > fittedColumns {
		shared := min(slices.Max(widths[fittedColumns:]), widestColumn/2)
		if err := file.SetSheetProps(s.name, &excelize.SheetPropsOptions{DefaultColWidth: new(float64(shared))}); err != nil {
			return nil, err
		}
	}
	out, err := file.NewStreamWriter(s.name)
	if err != nil {
		return nil, err
	}
	for i, w := range widths[:min(len(widths), fittedColumns)] {
		if err := out.SetColWidth(i+1, i+1, float64(w)); err != nil {
			return nil, err
		}
	}
	return out, out.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

// widths fit the header and the sample. A number that outgrows its column shows as ###, so numbers get room to spare.
func (s *Sheet) widths() []int {
	const padding, filterButton = 2, 3
	var widths []int
	for i, c := range s.columns {
		widest := 0
		for _, r := range s.rows {
			text, _ := s.text(cell{value: r.cells[i].shown(), absent: r.cells[i].standIn != "", standIn: r.cells[i].standIn}, i)
			widest = max(widest, ansi.StringWidth(text))
		}
		switch {
		case c.Kind.Numeric():
			widest = max(widest+3, 12)
		case c.Kind == catalog.Date:
			widest = max(widest, len("yyyy-mm-dd"))
		case c.Kind.Dated():
			widest = len("yyyy-mm-dd hh:mm:ss.000")
		case c.Kind == catalog.Time:
			widest = len("hh:mm:ss.000")
		}
		if widths = append(widths, widest); c.compared {
			widths = append(widths, widest)
		}
	}
	if s.noted {
		widest := 0
		for _, r := range s.rows {
			widest = max(widest, ansi.StringWidth(r.note))
		}
		widths = append(widths, widest)
	}
	for i, heading := range s.headings {
		widths[i] = min(max(widths[i], ansi.StringWidth(heading)+filterButton, narrowestColumn)+padding, widestColumn)
	}
	return widths
}
