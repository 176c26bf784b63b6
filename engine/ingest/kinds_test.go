package ingest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workbook returns a sheet of three rows, after an edit.
func workbook(t *testing.T, edit func(book *excelize.File, sheet string) error) string {
	book := excelize.NewFile()
	defer book.Close()
	for cell, row := range map[string][]any{"A1": {"k", "n", "m"}, "A2": {"x", 1, 4}, "A3": {"y", 5, 6}, "A4": {"z", 9, 8}} {
		check(t, book.SetSheetRow("Sheet1", cell, &row))
	}
	check(t, edit(book, "Sheet1"))
	text, err := book.WriteToBuffer()
	check(t, err)
	return text.String()
}

var dated = time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC)

// kindCase is a folder whose load makes one assumption.
type kindCase struct {
	files   map[string]string
	options datasets.Options
	// earlier, if not nil, is a load of the same files that comes first.
	earlier *Source
}

func kindCases(t *testing.T) map[catalog.NoticeKind]kindCase {
	csv := func(text string) map[string]string { return map[string]string{"a.csv": text} }
	return map[catalog.NoticeKind]kindCase{
		"separatorChosen": {files: csv("a;b,c\nx;y,z\n")},
		"headerLikeData":  {files: csv("1,2.5\n3,4.5\n")},
		"headerJoined":    {files: csv("k,n\n,kg\nx,1\ny,5\n")},
		"quoteJoinsLines": {files: csv("a\tb\n1\t\"x\n2\ty\n3\t5\"\n")},
		"lastRowKept":     {files: csv("a,b\nx,1\ny,2\nTotal,4\n")},
		"subtotalsKept":   {files: csv("a,n\nTotal,30\nx,10\ny,20\n")},
		"emptyColumns":    {files: csv("a,b,\n1,2\n3,4\n")},
		"singleObject":    {files: map[string]string{"a.json": `{"data":[1,2]}`}},
		"recordsChosen":   {files: map[string]string{"a.json": `{"data":[{"a":1},{"a":2}]}`}},
		"flagIgnored":     {files: csv("k,n\nx,1\n"), options: datasets.Options{Sheet: "S"}},
		"skipIgnored":     {files: map[string]string{"a.jsonl": `{"a":1}`}, options: datasets.Options{SkipLines: new(1)}},
		"unsavedFormulas": {files: map[string]string{"a.xlsx": workbook(t, func(book *excelize.File, sheet string) error {
			check(t, book.SetCellValue(sheet, "B3", nil))
			return book.SetCellFormula(sheet, "B3", "B2+1")
		})}},
		"mergedCells": {files: map[string]string{"a.xlsx": workbook(t, func(book *excelize.File, sheet string) error {
			return book.MergeCell(sheet, "A2", "A3")
		})}},
		"staleFormulas": {files: map[string]string{"a.xlsx": workbook(t, func(book *excelize.File, sheet string) error {
			check(t, book.SetCalcProps(&excelize.CalcPropsOptions{CalcMode: new("manual")}))
			return book.SetCellFormula(sheet, "B3", "B2+4")
		})}},
		"hiddenRows": {files: map[string]string{"a.xlsx": workbook(t, func(book *excelize.File, sheet string) error {
			return book.SetRowVisible(sheet, 3, false)
		})}},
		"hiddenColumns": {files: map[string]string{"a.xlsx": workbook(t, func(book *excelize.File, sheet string) error {
			return book.SetColVisible(sheet, "B", false)
		})}},
		"dateSerials": {files: map[string]string{"a.xlsx": workbook(t, func(book *excelize.File, sheet string) error {
			return book.SetSheetCol(sheet, "B1", &[]any{"date", 45688, 45689, 45690})
		})}},
		"durationUnit": {
			files: map[string]string{"a.xlsx": workbook(t, func(book *excelize.File, sheet string) error {
				return book.SetCellValue(sheet, "B2", 30*time.Hour)
			})},
			options: datasets.Options{Types: map[string]catalog.Kind{"n": catalog.Float}},
		},
		"periods":         {files: map[string]string{"a.parquet": parquetOf(t, "660::BIGINT", period("M"))}},
		"zoneUnknown":     {files: map[string]string{"a.parquet": int96(t, "some.writer.version.info")}},
		"nullMarkers":     {files: csv("k,n\nx,1\ny,NA\n")},
		"decimalCommas":   {files: csv("k\tn\nx\t1,5\ny\t2,25\n")},
		"decimalPoints":   {files: map[string]string{"a.csv": "k,n\nx,1.5\n", "b.csv": "k;n\ny;1.250\n"}},
		"thousandsCommas": {files: csv("k,n\nx,\"1,500\"\ny,\"2,250\"\n")},
		"unitDropped":     {files: csv("k,n\nx,$1.50\ny,$2.00\n")},
		"twoDigitYears":   {files: csv("k,on\nx,2/3/25\n"), options: datasets.Options{DateOrder: datasets.MDY}},
		"readAsUtc": {
			files:   csv("k,at\nx,2025-01-02 10:00:00\n"),
			options: datasets.Options{Types: map[string]catalog.Kind{"at": catalog.TimestampTZ}},
		},
		"missingFromParts": {files: map[string]string{"a.csv": "k,n\nx,1\n", "b.csv": "k,n,m\ny,2,3\n"}},
		"filesPassedOver":  {files: map[string]string{"a.csv": "k,n\nx,1\n", "b.bak": "k,n\ny,2\n"}},
		"noLongerDropped":  {files: csv("k,n\nx,1\n"), earlier: &Source{SnapshotAt: dated, Options: datasets.Options{Drop: []string{"n"}}}},
		"sourceReplaced":   {files: csv("k,n\nx,1\n"), earlier: &Source{SnapshotAt: dated, Stream: strings.NewReader("k,n\ny,2\n")}},
		"tablesPassedOver": {files: map[string]string{"a.db": database(t, "CREATE TABLE a(n); CREATE VIEW v AS SELECT 1")}},
		"foreignKeyUnused": {files: map[string]string{"a.db": database(t, "CREATE TABLE a(n PRIMARY KEY, up REFERENCES a); INSERT INTO a VALUES (1, 'x')")}},
		"backdated":        {files: csv("k,n\nx,1\n"), earlier: &Source{SnapshotAt: dated.AddDate(0, 0, 1)}},
	}
}

