package engine

import (
	"strings"
	"testing"
)

func TestAPageSaysWhenItEndsInATie(t *testing.T) {
	f := newFixture(t).parquet("t", `SELECT id, team, score, drift::DOUBLE AS drift, repeat('x', 1500) AS note FROM (VALUES
		(1, 'a', 9, '0'), (2, 'a', 9, '-0'), (3, 'b', 7, '0.1'), (4, 'c', NULL, '0.2'), (5, 'c', NULL, 'NaN'), (6, 'd', 5, 'NaN')
	) AS v(id, team, score, drift)`)
	f.config("limits: {maxResponseBytes: 3000}")
	const rows, groups = `{"entity":"t","fields":["id"],"pageSize":1`, `{"entity":"t","groupBy":["team"],"pageSize":1`
	for _, c := range []struct{ name, tool, request, want string }{
		{"no order", "query", rows + `}`, "......"},
		{"a key that is not shown, and nulls", "query", rows + `,"orderBy":[{"field":"score","direction":"desc"}]}`, "=...=."},
		{"a second key", "query", rows + `,"orderBy":[{"field":"score"},{"field":"id"}]}`, "......"},
		{"both zeros, and NaN", "query", rows + `,"orderBy":[{"field":"drift"}]}`, "=...=."},
		{"pages that the budget cuts", "query", `{"entity":"t","orderBy":[{"field":"team"}]}`, "=..=.."},
		{"a tie within a page", "query", `{"entity":"t","fields":["id"],"pageSize":3,"orderBy":[{"field":"team"}]}`, ".."},
		{"groups", "aggregate", groups + `,"orderBy":[{"field":"count"}]}`, "=.=."},
		{"sums of floats", "aggregate", groups + `,"measures":[{"as":"s","formula":"sum(drift)"}],"orderBy":[{"field":"s"}]}`, "..=."},
		{"a subtotal", "aggregate", groups + `,"filter":"team = 'a'","subtotals":true,"orderBy":[{"field":"count"}]}`, ".."},
		{"the rest of a top", "aggregate", `{"entity":"t","filter":"id <= 4","groupBy":[{"field":"team","top":{"n":1}}],"pageSize":1,"orderBy":[{"field":"count"}]}`, ".."},
	} {
		got := ""
		for _, page := range pages(t, func(token string) reply { return f.ask(c.tool, with(c.request, "pageToken", token)) }, itemCount) {
			got += map[bool]string{true: "=", false: "."}[page.TiedWithNext]
			if len(page.text) > 3000 || strings.Contains(string(page.text), `"tiedWithNext":false`) {
				t.Errorf("%s: %.600s", c.name, page.text)
			}
		}
		if got != c.want {
			t.Errorf("%s: the pages end %s, want %s", c.name, got, c.want)
		}
	}
}
