package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// Chance alone seldom bounds a date, buckets it and takes a trend along it.
func TestTrendsAgreeWithANaiveEvaluator(t *testing.T) {
	t.Parallel()
	g := &generator{Rand: rand.New(rand.NewPCG(*seed, 4))}
	f, tables := newFixture(t).config(randomConfig("", "")), map[string][][]*string{}
	for _, entity := range []string{"t", "u"} {
		tables[entity] = g.tableOf(entity, 25, 20)
		f.loadRows(entity, tables[entity], doubtfulField)
	}
	seen := map[string]bool{}
	for range *cases / 4 {
		n, req := newNaive(tables), must(query.Decode[query.Groups]([]byte(g.trend())))(t)
		items, _ := n.groups(req)
		want := n.answer("aggregate", req, items)
		f.agrees(want)
		for _, code := range []catalog.NoticeCode{result.OutsideData, result.PartialPeriod, result.StartsAtFilter} {
			seen[string(code)] = seen[string(code)] || want.isDue(code)
		}
		const reason = string(result.PreviousFilteredOut)
		seen[reason] = seen[reason] || slices.ContainsFunc(items, func(item *record) bool { return item.cells["x2"].why == reason })
	}
	for what, was := range seen {
		if !was && *seed == 0 && *cases >= defaultCases {
			t.Errorf("no random request drew %s", what)
		}
	}
}

// trend returns a request for a window along the buckets of a date that is bounded.
func (g *generator) trend() string {
	date := oneOf(g, "day", "at", "ts", "parent.day")
	bound := func() string {
		return oneOf(g, slices.Concat(samples[catalog.Date], []string{"2024", "2025", "2025-01", "2025-03", "2025-11"})...)
	}
	filter := fmt.Sprintf(oneOf(g, "%s >= '%[2]s'", "%s > '%[2]s'", "%s <= '%[2]s'", "%s between '%s' and '%s'", "%s in ('%s', '%s')", "%s < '%s' or %[1]s > '%[3]s'"), date, bound(), bound())
	window := fmt.Sprintf(oneOf(g, "change(x1%s)", "percentChange(x1%s)", "change(x1, 2%s)", "previous(x1%s)", "runningSum(x1%s)"), oneOf(g, "", "", " by x0 desc"))
	grain, dating := oneOf(g, "year", "quarter", "month", "week", "day", "fiscalYear", "fiscalQuarter"), g.dating("t")
	return fmt.Sprintf(`{"entity":"t","filter":%q,"groupBy":[{"as":"x0","field":%q,"grain":%q}],"measures":[{"as":"x1","formula":"count()"}],
		"derive":[{"as":"x2","formula":%q}],"timeZone":%q,"calendar":{"weekStart":%q,"fiscalYearStart":%d,"timeZone":%q}}`,
		filter, date, grain, window, dating.TimeZone, dating.Calendar.WeekStart, dating.Calendar.FiscalYearStart, dating.Calendar.TimeZone)
}
