// Package demo generates a small shop. Every name and number in it is made up,
// and the same on every run.
package demo

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// Label starts the description of every entity of the demo.
const Label = "Synthetic demo data: "

// Config is the part of the demo's candor.yaml that gives keys, relationships and a role.
const Config = `# The demo's configuration. Edit it freely: a change applies from the next request.
entities:
  orders:
    key: [orderId]
    timeField: orderedAt
    fields:
      status: {description: "A cancelled order keeps its total, but brought no revenue"}
      total: {description: "Sum of the order's lines, in euros"}
      rating: {description: "1 to 5, if the customer left one"}
    relationships:
      customer: {to: customers, keys: {customerId: customerId}, inverse: orders}
  order_lines:
    key: [orderId, line]
    fields:
      unitPrice: {description: In euros}
    relationships:
      order: {to: orders, keys: {orderId: orderId}, inverse: lines}
      product: {to: products, keys: {productId: productId}, inverse: lines}
  customers:
    relationships:
      referrer: {to: customers, keys: {referrerId: customerId}, inverse: referrals}
roles:
  eu_support:
    entities: [orders, customers]
    reveal: [customers.email]
    rowFilters:
      customers: {field: region, operator: eq, value: EU}
      orders: {field: customer.region, operator: eq, value: EU}
`

// Table is one export of an entity.
type Table struct {
	Name, Description, CSV string
	At                     time.Time
}

const (
	customerCount, orderCount = 400, 5000
	day                       = 24 * time.Hour
)

var (
	opened     = time.Date(2024, 4, 1, 0, 0, 0, 0, time.UTC)
	exported   = time.Date(2025, 6, 15, 6, 0, 0, 0, time.UTC)
	weekBefore = exported.Add(-7 * day)
)

type order struct {
	id, customer, cents, rating int
	placed, shipped             time.Time
	cancelled                   bool
}

// Loads returns what to load, in turn: orders as they stood a week earlier, then the whole shop.
func Loads() [][]Table {
	random := rand.New(rand.NewPCG(2025, 6))
	products, prices := makeProducts(random)
	orders, lines := makeOrders(random, prices)
	table := func(name, what, csv string) Table { return Table{name, Label + what, csv, exported} }
	earlier := table("orders", "one row for each order", ordersAt(orders, weekBefore))
	earlier.At = weekBefore
	return [][]Table{{earlier}, {
		table("customers", "people with an account", makeCustomers(random)),
		table("products", "what the shop sells", products),
		table("orders", "one row for each order", ordersAt(orders, exported)),
		table("order_lines", "the products in each order", lines),
		table("clicks", "pages viewed in May 2025, by visitors who are not known as customers", makeClicks(random)),
		table("budget", "planned revenue in euros, by month; a department is a category of products", makeBudget(random)),
		table("costs", "what the shop pays for a product from a date on; item is its productId", makeCosts(random, prices)),
	}}
}

func pick(random *rand.Rand, choices string) string {
	list := strings.Fields(choices)
	return list[random.IntN(len(list))]
}

func euros(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }

func makeCustomers(random *rand.Rand) string {
	var csv strings.Builder
	csv.WriteString("customerId,name,email,region,signedUpOn,referrerId\n")
	for id := 1; id <= customerCount; id++ {
		referrer := ""
		if id > 1 && random.IntN(4) == 0 {
			referrer = fmt.Sprint(1 + random.IntN(id-1))
		}
		fmt.Fprintf(&csv, "%d,%s %s,customer%[1]d@example.com,%[4]s,%s,%s\n", id,
			pick(random, "Amber Brisk Calm Dusky Eager Fleet Gentle Hazel Ivory Jolly"), pick(random, "Otter Heron Lynx Marten Finch Badger Newt Ibis Vole Wren"),
			pick(random, "EU EU EU US US APAC"), opened.AddDate(0, 0, -random.IntN(365)).Format(time.DateOnly), referrer)
	}
	return csv.String()
}

func makeProducts(random *rand.Rand) (csv string, prices []int) {
	csv = "productId,name,category,price\n"
	for _, shelf := range [][2]string{{"Kitchen", "kettle teapot whisk ladle grater jar"}, {"Garden", "trowel planter hose rake sieve stake"}, {"Desk", "lamp stapler tray notebook ruler clip"}, {"Outdoor", "flask lantern compass hammock stove tarp"}} {
		for name := range strings.FieldsSeq(shelf[1]) {
			prices = append(prices, 100*(3+random.IntN(60))-5)
			csv += fmt.Sprintf("%d,%s %s,%s,%s\n", len(prices), pick(random, "Steel Oak Copper Plain Folding"), name, shelf[0], euros(prices[len(prices)-1]))
		}
	}
	return csv, prices
}

func makeOrders(random *rand.Rand, prices []int) (orders []order, lines string) {
	var csv strings.Builder
	csv.WriteString("orderId,line,productId,quantity,unitPrice\n")
	for i := range orderCount {
		// The shop grows, so orders come closer together, and its last products don't sell.
		progress := (float64(i) + random.Float64()) / orderCount
		o := order{id: 100 + i, customer: 1 + random.IntN(1+random.IntN(customerCount)), cancelled: random.IntN(25) == 0}
		o.placed = opened.Add(time.Duration(float64(exported.Sub(opened)) * progress * (1.3 - 0.3*progress))).Truncate(time.Second)
		if o.shipped = o.placed.Add(time.Duration(1+random.IntN(5)) * day); i%60 == 0 {
			o.shipped = exported.AddDate(1, 0, 0) // stuck
		}
		if random.IntN(100) >= 35 {
			o.rating = max(1+random.IntN(5), 1+random.IntN(5))
		}
		for line := range 1 + random.IntN(4) {
			product, quantity := random.IntN(len(prices)-2), 1+random.IntN(3)
			o.cents += quantity * prices[product]
			fmt.Fprintf(&csv, "A%d,%d,%d,%d,%s\n", o.id, line+1, product+1, quantity, euros(prices[product]))
		}
		orders = append(orders, o)
	}
	return orders, csv.String()
}

func ordersAt(orders []order, at time.Time) string {
	var csv strings.Builder
	csv.WriteString("orderId,customerId,status,orderedAt,shippedOn,total,rating\n")
	for _, o := range orders {
		status, shipped, rating := "Open", "", ""
		switch {
		case o.placed.After(at):
			continue
		case o.cancelled:
			status = "Cancelled"
		case o.shipped.Before(at):
			if status, shipped = "Shipped", o.shipped.Format(time.DateOnly); o.rating > 0 {
				rating = fmt.Sprint(o.rating)
			}
		}
		fmt.Fprintf(&csv, "A%d,%d,%s,%s,%s,%s,%s\n", o.id, o.customer, status, o.placed.Format(time.RFC3339), shipped, euros(o.cents), rating)
	}
	return csv.String()
}
