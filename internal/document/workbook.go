package document

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/internal/lazy"
)

const aboutSheet = "About"

// Workbook is an Excel file in the making: a sheet for each answer, and one about them all.
type Workbook struct {
	file   *excelize.File
	title  string
	styles map[look]int
	about  []aboutRow
}

// NewWorkbook starts a workbook, whose large sheets wait in the folder scratch. With a title it is a report, and opens at About.
func NewWorkbook(title, scratch string) (*Workbook, error) {
	w := &Workbook{file: excelize.NewFile(excelize.Options{TmpDir: scratch}), title: title, styles: map[look]int{}}
	return w, w.file.SetSheetName(w.file.GetSheetName(0), aboutSheet)
}

// Close removes the scratch files.
func (w *Workbook) Close() error { return w.file.Close() }

// addSheet adds an answer's sheet. A lone answer takes the first place now, as excelize can't move a sheet that it has streamed.
func (w *Workbook) addSheet(name string) error {
	if w.title == "" && w.file.SheetCount == 1 {
		if err := w.file.SetSheetName(aboutSheet, name); err != nil {
			return err
		}
		name = aboutSheet
	}
	_, err := w.file.NewSheet(name)
	return err
}

// Write finishes the workbook.
func (w *Workbook) Write(to io.Writer) error {
	if err := w.writeAbout(); err != nil {
		return err
	}
	// Left to itself, excelize would build the whole archive in memory.
	w.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(to) })
	return w.file.Write(io.Discard)
}

// look is a cell's style.
type look struct {
	format, fill string
	// align is left or right, and indent keeps text from its neighbour or its filter's button.
	align            string
	indent           int
	bold, wrap, head bool
}

const bandFill, warningFill = "EEF1F6", "FFF2CC"

func (w *Workbook) cell(s stored, l look) (excelize.Cell, error) {
	l.format = s.format
	id, known := w.styles[l]
	if known || l == (look{}) {
		return excelize.Cell{Value: s.value, StyleID: id}, nil
	}
	style := &excelize.Style{Alignment: &excelize.Alignment{WrapText: l.wrap, Horizontal: l.align, Indent: l.indent}}
	if l.wrap {
		style.Alignment.Vertical = "top"
	}
	if l.format != "" {
		style.CustomNumFmt = &l.format
	}
	if l.bold || l.head {
		style.Font = &excelize.Font{Bold: true, Family: "Calibri", Size: 11}
	}
	if l.head {
		style.Font.Color = "FFFFFF"
	}
	if fill := l.fill; fill != "" || l.head {
		style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{cmp.Or(fill, "27405F")}}
	}
	id, err := w.file.NewStyle(style)
	w.styles[l] = id
	return excelize.Cell{Value: s.value, StyleID: id}, err
}

var notInSheetName = lazy.Regexp(`[\s:\\/?*\[\]\p{C}]+|_(x[[:xdigit:]]{4})_`)

// sheetName makes of a title a name that Excel takes, and that no other sheet has.
func (w *Workbook) sheetName(title string) string {
	words := strings.Join(strings.Fields(notInSheetName().ReplaceAllString(title, " $1 ")), " ")
	words = strings.ReplaceAll(words, "'", "’")       // excelize would not escape it in the reference to the sheet's filter
	taken := append(w.file.GetSheetList(), "History") // Excel keeps that one for itself
	for n := 1; ; n++ {
		suffix := ""
		if n > 1 {
			suffix = fmt.Sprintf(" (%d)", n)
		}
		name := []rune(words)
		name = name[:min(len(name), excelize.MaxSheetNameLength)]
		for len(utf16.Encode(name))+len(suffix) > excelize.MaxSheetNameLength {
			name = name[:len(name)-1]
		}
		next := cmp.Or(strings.TrimSpace(string(name)), "Data") + suffix
		if !slices.ContainsFunc(taken, func(have string) bool { return strings.EqualFold(have, next) }) {
			return next
		}
	}
}
