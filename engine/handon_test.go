package engine

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/marks"
)

const partSales = "day,at,shop,n\n" +
	"2025-01-15,2025-01-15T10:00:00Z,=a,1\n2025-01-16,2025-01-16T10:00:00Z,b,\n2025-02-03,2025-02-03T10:00:00Z,-c,0\n" +
	"2025-03-09,2025-03-09T10:00:00Z,b,4\n2025-03-10,2025-03-10T10:30:00Z,b,4\n"

func TestAnExportSaysAllThatItsPageDoes(t *testing.T) {
	f := newFixture(t).csv("sales", partSales)
	for request, codes := range map[string]string{
		`"groupBy":[{"field":"day","grain":"month"}]`:                                                     "[periodInPart]",
		`"groupBy":[{"field":"at","grain":"hour"}],"timeZone":"Asia/Tokyo"`:                               "[periodInPart]",
		`"groupBy":["day",{"field":"at","grain":"month"}],"timeZone":"Asia/Tokyo"`:                        "[periodInPart]",
		`"groupBy":[{"field":"day","grain":"month"},"shop"],"subtotals":true`:                             "[periodInPart textEscaped]",
		`"groupBy":[{"field":"day","grain":"month"}],"having":["count = 1"]`:                              "[]",
		`"groupBy":["shop"],"measures":[{"as":"@r","formula":"1 / sum(n)"}],"filter":"shop != '=a'"`:      "[nullBecause textEscaped]",
		`"groupBy":["shop"],"measures":[{"as":"r","formula":"1 / sum(n)"}],"filter":"shop = 'b'"`:         "[]",
		`"groupBy":["n"],"measures":["sum(n)"],"derive":[{"as":"before","formula":"previous([sum(n)])"}]`: "[nullBecause]",
		`"groupBy":["shop"],"filter":"shop = 'none'"`:                                                     "[]",
	} {
		req := must(query.Decode[query.Groups]([]byte(`{"entity":"sales",` + request + `}`)))(t)
		page := must(f.Aggregate(t.Context(), req))(t)
		lost := marks.New(req)
		for _, row := range page.Rows {
			lost.AddCSV(page, row, false)
		}
		for _, c := range page.Columns {
			lost.EscapedHeader([]catalog.Value{{Kind: catalog.String, Text: c.Name}})
		}
		var added []string
		for _, n := range lost.Notices() {
			page.Notify(n)
			added = append(added, string(n.Code))
		}
		if fmt.Sprint(added) != codes {
			t.Errorf("%s draws %v, want %s", request, added, codes)
		}
		for _, format := range []string{"csv", "parquet", "arrow"} {
			got := must(f.Export(t.Context(), req, Export{Format: format, Path: filepath.Join(t.TempDir(), "out")}))(t)
			want := page.Envelope
			if format != "csv" {
				want.Notices = slices.DeleteFunc(slices.Clone(want.Notices), func(n result.Notice) bool { return n.Code == marks.TextEscaped })
			}
			got.Freshness, want.Freshness = nil, nil
			if got, want := string(must(json.Marshal(got))(t)), string(must(json.Marshal(want))(t)); got != want {
				t.Errorf("%s as %s:\n got %s\nwant %s", request, format, got, want)
			}
		}
	}
}

func TestAPinnedCallSeesNoLaterLoadOrEdit(t *testing.T) {
	f := newFixture(t).csv("sales", partSales).config("entities: {sales: {measures: {m: {formula: sum(n)}}}}\nquestions: [{question: Q, request: {entity: sales, measures: [m]}}]")
	pinned := must(f.Pin(t.Context()))(t)
	f.csv("sales", "n\n100\n").config("entities: {sales: {measures: {m: {formula: -sum(n)}}}}")
	pinned = must(f.Pin(pinned))(t)
	saved, _, err := f.Questions(pinned)
	if err != nil || len(saved) != 1 {
		t.Fatal(saved, err)
	}
	var sums []string
	keep := func(p *result.Page) error {
		for _, row := range p.Rows {
			sums = append(sums, row.Values[0].Text)
		}
		return nil
	}
	must(f.Export(pinned, saved[0].Request, Export{Each: keep}))(t)
	check(t, keep(must(f.First(pinned, saved[0].Request, 5))(t)))
	check(t, keep(must(f.First(t.Context(), saved[0].Request, 5))(t)))
	if fmt.Sprint(sums) != "[9 9 -100]" {
		t.Errorf("the sums are %v", sums)
	}
}

func TestTheFirstRowsSayWhatFollows(t *testing.T) {
	f := newFixture(t).csv("sales", partSales).config("limits: {maxPageSize: 2, defaultPageSize: 1}")
	req := must(query.Decode[query.Rows]([]byte(`{"entity":"sales","orderBy":[{"field":"n"}]}`)))(t)
	for n, want := range map[int]string{3: "3 true true", 4: "4 true false", 9: "5 false false"} {
		p := must(f.First(t.Context(), req, n))(t)
		if got := fmt.Sprint(len(p.Rows), p.Truncated, p.TiedWithNext); got != want || p.Total != 5 || p.NextPageToken != nil {
			t.Errorf("the first %d: %s of %d, want %s", n, got, p.Total, want)
		}
	}
}

func TestAnExportEscapesTheTextThatAPageDoes(t *testing.T) {
	f := newFixture(t).parquet("t", `SELECT range AS id, CASE WHEN range > 0 THEN chr(range::INTEGER) || 'é=' ELSE '' END AS word FROM range(400)`)
	path := filepath.Join(t.TempDir(), "out.csv")
	must(f.Export(t.Context(), query.Rows{Selection: query.Selection{Entity: "t"}}, Export{Format: "csv", Path: path}))(t)
	var escaped []string
	for _, record := range must(csv.NewReader(bytes.NewReader(must(os.ReadFile(path))(t))).ReadAll())(t) {
		if word, ok := strings.CutPrefix(record[1], "'"); ok && word != "é=" {
			escaped = append(escaped, strings.TrimSuffix(word, "é="))
		}
	}
	if want := slices.Sorted(strings.SplitSeq(result.FormulaStarts, "")); !slices.Equal(escaped, want) {
		t.Errorf("escaped %q, want %q", escaped, want)
	}
}
