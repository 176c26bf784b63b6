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
