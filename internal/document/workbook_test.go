package document

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// book is a workbook that has been written and read back.
type book struct {
	*excelize.File
	t        *testing.T
	bytes    []byte
	warnings []string
}

func bookOf(t *testing.T, req query.Paged, p *result.Page) book {
	t.Helper()
	w, err := NewWorkbook("", t.TempDir())
	check(t, err)
	defer w.Close()
	sheet := w.Sheet(Question{Request: req})
	check(t, sheet.Add(p))
	warnings, err := sheet.Finish()
	check(t, err)
	var out bytes.Buffer
	check(t, w.Write(&out))
	file, err := excelize.OpenReader(bytes.NewReader(out.Bytes()))
	check(t, err)
	return book{file, t, out.Bytes(), warnings}
}

func (b book) rows(sheet int) [][]string {
	rows, err := b.GetRows(b.GetSheetName(sheet))
	check(b.t, err)
	return rows
}

func (b book) xml() string {
	archive, err := zip.NewReader(bytes.NewReader(b.bytes), int64(len(b.bytes)))
	check(b.t, err)
	part, err := archive.Open("xl/worksheets/sheet1.xml")
	check(b.t, err)
	text, err := io.ReadAll(part)
	check(b.t, err)
	return string(text)
}

func TestAValueIsKeptOrItsChangeIsSaid(t *testing.T) {
	for _, c := range []struct {
		kind, value, shown string
		isText             bool
		said               change
	}{
		{"integer", "2025", "2025", false, ""},
		{"integer", "-999999999999999", "-999999999999999", false, ""},
		{"integer", "1000000000000001", "1000000000000001", true, longNumber},
		{"decimal", "1234.50", "1,234.50", false, ""},
		{"decimal", "0.500000000000000000", "0.500000000000000000", false, ""},
		{"decimal", "0.1234567890123456", "0.1234567890123456", true, longNumber},
		{"float", "0.25", "0.25", false, ""},
		{"float", "NaN", "NaN", true, notFinite},
		{"float", "-Infinity", "-Infinity", true, notFinite},
		{"float", "5e-324", "5e-324", true, notFinite},
		{"boolean", "true", "TRUE", false, ""},
		{"date", "1900-03-01", "1900-03-01", false, ""},
		{"date", "9999-12-31", "9999-12-31", false, ""},
		{"date", "1900-02-28", "1900-02-28", true, earlyDate},
		{"date", "10000-01-01", "10000-01-01", true, earlyDate},
		{"time", "17:45:01", "17:45:01", false, ""},
		{"timestamp", "2025-03-02T17:45:00", "2025-03-02 17:45:00", false, ""},
		{"timestamp", "2025-03-02T17:45:00.0009", "2025-03-02 17:45:00", false, fineTime},
		{"timestamptz", "2025-07-01T00:30:00+02:00", "2025-07-01 00:30:00", false, ""},
		{"string", "007", "007", true, ""},
		{"string", `=HYPERLINK("x")`, `=HYPERLINK("x")`, true, ""},
		{"string", " <a>&\r\n\t", " <a>&\r\n\t", true, ""},
		{"string", "_x0041_", "_x0041_", true, ""},
		{"string", "a\x00\x1b\uffff", `a\u0000\u001b\uffff`, true, controlSpelled},
		{"string", strings.Repeat("é", 32767), strings.Repeat("é", 32767), true, ""},
		{"string", "a" + strings.Repeat("😀", 20000), "a" + strings.Repeat("😀", 16382) + "…", true, longCell},
	} {
		p := pageOf([]string{c.kind + " x"}, []string{c.value})
		p.Applied = []byte(`{"timeZone":"Europe/Paris"}`)
		b, name := bookOf(t, query.Rows{}, p), catalog.Shorten(c.value, 30)
		if got := b.rows(0)[1][0]; got != c.shown {
			t.Errorf("%q shows as %q", name, catalog.Shorten(got, 40))
		}
		if sheet := b.xml(); strings.Contains(sheet, "<f>") || strings.Count(sheet, "inlineStr") > 1 != c.isText {
			t.Errorf("%q is stored as %s", name, sheet[max(0, len(sheet)-400):])
		}
		var want []string
		if c.said != "" {
			want = []string{string(c.said) + `: 1 cell of "x".`}
		}
		if about := fmt.Sprint(b.rows(1)); !slices.Equal(b.warnings, want) || strings.Contains(about, "Notice") != (want != nil) || !strings.Contains(about, string(c.said)) {
			t.Errorf("%q drew %q, and About has %s", name, b.warnings, about)
		}
		if c.kind == "timestamptz" && b.rows(0)[0][0] != "x (Europe/Paris)" {
			t.Errorf("the heading is %q", b.rows(0)[0][0])
		}
	}
}

