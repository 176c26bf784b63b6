package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

const meaningConfig = `
entities:
  orders:
    relationships: {customer: {to: customers, keys: {customerId: customerId}, inverse: orders}}
    fields:
      Cust No: {name: customerId}
      total: {unit: EUR, description: Includes tax}
      tax: {unit: EUR}
      net: {formula: total - tax, description: Without tax}
      share: {formula: total / sum(total per customerId)}
      home: {formula: customer.country}
      lost: {formula: total - discount}
      a: {formula: b + 1}
      b: {formula: a + 1}
    filters:
      real: {formula: "status != 'Cancelled'"}
      recent: {formula: "day >= '2025-02-10'"}
      biggest: {formula: total = max(total per customerId)}
    measures:
      revenue: {formula: sum(net where real), description: What we keep}
      perOrder: {formula: revenue / count(where real), unit: EUR}
      flat: {formula: total}
    caveats:
      - {text: Refunds are booked a month late, fields: [tax]}
  customers:
    fields:
      country: {recode: {UK: United Kingdom, GB: United Kingdom}, nulls: ["?"]}
      age: {nulls: [-999, NA]}
      tier: {recode: {1: gold, 2: silver}}
      unknown: {formula: "if(age is null, 1, 0)"}
    filters: {british: {formula: "country = 'United Kingdom'"}, foreign: {formula: "not british"}}
    measures: {people: {formula: count()}}
  balances:
    fields:
      balance: {additive: [account]}
      rate: {additive: false}
      paid: {unitField: kind}
    caveats: [{text: Closed accounts are left out}]
views:
  spend: {description: By customer, entity: orders, groupBy: [{field: customerId}], measures: [{formula: revenue}]}
  top: {entity: spend, orderBy: [{field: revenue, direction: desc}], limit: 1}
  open: {entity: orders, filter: "status = 'Open'"}
  wide: {entity: orders, groupBy: [customerId, status], pivot: status}
  stale:
    entity: orders
    measures:
      - formula: sum(total) + sum(gone)
  loop: {entity: loop}
questions:
  - {question: Revenue by month, request: {entity: orders, groupBy: [{field: day, grain: month}], measures: [{formula: revenue}]}}
  - {question: "Who spends most?", request: {entity: spend, orderBy: [{field: revenue, direction: desc}], pageSize: 1}}
  - {question: "What is gone?", request: {entity: orders, fields: [gone]}}
`

func newMeaningFixture(t *testing.T) *fixture {
	return newFixture(t).config(meaningConfig).csv(
		"orders", `orderId,Cust No,status,total,tax,day
1,1,Open,120.00,20.00,2025-01-01
2,1,Shipped,60.00,10.00,2025-02-05
3,2,Cancelled,240.00,40.00,2025-02-20
4,2,Open,12.00,2.00,2025-03-31
5,9,Shipped,36.00,6.00,2025-03-15
`,
		"customers", "customerId,country,age,tier\n1,UK,30,1\n2,GB,-999,2\n3,France,50,3\n4,?,40,1\n",
		"balances", "account,month,balance,rate,paid,kind\na,2025-01-01,10,1.5,1,x\nb,2025-01-01,20,2.5,2,y\na,2025-02-01,11,1.5,3,x\nb,2025-02-01,21,2.0,4,y\n",
	)
}

var meaningParts = regexp.MustCompile(`"(definitions|units)":\{(?:[^"}]|"(?:[^"\\]|\\.)*")*\}`)

func TestNamedMeaning(t *testing.T) {
	t.Parallel()
	newMeaningFixture(t).runGolden("meaning.txt")
}

func TestCheckingDefinitions(t *testing.T) {
	t.Parallel()
	got := must(newMeaningFixture(t).CheckDefinitions(t.Context()))(t)
	lines := mapped(got.Problems, func(p *catalog.Error) string {
		return regexp.MustCompile(`line \d+, the \w+ "[^"]+"`).FindString(p.Message)
	})
	want := []string{
		`line 12, the field "lost"`, `line 13, the field "a"`, `line 22, the measure "flat"`, `line 48, the view "loop"`, `line 47, the view "stale"`, `line 52, the question "What is gone?"`,
	}
	if got.Definitions != 16 || got.Views != 6 || got.Questions != 3 || !slices.Equal(lines, want) {
		t.Errorf("got %+v: %q", got, lines)
	}
}

