package chart

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

// frame is a page as columns, without its totals.
type frame struct {
	page    *result.Page
	known   knowledge
	columns []*column
	// unfinished marks the rows whose period the data spans only in part.
	unfinished []bool
	// grouped means that it answers an aggregate, sorted that its order was asked for, and chosen that its columns were.
	grouped, sorted, chosen bool
	formulas                formulas
	caveats                 []string
}

const (
	// levelField counts the keys that a row of a named result rolls up.
	levelField       = "_level"
	subtotalsLeftOut = "Subtotals are not drawn."
)

func (f *frame) noun() string {
	if f.grouped {
		return "group"
	}
	return "row"
}

func read(p *result.Page, req query.Paged, opts Options, known knowledge) *frame {
	f := &frame{page: p, known: known, formulas: formulas{}}
	maps.Copy(f.formulas, p.Definitions)
	switch req := req.(type) {
	case query.Rows:
		f.sorted, f.chosen = len(req.OrderBy) > 0, len(req.Fields) > 0
		f.define(req.Selection)
		f.fill(p, f.withoutTotals(req.Filter), nil)
	case query.Groups:
		f.grouped, f.sorted, f.chosen = true, len(req.OrderBy) > 0, true
		f.readGroups(req, opts)
	}
	return f
}

func (f *frame) define(s query.Selection) {
	for _, entry := range s.With {
		f.defineMeasures(entry.Groups)
	}
	for _, computed := range s.Compute {
		f.formulas[computed.As] = deriveText(computed.Derive)
	}
}

func (f *frame) defineMeasures(req query.Groups) {
	for _, m := range req.Measures {
		if text := measureText(m); text != m.As && m.As != "" {
			f.formulas[m.As] = text
		}
	}
	for _, d := range req.Derive {
		f.formulas[d.As] = deriveText(d)
	}
}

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
	if req.Pivot != "" && len(positions) > 0 {
		pivot := max(0, slices.IndexFunc(applied.GroupBy, func(key struct{ As string }) bool { return key.As == applied.Pivot }))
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

// measureLabel words a measure that has no name, if it is a plain one.
func measureLabel(m query.Measure) string {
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
	case g.Grain != "":
		c.label = cmp.Or(grainWords[g.Grain], string(g.Grain)) + " of " + clean(field)
	case c.binWidth > 0:
		c.label = clean(field)
	}
	return c
}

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

// fill makes the columns of some rows, of which the first are keys.
func (f *frame) fill(p *result.Page, rows []result.Row, keys []*column) {
	skipped := map[string]int64{}
	for _, row := range rows {
		f.unfinished = append(f.unfinished, render.Unfinished(p, row))
		for name, count := range render.Skipped(p, row) {
			skipped[name] += count
		}
	}
	for i, source := range p.Columns {
		c, factor := &column{name: source.Name, label: clean(source.Name), position: -1}, 1.0
		if i < len(keys) {
			c = keys[i]
		} else if source.Name == levelField {
			continue
		}
		c.unit, c.skipped = clean(p.Units[c.name]), skipped[c.name]
		f.setScale(c, source.Kind, rows, i)
		if c.isAmount() {
			factor = f.setMeaning(c)
		}
		for _, row := range rows {
			switch {
			case !slices.Contains(row.Absent, i):
				c.cells = append(c.cells, c.cellOf(row.Values[i], factor))
			case len(keys) == 1:
				c.cells = append(c.cells, restCell(render.Cell(p, row, i)))
			default: // one series, however many values each group gathers
				c.cells = append(c.cells, restCell(render.Others))
			}
		}
		f.columns = append(f.columns, c)
	}
}

func (f *frame) setScale(c *column, kind catalog.Kind, rows []result.Row, i int) {
	binned, isValue := c.binWidth > 0 || c.edges != nil, f.grouped && !c.isKey
	switch {
	case kind.Dated():
		c.scale = temporal
		c.grain = cmp.Or(c.grain, grainOf(rows, i))
	case !kind.Numeric():
	case isValue || binned || c.grain != "":
		c.scale = numeric
	case kind == catalog.Integer && identifierName().MatchString(c.name):
	case kind == catalog.Integer && yearName().MatchString(c.name):
		c.scale, c.grain = numeric, "year"
	default:
		c.scale = numeric
	}
}

// setMeaning says what an amount is, and returns what to multiply it by.
func (f *frame) setMeaning(c *column) (factor float64) {
	c.function = f.formulas.outline(c.name).op
	if f.grouped {
		c.counts, c.adds = f.formulas.counts(c.name), f.formulas.adds(c.name)
	}
	switch {
	case c.unit != "":
	case c.function == "percentchange":
		c.unit = "%"
	case f.formulas.isFraction(c.name):
		c.unit = "%"
		return 100
	}
	return 1
}

// grainOf returns the longest period that all the times of a column start, or "" for none.
func grainOf(rows []result.Row, column int) query.Op {
	grains, coarsest := []query.Op{"year", "month", "day", "hour", "minute", ""}, 0
	seen := map[time.Time]bool{}
	for _, row := range rows {
		at, ok := row.Values[column].Time()
		if !ok {
			continue
		}
		seen[at.UTC()] = true
		for i, within := range []bool{at.Month() != 1, at.Day() != 1, at.Hour() != 0, at.Minute() != 0, at.Second()+at.Nanosecond() != 0} {
			if within {
				coarsest = max(coarsest, i+1)
			}
		}
	}
	if len(seen) < 3 { // too few to tell the first of a month from the month
		coarsest = max(coarsest, 2)
	}
	return grains[coarsest]
}

func (f *frame) period() *column {
	if i := slices.IndexFunc(f.columns, (*column).isPeriod); i >= 0 {
		return f.columns[i]
	}
	return nil
}

func (f *frame) unfinishedPeriods() (periods []string) {
	c, seen := f.period(), map[string]bool{}
	for row, unfinished := range f.unfinished {
		if unfinished && c != nil && !seen[c.cells[row].id] {
			periods, seen[c.cells[row].id] = append(periods, c.cells[row].label), true
		}
	}
	return periods
}
