package ingest

import (
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/internal/assumed"
)

func withSecondSheet(t *testing.T) string {
	return workbook(t, func(book *excelize.File, _ string) error {
		_, err := book.NewSheet("Feb")
		check(t, err)
		return book.SetSheetCol("Feb", "A1", &[]any{"k", "w"})
	})
}

func TestOnlyAChoiceThatAppliedMakesAnotherSource(t *testing.T) {
	d := newDesk(t)
	csv, two := d.file("a.csv", "k\nx\n"), d.file("two.xlsx", withSecondSheet(t))
	one := d.file("one.xlsx", workbook(t, func(*excelize.File, string) error { return nil }))
	for i, step := range []struct {
		paths []string
		opts  datasets.Options
		other bool
	}{
		{csv, datasets.Options{Sheet: "S"}, false},
		{csv, datasets.Options{Sheet: "T", Table: "t", Member: "m"}, false},
		{csv, datasets.Options{}, false},
		{one, datasets.Options{}, true},
		{one, datasets.Options{Sheet: "Sheet1"}, false},
		{two, datasets.Options{Sheet: "Sheet1"}, true},
		{two, datasets.Options{Sheet: "Feb"}, true},
		{two, datasets.Options{AllSheets: true}, true},
	} {
		snap := d.load(Source{Name: "e", Paths: step.paths, Options: step.opts}, "e")[0]
		if slices.ContainsFunc(snap.Notices, func(n catalog.Notice) bool { return n.Kind == assumed.SourceReplaced }) != step.other {
			t.Errorf("load %d: got %+v", i+1, snap.Notices)
		}
	}
}

func TestNoChoiceOfSheetLetsRowsBeAppendedTwice(t *testing.T) {
	d := newDesk(t)
	csv, book := d.file("a.csv", "k,n,m\nq,1,2\n"), d.file("two.xlsx", withSecondSheet(t))
	d.load(Source{Name: "e", Paths: csv, Options: datasets.Options{Sheet: "S"}}, "e")
	d.load(Source{Name: "e", Paths: book, Append: true, Options: datasets.Options{Sheet: "Sheet1"}}, "e")
	d.refuses(Source{Paths: csv}, "from batch 1")
	d.refuses(Source{Paths: book, Options: datasets.Options{AllSheets: true}}, "from batch 2")
	d.load(Source{Name: "e", Paths: book, Append: true, Options: datasets.Options{Sheet: "Feb"}}, "e")
}
