package tabular

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// markup reads what excelize's streaming reader keeps to itself: whether a cell is
// a number or text, its style, whether it is a formula, and which cells are merged.
type markup struct {
	io.Closer
	dec *xml.Decoder
	// row is the latest read, which may be ahead of the line asked for.
	row struct {
		Line  int          `xml:"r,attr"`
		Cells []cellMarkup `xml:"c"`
	}
	ended bool
	// mergedDown counts the ranges that are merged over rows, from line tableFrom on.
	mergedDown int64
	tableFrom  int
}

type cellMarkup struct {
	Name    string    `xml:"r,attr"`
	Type    string    `xml:"t,attr"`
	Style   int       `xml:"s,attr"`
	Formula *struct{} `xml:"f"`
	Value   *string   `xml:"v"`
}

// uncalculated reports whether the cell is a formula that was saved without its result.
func (c cellMarkup) uncalculated() bool {
	return c.Formula != nil && (c.Value == nil || *c.Value == "" && c.Type != "str")
}

func openMarkup(archive *zip.Reader, book *excelize.File, sheet string) (*markup, error) {
	type relationship struct {
		ID     string `xml:"Id,attr"`
		Target string `xml:",attr"`
	}
	var listed struct{ Relationship []relationship }
	text, err := fs.ReadFile(archive, "xl/_rels/workbook.xml.rels")
	if err := cmp.Or(err, xml.Unmarshal(text, &listed)); err != nil {
		return nil, err
	}
	id := book.WorkBook.Sheets.Sheet[slices.Index(book.GetSheetList(), sheet)].ID
	i := slices.IndexFunc(listed.Relationship, func(r relationship) bool { return r.ID == id })
	if i < 0 {
		return nil, fs.ErrNotExist
	}
	target, absolute := strings.CutPrefix(listed.Relationship[i].Target, "/")
	if !absolute {
		target = path.Join("xl", target)
	}
	f, err := archive.Open(target)
	if err != nil {
		return nil, err
	}
	m := &markup{Closer: f, dec: xml.NewDecoder(f)}
	m.dec.CharsetReader = book.CharsetReader
	return m, nil
}

// cells returns the markup of a line, by column. Lines must be asked for in order.
func (m *markup) cells(line int) (cells []cellMarkup, err error) {
	for m.row.Line < line && !m.ended {
		if err := m.step(); err != nil {
			return nil, err
		}
	}
	if m.row.Line != line {
		return nil, nil
	}
	for _, c := range m.row.Cells {
		if column, _, err := excelize.CellNameToCoordinates(c.Name); err == nil && column > len(cells) {
			cells = append(cells, make([]cellMarkup, column-1-len(cells))...)
		}
		cells = append(cells, c)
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
		m.row.Line, m.row.Cells = m.row.Line+1, nil // a row need not give its number
		return m.dec.DecodeElement(&m.row, &start)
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