func TestMillisecondsAreKept(t *testing.T) {
	s := store(catalog.Value{Kind: catalog.Timestamp, Text: "1900-03-01T00:00:00.864"}, column{}, -1, nil)
	if s.value != 61.00001 || s.format != "yyyy-mm-dd hh:mm:ss.000" || s.changes != nil {
		t.Errorf("got %+v", s)
	}
}

func TestEscapesThatShareAnUnderscoreStayApart(t *testing.T) {
	if sheet := bookOf(t, query.Rows{}, pageOf([]string{"string x"}, []string{"_x0041_x0042_"})).xml(); strings.Contains(sheet, "_x004") {
		t.Errorf("Excel would decode some of %s", sheet)
	}
}

func TestASheetLongerThanItsSampleHasEveryRowAndItsTotal(t *testing.T) {
	rows := make([][]string, sampleCells/3+10)
	for i := range rows {
		rows[i] = []string{fmt.Sprint(i), "1.50"}
	}
	req, p := groupsOf(1, []string{"integer id", "decimal sum"}, rows...)
	p.Notes, p.Totals = []string{result.RowsNote}, []byte(`{"sum":25014,"_rows":7}`)
	b := bookOf(t, req, p)
	got := b.rows(0)
	if last := fmt.Sprint(got[len(got)-2:]); len(got) != len(rows)+2 || last != "[[16675 1.50 1] [Total 25,014.00 7 over all the matching rows]]" {
		t.Errorf("%d rows end in %s", len(got), last)
	}
	panes, err := b.GetPanes(b.GetSheetName(0))
	check(t, err)
	id, err := b.GetCellStyle(b.GetSheetName(0), fmt.Sprint("B", len(got)))
	check(t, err)
	style, err := b.GetStyle(id)
	check(t, err)
	if !panes.Freeze || panes.YSplit != 1 || !style.Font.Bold {
		t.Errorf("panes %+v, font %+v", panes, style.Font)
	}
	if about := b.rows(1); !slices.ContainsFunc(about, func(r []string) bool { return slices.Contains(r, "2025-03-01T06:00:07Z") }) {
		t.Errorf("About lacks the snapshot's time: %q", about)
	}
}

func TestASheetThatSpillsToDiskComesFirst(t *testing.T) {
	const length = 30_000
	rows := slices.Repeat([][]string{{strings.Repeat("a", length)}}, excelize.StreamChunkSize/length+10)
	b := bookOf(t, query.Rows{}, pageOf([]string{"string s"}, rows...))
	if names, got := fmt.Sprint(b.GetSheetList()), strings.Count(b.xml(), "<row "); names != "[sales About]" || got != len(rows)+1 {
		t.Errorf("the sheets are %s, and the first has %d rows", names, got)
	}
}

func TestWhatNoSheetHoldsIsRefusedBeforeAnyRow(t *testing.T) {
	w, err := NewWorkbook("", t.TempDir())
	check(t, err)
	defer w.Close()
	for _, c := range []struct {
		rows, columns int
		fits          bool
	}{{1_048_575, 1, true}, {1_048_576, 1, false}, {1, 16_383, true}, {1, 16_385, false}} {
		p := pageOf(slices.Repeat([]string{"integer n"}, c.columns))
		p.Returned = c.rows
		if err := w.Sheet(Question{Request: query.Rows{}}).Add(p); (err == nil) != c.fits || err != nil && catalog.AsError(err).Code != catalog.LimitExceeded {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAnyTitleNamesASheet(t *testing.T) {
	w, err := NewWorkbook("Report", t.TempDir())
	check(t, err)
	defer w.Close()
	long := strings.Repeat("😀", 20)
	for _, c := range [][2]string{
		{"Sales: EU/US [net]?", "Sales EU US net"}, {"about", "about (2)"}, {"History", "History (2)"}, {"*", "Data"}, {"'Who's", "’Who’s"}, {"a\x00_x0041_", "a x0041"},
		{long, long[:15*4]}, {long, long[:13*4] + " (2)"},
	} {
		name := w.sheetName(c[0])
		if _, err := w.file.NewSheet(name); err != nil || name != c[1] {
			t.Errorf("%q became %q (%v), want %q", c[0], name, err, c[1])
		}
	}
}
