package tabular

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"
)

// markup reads a worksheet's XML, a row at a time.
type markup struct {
	io.Closer
	book *workbook
	part string
	dec  *xml.Decoder
	// row is the latest read.
	row struct {
		Line   int          `xml:"r,attr"`
		Hidden bool         `xml:"hidden,attr"`
		Cells  []cellMarkup `xml:"c"`
	}
	ended bool
	// hiddenColumns lists the ranges of columns that are out of sight, counting from 1.
	hiddenColumns []columnRange
	// mergedDown counts the ranges that are merged over rows, from line tableFrom on.
	mergedDown int64
	tableFrom  int
}

type columnRange struct {
	From   int  `xml:"min,attr"`
	To     int  `xml:"max,attr"`
	Hidden bool `xml:"hidden,attr"`
}

type cellMarkup struct {
	Name    string    `xml:"r,attr"`
	Type    string    `xml:"t,attr"`
	Style   int       `xml:"s,attr"`
	Formula *string   `xml:"f"`
	Value   *string   `xml:"v"`
	Inline  *richText `xml:"is"`
}

// value is the cell's text, or for a shared string its index.
func (c cellMarkup) value() string {
	switch {
	case c.Inline != nil:
		return c.Inline.String()
	case c.Value != nil:
		return unescape(*c.Value)
	}
	return ""
}

func (c cellMarkup) filled() bool { return c.Formula != nil || c.value() != "" }

// uncalculated reports whether the cell is a formula that was saved without its result.
func (c cellMarkup) uncalculated() bool {
	return c.Formula != nil && c.Inline == nil && (c.Value == nil || *c.Value == "" && c.Type != "str")
}

// zeroFormula reports whether the cell is a formula whose saved result is 0.
func (c cellMarkup) zeroFormula() bool {
	return c.Formula != nil && (c.Type == "" || c.Type == "n") && (c.value() == "0" || c.value() == "0.0")
}

func openMarkup(book *workbook, sheet string) (m *markup, err error) {
	m = &markup{book: book, part: book.sheetPart(sheet)}
	m.dec, m.Closer, err = book.open(m.part)
	return m, err
}

// scanRows shows a sheet's rows to more, until it returns false.
func scanRows(book *workbook, sheet string, more func(line int, cells []cellMarkup) bool) error {
	m, err := openMarkup(book, sheet)
	if err != nil {
		return err
	}
	defer m.Close()
	for {
		if err := m.reach(m.row.Line + 1); err != nil || m.ended || !more(m.row.Line, m.row.Cells) {
			return err
		}
	}
}

// reach reads on to the first row that is at or after a line, or to the end.
func (m *markup) reach(line int) error {
	for m.row.Line < line && !m.ended {
		if err := m.step(); err != nil {
			return m.book.damaged(m.part, err)
		}
	}
	return nil
}

// byColumn returns the latest row's cells, each at its column, up to the last that is filled.
func (m *markup) byColumn(cells []cellMarkup) ([]cellMarkup, error) {
	column := 0
	for _, c := range m.row.Cells {
		var err error
		if column++; c.Name != "" { // a cell need not give its name
			column, _, err = excelize.CellNameToCoordinates(c.Name)
		}
		if err != nil {
			return nil, err
		}
		if c.filled() {
			cells = append(cells, make([]cellMarkup, max(0, column-len(cells)))...)
			cells[column-1] = c
		}
	}
	return cells, nil
}

func (m *markup) step() error {
	token, err := m.dec.Token()
	if m.ended = errors.Is(err, io.EOF); m.ended {
		return nil
	}
	switch start, _ := token.(xml.StartElement); start.Name.Local {
	case "row":
		above := m.row.Line
		m.row.Line, m.row.Hidden, m.row.Cells = above+1, false, nil // a row need not give its number
		if err = m.dec.DecodeElement(&m.row, &start); err == nil && (m.row.Line <= above || m.row.Line > excelize.TotalRows) {
			return fmt.Errorf("row %d follows row %d", m.row.Line, above)
		}
	case "col":
		var columns columnRange
		if err = m.dec.DecodeElement(&columns, &start); columns.Hidden {
			m.hiddenColumns = append(m.hiddenColumns, columns)
		}
	case "mergeCell":
		for _, attr := range start.Attr {
			from, to, _ := strings.Cut(attr.Value, ":")
			_, top, _ := excelize.SplitCellName(from)
			if _, bottom, _ := excelize.SplitCellName(to); m.tableFrom <= top && top < bottom {
				m.mergedDown++
			}
		}
	}
	return err
}
