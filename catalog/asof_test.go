package catalog

import (
	"testing"
	"time"
)

func TestReadingAsOf(t *testing.T) {
	s := newShelf()
	for _, entity := range []string{"orders", "shops", "orders", "shops", "orders"} {
		s.load(entity, "id")
	}
	tokyo, farEast := time.FixedZone("", 9*3600), time.FixedZone("", 13*3600)
	for _, c := range []struct {
		when          string
		zone          *time.Location
		orders, shops string
	}{
		{"", time.UTC, "orders5", "shops4"},
		{"orders3", time.UTC, "orders3", "shops2"},
		{"ORDERS3", time.UTC, "orders3", "shops2"},
		{"orders1", time.UTC, "orders1", "unknownSnapshot asOf"},
		{"2025-03-04", time.UTC, "orders3", "shops4"},
		{"2025-03-04", farEast, "orders3", "shops2"},
		{"2025-03-03T12:00:00Z", tokyo, "orders3", "shops2"},
		{"2025-03-03T11:59:59Z", time.UTC, "orders1", "shops2"},
		{"2025-03-03 20:59", tokyo, "orders1", "shops2"},
		{"2025-03-01", time.UTC, "orders1", "unknownSnapshot asOf shops4,shops2"},
		{"2025-02-28", time.UTC, "unknownSnapshot asOf orders5,orders3,orders1", ""},
		{"shops2", time.UTC, "unknownSnapshot asOf orders5,orders3,orders1", ""},
	} {
		v := s.view(t, "", "")
		read := func(name string) string {
			e, err := v.Entity(name)
			if err != nil {
				return refusal(err)
			}
			return e.Stamp.ID
		}
		var orders, shops string
		if err := v.ReadAsOf("orders", c.when, c.zone); err != nil {
			orders = refusal(err)
		} else {
			orders, shops = read("orders"), read("shops")
		}
		if orders != c.orders || shops != c.shops {
			t.Errorf("%q: got %s and %s, want %s and %s", c.when, orders, shops, c.orders, c.shops)
		}
	}
}

func TestAnEarlierGeneration(t *testing.T) {
	s := newShelf()
	s.load("orders", "id")
	s.load("orders", "id")
	s.load("shops", "id")
	s.Entries = s.Entries[1:] // retention has removed the first
	for generation, want := range map[int64]string{1: "snapshotExpired", 2: "orders2"} {
		v, err := NewView(&s.History, generation, new(Config), "")
		if err != nil {
			t.Fatal(err)
		}
		e, err := v.Entity("orders")
		if err != nil && refusal(err) != want || err == nil && (e.Stamp.ID != want || len(v.Names()) != 1) {
			t.Errorf("generation %d: got %v and %v among %v, want %s", generation, e, err, v.Names(), want)
		}
	}
}
