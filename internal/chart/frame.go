package chart

import (
	"cmp"
	"maps"
	"slices"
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

// fill makes the columns of some rows, of which the first are keys.
func (f *frame) fill(p *result.Page, rows []result.Row, keys []*column) {
	skipped, zone := map[string]int64{}, render.Zone(p)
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
		if source.Kind == catalog.TimestampTZ {
			c.zone = zone
		}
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
	for _, c := range f.columns {
		if c.unfinished != "" && !slices.Contains(periods, c.unfinished) {
			periods = append(periods, c.unfinished)
		}
	}
	return periods
}
