package document

import (
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/engine/query"
)

func TestAWidePageSaysWhatItLeftOut(t *testing.T) {
	p := pageOf(slices.Repeat([]string{"string s"}, 1000), slices.Repeat([][]string{make([]string, 1000)}, 251)...)
	if body := ask(t, query.Rows{}, p, PageRows).HTML(); !strings.Contains(body, "Only the first 250 of 251 rows are here; 1 is left out") || strings.Count(body, "<td") != PageCells {
		t.Errorf("%d cells follow %.300s", strings.Count(body, "<td"), body)
	}
}

func TestAWholeAnswerHasNoCaveats(t *testing.T) {
	req, p := groupsOf(1, []string{"string shop", "integer n"}, []string{"a", "1"})
	if body := ask(t, req, p, 1).HTML(); strings.Contains(body, "caveats") || strings.Contains(body, "left out") {
		t.Error(body)
	}
}

func TestNumbersAreWrittenForAReader(t *testing.T) {
	req, p := groupsOf(1, []string{"integer year", "integer n", "float share", "float scaled", "float growth", "decimal sum"},
		[]string{"2025", "-1234567", "0.35", "35.126", "-0.004", "12345678901234567890.50"}, []string{"2026", "2", "0.65", "NaN", "25", "7"})
	req.Derive = []query.Derive{{As: "share", Op: "shareOfTotal"}, {As: "scaled", Formula: "shareOfTotal(n) * abs(100)"}, {As: "growth", Formula: "percentChange(n)"}}
	table, rounded := displayOf(ask(t, req, p, 2)).plain()
	want := [][]string{{"2025", "-1,234,567", "35.0%", "35.13", "-0.004%", "12,345,678,901,234,567,890.50", "1"}, {"2026", "2", "65.0%", "NaN", "25.0%", "7.00", "1"}}
	if !slices.EqualFunc(table.Rows, want, slices.Equal) || !rounded {
		t.Errorf("got %q, rounded: %v", table.Rows, rounded)
	}
}
