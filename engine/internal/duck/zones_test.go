package duck

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/candor/candor/internal/calendar"
)

var updateZones = flag.Bool("zones", false, "rewrite internal/calendar/zones.tsv from DuckDB")

func TestGoHasDuckDBsZones(t *testing.T) {
	t.Parallel()
	db, err := Open(t.Context(), Settings{Scratch: t.TempDir(), Memory: 1e9})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if err := db.Exec(t.Context(), offsetMacro); err != nil {
		t.Fatal(err)
	}
	if *updateZones {
		if err := os.WriteFile("../../../internal/calendar/zones.tsv", zoneTable(t, db), 0o644); err != nil {
			t.Fatal(err)
		}
		t.Skip("the table is written; run this again without -zones")
	}
	const remedy = "run go test ./engine/internal/duck -run DuckDBsZones -zones"
	names := zoneNames(t, db)
	if len(names) < 590 {
		t.Fatalf("DuckDB lists only %d zones", len(names))
	}
	for _, name := range names {
		zone, ok := calendar.Zone(name)
		if !ok {
			t.Errorf("%s is missing; %s", name, remedy)
			continue
		}
		var instants, offsets []string
		for _, at := range testedInstants(zone) {
			_, offset := time.Unix(at, 0).In(zone).Zone()
			instants, offsets = append(instants, fmt.Sprint(at)), append(offsets, fmt.Sprint(offset))
		}
		differing := oneText(t, db, `SELECT coalesce(min(make_timestamp(s * 1000000))::VARCHAR, '')
			FROM (SELECT unnest(string_split($2, ' '))::BIGINT AS s, unnest(string_split($3, ' '))::BIGINT AS in_go) WHERE offset_at($1, s) <> in_go`,
			name, strings.Join(instants, " "), strings.Join(offsets, " "))
		if differing != "" {
			t.Errorf("Go and DuckDB differ on %s at %s UTC; %s", name, differing, remedy)
		}
	}
}

// testedInstants are both sides of each transition, and others between, which show one that only DuckDB has.
func testedInstants(zone *time.Location) (instants []int64) {
	const day = 86400
	for _, span := range []struct{ from, to, days int }{{0, 2, 100}, {1582, 1583, 100}, {1800, 2020, 500}, {2020, 2040, 20}, {2040, 2110, 500}, {2399, 2402, 100}, {9998, 10000, 100}} {
		for at := newYear(span.from); at < newYear(span.to); {
			instants = append(instants, at-1, at)
			next := at + int64(span.days)*day
			if _, end := time.Unix(at, 0).In(zone).ZoneBounds(); !end.IsZero() && end.Unix() > at {
				next = min(next, end.Unix())
			}
			at = next
		}
	}
	return instants
}
