package chart

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

// withoutTotals leaves out subtotals, and the rows that a finding takes for totals unless the filter names them.
func (f *frame) withoutTotals(filter query.Filter) []result.Row {
	p := f.page
	level := slices.IndexFunc(p.Columns, func(c result.Column) bool { return c.Name == levelField })
	rows := slices.DeleteFunc(slices.Clone(p.Rows), func(row result.Row) bool {
		return !render.Note(p, row, result.SubtotalNote).IsNull()
	})
	if level >= 0 && slices.ContainsFunc(rows, func(row result.Row) bool { return row.Values[level].Text != rows[0].Values[level].Text }) {
		rows = slices.DeleteFunc(rows, func(row result.Row) bool { return row.Values[level].Text != "0" })
	}
	if len(rows) < len(p.Rows) {
		f.caveats = append(f.caveats, subtotalsLeftOut)
	}
	named, _ := json.Marshal(filter) // a request always encodes
	for _, finding := range f.known.totals {
		at := slices.IndexFunc(p.Columns, func(c result.Column) bool { return strings.HasSuffix("."+c.Name, "."+finding.Field) })
		values := finding.Values
		if len(values) == 0 && finding.Value != nil {
			values = []string{*finding.Value}
		}
		for _, value := range values {
			if at < 0 || strings.Contains(string(named), value) {
				continue
			}
			kept := slices.DeleteFunc(slices.Clone(rows), func(row result.Row) bool { return row.Values[at].Text == value })
			if len(kept) == len(rows) || len(kept) == 0 {
				continue
			}
			said := fmt.Sprintf("%s is not drawn, since it looks like a total of other rows.", catalog.Quote(value))
			if finding.Overlap != nil && *finding.Overlap {
				said += " Some of those overlap too."
			}
			rows, f.caveats = kept, append(f.caveats, clean(said))
		}
	}
	return rows
}
