package engine

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/ingest"
	"github.com/candor/candor/engine/query"
)

// doubtfulField holds percentages, which ingest keeps as text unless it is given their type.
const doubtfulField = "rate"

// samples are the values of random tables and requests, by kind or by field. The floats add up exactly in any order.
var samples = map[catalog.Kind][]string{
	catalog.Integer: {"0", "1", "1", "2", "3", "-1", "-7", "10", "25"},
	"huge":          {"9223372036854775807", "-9223372036854775808", "9007199254740993", "9007199254740992", "5", "-1"},
	catalog.Decimal: {"0.00", "0.05", "1.50", "1.50", "-2.25", "2.00", "9.99", "-0.50", "99.95"},
	catalog.Float:   {"0", "0.5", "1.5", "-2.25", "2", "3", "3", "10", "NaN", "Infinity", "-Infinity"},
	catalog.String:  {"", "a", "a", "A", "ab", "b%", "a_c", "Émile", "émile", "日本語", "😀x", "it's", `a\`, "ΟΔΟΣ", "οδος", "Maß", "SS", "12", " -1.5e1 ", "2025-03-09"},
	doubtfulField:   {"5%", "9%", "10%", "10%", "50%"},
	catalog.Boolean: {"true", "false"},
	catalog.Date:    {"2024-02-29", "2024-12-30", "2025-01-01", "2025-01-05", "2025-01-06", "2025-03-09", "2025-03-31", "2025-06-15", "2025-11-02"},
	catalog.Timestamp: {
		"2024-12-31T23:59:59.999999999", "2025-01-01T00:00:00", "2025-01-01T00:30:00.5", "2025-01-01T03:00:00", "2025-03-09T02:30:00", "1969-12-31T23:59:59.999999999",
	},
	catalog.TimestampTZ: { // around the changes of clocks in New York and Berlin
		"2025-03-09T04:59:59Z", "2025-03-09T06:59:59Z", "2025-03-09T07:00:00Z", "2025-03-30T01:00:00Z", "2025-03-31T22:30:00Z",
		"2025-11-02T04:00:00Z", "2025-11-02T05:30:00Z", "2025-11-02T06:30:00Z", "2025-11-03T04:30:00Z", "2024-12-31T23:30:00Z", "2025-06-15T05:00:00Z",
	},
}

var timeZones = []string{"", "America/New_York", "Europe/Berlin", "Asia/Kathmandu"}

// dating returns a selection of an entity under some time zone and calendar.
func (g *generator) dating(entity string) query.Selection {
	s := query.Selection{Entity: entity, TimeZone: oneOf(g, timeZones...)}
	s.Calendar = query.Calendar{WeekStart: oneOf(g, "", "sunday", "Saturday", "tuesday"), FiscalYearStart: oneOf(g, 0, 2, 4, 9, 12)}
	if g.chance(25) {
		s.TimeZone, s.Calendar.TimeZone = "", s.TimeZone
	}
	return s
}

// name is something that a random request can use.
type name struct {
	text string
	kind catalog.Kind
	// fuzzy marks a float whose last digits depend on how it is worked out, and which is therefore only shown.
	fuzzy bool
	// date is the stored field of which this is a time bucket.
	date string
	// addsUp marks a measure of which a share can be taken.
	addsUp bool
}

var schemas = map[string][]name{
	"t": {
		{text: "k", kind: catalog.Integer}, {text: "i", kind: catalog.Integer}, {text: "huge", kind: catalog.Integer}, {text: "d", kind: catalog.Decimal},
		{text: "f", kind: catalog.Float}, {text: "s", kind: catalog.String}, {text: "b", kind: catalog.Boolean}, {text: "day", kind: catalog.Date},
		{text: "ts", kind: catalog.Timestamp}, {text: "at", kind: catalog.TimestampTZ}, {text: doubtfulField, kind: catalog.String},
	},
	"u": {
		{text: "k", kind: catalog.Integer}, {text: "up", kind: catalog.Integer}, {text: "s", kind: catalog.String}, {text: "d", kind: catalog.Decimal},
		{text: "day", kind: catalog.Date}, {text: doubtfulField, kind: catalog.String},
	},
}

// randomConfig relates the random tables, and gives each some further settings.
func randomConfig(forT, forU string) string {
	return fmt.Sprintf(`
entities:
  t: {relationships: {parent: {to: u, keys: {k: k}, inverse: kids}}, timeField: at, %s}
  u: {relationships: {boss: {to: u, keys: {up: k}}}, %s}
`, forT, forU)
}

type generator struct {
	*rand.Rand
	defined int
	// formulas is the percentage of a request's parts that are formulas.
	formulas int
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) table(entity string) [][]*string {
	return g.tableOf(entity, oneOf(g, 0, 1, 6, 6, 25, 25, 25), oneOf(g, 0, 20, 20, 60))
}

// tableOf returns random rows as text, with nil for null. The first field of u is its key.
func (g *generator) tableOf(entity string, size, percentNull int) (rows [][]*string) {
	for i := range size {
		var row []*string
		for column, field := range schemas[entity] {
			text := new(oneOf(g, samples[field.kind]...))
			switch {
			case entity == "u" && column == 0:
				*text = fmt.Sprint(i)
			case g.chance(percentNull):
				text = nil
			case field.text == "huge" || field.text == doubtfulField:
				*text = oneOf(g, samples[catalog.Kind(field.text)]...)
			}
			row = append(row, text)
		}
		rows = append(rows, row)
	}
	return rows
}

// loadRandom loads both tables, leaving the type of the doubtful field to ingest.
func (f *fixture) loadRandom(g *generator) map[string][][]*string {
	tables := map[string][][]*string{"t": g.table("t"), "u": g.table("u")}
	f.loadRows("t", tables["t"], doubtfulField)
	f.loadRows("u", tables["u"], doubtfulField)
	return tables
}

// loadRows loads a random table. Its line numbers keep a row of nulls from being a blank line.
func (f *fixture) loadRows(entity string, rows [][]*string, untyped ...string) {
	opts, text := datasets.Options{Types: map[string]catalog.Kind{}, Drop: []string{"line"}}, "line"
	for _, field := range schemas[entity] {
		opts.Types[field.text] = field.kind
		text += "," + field.text
	}
	for _, field := range untyped {
		delete(opts.Types, field)
	}
	for i, row := range rows {
		text += fmt.Sprint("\n", i)
		for _, cell := range row {
			text += ","
			if cell != nil {
				text += `"` + *cell + `"`
			}
		}
	}
	must(ingest.Load(f.t.Context(), f.dir, ingest.Source{Name: entity, Stream: strings.NewReader(text), Options: opts, SnapshotAt: loadedAt}))(f.t)
}
