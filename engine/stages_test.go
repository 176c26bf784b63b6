package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

const stagesConfig = `
entities:
  orders:
    relationships:
      customer: {to: customers, keys: {customerId: customerId}, inverse: orders}
  customers:
    relationships:
      referrer: {to: customers, keys: {referrerId: customerId}, inverse: referrals}
  ring:
    relationships:
      onward: {to: ring, keys: {to: id}, inverse: back}
  pay: {operators: [eq]}
`

const basketsJSONL = `{"id":1,"total":10,"tags":["red","new"],"lines":[{"sku":"a","qty":2,"price":1.5,"at":{"day":"2025-01-02"}},{"sku":"b","qty":1,"price":7}]}
{"id":2,"total":5,"tags":[],"lines":[{"sku":"a","qty":1,"price":0.25,"a/b":true}]}
{"id":3,"total":1,"tags":["red",null],"lines":null}
`

// shop returns a fixture with something for each kind of stage.
func shop(t *testing.T) *fixture {
	f := newFixture(t).config(stagesConfig).csv(
		"orders", ordersCSV, "customers", customersCSV,
		"rates", "region,since,rate\nEU,2025-01-01,1.00\nEU,2025-03-01,1.10\nUS,2025-02-01,2.00\nUS,2025-04-01,2.50\n",
		"bands", "band,low,high\nsmall,0,10\nmiddle,10,50\nlarge,50,\n",
		"ring", "id,to\n1,2\n2,3\n3,2\n4,\n",
		"years", "country,2023,2024,2025\nA,1,2.5,\nB,3,4,\n",
		"people", peopleCSV, "pay", "id,salary\n1,100\n2,200\n",
	)
	baskets := filepath.Join(f.files, "baskets.jsonl")
	check(t, os.WriteFile(baskets, []byte(basketsJSONL), 0o600))
	return f.load(baskets).csv("stock", "sku,place,n\na,EU,1\nb,EU,2\nc,US,3\n").csv("stock", "sku,place,n\na,US,1\nb,EU,5\nc,US,4\nd,EU,1\n")
}

func TestStages(t *testing.T) {
	f := shop(t)
	for _, name := range []string{"results.txt", "joins.txt", "expansions.txt", "shapes.txt"} {
		f.runGolden(name)
	}
}

func TestAnExplosionIsStoppedAndNamed(t *testing.T) {
	f := newFixture(t).parquet("t", "SELECT i AS id, i % 2 AS half, md5(i::VARCHAR) AS tag FROM range(300000) AS r(i)").
		config("limits: {queryTimeout: 500ms, memory: 64MB}")
	const pairs = `"entity":"t","joins":[{"as":"twin","to":"t","keys":{"half":"half"}}],`
	for _, request := range []string{
		`{` + pairs + `"expand":[{"over":"twin"}],"groupBy":["tag","twin.tag"]}`,
		`{` + pairs + `"expand":[{"over":"twin","repeat":true}]}`,
		`{"entity":"t","joins":[{"as":"twin","to":"t","on":"twin.tag || tag like '%abc%'"}],"groupBy":["twin.half"]}`,
	} {
		failure := f.try("aggregate", request).Error
		if failure == nil || failure.Code != catalog.Timeout && failure.Code != catalog.LimitExceeded || !strings.Contains(failure.Message, `"twin"`) {
			t.Errorf("%s: got %v", request, failure)
		}
	}
	f.config("").ask("aggregate", `{"entity":"t"}`)
}

func TestTwoSnapshotsSideBySide(t *testing.T) {
	f := shop(t)
	old := must(f.Snapshots(t.Context(), "stock"))(t).Snapshots[1].SnapshotID
	r := f.ask("query", `{"with":[{"as":"old","entity":"stock","asOf":"`+old+`"}],"entity":"stock",
		"joins":[{"to":"old","keys":{"sku":"sku"}}],"fields":["n","old.n"],"filter":"sku in ('b', 'c')"}`)
	if r.items() != `{"n":5,"old.n":2}`+"\n"+`{"n":4,"old.n":3}` || len(r.Notices) != 1 || r.Notices[0].Code != result.NewerSnapshot || r.Notices[0].In != "old" {
		t.Errorf("got %s", r.text)
	}
}

func TestTodayIsFixedForAllPages(t *testing.T) {
	f := newFixture(t).csv("t", "n\n1\n2\n")
	request := `{"entity":"t","compute":[{"as":"d","formula":"today()"}],"pageSize":1}`
	token := must(pager.ParseToken(*f.ask("query", request).NextPageToken))(t)
	if token.Minute == 0 {
		t.Fatal("the token does not hold the time")
	}
	token.Minute = uint32(loadedAt.Unix() / 60) // as if the first page had been served then
	if r := f.ask("query", with(request, "pageToken", token.String())); r.items() != `{"n":2,"d":"2025-06-15"}` || !strings.Contains(string(r.text), `"today":"2025-06-15"`) {
		t.Errorf("got %s", r.text)
	}
}

func TestUnpivotTakesMoreFieldsThanAListHolds(t *testing.T) {
	const fields = query.MaxValues + 1
	header, row := "id", "7"
	for i := range fields {
		header, row = fmt.Sprint(header, ",c", i), row+",2"
	}
	f := newFixture(t).csv("wide", header+"\n"+row+"\n")
	r := f.ask("aggregate", `{"entity":"wide","unpivot":{"except":["id"]},"groupBy":["id"],"measures":[{"as":"n","formula":"sum(value)"}]}`)
	if got := string(r.Items[0]); !strings.HasPrefix(got, fmt.Sprintf(`{"id":7,"n":%d,`, 2*fields)) {
		t.Errorf("got %s", got)
	}
}

func TestARepeatedJoinReadsDaysInTheZone(t *testing.T) {
	f := newFixture(t).csv("t", "id,at,day\n1,2025-03-01T23:00:00Z,2025-03-01\n2,2025-03-02T23:00:00Z,2025-03-02\n3,2025-04-01T00:00:00Z,2025-03-03\n")
	r := f.ask("query", `{"entity":"t","joins":[{"as":"later","to":"t","keys":{"at":"day"}}],"expand":[{"over":"later","repeat":true}],
		"filter":"id = 1","fields":["later.id"],"timeZone":"Europe/Berlin"}`)
	if r.items() != `{"later.id":2}`+"\n"+`{"later.id":3}` {
		t.Errorf("got %s", r.text)
	}
}

func TestAJoinKeepsItsKeyWhenTheNameIsReused(t *testing.T) {
	f := newFixture(t).csv("t", "id,next\n1,2\n2,1\n")
	r := f.ask("query", `{"entity":"t","joins":[{"as":"j","to":"t","keys":{"next":"id"}}],"unpivot":{"fields":["next"]},
		"compute":[{"as":"next","formula":"id"}],"fields":["j.id"]}`)
	if r.items() != `{"j.id":2}`+"\n"+`{"j.id":1}` {
		t.Errorf("got %s", r.text)
	}
}
