package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// trapped holds SQL for an entity with each kind of trap, and for some that lead to them.
var trapped = map[string]string{
	"sales": `SELECT * FROM (VALUES ('North', 2023, 10), ('South', 2023, 20), ('West', 2023, 15), ('Total', 2023, 45),
		('North', 2024, 11), ('South', 2024, 22), ('West', 2024, 17), ('Total', 2024, 50)) t(region, year, amount)`,
	"payments": `SELECT i AS paymentId, i % 3 AS shopId, i * 7 % 31 AS paid, [i, i] AS tags FROM (SELECT * FROM range(30) UNION ALL SELECT * FROM range(3)) t(i)`,
	"tickets":  `SELECT CASE i WHEN 9 THEN 0 ELSE i END AS number, CASE WHEN i < 5 THEN 'open' ELSE 'closed' END AS state, i + 1 AS hours FROM range(10) t(i)`,
	"guests": `SELECT i AS guestId, 2000 + i % 2 AS year, CASE WHEN i < 6 THEN 'actor' WHEN i = 6 THEN 'Actor' WHEN i = 8 THEN ' ACTOR' WHEN i < 12 THEN 'writer' ELSE 'NA' END AS job
		FROM range(14) t(i)`,
	"readings": `SELECT i AS readingId, CASE WHEN i < 20 THEN 'east' ELSE 'west' END AS site, CASE WHEN i < 3 THEN -999 ELSE i END AS heat, i AS wind FROM range(40) t(i)`,
	"salaries": `SELECT i AS salaryId, ['USD', 'USD', 'JPY'][i % 3 + 1] AS currency, ['a', 'b'][i % 2 + 1] AS team, 100 + i AS salary FROM range(12) t(i)`,
	"rates":    `SELECT * FROM (VALUES ('USD', 1.00), ('JPY', 0.01)) t(code, worth)`,
	"gifts":    `SELECT i AS giftId, i % 2 AS fund, CASE i WHEN 4 THEN 1000000 ELSE 10 + i END AS amount FROM range(40) t(i)`,
	"shops":    `SELECT i AS shopId, i + 2 AS readingId, i + 5 AS guestId FROM range(3) t(i)`,
}

const trappedConfig = `
entities:
  tickets: {key: [number]}
  readings: {fields: {heat: {description: "Degrees Celsius, at noon"}}}
  payments: {relationships: {shop: {to: shops, keys: {shopId: shopId}, inverse: payments}}}
  shops: {relationships: {reading: {to: readings, keys: {readingId: readingId}}, guest: {to: guests, keys: {guestId: guestId}}}}
`

func (f *fixture) trapped(names ...string) *fixture {
	for _, name := range names {
		f.parquet(name, trapped[name])
	}
	return f
}

func TestFindings(t *testing.T) {
	t.Parallel()
	f := newFixture(t).config(trappedConfig).trapped(slices.Sorted(maps.Keys(trapped))...).csv(
		"costs", "item,cost\nrent,30\npower,11\nSubtotal,41\nwater,4\n",
		"sums", "a,b\n1,10\n2,20\n3,30\n4,45\n10,105\n",
	)
	f.runGolden("findings.txt")
}

func TestEachFixSilencesItsNotice(t *testing.T) {
	t.Parallel()
	f := newFixture(t).config(trappedConfig).trapped("sales", "payments", "tickets", "guests", "readings", "salaries", "gifts").
		csv("sums", "a,b\n1,10\n2,20\n3,30\n4,45\n10,105\n", "odd", "the [label],n\nit's,1\nb,2\nc,4\n\"All 'of' \"\"it\"\"\",7\nd,0\n")
	for _, c := range []struct{ entity, filter, measure, want string }{
		{"sales", "", "sum(amount)", "95"},
		{"sums", "", "sum(b)", "105"},
		{"odd", "", "sum(n)", "7"},
		{"payments", "", "count()", "30"},
		{"tickets", "", "count()", "9"},
		{"guests", "job = 'actor'", "count()", "8"},
		{"guests", "job != 'actor'", "count()", "6"},
		{"guests", "not (job = 'actor')", "count()", "6"},
		{"guests", "job in ('actor', 'writer')", "count()", "12"},
		{"readings", "", "min(heat)", "3"},
		{"salaries", "", "max(salary)", "110"},
		{"gifts", "", "sum(amount)", "1166"},
	} {
		ask := func(filter string) reply {
			return f.ask("aggregate", with(`{"entity":"`+c.entity+`","measures":[{"as":"n","formula":"`+c.measure+`"}]}`, "filter", query.Filter{Formula: filter}))
		}
		mended := func(how string, r reply) {
			if len(r.Notices) > 0 || !strings.HasPrefix(r.items(), `{"n":`+c.want+`,`) {
				t.Errorf("%s with %s: want %s and no notice, got %s", c.entity, how, c.want, r.text)
			}
		}
		r := ask(c.filter)
		if len(r.Notices) != 1 || r.Notices[0].Fix == nil {
			t.Errorf("%s: want one notice with a fix, got %s", c.entity, r.text)
			continue
		}
		fix := r.Notices[0].Fix
		mended(fix.Filter, ask(fix.Filter))
		if fix.Config != "" {
			f.config(fix.Config)
			mended(fix.Config, ask(c.filter))
		}
		f.config("entities: {" + c.entity + ": {expect: [" + string(r.Notices[0].Code) + "]}}")
		if r := ask(c.filter); len(r.Notices) > 0 {
			t.Errorf("%s is expected, but got %s", c.entity, r.text)
		}
		f.config(trappedConfig)
	}
}

