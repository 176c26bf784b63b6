package chart

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/lazy"
)

// understood holds the names that the engine gave to the parts of a request.
type understood struct {
	GroupBy, Measures, Derive []struct{ As string }
	Pivot                     string
}

func (f *frame) readGroups(req query.Groups, opts Options) {
	var applied understood
	_ = json.Unmarshal(f.page.Applied, &applied) // an abridged list ends in text, which is passed over
	if len(req.Measures) == 0 {
		req.Measures = []query.Measure{{Function: "count"}}
	}
	asked := req.Measures
	req.Measures, req.Derive = slices.Clone(req.Measures), slices.Clone(req.Derive)
	for i := range min(len(req.Measures), len(applied.Measures)) {
		req.Measures[i].As = applied.Measures[i].As
	}
	for i := range min(len(req.Derive), len(applied.Derive)) {
		req.Derive[i].As = applied.Derive[i].As
	}
	f.define(req.Selection)
	f.defineMeasures(req)

	page, rows := f.page, f.withoutTotals(req.Filter)
	positions := make([]int, len(req.GroupBy))
	for i := range positions {
		positions[i] = i
	}
	pivot := max(0, slices.IndexFunc(applied.GroupBy, func(key struct{ As string }) bool { return key.As == applied.Pivot }))
	if req.Pivot != "" && len(positions) > 0 {
		positions = slices.Delete(positions, pivot, pivot+1)
		if long := unpivot(page, rows, req, applied.Pivot, opts); long != nil {
			page, rows, positions = long, long.Rows, append(positions, pivot)
		}
	}
	var keys []*column
	for i, position := range positions {
		keys = append(keys, keyColumn(page.Columns[i].Name, req.GroupBy[position], position))
	}
	f.fill(page, rows, keys)
	if len(keys) < len(req.GroupBy) {
		f.namePeriods(req.GroupBy[pivot])
	}
	for _, c := range f.columns[len(keys):] {
		if i := slices.IndexFunc(req.Measures, func(m query.Measure) bool { return m.As == c.name }); i >= 0 && asked[i].As == "" {
			c.label = cmp.Or(measureLabel(asked[i]), c.label)
		}
	}
}

var functionWords = map[query.Op]string{
	"count": "count of", "countDistinct": "distinct", "sum": "sum of", "avg": "average", "min": "least", "max": "greatest",
	"median": "median", "stddev": "standard deviation of",
}

var plainCall = lazy.Regexp(`^(\w+)\(([\w.]*)\)$`)

// measureLabel words a measure that has no name, if it is a plain one.
func measureLabel(m query.Measure) string {
	if found := plainCall().FindStringSubmatch(m.Formula); found != nil {
		if m.Function, m.Field = query.Op(found[1]), found[2]; m.Field == "" {
			return found[1]
		}
	}
	if words := functionWords[m.Function]; words != "" && m.Field != "" && len(m.Where) == 0 {
		return words + " " + clean(m.Field)
	}
	return ""
}

var grainWords = map[query.Op]string{
	"fiscalYear": "fiscal year", "fiscalQuarter": "fiscal quarter", "monthOfYear": "month", "dayOfWeek": "weekday", "hourOfDay": "hour", quarterOfYear: "quarter",
}

func keyColumn(name string, g query.Group, position int) *column {
	c := &column{name: name, label: clean(name), isKey: true, position: position}
	var field string
	c.grain, c.binWidth, field = bucket(g)
	c.bucketed = c.grain != ""
	for _, edge := range g.Edges {
		if n, err := strconv.ParseFloat(edge.Text(), 64); err == nil {
			c.edges = append(c.edges, n)
		}
	}
	switch {
	case g.As != "" && g.As != string(g.Grain):
	case c.grain != "" && strings.EqualFold(field, string(c.grain)):
		c.label = clean(field)
	case c.grain != "":
		c.label = cmp.Or(grainWords[c.grain], string(c.grain)) + " of " + clean(field)
	case c.binWidth > 0:
		c.label = clean(field)
	}
	return c
}
