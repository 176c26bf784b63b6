package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// numbers yields 1 to n.
func numbers(n ir.Int) (ir.Node, ir.Expr) {
	rows := ir.Builder{Node: &ir.Aggregate{}}
	number := rows.Column("n", ir.Apply(ir.Series, ir.Integer, ir.Int(1), n))
	return rows.Node, number
}

func TestAnOptionalCheckLeavesTimeForTheAnswer(t *testing.T) {
	db := must(duck.Open(t.Context(), duck.Settings{Scratch: t.TempDir(), Memory: 1e9}))(t)
	defer db.Close()
	pg := &pager.Pager{Held: new(pager.Held), Run: func(ctx context.Context, s sqlgen.Statement) (*duck.Table, error) {
		if strings.Contains(s.SQL, "(1234)") {
			s.SQL = "SELECT count(*) FROM range(1000000000000000) WHERE hash(range) = 1"
		}
		return db.Query(ctx, s.SQL)
	}}
	defer pg.Held.Clear()
	count := func(n ir.Int, optional bool) *disclose.Check {
		rows, _ := numbers(n)
		return &disclose.Check{Statement: ir.Summary(rows, ir.CountOf(nil)), Optional: optional}
	}
	ctx, cancel := context.WithTimeout(t.Context(), optionalTime) // the whole allowance would be too much
	defer cancel()
	checks := []*disclose.Check{count(1234, true), count(1234, true), count(7, false)}
	check(t, runChecks(ctx, pg, slices.Values(checks)))
	if !checks[0].Skipped || !checks[1].Skipped || checks[2].Skipped || checks[2].Rows[0][0].Text != "7" {
		t.Errorf("got %+v, %+v and %+v", checks[0], checks[1], checks[2])
	}
}

func TestReadingAheadIsBoundedByBytes(t *testing.T) {
	db := must(duck.Open(t.Context(), duck.Settings{Scratch: t.TempDir(), Memory: 1e9}))(t)
	defer db.Close()
	for _, rowBytes := range []ir.Int{4000, 100_000} { // a page of the larger is too much to hold
		var fetched []int64
		pg := &pager.Pager{Held: new(pager.Held), Room: 32000, Run: func(ctx context.Context, s sqlgen.Statement) (*duck.Table, error) {
			table, err := db.Query(ctx, s.SQL)
			if err == nil {
				fetched = append(fetched, table.Bytes())
			}
			return table, err
		}}
		from, n := numbers(2000)
		body := ir.Apply("repeat", ir.Text, ir.Apply("left", ir.Text, ir.Convert(n, ir.Text), ir.Int(1)), rowBytes)
		for offset := range int64(10) {
			pg.Later = offset > 0
			must(pg.Fetch(t.Context(), ir.Select{From: from, Values: []ir.Expr{body}}, offset, 400))(t).Release()
		}
		if pg.Held.Clear(); len(fetched) > 2 || len(fetched) == 2 && fetched[1] > 10<<20 {
			t.Errorf("rows of %d bytes were fetched in %d bytes", rowBytes, fetched)
		}
	}
}

func TestSmallRowsAfterLargeOnesFillTheirPage(t *testing.T) {
	f := newFixture(t).parquet("t", "SELECT range AS id, repeat('a ', CASE WHEN range < 4 THEN 2000000 ELSE 1 END) AS body FROM range(204)")
	first := f.ask("query", `{"entity":"t","pageSize":4}`)
	var sizes []int
	for r := first; r.Truncated; sizes = append(sizes, r.Returned) {
		r = f.ask("query", with(`{"entity":"t","pageSize":100}`, "pageToken", *r.NextPageToken))
	}
	if want := []int{1, 1, 1, 100, 100}; !slices.Equal(sizes, want) {
		t.Errorf("the later pages have %d rows, want %d", sizes, want)
	}
}