func TestADefinitionCostsNoMoreThanWritingItOut(t *testing.T) {
	t.Parallel()
	f := newMeaningFixture(t)
	work := func(request string) string {
		sql := must(f.Explain(t.Context(), must(query.Decode[query.Groups]([]byte(request)))(t)))(t).SQL
		return fmt.Sprint(strings.Count(sql, "FROM db_"), " scans, ", strings.Count(sql, "JOIN"), " joins, ", strings.Count(sql, "OVER"), " windows: ", f.ask("aggregate", request).items())
	}
	for named, written := range map[string]string{
		`{"entity":"orders","filter":"recent","measures":[{"as":"n","formula":"revenue"}]}`: `{"entity":"orders","filter":"day >= '2025-02-10'","measures":[{"as":"n","formula":"sum(total - tax where status != 'Cancelled')"}]}`,
		`{"entity":"orders","groupBy":[{"as":"c","formula":"home"}]}`:                       `{"entity":"orders","groupBy":[{"as":"c","formula":"customer.country"}]}`,
		`{"entity":"spend","measures":["max(revenue)"]}`:                                    `{"with":[{"as":"s","entity":"orders","groupBy":["customerId"],"measures":[{"as":"revenue","formula":"sum(total - tax where status != 'Cancelled')"}]}],"entity":"s","measures":["max(revenue)"]}`,
	} {
		if got, want := work(named), work(written); got != want {
			t.Errorf("%s takes %s\nand written out %s", named, got, want)
		}
	}
}

func TestAnEditEndsOnlyTheTokensThatItWouldChange(t *testing.T) {
	t.Parallel()
	f := newMeaningFixture(t)
	for _, c := range []struct {
		request, from, to string
		ends              bool
	}{
		{`{"entity":"orders","fields":["orderId"],"filter":"real"}`, "'Cancelled'", "'Open'", true},
		{`{"entity":"orders","fields":["orderId"],"filter":"real"}`, "total - tax", "total + tax", false},
		{`{"entity":"spend"}`, "total - tax", "total + tax", true},
		{`{"entity":"open","fields":["orderId"]}`, "status = 'Open'", "status != 'Open'", true},
		{`{"entity":"spend"}`, "What we keep", "Ours", false},
		{`{"entity":"customers","fields":["country"]}`, "GB: United Kingdom", "GB: Britain", true},
		{`{"entity":"customers","fields":["age"]}`, "GB: United Kingdom", "GB: Britain", false},
		{`{"entity":"balances"}`, "limit: 1", "limit: 2", false},
	} {
		request := with(c.request, "pageSize", 1)
		token := *f.config(meaningConfig).ask("query", request).NextPageToken
		r := f.config(strings.Replace(meaningConfig, c.from, c.to, 1)).try("query", with(request, "pageToken", token))
		if ended := r.Error != nil && r.Error.Code == catalog.InvalidPageToken; ended != c.ends || !ended && r.Error != nil {
			t.Errorf("%s, after %s became %s: %s", c.request, c.from, c.to, r.text)
		}
	}
}

