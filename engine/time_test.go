package engine

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// series loads an entity with a row for each of some dates that passes a test.
func (f *fixture) series(name, from, to, step, where string) *fixture {
	return f.parquet(name, `SELECT d::DATE AS day, 10 AS n, row_number() OVER (ORDER BY d) AS id
		FROM generate_series(DATE '`+from+`', DATE '`+to+`', INTERVAL `+step+`) AS t(d) WHERE `+where)
}

func TestTime(t *testing.T) {
	t.Parallel()
	const notAugust = "strftime(d, '%Y-%m') <> '2021-08'"
	newFixture(t).
		series("daily", "2024-01-10", "2024-04-10", "1 DAY", "true").
		series("weekdays", "2024-01-01", "2024-08-30", "1 DAY", "isodow(d) < 6").
		series("weekly", "2024-01-06", "2024-06-29", "7 DAY", "true").
		series("monthly", "2020-01-01", "2022-12-01", "1 MONTH", "true").
		series("monthEnds", "2020-01-01", "2022-11-30", "1 DAY", "d = last_day(d)").
		series("yearly", "2001-01-01", "2017-01-01", "1 YEAR", "true").
		series("broken", "2020-01-01", "2022-12-01", "1 MONTH", notAugust).
		series("closed", "2020-01-01", "2022-12-01", "1 MONTH", notAugust).
		series("scoped", "2020-01-01", "2022-12-01", "1 MONTH", notAugust).
		csv("notes", "noteId,readingId\n1,1\n2,30\n").config(`
entities:
  closed: {fields: {day: {expect: [gapInData]}}}
  notes: {relationships: {reading: {to: broken, keys: {readingId: id}}}}
roles:
  default: {rowFilters: {scoped: "day >= '2021-01-01'"}}
`).runGolden("time.txt")
}

func TestTheFixOfAGapSilencesIt(t *testing.T) {
	t.Parallel()
	f := newFixture(t).series("t", "2020-01-01", "2022-12-01", "1 MONTH", "strftime(d, '%Y-%m') <> '2021-08'")
	const request = `{"entity":"t","groupBy":["year(day)"]}`
	r := f.ask("aggregate", request)
	if len(r.Notices) != 1 || r.Notices[0].From != "2021-08-01" || r.Notices[0].To != "2021-08-31" || r.final(t) {
		t.Fatalf("got %s", r.text)
	}
	if r = f.config(r.Notices[0].Fix.Config).ask("aggregate", request); len(r.Notices) > 0 || !r.final(t) || !strings.Contains(string(r.text), `"step":"month"`) {
		t.Errorf("got %s", r.text)
	}
}

func TestTimeInPublicData(t *testing.T) {
	corpus := os.Getenv("CANDOR_CORPUS")
	if corpus == "" {
		t.Skip("CANDOR_CORPUS is not set")
	}
	f := newFixture(t)
	for _, name := range []string{"iowa-electricity", "co2-concentration"} {
		f.load(must(filepath.Glob(filepath.Join(corpus, name, "*.csv")))(t)...)
	}
	r := f.ask("aggregate", `{"entity":"iowa-electricity","filter":"year between '2016' and '2017'","groupBy":["year(year)"],
		"measures":[{"as":"made","formula":"sum(net_generation)"}],"derive":["change(made)"]}`)
	if !r.final(t) || strings.Contains(r.items(), result.DataThroughNote) {
		t.Errorf("2017 is a whole year, and got %s", r.text)
	}
	r = f.ask("aggregate", `{"entity":"co2-concentration","filter":"year(Date) = 1964"}`)
	if !slices.ContainsFunc(r.Notices, func(n result.Notice) bool { return n.Code == catalog.GapInData && n.From == "1964-02-01" }) {
		t.Errorf("1964 has a gap, and got %s", r.text)
	}
}

func (r reply) final(t *testing.T) bool {
	var got struct{ ResultsFinal bool }
	check(t, json.Unmarshal(r.text, &got))
	return got.ResultsFinal
}