func TestAWideComparisonFindsEachChange(t *testing.T) {
	f := newFixture(t)
	var same []string
	for i := range 120 {
		same = append(same, fmt.Sprintf("CASE WHEN id %% 2 = 0 THEN %d END AS f%[1]d", i))
	}
	load := func(rows string) {
		f.parquet("t", "SELECT id, n, "+strings.Join(same, ", ")+", x::DOUBLE AS x, word FROM (VALUES "+rows+") AS r(id, n, x, word)")
	}
	load("(1, 1, '0', 'a'), (2, NULL, 'nan', NULL), (3, NULL, '1', 'a'), (4, 1, '0', ''), (5, 1, NULL, 'a'), (6, 1, '1', 'a')")
	load("(1, 1, '-0', 'a'), (2, NULL, 'nan', NULL), (3, 0, '1', 'a'), (4, 1, '-0', NULL), (5, 1, 'nan', 'A'), (6, 1, '1', 'a')")
	want := `{"change":"changed","key":{"id":3},"before":{"n":null},"after":{"n":0}}
{"change":"changed","key":{"id":4},"before":{"word":""},"after":{"word":null}}
{"change":"changed","key":{"id":5},"before":{"x":null,"word":"a"},"after":{"x":"NaN","word":"A"}}`
	for _, request := range []string{`{"entity":"t"}`, `{"entity":"t","fields":["n","x","word"]}`} {
		if got := f.ask("compare", request).items(); got != want {
			t.Errorf("%s gave\n%s", request, got)
		}
	}
	f.config("limits: {maxResponseBytes: 2500}")
	r := f.ask("compare", `{"entity":"t"}`)
	if types := `"types":{"id":"integer","n":"integer","x":"float","word":"string"}`; r.items() != want || !strings.Contains(string(r.text), types) {
		t.Errorf("with no room for every type, got %s", r.text)
	}
}

func TestPagesOfAWideComparisonAgreeWithItsExport(t *testing.T) {
	for _, key := range []string{"range", "range // 4"} { // the second identifies no row
		f := newFixture(t)
		var same []string
		for i := range 110 {
			same = append(same, fmt.Sprintf("nullif(id %% 3, %d) AS f%d", i%4, i))
		}
		for _, load := range [][2]string{{"id AS retyped, 1 AS gone, 5 AS n", "0, 16"}, {"id::DOUBLE AS retyped, 2 AS fresh, nullif(5, id) AS n", "3, 23"}} {
			f.parquet("t", fmt.Sprintf("SELECT id, %s, %s FROM (SELECT %s AS id FROM range(%s))", strings.Join(same, ", "), load[0], key, load[1]))
		}
		var paged, exported []string
		for _, r := range pages(t, func(token string) reply {
			return f.ask("compare", with(`{"entity":"t","pageSize":6}`, "pageToken", token))
		}, itemCount) {
			paged = append(paged, strings.Split(r.items(), "\n")...)
		}
		must(f.Export(t.Context(), query.Changes{Entity: "t"}, Export{Each: func(page *result.Page) error {
			for _, row := range page.Rows {
				exported = append(exported, string(page.AppendRow(nil, row)))
			}
			return nil
		}}))(t)
		if want := map[string]int{"range": 11, "range // 4": 10}[key]; len(paged) != want || !slices.Equal(paged, exported) {
			t.Errorf("by %s, %d changes are paged as\n%.300s\nand exported as\n%.300s", key, len(paged), paged, exported)
		}
	}
}

func TestAStringThatWasNotSearchedForSaysSo(t *testing.T) {
	f := newFixture(t).parquet("t", "SELECT 'n' || range AS id FROM range(200000)")
	var absent []string
	for i := range 20 {
		absent = append(absent, fmt.Sprintf("'n%dx'", 1000+i))
	}
	notices := f.ask("query", with(`{"entity":"t"}`, "filter", "id in ('n1', "+strings.Join(absent, ", ")+")")).Notices
	if len(notices) != len(absent) || notices[len(notices)-1].DidYouMean != nil {
		t.Fatalf("got %+v", notices)
	}
	for _, n := range notices {
		if skipped := strings.Contains(n.Message, "not looked for"); skipped != (n.DidYouMean == nil) || !skipped && len(n.DidYouMean) == 0 {
			t.Errorf("got %+v", n)
		}
	}
}