// The two stores differ in what the role can't see, and so do the definitions that read it.
func TestNoDefinitionShowsWhatARoleCannotSee(t *testing.T) {
	t.Parallel()
	const config = `
entities:
  staff:
    relationships: {file: {to: files, keys: {id: id}}}
    exclude: gone
    fields:
      Pay: {name: salary, sensitivity: sensitive, recode: {SECRET: 1}}
      grade: {name: band}
      band: {sensitivity: secret}
      bonus: {formula: salary * SECRET, description: SECRET}
      private: {formula: id * SECRET, sensitivity: sensitive}
      note: {formula: file.text || 'SECRET'}
      stale: {formula: "nopeSECRET + [Pay]"}
      hours: {unitField: band, additive: [band]}
    filters: {rich: {formula: bonus > SECRET}, gone: {formula: id = 9 and Pay > SECRET}, near: {formula: "site = 'EU'"}}
    measures: {payroll: {formula: sum(Pay) + SECRET}, heads: {formula: count()}}
    caveats: [{text: SECRET, fields: [id, Pay]}, {text: SECRET, fields: [id, bonus]}]
views:
  paid: {description: SECRET, entity: staff, filter: salary > SECRET}
  onPaid: {entity: paid, fields: [id], limit: SECRET}
  filed: {entity: files, limit: SECRET}
  everyone: {entity: staff}
  brokenFirst: {description: SECRET, entity: staff, filter: nope > 1 and bonus > SECRET}
questions:
  - {question: SECRET, request: {entity: staff, filter: nope > 1, fields: [Pay]}}
  - {question: SECRET, request: {entity: staff, measures: [payroll]}}
  - {question: Heads, request: {entity: staff, measures: [heads]}}
roles: {default: {entities: [staff], rowFilters: {staff: near}}}`
	store := func(secret, rows, hidden string) *fixture {
		return newFixture(t).config(strings.ReplaceAll(config, "SECRET", secret)).csv("staff", "id,site,Pay,grade,hours\n"+rows, hidden, "id,text\n1,x\n")
	}
	a, b := store("7717", "1,EU,10,a,5\n2,EU,20,a,6\n", "files"), store("8828", "1,EU,99,a,5\n3,US,5,c,1\n2,EU,1,b,6\n", "other")
	for _, c := range [][3]string{
		{"list", `{}`, `"name":"everyone","kind":"view"`},
		{"describe", `{"entity":"staff"}`, `"questions":[{"question":"Heads"`},
		{"describe", `{"entity":"everyone"}`, `"rows":2`},
		{"query", `{"entity":"staff"}`, `"redactedFields":["salary","band","bonus","private","note","stale"]`},
		{"query", `{"entity":"everyone"}`, `"total":2`},
		{"aggregate", `{"entity":"staff","measures":["sum(hours)","heads"],"groupBy":["id"]}`, `"heads":1`},
		{"query", `{"entity":"staff","fields":["Pay"]}`, "redactedField"},
		{"query", `{"entity":"staff","fields":["grade"]}`, "redactedField"},
		{"query", `{"entity":"staff","fields":["private"]}`, "redactedField"},
		{"query", `{"entity":"staff","fields":["note"]}`, "redactedField"},
		{"query", `{"entity":"everyone","filter":"rich"}`, "redactedField"},
		{"aggregate", `{"entity":"staff","measures":["payroll"]}`, "redactedField"},
		{"query", `{"entity":"paid"}`, `"allowed":["staff","everyone"]`},
		{"query", `{"entity":"filed","asOf":"2020-01-01"}`, `no entity \"filed\"`},
		{"query", `{"entity":"staff","filter":"id in paid.id"}`, "unknownEntity"},
		{"describe", `{"entity":"onPaid"}`, "unknownEntity"},
		{"compare", `{"entity":"paid"}`, "unknownEntity"},
	} {
		if got := a.answersLike(b, c[0], c[1]); !strings.Contains(got, c[2]) || strings.Contains(got, "7717") {
			t.Errorf("%s %s: want %s in\n%s", c[0], c[1], c[2], got)
		}
	}
	if owner := a.reopened(Options{Role: "owner"}); owner.ask("aggregate", `{"entity":"staff","measures":["payroll"]}`).items() != `{"payroll":7747,"_rows":2}` {
		t.Error("the owner can't use what is withheld from others")
	}
}