func (c kindCase) load(t *testing.T) []catalog.Notice {
	folder, storeDir := t.TempDir(), filepath.Join(t.TempDir(), "store")
	for name, text := range c.files {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	if c.earlier != nil {
		if c.earlier.Name = filepath.Base(folder); c.earlier.Stream == nil {
			c.earlier.Paths = []string{folder}
		}
		_, err := Load(t.Context(), storeDir, *c.earlier)
		check(t, err)
	}
	snaps, err := Load(t.Context(), storeDir, Source{Paths: []string{folder}, SnapshotAt: dated, Options: c.options})
	check(t, err)
	return slices.DeleteFunc(snaps[0].Notices, func(n catalog.Notice) bool { return n.Code != catalog.Assumed })
}

func TestEachAssumptionHasItsKind(t *testing.T) {
	for kind, c := range kindCases(t) {
		t.Run(string(kind), func(t *testing.T) {
			if notices := c.load(t); len(notices) != 1 || notices[0].Kind != kind {
				t.Errorf("got %+v", notices)
			}
		})
	}
}

func TestEachKindIsTestedAndDocumented(t *testing.T) {
	source, err := os.ReadFile("../../internal/assumed/assumed.go")
	check(t, err)
	docs, err := os.ReadFile("../../docs/ingest.md")
	check(t, err)
	cases, declared := kindCases(t), regexp.MustCompile(`= "(\w+)"`).FindAllStringSubmatch(string(source), -1)
	if len(declared) != len(cases) {
		t.Errorf("%d kinds are declared, and %d tested", len(declared), len(cases))
	}
	for _, match := range declared {
		if kind := match[1]; !strings.Contains(string(docs), "\n| `"+kind+"` |") {
			t.Errorf("docs/ingest.md lacks %s", kind)
		}
	}
}