func TestAnUnpivotOfManyFieldsHasOneNoticeWhoseFixWorks(t *testing.T) {
	t.Parallel()
	fields := make([]string, 210)
	for i := range fields {
		fields[i] = fmt.Sprintf("CASE WHEN i < 2 THEN -999 ELSE i END AS f%d", i)
	}
	f := newFixture(t).parquet("t", "SELECT i AS id, "+strings.Join(fields, ", ")+" FROM range(22) t(i)")
	ask := func(filter string) reply {
		return f.ask("aggregate", with(`{"entity":"t","unpivot":{"except":["id"]},"measures":["avg(value)"]}`, "filter", query.Filter{Formula: filter}))
	}
	for filter, rows := range map[string]int64{"": 420, "name = 'f209'": 2} {
		if r := ask(filter); len(r.Notices) != 1 || r.Notices[0].Rows != rows || r.Notices[0].Fix.Filter != "value != -999" {
			t.Errorf("%q: got %s", filter, r.text)
		}
	}
	if r := ask("value != -999"); len(r.Notices) > 0 || !strings.HasPrefix(r.items(), `{"avg(value)":11.5,`) {
		t.Errorf("with the fix: %s", r.text)
	}
}

func TestNoticesThatDoNotFitAreNamedAsTheCause(t *testing.T) {
	t.Parallel()
	f := newFixture(t).config("limits: {maxResponseBytes: 1024}").
		parquet("t", "SELECT i AS id, x AS a, x AS b, x AS c FROM (SELECT i, CASE WHEN i < 2 THEN -999 ELSE i END AS x FROM range(22) t(i))")
	_, err := f.Ask(t.Context(), "aggregate_entity", []byte(`{"entity":"t","measures":["sum(a)","sum(b)","sum(c)"]}`))
	if err == nil || catalog.AsError(err).Code != catalog.LimitExceeded || !strings.Contains(err.Error(), "its notices") {
		t.Errorf("got %v", err)
	}
}

func TestTheSizeOfASnapshotIsInEveryAnswer(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, c := range []struct {
		rows  int
		want  string
		final bool
	}{{65535, "possiblyCut rows 65535", false}, {32768, "", true}, {19, "snapshotShrank rows 19", true}, {1, "", true}} {
		f.parquet("t", fmt.Sprintf("SELECT * FROM range(%d) t(id)", c.rows))
		for _, tool := range []string{"query", "aggregate"} {
			r := f.ask(tool, `{"entity":"t"}`)
			if got := strings.Join(strings.Fields(strings.Join(mapped(r.Notices, factOf), " ")), " "); got != c.want || r.final(t) != c.final {
				t.Errorf("%s of %d rows: got %q, want %q, in %s", tool, c.rows, got, c.want, r.text)
			}
		}
	}
}

func TestExclude(t *testing.T) {
	t.Parallel()
	newFixture(t).trapped("sales", "guests", "shops", "rates", "tickets", "gifts").trapped("sales").config(`
entities:
  sales: {exclude: "region = 'Total'"}
  guests: {exclude: "job in ('NA', 'Actor')", fields: {job: {sensitivity: sensitive}}}
  shops: {relationships: {guest: {to: guests, keys: {guestId: guestId}}}}
  rates: {exclude: "price > 1"}
  tickets: {exclude: "hours > 8"}
  gifts: {exclude: "amount = 'secret'", fields: {amount: {sensitivity: sensitive}}}
roles:
  default: {rowFilters: {tickets: "hours != 10"}}
`).runGolden("exclude.txt")
}