func TestDefinitionsAndViewsThatReadEachOther(t *testing.T) {
	t.Parallel()
	f := newFixture(t).csv("t", "id,n\n1,10\n2,20\n3,30\n").config(`
entities:
  t:
    fields:
      lost: {formula: n - gone}
      twice: {formula: lost * 2}
      listed: {formula: id in large.id}
      unlisted: {formula: not listed}
views:
  large: {entity: t, filter: n > 10}
  sums: {entity: t, measures: [sum(twice)]}
  past: {entity: t, asOf: 2001-01-01}
  ids: {entity: t, filter: n < 30, fields: [id]}
roles: {some: {rowFilters: {t: id in ids.id}}}`)
	if got := f.ask("query", `{"entity":"t","pageSize":1}`); got.items() != `{"id":1,"n":10,"listed":false,"unlisted":true}` || strings.Contains(string(got.text), "itself") {
		t.Errorf("got %s", got.text)
	}
	if got := f.try("query", `{"entity":"sums"}`).Error; got == nil || !strings.Contains(got.Message, `no field "gone"`) || got.Position != 0 {
		t.Errorf("got %+v", got)
	}
	if got := f.ask("query", `{"entity":"large","fields":["unlisted"],"pageSize":1}`); got.items() != `{"unlisted":false}` || !strings.Contains(string(got.text), "n > 10") {
		t.Errorf("got %s", got.text)
	}
	if got := f.try("query", `{"entity":"past"}`).Error; got == nil || !strings.Contains(got.Message, `the view "past" does not bind`) {
		t.Errorf("got %+v", got)
	}
	if got := f.reopened(Options{Role: "some"}).ask("query", `{"entity":"ids"}`); got.Total != 2 {
		t.Errorf("got %s", got.text)
	}
}

func TestAFilterThatReadsOtherRowsDrawsWhatItWouldWrittenOut(t *testing.T) {
	t.Parallel()
	f := newFixture(t).csv("t", "id,n\n1,10\n2,\n3,30\n").config("entities: {t: {filters: {high: {formula: n > avg(n) and id != 7}}}}")
	named, written := f.ask("query", `{"entity":"t","filter":"high"}`), f.ask("query", `{"entity":"t","filter":"n > avg(n) and id != 7"}`)
	if got, want := named.substance(named), written.substance(written); !slices.Equal(got, want) || len(named.Notices) == 0 {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFilterOnAPathNarrowsTheRequestsPath(t *testing.T) {
	t.Parallel()
	f := newFixture(t).csv("lines", "k\n1\n2\n3\n4\n", "sales", "id,day\n1,2025-01-01\n2,2025-01-20\n3,2025-02-01\n4,2025-02-28\n").config(`
entities:
  lines:
    relationships: {sale: {to: sales, keys: {k: id}}}
    filters: {late: {formula: "sale.day >= '2025-01-15'"}}`)
	if got := f.ask("aggregate", `{"entity":"lines","filter":"late","groupBy":[{"field":"sale.day","grain":"month"}]}`); !got.noticed(result.PartialPeriod) {
		t.Errorf("got %s", got.text)
	}
	if got := f.ask("query", `{"entity":"lines","joins":[{"as":"sale","to":"sales","keys":{"k + 1":"id"}}],"filter":"late","fields":["k"]}`); got.items() != `{"k":2}`+"\n"+`{"k":3}`+"\n"+`{"k":4}` {
		t.Errorf("under a join of that name, got %s", got.items())
	}
}

func TestAHundredDefinitionsBindAndAreDescribedInFewBytes(t *testing.T) {
	t.Parallel()
	var measures, broken []string
	for i := range 100 {
		measures = append(measures, fmt.Sprintf("m%d: {formula: long + %[1]d}", i))
		broken = append(broken, fmt.Sprintf("b%d: {formula: gone}", i))
	}
	f := newFixture(t).csv("t", "id,n\n1,10\n").config(fmt.Sprintf(`
entities: {t: {measures: {long: {formula: sum(n%s)}, %s}, filters: {%s}}}
views: {v: {entity: t}}
limits: {maxResponseBytes: 3000}`, strings.Repeat(" + n", 30), strings.Join(measures, ", "), strings.Join(broken, ", ")))
	for _, entity := range []string{"t", "v"} {
		got := string(f.ask("describe", `{"entity":"`+entity+`"}`).text)
		if len(got) > 3000 || !strings.Contains(got, `"measuresCount":101`) || !strings.Contains(got, `"noticesCount":100`) || !strings.Contains(got, "brokenDefinition") {
			t.Errorf("got %d bytes: %s", len(got), got)
		}
	}
}
