package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// pages follows a request's tokens to the end, checking each page's account of itself.
func pages(t *testing.T, fetch func(token string) reply, count func(reply) int) (all []reply) {
	t.Helper()
	for token, offset := "", int64(0); ; {
		r := fetch(token)
		all = append(all, r)
		if r.Offset != offset || r.Returned != count(r) || r.Total != all[0].Total {
			t.Fatalf("at offset %d, the page misstates itself: %.300s", offset, r.text)
		}
		offset += int64(r.Returned)
		if more := offset < r.Total; r.Truncated != more || (r.NextPageToken != nil) != more || (r.TruncatedBy != nil) != more || more && r.Returned == 0 {
			t.Fatalf("at offset %d, the page misstates what follows: %.300s", offset, r.text)
		}
		if !r.Truncated {
			return all
		}
		if token = *r.NextPageToken; len(token) > 64 {
			t.Fatalf("a token of %d characters", len(token))
		}
	}
}

func itemCount(r reply) int { return len(r.Items) }

func TestPagesConcatenateToTheWholeResult(t *testing.T) {
	const rows = 300_000 // three row groups
	f := newFixture(t).parquet("t", fmt.Sprintf(`SELECT i AS id, i %% 211 AS part,
		CASE WHEN i %% 5 > 0 THEN i * 7 %% 3 END AS a, CASE WHEN i %% 7 > 0 THEN i * 11 %% 4 END AS b FROM range(%d) AS r(i)`, rows))
	f.config("limits: {maxResponseBytes: 4000}")
	engines := []*fixture{f, f.reopened(Options{})}
	const null = 99
	value := map[string]func(int) int{
		"a": func(i int) int { return cmp.Or(null*(1-min(i%5, 1)), i*7%3) },
		"b": func(i int) int { return cmp.Or(null*(1-min(i%7, 1)), i*11%4) },
	}

	random := rand.New(rand.NewPCG(1, 2))
	for range 12 {
		part := random.IntN(211)
		var want []int
		for i := part; i < rows; i += 211 {
			want = append(want, i)
		}
		var order []map[string]string
		for _, name := range []string{"a", "b"}[:random.IntN(3)] {
			direction := []string{"asc", "desc"}[random.IntN(2)]
			order = slices.Insert(order, 0, map[string]string{"field": name, "direction": direction})
			slices.SortStableFunc(want, func(i, j int) int {
				x, y := value[name](i), value[name](j)
				if direction == "desc" && x != null && y != null {
					return y - x
				}
				return x - y
			})
		}
		request := with(fmt.Sprintf(`{"entity":"t","fields":["id"],"filter":{"field":"part","operator":"eq","value":%d}}`, part), "orderBy", order)
		var got []int
		for _, page := range pages(t, func(token string) reply {
			return engines[random.IntN(2)].ask("query", with(with(request, "pageToken", token), "pageSize", 1+random.IntN(500)))
		}, itemCount) {
			for _, item := range page.Items {
				var row struct{ ID int }
				check(t, json.Unmarshal(item, &row))
				got = append(got, row.ID)
			}
			if len(page.text) > 4000 {
				t.Fatalf("a page of %d bytes", len(page.text))
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s: the pages are not the result", request)
		}
	}
}

func TestATokenOutlivesItsProcessAndSnapshot(t *testing.T) {
	f := newFixture(t).csv("t", "n\n1\n2\n3\n", "u", "n\n1\n2\n3\n")
	token := *f.ask("query", `{"entity":"t","pageSize":1}`).NextPageToken
	next := with(`{"entity":"t"}`, "pageToken", token)
	f = f.csv("t", "m\n7\n").reopened(Options{}).config("entities: {t: {description: Edited}}")
	if r := f.ask("query", next); r.items() != "{\"n\":2}\n{\"n\":3}" || !r.noticed(result.NewerSnapshot) {
		t.Errorf("got %s", r.text)
	}
	f.refused(catalog.InvalidPageToken, "query", with(`{"entity":"u"}`, "pageToken", token))
	f.refused(catalog.InvalidPageToken, "query", with(next, "fields", []string{"n"}))
	f.refused(catalog.InvalidPageToken, "describe", next)
	f.refused(catalog.InvalidPageToken, "query", with(`{"entity":"t"}`, "pageToken", token[:20]+"_-"+token[22:]))
	f.config("entities: {t: {operators: [eq]}}").refused(catalog.InvalidPageToken, "query", next)
}

func TestLaterPagesComeFromHeldBatches(t *testing.T) {
	f := newFixture(t).parquet("t", "FROM range(200) AS r(n)")
	request := `{"entity":"t","pageSize":10,"filter":{"field":"n","operator":"gte","value":0}}`
	all := pages(t, func(token string) reply { return f.ask("query", with(request, "pageToken", token)) }, itemCount)
	if n := f.statements.Load(); len(all) != 20 || n > 3 {
		t.Errorf("%d pages took %d statements", len(all), n)
	}
}

func TestARowTooLargeAloneIsCut(t *testing.T) {
	f := newFixture(t).csv("t", "n,text\n1,short\n2,"+strings.Repeat("é\t", 40_000)+"x\n3,short\n")
	all := pages(t, func(token string) reply { return f.ask("query", with(`{"entity":"t"}`, "pageToken", token)) }, itemCount)
	for i, page := range all {
		if len(all) != 3 || len(page.text) > 32_000 || page.noticed(result.ValueCut) != (i == 1) {
			t.Fatalf("page %d of %d, %d bytes: %.900s", i, len(all), len(page.text), page.text)
		}
	}
	if len(all[1].text) < 31_000 || *all[0].TruncatedBy != result.ByResponseBytes {
		t.Errorf("the cut row took %d bytes, after a page cut by %s", len(all[1].text), *all[0].TruncatedBy)
	}
}

func TestWideEntitiesAndLongListsKeepToTheBudget(t *testing.T) {
	var names, files []string
	for i := range 300 {
		names = append(names, fmt.Sprint("measurement_", i))
	}
	for i := range 15 {
		files = append(files, fmt.Sprint("e", i), "n\n1\n")
	}
	f := newFixture(t).csv(append(files, "wide", strings.Join(names, ",")+"\n"+strings.Repeat("1,", 299)+"1\n")...).config("limits: {maxResponseBytes: 2000}")
	f.refused(catalog.LimitExceeded, "query", `{"entity":"wide"}`)
	for tool, want := range map[string]int64{"list": 16, "describe": 300} {
		request := map[string]string{"list": `{}`, "describe": `{"entity":"wide"}`}[tool]
		all := pages(t, func(token string) reply { return f.ask(tool, with(request, "pageToken", token)) }, func(r reply) int { return len(r.Fields) + len(r.Entities) })
		if len(all) < 2 || all[0].Total != want || slices.ContainsFunc(all, func(r reply) bool { return len(r.text) > 2000 }) {
			t.Errorf("%s: %d pages, the first %s", tool, len(all), all[0].text)
		}
	}
}
