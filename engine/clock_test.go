package engine

import (
	"encoding/json"
	"fmt"
	"testing"
)

// A constant is moved in Go and a field in DuckDB. Bounds follow a field only as far as the two agree.
func TestFunctionsMoveConstantsAsTheyMoveFields(t *testing.T) {
	for zone, instants := range map[string][]string{
		"America/New_York":    {"2025-03-08T07:30:00Z", "2025-03-10T06:30:00Z", "2025-11-01T05:30:00Z", "2025-11-02T06:30:00Z", "2025-10-02T05:00:00Z"},
		"Australia/Lord_Howe": {"2025-10-03T15:45:00Z", "2025-04-04T14:45:00Z", "2025-04-06T15:15:00Z"}, // changes by half an hour
		"Pacific/Apia":        {"2011-12-29T22:00:00Z", "2011-12-30T22:00:00Z"},                         // skipped a whole day
		"America/Havana":      {"2025-03-08T05:00:00Z", "2025-11-01T04:00:00Z"},                         // changes at midnight
	} {
		rows := "t\n"
		for _, instant := range instants {
			rows += instant + "\n"
		}
		f := newFixture(t).csv("moments", rows)
		for row, instant := range instants {
			var compute []map[string]string
			moves := []string{"1, 'day'", "-1, 'day'", "0, 'day'", "1, 'month'", "90, 'minute'"}
			for i, move := range moves {
				compute = append(compute,
					map[string]string{"as": fmt.Sprint("field", i), "formula": "dateAdd(t, " + move + ")"},
					map[string]string{"as": fmt.Sprint("constant", i), "formula": "dateAdd('" + instant + "', " + move + ")"})
			}
			var got map[string]string
			check(t, json.Unmarshal(f.ask("query", with(with(`{"entity":"moments"}`, "timeZone", zone), "compute", compute)).Items[row], &got))
			for i, move := range moves {
				if field, constant := got[fmt.Sprint("field", i)], got[fmt.Sprint("constant", i)]; field != constant || field == "" {
					t.Errorf("%s in %s moved by %s: the field gives %q, and the constant %q", instant, zone, move, field, constant)
				}
			}
		}
	}
}

func TestFunctionsKnowTodayAsAWrittenDate(t *testing.T) {
	r := newFixture(t).csv("sample", sampleCSV).ask("query", `{"entity":"sample","filter":{"formula":"day >= today() - 30"}}`)
	if len(r.Items) != 0 || !r.noticed("outsideData") {
		t.Errorf("got %s", r.text)
	}
}
