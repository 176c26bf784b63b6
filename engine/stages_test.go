package engine

import (
	"os"
	"path/filepath"
	"testing"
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
