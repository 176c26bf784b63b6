package engine

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/golden"
)

var varying = regexp.MustCompile(`"(snapshotId|ingestedAt|checkedAt|nextPageToken)":"[^"]+"|"(ageSeconds)":\d+|"(from|to)":"[0-9a-f]{12}"|"(functions)":\{.*?"\]\}`)

// steady replaces what differs from run to run, or with each new function.
func steady(text []byte) string { return varying.ReplaceAllString(string(text), `"$1$2$3$4":"…"`) }

// stageParts finds what only a request with stages, expansions or totals has in its envelope.
var stageParts = regexp.MustCompile(`"stages":\[.*?\]|"droppedRows":\d+|"totals":\{.*?\}+`)

// runGolden checks a file of responses. The command tool.items shows only the
// total, the notices and the items.
func (f *fixture) runGolden(name string) {
	golden.Run(f.t, "testdata/responses/"+name, func(command, request string) string {
		tool, brief := strings.CutSuffix(command, ".items")
		r := f.try(tool, request)
		if !brief || r.Error != nil {
			return steady(r.text)
		}
		lines := []string{regexp.MustCompile(`"total":\d+`).FindString(string(r.text))}
		lines = append(lines, stageParts.FindAllString(string(r.text), -1)...)
		lines = append(lines, meaningParts.FindAllString(string(r.text), -1)...)
		for _, n := range r.Notices {
			lines = append(lines, string(n.Code)+": "+n.Message)
		}
		return strings.TrimSpace(strings.Join(append(lines, r.items()), "\n"))
	})
}

const (
	ordersCSV = `orderId,customerId,status,total,orderedAt,shippedOn,rating
A100,1,Open,12.50,2025-01-31T23:30:00Z,,
A101,1,Shipped,7.25,2025-01-05T10:00:00Z,2025-01-07,4
A102,2,Shipped,100.00,2025-03-09T06:59:59Z,2025-03-12,5
A103,9,Cancelled,0.10,2025-03-09T07:00:00Z,,
A104,,,33.00,2025-06-10T12:00:00Z,2025-06-11,2
`
	customersCSV = `customerId,name,region,referrerId
1,Ada,EU,
2,Bo,US,1
3,Çelik,EU,2
`
)

func TestResponses(t *testing.T) {
	newFixture(t).csv("orders", ordersCSV, "customers", customersCSV, "nothing", "a,b\n").config(`
entities:
  customers:
    description: People who buy
    operators: [eq, in]
    maxPageSize: 2
    fields: {region: {description: Sales region}}
`).runGolden("spine.txt")
}

func TestNotices(t *testing.T) {
	newFixture(t).csv("orders", ordersCSV, "customers", customersCSV, "notes", "day,n\n01/02/2025,1\n").runGolden("notices.txt")
}

func TestValuesAreExactInAnyLocalZone(t *testing.T) {
	t.Setenv("TZ", "Asia/Kathmandu") // for DuckDB; the tests of the binary do the same for Go
	newFixture(t).parquet("edges", `SELECT * FROM (VALUES
		(9007199254740993, 12345678901234567890.123456789::DECIMAL(38,9), 'NaN'::DOUBLE, TIMESTAMP_NS '2025-03-02 17:45:00.123456789',
		 TIMESTAMPTZ '2025-03-02 17:45:00+00', DATE '0001-01-01', TIME '17:45:00.5', '\x00\xFF'::BLOB, [1, 9007199254740993], true),
		(9007199254740991, 0.5, 'Infinity', '1969-12-31 23:59:59.999999999', '2025-11-02 05:30:00+00', '9999-12-31', '00:00:00', '', [], false),
		(-9223372036854775808, -999999999999.999, 0.1, '2025-03-02 00:00:00', '2025-11-02 06:30:00+00', '2025-03-02', NULL, NULL, NULL, NULL)
		) AS t(n, d, f, ts, tz, day, clock, bytes, list, flag)`).
		csv("odd names", "rowid,\"say \"\"hi\"\"\",two words,a.b,Case,it's\n9,x,1,2,3,4\n8,y,1,2,3,4\n7,x,1,2,3,4\n").
		runGolden("values.txt")
}

func TestRefusalsNeverReachDuckDB(t *testing.T) {
	f := newFixture(t).csv("orders", ordersCSV).config("entities: {orders: {operators: [eq]}}")
	f.refused(catalog.UnknownEntity, "query", `{"entity":"sqlite_master"}`)
	f.refused(catalog.UnknownField, "query", `{"entity":"orders","fields":["rowid"]}`)
	f.refused(catalog.UnknownOperator, "query", `{"entity":"orders","filter":{"field":"status","operator":"ne","value":"x"}}`)
	f.ask("list", `{}`)
	f.ask("describe", `{"entity":"orders"}`)
	if n := f.statements.Load(); n != 0 {
		t.Fatalf("%d statements reached DuckDB", n)
	}
	f.ask("query", `{"entity":"orders"}`)
	if f.statements.Load() == 0 {
		t.Fatal("the count of statements does not count")
	}
}

func TestBadConfigServesNothing(t *testing.T) {
	f := newFixture(t).csv("orders", ordersCSV)
	for _, text := range []string{
		"entitys: {}", "entities: {orders: {operators: [equals]}}", "limits: {queryTimeout: soon}", "limits: {memory: lots}",
		"limits: {maxPageSize: 0}", "entities: [", "limits: {}\n---\nlimits: {}", "entities: {orders: {maxPageSize: many}}",
	} {
		f.config(text).refused(catalog.BadConfig, "list", `{}`)
	}
	f.config("# nothing yet\n").ask("list", `{}`)
}

func TestTimeoutLeavesTheEngineUsable(t *testing.T) {
	f := newFixture(t).csv("orders", ordersCSV)
	f.config("limits: {queryTimeout: 1ns}").refused(catalog.Timeout, "query", `{"entity":"orders"}`)
	f.config("").ask("query", `{"entity":"orders"}`)
}

func TestLargeRequestsAreAnsweredOrRefusedButNeverHang(t *testing.T) {
	f := newFixture(t).csv("orders", ordersCSV)
	repeat := func(n int, format string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(format, i, i+1)
		}
		return strings.ReplaceAll(strings.Join(items, ","), `"x0"`, `"total"`)
	}
	compute := func(format string) string {
		return `{"entity":"orders","filter":{"field":"x50","operator":"gt","value":0},"compute":[` + repeat(50, format) + `]}`
	}
	f.ask("query", compute(`{"args":["x%[1]d","x%[1]d"],"as":"x%[2]d","op":"add"}`))
	f.ask("query", compute(`{"args":["x%d"],"as":"x%d","op":"max","per":["status"]}`))
	f.ask("query", compute(`{"args":["total"],"as":"x%[2]d","op":"max","per":["status"]}`))
	r := f.ask("query", `{"entity":"orders","filter":{"any":[`+repeat(200, `{"field":"status","operator":"in","values":["a%d","b%d"]}`)+`]}}`)
	if len(r.Notices) != catalog.ListLimit || !strings.Contains(string(r.text), `"noticesCount":401`) || strings.Contains(string(r.text), `"message":""`) {
		t.Errorf("got %s", r.text)
	}
}
