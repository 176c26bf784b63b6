package infer

import (
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
)

// snapshotOf reads name:field,field. The first field is unique.
func snapshotOf(text string) *catalog.Snapshot {
	entity, fields, _ := strings.Cut(text, ":")
	snap := &catalog.Snapshot{Entity: entity}
	for i, name := range strings.Split(fields, ",") {
		profile := &catalog.Profile{Distinct: 5, Unique: i == 0}
		snap.Fields = append(snap.Fields, catalog.StoredField{Name: name, Type: catalog.Type{Kind: catalog.Integer}, Profile: profile})
	}
	return snap
}

func TestExportsAreLinkedWithinTheirPeriod(t *testing.T) {
	for entities, want := range map[string]string{
		"orders_001:O orders_002:O customers_001:C customers_002:C":          "orders_001>customers_001 orders_002>customers_002",
		"orders_jan:O orders_feb:O customers_jan:C customers_feb:C":          "orders_jan>customers_jan orders_feb>customers_feb",
		"q1_orders:O q2_orders:O customers_q01:C customers_q02:C":            "q1_orders>customers_q01 q2_orders>customers_q02",
		"orders_001:O orders_002:O customers_001:C":                          "orders_001>customers_001",
		"orders_003:O orders:O customers_001:C customers_002:C":              "",
		"orders_001:O orders_002:O customers:C":                              "orders_001>customers orders_002>customers",
		"orders:O orders_2023:O orders_2024:O customers:C customers_2023:C":  "orders>customers orders_2023>customers_2023 orders_2024>customers",
		"orders_20240105:O customers_20240104:C":                             "orders_20240105>customers_20240104",
		"orders:O customers_2024:C":                                          "orders>customers_2024",
		"sheet1:O sheet2:C":                                                  "sheet1>sheet2",
		"staff_1:id,manager_staff_id staff_2:id,manager_staff_id":            "staff_1>staff_1 staff_2>staff_2",
		"trips:id,zone1_id,zone2_id zone1:id zone2:id":                       "trips>zone1 trips>zone2",
		"trips_5:id,zone1_id trips_1:id,zone1_id zone1:id":                   "trips_5>zone1 trips_1>zone1",
		"orders:id,address1_id address1:address1_id address2:id,address1_id": "orders>address1 address2>address1",
	} {
		for _, key := range []string{"customer_id", "id"} {
			if key == "id" && strings.HasPrefix(entities, "sheet") {
				continue // nothing would name the customers
			}
			var snaps []*catalog.Snapshot
			for text := range strings.FieldsSeq(strings.NewReplacer(":O", ":order_id,customer_id", ":C", ":"+key).Replace(entities)) {
				snaps = append(snaps, snapshotOf(text))
			}
			var got []string
			for _, c := range Candidates(snaps) {
				got = append(got, c.From.Entity+">"+c.To.Entity)
			}
			if !slices.Equal(got, strings.Fields(want)) {
				t.Errorf("%s, with customers keyed by %s: got %s, want %s", entities, key, got, want)
			}
		}
	}
}
