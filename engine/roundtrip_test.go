package engine

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// dialect is a way that people save a table.
type dialect struct {
	separator, lineEnd, dates, missing, padding    string
	quoteAll, commas, title, note, trailing, blank bool
	packing                                        string
}

func (g *generator) dialect() dialect {
	d := dialect{
		separator: oneOf(g, ",", ",", ";", "\t", "|"), lineEnd: oneOf(g, "\n", "\n", "\r\n", "\r"), missing: oneOf(g, "", "", "NA", "#N/A"), padding: oneOf(g, "", "", "", " "),
		dates:    oneOf(g, time.DateOnly, time.DateOnly, "02/01/2006", "1/2/2006", "02.01.2006", "2 Jan 2006", "January 2, 2006", "2006/01/02"),
		quoteAll: g.chance(20), title: g.chance(20), note: g.chance(20), trailing: g.chance(15), blank: g.chance(15), packing: oneOf(g, "", "", "", "bom", "utf-16", "gzip"),
	}
	d.commas = d.separator != "," && g.chance(50)
	return d
}

func (d dialect) cell(v catalog.Value, kind catalog.Kind) string {
	text := v.Text
	switch day, _ := v.Time(); {
	case v.IsNull() && kind == catalog.String:
		return ""
	case v.IsNull():
		text = d.missing
	case kind == catalog.Date:
		text = day.Format(d.dates)
	case kind == catalog.Decimal && d.commas:
		text = strings.Replace(text, ".", ",", 1)
	}
	if d.quoteAll || strings.ContainsAny(text, d.separator+"\"\r\n") || strings.TrimSpace(text) != text || text == "" && !v.IsNull() {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return d.padding + text
}

func (d dialect) write(kinds []catalog.Kind, rows [][]catalog.Value) []byte {
	var lines []string
	if d.title {
		lines = append(lines, "Report for the second quarter", "")
	}
	for i, row := range slices.Insert(slices.Clone(rows), 0, nil) {
		var cells []string
		for column, kind := range kinds {
			if i == 0 {
				cells = append(cells, fmt.Sprint(d.padding, "field ", column))
			} else {
				cells = append(cells, d.cell(row[column], kind))
			}
		}
		if lines = append(lines, strings.Join(cells, d.separator)+map[bool]string{true: d.separator}[d.trailing]); d.blank && i == 1 {
			lines = append(lines, "")
		}
	}
	if d.note {
		lines = append(lines, "", "Source: our own records")
	}
	text := []byte(strings.Join(lines, d.lineEnd) + d.lineEnd)
	switch d.packing {
	case "bom":
		return append([]byte("\uFEFF"), text...)
	case "utf-16":
		text, _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	case "gzip":
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(text) // to memory
		_ = w.Close()
		return packed.Bytes()
	}
	return text
}

func TestATableSurvivesAnyDialect(t *testing.T) {
	// The first value of each kind is in every table: it settles the type, and the order of a date.
	values := map[catalog.Kind][]string{
		catalog.Integer: {"7", "0", "-12", "9223372036854775807"}, catalog.Decimal: {"12.50", "-0.05", "1234.00"}, catalog.Boolean: {"true", "false"},
		catalog.Date: {"2025-03-31", "2024-02-29", "2025-01-02"}, catalog.TimestampTZ: {"2025-03-09T06:59:59Z", "2025-03-09T07:00:00.123456789Z"},
		catalog.String: {"plain words", "", " padded ", "a,b", "a;b", "a\tb|c", `say "hi"`, "two\nlines", "two\r\nlines", "NA", "007", "=1+1", "日本語", `back\slash`},
	}
	f := newFixture(t)
	for run := range uint64(*cases / 8) {
		g := &generator{Rand: rand.New(rand.NewPCG(*seed+run, 5))}
		d, kinds := g.dialect(), []catalog.Kind{catalog.Integer}
		for range 1 + g.IntN(5) {
			kinds = append(kinds, oneOf(g, catalog.Decimal, catalog.Boolean, catalog.Date, catalog.TimestampTZ, catalog.String, catalog.String))
		}
		want := make([][]catalog.Value, 3+g.IntN(12))
		for i := range want {
			for column, kind := range kinds {
				v := catalog.Value{Kind: kind, Text: oneOf(g, values[kind][:min(len(values[kind]), 1+i*99)]...)}
				if i > 1 && column > 0 && g.chance(20) {
					v = catalog.Value{}
				}
				want[i] = append(want[i], v)
			}
		}
		path, text := filepath.Join(f.files, "t.csv"), d.write(kinds, want)
		check(t, os.WriteFile(path, text, 0o600))
		got := must(f.load(path).Query(t.Context(), query.Rows{Selection: query.Selection{Entity: "t"}}))(t)
		if !slices.EqualFunc(got.Rows, want, func(got result.Row, want []catalog.Value) bool { return slices.Equal(got.Values, want) }) {
			t.Errorf("run %d, %+v:\n%s\nwas read as %v", run, d, text, got.Rows)
		}
	}
}
