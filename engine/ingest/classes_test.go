package ingest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
)

func TestAVetoNeverFreesAFieldThatWasWithheld(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.csv")
	for _, text := range []string{"k,cookie\nx,sid=a1\n", "k,Cookie,Credit card\n" + strings.Repeat("x,Shortbread,0.5\n", 2)} {
		check(t, os.WriteFile(path, []byte(text), 0o600))
		snaps, err := Load(t.Context(), filepath.Join(dir, "store"), Source{Paths: []string{path}})
		check(t, err)
		if classes := snaps[0].Classes; classes[snaps[0].Fields[1].Name] != catalog.Secret || classes["Credit card"] == catalog.Sensitive {
			t.Errorf("got %v", classes)
		}
	}
}
