// Package plantest is what the tests of the compiler's phases share: a catalog with
// no data behind it, and requests that are too large to write out.
package plantest

import (
	"testing"
	"time"

	"github.com/candor/candor/catalog"
)

// Now is the time of every snapshot, and of every request.
var Now = time.Date(2025, 6, 15, 6, 0, 0, 0, time.UTC)

// Only the role clerk has a row filter. No role may see a customer's phone.
const shopConfig = `
entities:
  customers:
    operators: [eq, in]
    fields: {phone: {sensitivity: secret}}
  orders:
    relationships:
      customer: {to: customers, keys: {customerId: id}, inverse: orders}
  lines:
    relationships:
      order: {to: orders, keys: {orderId: id}, inverse: lines}
roles:
  clerk:
    rowFilters:
      orders: {formula: "status = 'Open'"}
`

func shop() []*catalog.Snapshot {
	integer, text := catalog.Type{Kind: catalog.Integer}, catalog.Type{Kind: catalog.String}
	money := catalog.Type{Kind: catalog.Decimal, Precision: 9, Scale: 2}
	id := field("id", integer, catalog.Profile{Unique: true})
	statuses := []catalog.Frequency{{Value: "Open", Count: 60}, {Value: "Shipped", Count: 39}}

	orders := &catalog.Snapshot{ID: "o1", Entity: "orders", Rows: 100, Fields: []catalog.StoredField{
		id,
		field("customerId", integer, catalog.Profile{Nulls: 1}),
		field("status", text, catalog.Profile{Nulls: 1, Distinct: 2, DistinctExact: true, Top: statuses}),
		field("total", money, catalog.Profile{}),
		field("weight", catalog.Type{Kind: catalog.Float}, catalog.Profile{Nulls: 1, NaNs: 1}),
		field("at", catalog.Type{Kind: catalog.TimestampTZ}, catalog.Profile{Min: new("2025-01-10T09:00:00Z"), Max: new("2025-06-14T18:00:00Z")}),
		field("due", catalog.Type{Kind: catalog.Date}, catalog.Profile{Nulls: 1, Min: new("2025-01-15"), Max: new("2025-04-30")}),
		field("seen", catalog.Type{Kind: catalog.Timestamp, Nanos: true}, catalog.Profile{}),
		field("tags", catalog.Type{Kind: catalog.JSON}, catalog.Profile{}),
		field(`it's "odd"; --`, catalog.Type{Kind: catalog.Boolean}, catalog.Profile{}),
	}}
	customers := &catalog.Snapshot{ID: "c1", Entity: "customers", Rows: 10, Fields: []catalog.StoredField{
		id,
		field("name", text, catalog.Profile{}),
		field("referrerId", integer, catalog.Profile{Nulls: 1}),
		field("phone", text, catalog.Profile{}),
	}}
	products := &catalog.Snapshot{ID: "p1", Entity: "products", Rows: 20, Fields: []catalog.StoredField{
		id,
		field("price", money, catalog.Profile{Min: new("0.50"), Max: new("99.00")}),
		field("size", text, catalog.Profile{}),
		field("grams", catalog.Type{Kind: catalog.Float}, catalog.Profile{Min: new("5"), Max: new("900"), Quantum: 1}),
	}}
	products.Notices = []catalog.Notice{{Code: catalog.KeptAsText, Field: "size", Flag: "--type size=integer"}}
	lines := &catalog.Snapshot{ID: "l1", Entity: "lines", Rows: 300, Fields: []catalog.StoredField{
		field("orderId", integer, catalog.Profile{}),
		field("productId", integer, catalog.Profile{}),
		field("qty", integer, catalog.Profile{Min: new("1"), Max: new("9")}),
	}}
	returns := &catalog.Snapshot{ID: "r1", Entity: "returns", Fields: []catalog.StoredField{id}}

	orders.Links = []catalog.Link{link(orders, "customerId", customers, 2)}
	lines.Links = []catalog.Link{link(lines, "orderId", orders, 0), link(lines, "productId", products, 0)}
	lines.Links[1].Inferred = true
	return []*catalog.Snapshot{orders, customers, products, lines, returns}
}

func field(name string, of catalog.Type, profile catalog.Profile) catalog.StoredField {
	return catalog.StoredField{Name: name, Type: of, Profile: &profile}
}

func link(from *catalog.Snapshot, key string, to *catalog.Snapshot, orphans int64) catalog.Link {
	return catalog.Link{
		From:      catalog.LinkEnd{Entity: from.Entity, SnapshotID: from.ID, Fields: []string{key}},
		To:        catalog.LinkEnd{Entity: to.Entity, SnapshotID: to.ID, Fields: []string{"id"}},
		LinkFacts: catalog.LinkFacts{Unique: true, Orphans: orphans},
	}
}

// Shop returns a role's view of the catalog.
func Shop(t testing.TB, role string) *catalog.View {
	t.Helper()
	snapshots := map[string]*catalog.Snapshot{}
	history := &catalog.History{
		Generation: 1,
		Manifest:   func(e catalog.Entry) (*catalog.Snapshot, error) { return snapshots[e.ID], nil },
	}
	for _, snap := range shop() {
		snap.Generation, snap.SnapshotAt, snap.Classes = 1, Now, map[string]catalog.Sensitivity{}
		for _, f := range snap.Fields {
			snap.Classes[f.Name] = catalog.Public
		}
		snapshots[snap.ID] = snap
		history.Entries = append(history.Entries, catalog.Entry{ID: snap.ID, Entity: snap.Entity, SnapshotAt: Now, From: 1})
	}
	config, err := catalog.ParseConfig([]byte(shopConfig))
	if err != nil {
		t.Fatal(err)
	}
	view, err := catalog.NewView(history, 1, config, role)
	if err != nil {
		t.Fatal(err)
	}
	return view
}
