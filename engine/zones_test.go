package engine

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/calendar"
)

func TestEveryPathAgreesOnAZone(t *testing.T) {
	t.Parallel()
	for name, days := range map[string][]string{
		"America/Vancouver":   {"1884-01-01", "2026-03-08", "2026-11-01", "2026-12-15"},
		"America/Sao_Paulo":   {"2017-10-15", "2018-02-18"}, // midnight is skipped, and 23:00 repeats
		"America/Havana":      {"2024-11-03", "2500-03-14"}, // midnight repeats
		"Pacific/Apia":        {"2011-12-30"},               // the day is skipped
		"Australia/Lord_Howe": {"2025-04-05", "9998-10-03"},
		"Africa/Monrovia":     {"1972-01-07"},
		"Africa/Casablanca":   {"2026-03-22", "2026-12-15"},
		"Europe/Amsterdam":    {"1500-06-01", "1937-07-01"},
		"Europe/London":       {"2025-03-30", "2025-10-26"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rows, instants := "at\n", []time.Time{}
			for _, day := range days {
				for step := -6; step < 30; step++ {
					at := must(time.Parse(time.DateOnly, day))(t).Add(time.Duration(step) * 30 * time.Minute)
					rows, instants = rows+at.Format(time.RFC3339)+"\n", append(instants, at)
				}
			}
			f, path := newFixture(t).csv("t", rows), filepath.Join(t.TempDir(), "t.csv")
			request := fmt.Sprintf(`{"entity":"t","timeZone":%q,"pageSize":500,"orderBy":[{"field":"at"}],
				"compute":[{"as":"text","formula":"toText(at)"},{"as":"day","formula":"toDate(at)"}]}`, name)
			var page []struct{ At, Text, Day string }
			check(t, json.Unmarshal(must(json.Marshal(f.ask("query", request).Items))(t), &page))
			must(f.Export(t.Context(), must(query.Decode[query.Rows]([]byte(request)))(t), Export{Format: "csv", Path: path}))(t)
			exported := strings.Fields(string(must(os.ReadFile(path))(t)))[1:]
			if len(page) != len(instants) || len(exported) != len(instants) {
				t.Fatalf("%d rows on the page, and %d exported", len(page), len(exported))
			}
			zone, _ := calendar.Zone(name)
			counts := map[string]int{}
			for i, row := range page {
				day := instants[i].In(zone).Format(time.DateOnly)
				if row.Text != row.At || row.Day != day || exported[i] != row.At+","+row.At+","+day {
					t.Errorf("%v is on %s; the page has %v, and the export %s", instants[i], day, row, exported[i])
				}
				counts[day]++
			}
			for day, n := range counts {
				r := f.ask("aggregate", fmt.Sprintf(`{"entity":"t","timeZone":%q,"groupBy":[{"field":"at","grain":"day"}],
					"filter":{"field":"at","operator":"eq","value":%q}}`, name, day))
				if want := fmt.Sprintf(`{"at":%q,"count":%d`, day, n); len(r.Items) != 1 || !strings.HasPrefix(r.items(), want+"}") && !strings.HasPrefix(r.items(), want+",") {
					t.Errorf("got %s, want %s", r.items(), want)
				}
			}
		})
	}
}
