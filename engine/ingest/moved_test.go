package ingest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

func TestWithheldValuesStayWithheldAtAnotherDepth(t *testing.T) {
	const rows = `[{"k":"a","pay":5,"tags":[1]},{"k":"b","pay":7,"tags":[2]}]`
	oneRow, found := datasets.Options{Format: datasets.JSONLines}, datasets.Options{}
	for name, c := range map[string]struct {
		first, then   string
		before, after datasets.Options
		set, want     string
	}{
		"wrapper":         {first: `{"data":` + rows + `}`, before: oneRow, after: found, set: "data", want: "k pay tags"},
		"same name":       {first: `{"tags":` + rows + `}`, before: oneRow, after: found, set: "tags", want: "k pay tags"},
		"wrapper's name":  {first: `{"passwords":` + rows + `}`, before: oneRow, after: found, want: "k pay tags"},
		"keyed":           {first: `{"u1":{"k":"a","pay":5},"u2":{"k":"b","pay":7}}`, before: oneRow, after: found, set: "u1.pay", want: "pay"},
		"deeper":          {first: `{"a":[{"b":` + rows + `}]}`, before: found, after: datasets.Options{Records: "a.b"}, set: "b", want: "k pay tags"},
		"wrapped again":   {first: `{"count":2,"data":` + rows + `}`, before: found, after: oneRow, set: "pay", want: "data"},
		"by content":      {first: `{"data":[{"k":"a","email":"ida@example.com"}]}`, before: oneRow, after: found, want: "email"},
		"same rows":       {first: `{"data":` + rows + `}`, before: found, after: datasets.Options{Records: "data"}, set: "tags", want: "tags"},
		"gains a wrapper": {first: rows, then: `{"data":` + rows + `}`, before: found, after: found, set: "tags", want: "tags"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			paths := d.file("e.json", c.first)
			d.load(Source{Paths: paths, Options: c.before}, "e")
			var conf catalog.EntityConfig
			if c.set != "" {
				text := []byte(`entities: {e: {fields: {"` + c.set + `": {sensitivity: sensitive}}}}`)
				check(t, os.WriteFile(filepath.Join(d.store, "candor.yaml"), text, 0o600))
				config, err := catalog.ParseConfig(text)
				check(t, err)
				conf = config.Entity("e")
			}
			if c.then != "" {
				d.file("e.json", c.then)
			}
			for range 2 { // it outlasts the snapshot in which it moved
				snap, withheld := d.load(Source{Paths: paths, Options: c.after}, "e")[0], []string{}
				for _, f := range snap.Fields {
					if snap.Class(conf, f.Name) != catalog.Public {
						withheld = append(withheld, f.Name)
					}
				}
				if got := strings.Join(withheld, " "); got != c.want {
					t.Errorf("got %q withheld, want %q", got, c.want)
				}
			}
		})
	}
}
