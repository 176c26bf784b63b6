package ingest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/catalog"
)

// A number cell has no decimal mark to see, but its fraction shows an amount just as well.
func TestFractionsInASheetSettleABracketedNumber(t *testing.T) {
	for _, negative := range []string{"(80)", "80-"} {
		path := filepath.Join(t.TempDir(), "a.xlsx")
		check(t, os.WriteFile(path, []byte(workbook(t, func(book *excelize.File, sheet string) error {
			return book.SetSheetCol(sheet, "B2", &[]any{7.25, negative})
		})), 0o600))
		snaps, err := Load(t.Context(), filepath.Join(t.TempDir(), "store"), Source{Paths: []string{path}})
		check(t, err)
		if f := snaps[0].Fields[1]; f.Type.Kind != catalog.Decimal || *f.Profile.Min != "-80.00" {
			t.Errorf("%s: got a %s from %s", negative, f.Type.Kind, *f.Profile.Min)
		}
	}
}
