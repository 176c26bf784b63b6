package engine

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/golden"
	"github.com/candor/candor/engine/query"
)

// calendarsOf returns what a reply's applied says of the calendar, for the request and then each entry.
func (r reply) calendarsOf(t *testing.T) string {
	type stated struct {
		TimeZone string         `json:"timeZone,omitempty"`
		Calendar query.Calendar `json:"calendar,omitzero"`
		With     []stated       `json:"with,omitempty"`
	}
	var got struct{ Applied stated }
	check(t, json.Unmarshal(r.text, &got))
	return string(must(json.Marshal(got.Applied))(t))
}

func TestCalendar(t *testing.T) {
	t.Parallel()
	f := newFixture(t).csv("orders", ordersCSV).csv("orders", ordersCSV+"A105,1,Open,1.00,2025-03-31T22:30:00Z,,\n", "scoped", ordersCSV, "trimmed", ordersCSV).
		series("daily", "2023-05-10", "2025-02-12", "1 DAY", "true").
		series("monthly", "2021-04-01", "2024-03-01", "1 MONTH", "true").config(`
calendar: {weekStart: Sunday, fiscalYearStart: 4, timeZone: Europe/Paris}
views:
  weekly: {entity: orders, groupBy: [{field: orderedAt, grain: week}], limit: 1}
  fridays: {entity: orders, groupBy: [{field: orderedAt, grain: week}], limit: 1, calendar: {weekStart: friday}}
entities:
  orders: {fields: {fy: {formula: "startOf(shippedOn, 'fiscalYear')"}}}
  trimmed: {exclude: "startOf(orderedAt, 'fiscalYear') = '2024-04-01'"}
roles:
  default: {rowFilters: {scoped: "startOf(orderedAt, 'week') = '2025-01-05' or orderedAt = '2025-02-01'"}}
`)
	golden.Run(t, "testdata/responses/calendar.txt", func(tool, request string) string {
		r := f.try(tool, request)
		if r.Error != nil {
			return string(r.text)
		}
		lines := []string{"applied " + r.calendarsOf(t)}
		for _, n := range r.Notices {
			lines = append(lines, fmt.Sprint(n.Code, ": ", n.Message, " ", string(must(json.Marshal(n.Buckets))(t))))
		}
		return strings.TrimSpace(strings.Join(append(lines, r.items()), "\n"))
	})
}

func TestAnEditOfTheCalendarEndsOnlyTheTokensThatItChanges(t *testing.T) {
	t.Parallel()
	const rest = "\nentities: {trimmed: {exclude: \"startOf(shippedOn, 'week') = '2025-01-05'\"}}"
	f := newFixture(t).csv("orders", ordersCSV, "trimmed", ordersCSV)
	edits := []string{"weekStart: sunday", "fiscalYearStart: 4", "timeZone: Asia/Tokyo"}
	const ids = `"entity":"orders","fields":["orderId"]`
	for request, endedBy := range map[string]string{
		ids: "",
		ids + `,"filter":"startOf(shippedOn, 'week') > '2024'"`:                                                "weekStart",
		ids + `,"filter":"startOf(shippedOn, 'week') > '2024'","calendar":{"weekStart":"friday"}`:              "",
		ids + `,"filter":"orderedAt > '2024'"`:                                                                 "timeZone",
		`"entity":"orders"`:                                                                                    "timeZone",
		`"entity":"orders","timeZone":"UTC"`:                                                                   "",
		`"entity":"trimmed","fields":["orderId"],"calendar":{"weekStart":"friday"}`:                            "weekStart",
		`"entity":"q","with":[{"as":"q","entity":"orders","groupBy":["startOf(shippedOn, 'fiscalQuarter')"]}]`: "fiscalYearStart",
	} {
		request = `{"pageSize":1,` + request + `}`
		next := with(request, "pageToken", *f.config(rest).ask("query", request).NextPageToken)
		for _, edit := range edits {
			if f.config("calendar: {" + edit + "}" + rest); strings.HasPrefix(edit, endedBy+":") {
				f.refused(catalog.InvalidPageToken, "query", next)
			} else {
				f.ask("query", next)
			}
		}
	}
}
