package datasets

import (
	"testing"

	"github.com/candor/candor/catalog"
)

func TestATypeFlagCanBePasted(t *testing.T) {
	for field, want := range map[string]string{
		"zip":        "--type zip=string",
		"Unit Price": "--type 'Unit Price=string'",
		"it's $(x)":  `--type 'it'\''s $(x)=string'`,
	} {
		if got := TypeFlag(field, catalog.String); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFlagsThatCannotApplyAreNoticedAlike(t *testing.T) {
	o := Options{Delimiter: ";", HeaderRows: 2, Sheet: "S", Records: "data", Nulls: []string{"?"}, Decimal: Comma}
	for format, want := range map[Format]string{
		TSV:     " --sheet --records",
		XLSX:    " --delimiter --records",
		JSON:    " --delimiter --header-rows --sheet",
		Parquet: " --delimiter --header-rows --sheet --records --decimal",
	} {
		got := ""
		for _, n := range o.Ignored(format, format != Parquet) {
			got += " " + n.Flag
		}
		if got != want {
			t.Errorf("%s: got%s, want%s", format, got, want)
		}
	}
}
