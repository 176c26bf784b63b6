package document

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/chart"
)

// WithRowTotals returns a pivot that was asked for totals with a last column that adds up each row. Any
// other page is returned as it is, and so is one whose cells are not the parts of one sum or count.
func WithRowTotals(req query.Paged, p *result.Page) *result.Page {
	groups, _ := req.(query.Groups)
	keys := len(groups.GroupBy) - 1
	if groups.Pivot == "" || !groups.Totals && !groups.Subtotals || len(p.Columns) <= keys || !cellsAddUp(groups, p) {
		return p
	}
	first := p.Columns[keys]
	name := "Total"
	for slices.ContainsFunc(p.Columns, func(c result.Column) bool { return strings.EqualFold(c.Name, name) }) {
		name = "_" + name
	}
	wide := *p
	wide.Columns = append(slices.Clip(p.Columns), result.Column{Name: name, Kind: first.Kind})
	wide.Rows = slices.Clone(p.Rows)
	for i, row := range p.Rows {
		wide.Rows[i].Values = append(slices.Clip(row.Values), sumOf(row.Values[keys:], first.Kind))
	}
	wide.Totals = totalsUnder(name, p)
	return &wide
}

func cellsAddUp(req query.Groups, p *result.Page) bool {
	doubted := slices.ContainsFunc(p.Notices, func(n result.Notice) bool {
		return n.Code == result.NotAdditive || n.Code == result.RepeatedValues || n.Code == result.TotalRows
	})
	if doubted || len(req.Measures) > 1 || len(req.Derive) > 0 {
		return false
	}
	return len(req.Measures) == 0 || chart.AddsUp(req.Measures[0], p.Definitions)
}

// totalsUnder returns a pivot's totals, with that of the whole measure under the name of the last column.
func totalsUnder(name string, p *result.Page) []byte {
	members := membersOf(string(p.Totals))
	for measure, whole := range members {
		if !slices.Contains(p.Notes, measure) && !slices.ContainsFunc(p.Columns, func(c result.Column) bool { return c.Name == measure }) {
			delete(members, measure)
			members[name] = whole
			totals, _ := result.Encode(members) // they were just decoded
			return totals
		}
	}
	return p.Totals
}

// sumOf adds exactly. It gives null if every value is.
func sumOf(values []catalog.Value, kind catalog.Kind) catalog.Value {
	sum, places, counted := new(big.Rat), 0, false
	for _, v := range values {
		if v.IsNull() {
			continue
		}
		n, finite := new(big.Rat).SetString(v.Text)
		if !finite {
			return catalog.Value{Kind: kind, Text: "NaN"}
		}
		_, fraction, _ := strings.Cut(v.Text, ".")
		sum.Add(sum, n)
		places, counted = max(places, len(fraction)), true
	}
	switch {
	case !counted:
		return catalog.Value{}
	case kind == catalog.Float:
		nearest, _ := sum.Float64()
		return catalog.Value{Kind: kind, Text: strconv.FormatFloat(nearest, 'f', -1, 64)}
	}
	return catalog.Value{Kind: kind, Text: sum.FloatString(places)}
}
