package engine

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/golden"
	"github.com/candor/candor/internal/datepattern"
)

// sampleCSV holds the rows that docs/formulas.md shows.
const sampleCSV = `day,region,qty,price
2025-01-10,EU,2,5.00
2025-02-10,EU,1,8.00
2025-02-20,US,4,3.00
2025-03-05,US,,6.00
`

func TestReferenceExamples(t *testing.T) {
	f := newFixture(t).csv("sample", sampleCSV)
	for _, fn := range funcs.All() {
		r := f.try("query", with(`{"entity":"sample","fields":["v"]}`, "compute", []map[string]string{{"as": "v", "formula": fn.Example}}))
		var values []string
		for _, item := range r.Items {
			var row struct{ V json.RawMessage }
			check(t, json.Unmarshal(item, &row))
			values = append(values, string(row.V))
		}
		if len(slices.Compact(slices.Clone(values))) == 1 {
			values = values[:1]
		}
		if got := strings.Join(values, " "); got != fn.Gives || r.Error != nil {
			t.Errorf("%s gives %s, not %s (error: %v)", fn.Example, got, fn.Gives, r.Error)
		}
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	const path, begin, end = "../docs/formulas.md", "<!-- begin reference -->\n", "<!-- end reference -->\n"
	have := string(must(os.ReadFile(path))(t))
	before, rest, _ := strings.Cut(have, begin)
	_, after, marked := strings.Cut(rest, end)
	switch want := before + begin + reference() + end + after; {
	case !marked:
		t.Fatalf("%s lacks its markers", path)
	case golden.Updating():
		check(t, os.WriteFile(path, []byte(want), 0o644))
	case have != want:
		t.Errorf("run go test ./engine -run Reference -update:\n%s", diff.Diff(path, []byte(have), "want", []byte(want)))
	}
}

// reference returns the function table and the codes of date patterns as Markdown.
func reference() string {
	var text strings.Builder
	row := func(cells ...string) {
		for _, cell := range cells {
			text.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		text.WriteString("|\n")
	}
	var group funcs.Group
	for _, fn := range funcs.All() {
		if fn.Group != group {
			group = fn.Group
			fmt.Fprintf(&text, "\n### %s\n\n| Function | Is | Example | Gives |\n|---|---|---|---|\n", group)
		}
		names := "`" + fn.Signature() + "`"
		if len(fn.Aliases) > 0 {
			names += ", also `" + strings.Join(fn.Aliases, "` `") + "`"
		}
		row(names, fn.Doc, "`"+fn.Example+"`", "`"+fn.Gives+"`")
	}
	text.WriteString("\n### Date patterns\n\n| Code | Is | `parseDate` reads it |\n|---|---|---|\n")
	for _, code := range datepattern.Codes {
		reads := "yes"
		if code.Reads == "" {
			reads = "no"
		}
		row("`"+code.Code+"`", code.Doc, reads)
	}
	return text.String() + "\n"
}
