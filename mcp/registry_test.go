package mcp

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
)

func (c client) toolNames() (names []string) {
	listed, err := c.ListTools(c.t.Context(), nil)
	check(c.t, err)
	for _, t := range listed.Tools {
		if hints := t.Annotations; t.Meta[safetyKey] == nil || !hints.ReadOnlyHint || !hints.IdempotentHint || hints.DestructiveHint == nil || hints.OpenWorldHint == nil {
			c.t.Errorf("%s declares %v and %+v", t.Name, t.Meta, hints)
		}
		names = append(names, t.Name)
	}
	return names
}

func TestAToolNeedsASafetyClass(t *testing.T) {
	if _, err := (tool{name: "unclassed"}).declare(); err == nil {
		t.Error("it was declared without one")
	}
}

// data returns every file of a store that is not the log or scratch.
func data(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if path == "usage" || path == "tmp" {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = fs.ReadFile(os.DirFS(dir), path)
			files[path] = string(text)
		}
		return err
	}))
	return files
}

func TestSafetyClassesAreEnforced(t *testing.T) {
	plain := newClient(t, "").withDemo()
	owner, before := plain.as(catalog.OwnerRole), data(t, plain.store)
	for _, tool := range registry() {
		gated := tool.safety != readOnly
		if slices.Contains(plain.toolNames(), tool.name) == gated || strings.Contains(plain.call(tool.name, tool.example), `"code":"forbidden"`) != gated {
			t.Errorf("%s is %s, but is not listed and answered accordingly", tool.name, tool.safety)
		}
		if text := owner.call(tool.name, tool.example); !slices.Contains(owner.toolNames(), tool.name) || strings.HasPrefix(text, `{"error"`) {
			t.Errorf("with the grant, %s gave %s", tool.name, text)
		}
	}
	if !maps.Equal(before, data(t, plain.store)) || len(before) < 10 {
		t.Error("the store's data changed")
	}
	if plain.config("roles: {default: {probe: true}}"); !slices.Contains(plain.toolNames(), engine.CheckSourceTool) {
		t.Error("a new grant needs a restart")
	}
}

var (
	threeParts = regexp.MustCompile(`^[^\n]+\nReturns: [^\n]+\nCaveats: `)
	marked     = regexp.MustCompile("`(\\w+)`")
)

// rarer holds, for a tool, requests whose responses have the fields that its example's lacks.
var rarer = map[string][]string{
	"query_entity": {
		`{"entity":"customers","expand":[{"over":"orders"}]}`,
		`{"entity":"orders","orderBy":[{"field":"status"}],"pageSize":1}`,
	},
	"aggregate_entity": {
		`{"entity":"orders","groupBy":["orderId"],"orderBy":[{"field":"count"}],"pageSize":1}`,
		`{"entity":"orders","groupBy":[{"formula":"startOf(orderedAt, 'year')"}],"subtotals":true}`,
		`{"entity":"orders","groupBy":[{"formula":"status","top":{"n":1}}]}`,
	},
}

func TestDescriptionsNameOnlyRealFields(t *testing.T) {
	c := newClient(t, catalog.OwnerRole).withDemo()
	for _, tool := range registry() {
		if !threeParts.MatchString(tool.description()) {
			t.Errorf("%s is not a summary, Returns and Caveats", tool.name)
		}
		if size := len(tool.description()); size >= 2000 {
			t.Errorf("the description of %s has %d bytes; clients cut a longer one", tool.name, size)
		}
		if tool.staged != "" {
			c.expect(tool.name, tool.staged, `"stages":[{`, `"notices":[]`)
		}
		seen := c.call(tool.name, tool.example)
		for _, request := range rarer[tool.name] {
			seen += c.call(tool.name, request)
		}
		for _, field := range marked.FindAllStringSubmatch(tool.description(), -1) {
			if !strings.Contains(seen, `"`+field[1]+`":`) {
				t.Errorf("no response of %s has the field %s", tool.name, field[1])
			}
		}
	}
}

// keys lists the JSON keys of a struct.
func keys(of reflect.Type) (list []string) {
	for _, field := range reflect.VisibleFields(of) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" {
			list = append(list, key)
		}
	}
	return slices.Sorted(slices.Values(list))
}

func TestSchemasAreSmallAndMatchTheRequests(t *testing.T) {
	requests := map[string]any{
		engine.ListTool: query.List{}, engine.DescribeTool: query.Describe{}, engine.QueryTool: query.Rows{},
		engine.AggregateTool: query.Groups{}, engine.CompareTool: query.Changes{}, engine.CheckSourceTool: query.CheckSource{},
		engine.SearchTool: query.Search{}, chartTool: chartArguments[string]{},
	}
	for _, tool := range registry() {
		text, err := json.Marshal(tool.input)
		if check(t, err); len(text) >= 4900 {
			t.Errorf("the schema of %s has %d bytes; Codex guts one over 5,000", tool.name, len(text))
		}
		t.Logf("%s: a schema of %d bytes, and a description of %d", tool.name, len(text), len(tool.description()))
		var advertised []string
		for _, p := range tool.input.Properties {
			advertised = append(advertised, p.name)
		}
		if slices.Sort(advertised); !slices.Equal(advertised, keys(reflect.TypeOf(requests[tool.name]))) {
			t.Errorf("%s advertises %v", tool.name, advertised)
		}
	}
}