// One store has every trap in what the role can't see, and the other has none.
func TestNoFindingComesOfWhatARoleCannotSee(t *testing.T) {
	t.Parallel()
	const config = `
entities:
  t: {key: [id], fields: {pin: {sensitivity: sensitive}, currency: {sensitivity: sensitive}}}
  u: {fields: {pin: {sensitivity: sensitive}, currency: {sensitivity: sensitive}}}
roles: {default: {rowFilters: {t: "open"}}}`
	const seen = `SELECT i AS id, true AS open, CASE WHEN i < 2 THEN 'NA' ELSE 'r' || i %% 5 END AS region, 10 + i AS amount, DATE '2020-01-01' + to_months(i::INT) AS day, %s AS pin, %s AS currency FROM range(40) t(i)`
	plain, dirty := fmt.Sprintf(seen, "'p' || i", "'USD'"), fmt.Sprintf(seen, "['Total', 'NA', 'x', 'X'][i % 4 + 1]", "['USD', 'JPY'][i % 2 + 1]")
	a := newFixture(t).config(config).parquet("t", plain).parquet("u", plain).parquet("t", plain)
	b := newFixture(t).config(config).parquet("t", dirty+" UNION ALL SELECT 0, false, 'x', 1, NULL, 'x', 'x' FROM range(500)").parquet("u", dirty)
	b.parquet("t", dirty+` UNION ALL SELECT 1, false, ['R1', 'NA', 'Total'][i % 3 + 1], CASE WHEN i = 2 THEN 9000000 WHEN i < 5 THEN -999 ELSE 5 END,
		DATE '2024-01-01' + to_months(i::INT // 2), 'x', 'x' FROM range(24) t(i)`)
	for _, entity := range []string{"t", "u"} {
		if got := a.answersLike(b, "describe", `{"entity":"`+entity+`","fields":["region","amount","day"]}`); !strings.Contains(got, `"value":"NA"`) {
			t.Errorf("what the role does see was not found: %s", got)
		}
		for _, request := range []string{`"measures":["sum(amount)"]`, `"groupBy":["region","year(day)"]`, `"filter":"region = 'r1' or amount is null"`} {
			a.answersLike(b, "aggregate", `{"entity":"`+entity+`",`+request+`}`)
		}
	}
	owner := b.reopened(Options{Role: "owner"})
	all := string(owner.text("describe", `{"entity":"t"}`))
	for _, code := range []catalog.NoticeCode{catalog.TotalRows, catalog.DuplicateKey, catalog.SpellingVariants, catalog.MixedUnits, catalog.GapInData, catalog.SnapshotShrank} {
		if !strings.Contains(all, `"code":"`+string(code)+`"`) {
			t.Errorf("the owner is not told of %s, so the stores may not differ in it", code)
		}
	}
}

func TestAnAnswerThatNoFindingBearsOnPaysNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t).trapped("sales", "payments", "guests", "readings", "salaries", "gifts")
	cost := func(request string) string {
		before := f.statements.Load()
		f.ask("aggregate", request)
		sent := f.statements.Load() - before
		return fmt.Sprint(sent, " statements, the first being\n", must(f.Explain(t.Context(), must(query.Decode[query.Groups]([]byte(request)))(t)))(t).SQL)
	}
	for entity, request := range map[string]string{
		"sales":    `"groupBy":["region"],"measures":["sum(amount)"]`,
		"payments": `"groupBy":["shopId"],"measures":["max(paid)"]`,
		"guests":   `"filter":"job = 'writer'","groupBy":["year"]`,
		"readings": `"groupBy":["site"],"measures":["avg(wind)"]`,
		"salaries": `"filter":"currency = 'USD'","measures":["sum(salary)"]`,
		"gifts":    `"measures":["median(amount)"]`,
	} {
		request = `{"entity":"` + entity + `",` + request + `}`
		f.config("")
		found := cost(request)
		f.config("entities: {" + entity + ": {expect: [totalRows, duplicateRows, spellingVariants, placeholderValues, mixedUnits, dominantValue]}}")
		if without := cost(request); found != without {
			t.Errorf("%s takes %s\nand with its findings expected %s", request, found, without)
		}
	}
}
