package engine

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// searchAll follows every page, and returns the first and all the matches.
func (f *fixture) searchAll(req query.Search) (first *result.Search, all []result.Match) {
	f.t.Helper()
	for {
		page := must(f.Search(f.t.Context(), req))(f.t)
		if budget := must(f.View())(f.t).Limits().MaxResponseBytes; pager.Size(page) > budget {
			f.t.Errorf("a page of %d bytes is over %d", pager.Size(page), budget)
		}
		if all = append(all, page.Matches...); first == nil {
			first = page
		}
		if !page.Truncated {
			if int64(len(all)) != first.Total {
				f.t.Errorf("%q has %d matches and a total of %d", req.Text, len(all), first.Total)
			}
			return first, all
		}
		req.PageToken = *page.NextPageToken
	}
}

func (f *fixture) finds(text string, want ...string) {
	f.t.Helper()
	var got []string
	_, all := f.searchAll(query.Search{Text: text})
	for _, m := range all {
		got = append(got, strings.Join(strings.Fields(fmt.Sprintln(m.Match, m.In, m.Kind, m.Entity, m.Field, m.Value, m.Rows)), " "))
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("%q finds\n%s\nwant\n%s", text, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestSearchRanksNamesAndValuesWithoutDuckDB(t *testing.T) {
	f := newFixture(t).csv("tax", "Kind No,taxRate,note\nTAX,1,Sales tax\ntax,2,Taxi\ntax,3,Sales tax\nfee,4,Zürich\n").
		config("entities: {tax: {fields: {Kind No: {name: sort}, note: {description: Includes tax in Zurich}}}}")
	f.finds("tax", "exact entity tax 0", "exact value tax sort tax 2", "exact value tax sort TAX 1", "word field tax taxRate 0",
		"word description field tax note 0", "word value tax note Sales tax 2", "part value tax note Taxi 1")
	f.finds("zurick", "typo value tax note Zürich 1", "typo description field tax note 0")
	f.finds("kind no", "exact storedName field tax sort 0")
	f.finds("sort", "exact field tax sort 0")
	if n := f.statements.Load(); n > 0 {
		t.Errorf("%d statements were run", n)
	}

	f.refused(catalog.InvalidRequest, "search", `{"text":" \u0301"}`)
	f.refused(catalog.LimitExceeded, "search", with(`{}`, "text", strings.Repeat("é", longestSearch+1)))
	f.refused(catalog.LimitExceeded, "search", `{"text":"tax","pageSize":501}`)
	f.refused(catalog.InvalidValue, "search", `{"text":"tax","pageSize":-1}`)
	f.refused(catalog.UnknownEntity, "search", `{"text":"tax","entity":"zurick"}`)
	f.refused(catalog.InvalidPageToken, "search", with(`{"text":"sort"}`, "pageToken", f.ask("search", `{"text":"tax","pageSize":1}`).NextPageToken))
	logs := must(filepath.Glob(filepath.Join(f.dir, "usage", "*")))(t)
	if log := string(must(os.ReadFile(logs[0]))(t)); !strings.Contains(log, `"tool":"search_data"`) || strings.Contains(log, "zurick") {
		t.Errorf("the log holds\n%s", log)
	}
}

func TestAScanFindsWhatAProfileDoes(t *testing.T) {
	values := []string{
		"São Paulo", "Sao  Paulo", " sao paulo", "SA\u0303O PAULO", "Paulo\tSão", "sao\u00a0paolo", "Straße", "STRASSE", "strase 1", "Łódź", "İstanbul", "ıstanbul", "ΟΔΟΣ", "οδός",
		"東京都", "한국어", "Москва", "हिन्दी", "it's", "it’s", "50%", `a\b`, "a.b", "a\nb", "'; DROP TABLE t; --", "$1", "New York", "NewYork", "A1001", "A-1001", "A1002", "🙂 ok",
	}
	var file strings.Builder
	w := csv.NewWriter(&file)
	check(t, w.Write([]string{"id", "b", "a"}))
	for i := range 2*len(values) - 9 {
		check(t, w.Write([]string{fmt.Sprint(i), values[i%len(values)], values[(i+5)%len(values)]}))
	}
	w.Flush()
	profiled := newFixture(t).csv("t", file.String()).config("roles: {all: {rowFilters: {t: {formula: id >= 0}}}}")
	scanned := profiled.reopened(Options{Role: "all"})
	for _, text := range append(values, "paulo", "ne wyork", "kork new", "масква", "京", "s") {
		_, want := profiled.searchAll(query.Search{Text: text})
		_, got := scanned.searchAll(query.Search{Text: text, PageSize: 7})
		if !slices.Equal(got, want) || len(want) == 0 {
			t.Errorf("%q: a scan finds\n%v\nand the profile\n%v", text, got, want)
		}
	}
	if profiled.statements.Load() > 0 || scanned.statements.Load() == 0 {
		t.Error("the two did not take different ways")
	}
}

func TestSearchPagesCoverWhatTheFirstDid(t *testing.T) {
	rows := "name,kind\n" + strings.Repeat("long item ", 50) + ",other\n"
	for i := range 300 {
		rows += fmt.Sprintf("%s %d,item %d\n", map[bool]string{true: "item", false: "thing"}[i < 30], i, i%3)
	}
	f := newFixture(t).csv("t", rows).config("limits: {maxResponseBytes: 1000, searchTime: 1m}")
	first, all := f.searchAll(query.Search{Text: "item", PageSize: 500})
	if long := all[len(all)-1]; len(all) != 34 || *first.TruncatedBy != result.ByResponseBytes || !first.ResultsFinal || !long.ValueCut || !strings.HasPrefix(long.Value, "long item long") {
		t.Errorf("%+v\n%v", first, all)
	}

	f.config("limits: {searchTime: 0s}")
	if next := must(f.Search(t.Context(), query.Search{Text: "item", PageToken: *first.NextPageToken}))(t); next.Total != 34 {
		t.Errorf("with no time, a later page has a total of %d", next.Total)
	}
	hasty := must(f.Search(t.Context(), query.Search{Text: "item", PageSize: 1}))(t)
	f.config("")
	next := must(f.Search(t.Context(), query.Search{Text: "item", PageToken: *hasty.NextPageToken}))(t)
	for _, page := range []*result.Search{hasty, next} {
		if got := fmt.Sprint(page.Total, page.ResultsFinal, page.Searched.NotCovered); got != "3 false [{t timeBudget [name] 0}]" {
			t.Errorf("at %d: %s", page.Offset, got)
		}
	}
}

func TestSearchGoesOnPastAnEntityThatCannotBeRead(t *testing.T) {
	f := newFixture(t).csv("good", "a\nfig\n", "bad", "a\nfig\n").config("roles: {default: {rowFilters: {bad: {formula: gone = 1}}}}")
	page, all := f.searchAll(query.Search{Text: "fig"})
	if got := fmt.Sprint(len(all), page.ResultsFinal, page.Searched.NotCovered); got != "1 false [{bad unreadable [] 0}]" {
		t.Error(got)
	}
	f.refused(catalog.Forbidden, "search", `{"text":"fig","entity":"bad"}`)
}

func TestSearchSeesWhatIsDefined(t *testing.T) {
	const config = `
entities:
  t:
    exclude: n = 4
    fields:
      land: {recode: {UK: Britain}, nulls: [Brit]}
      size: {formula: "if(n > 1, '%s', 'small')"}
      lost: {formula: gone + 1, description: large}
    filters: {large: {formula: n > 1}}
    measures: {most: {formula: max(n), description: The largest}}
    caveats: [{text: Rough, fields: [size]}, {text: Other, fields: [n]}]
views:
  lands: {description: Large and small, entity: t, groupBy: [land], measures: [{as: largeness, formula: "if(most > 1, 'large', 'no')"}]}
`
	f := newFixture(t).csv("t", "n,land\n1,UK\n2,Britain\n3,Brit\n4,UK\n").config(fmt.Sprintf(config, "large"))
	f.finds("brit", "part value t land Britain 2")
	f.finds("uk")
	f.finds("large", "exact filter t large 0", "exact value t size large 2", "part field lands largeness 0", "word description view lands 0", "part description measure t most 0")
	for request, wants := range map[string][]string{
		`{"text":"large"}`: {
			`{"entity":"t","reason":"brokenDefinition","fields":["lost"]},{"entity":"lands","reason":"view","fields":["largeness"]}`,
			`"land":"nulls: [Brit], recode: {UK: Britain}"`, `"t.exclude":"n = 4 (leaves out 1 row)"`, `"size":"if(`, `"text":"Rough"}]`,
		},
		`{"text":"large","entity":"lands"}`: {`{"kind":"value","entity":"lands","field":"largeness","value":"large","rows":2`, `"freshness":[{"entity":"t"`},
	} {
		got := string(f.text("search", request))
		for _, want := range wants {
			if !strings.Contains(got, want) || strings.Contains(got, "Other") {
				t.Errorf("%s: want %s in\n%s", request, want, got)
			}
		}
	}
	next := with(`{"text":"large"}`, "pageToken", f.ask("search", `{"text":"large","pageSize":1}`).NextPageToken)
	f.ask("search", next)
	f.config(fmt.Sprintf(config, "larger")).refused(catalog.InvalidPageToken, "search", next)
}
