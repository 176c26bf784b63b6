package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// pipeline is the entries of one request that have been worked out so far.
type pipeline struct {
	tables map[string][][]*string
	// dating holds the request's timeZone and calendar.
	dating  query.Selection
	sources map[string]*relation
	stages  []*stage
}

func newPipeline(tables map[string][][]*string, dating query.Selection) *pipeline {
	t, u := entities(tables)
	return &pipeline{tables: tables, dating: dating, sources: map[string]*relation{"t": t, "u": u}}
}

// stage is an entry of with, or the request itself.
type stage struct {
	*naive
	entry query.Entry
	// from is what it reads, and in the same after its joins, unpivot and expansions.
	from, in *relation
	expanded []string
	dropped  int64
	// outputs name the fields of its items. A pivot's are each a cell of some measure.
	outputs       []string
	cellOfMeasure map[string]string
	items         []*record
	totals        *record
	rolled        []string
	notices       expectation
	// tooMany means that it is too large to check, and tooWide that its pivot is to be refused.
	tooMany, tooWide bool
}

// open does all of an entry that comes before its rollups.
func (p *pipeline) open(e query.Entry) *stage {
	s := &stage{naive: newOwning(p.tables), entry: e, from: p.sources[e.Entity], cellOfMeasure: map[string]string{}}
	s.relations = p.sources
	s.useCalendar(p.dating)
	if e.Union != nil {
		s.from = s.union(e)
	}
	s.in = s.from.copied()
	for i, r := range s.in.rows {
		r.links[itself] = link{partners: s.from.rows[i : i+1]}
	}
	for _, j := range e.Joins {
		s.join(j)
	}
	if !e.Unpivot.IsZero() {
		s.unpivot(e.Unpivot)
	}
	for _, expansion := range e.Expand {
		if len(s.in.rows) <= mostRows {
			s.expand(expansion)
		}
	}
	s.tooMany = len(s.in.rows) > mostRows
	return s
}

func (s *stage) joinNamed(as string) (query.Join, bool) {
	i := slices.IndexFunc(s.entry.Joins, func(j query.Join) bool { return j.As == as })
	if i < 0 {
		return query.Join{}, false
	}
	return s.entry.Joins[i], true
}

func (s *stage) aggregates() bool { return s.entry.Measures != nil }

// plain reports whether the stage selects the rows of an entity as a request without stages does.
func (s *stage) plain() bool {
	e := s.entry
	asksAnother := strings.Contains(e.Filter.Formula, " in ") || slices.ContainsFunc(e.Compute, func(c query.Compute) bool { return strings.Contains(c.Formula, " in ") })
	return schemas[e.Entity] != nil && e.Joins == nil && e.Expand == nil && e.Unpivot.IsZero() && !asksAnother
}

// run works out all of an entry.
func (p *pipeline) run(e query.Entry) *stage {
	s := p.open(e)
	if s.tooMany {
		return s
	}
	if e.TimeZone, e.Calendar = p.dating.TimeZone, p.dating.Calendar; !s.plain() {
		s.input = s.in.frame("")
		for _, rollup := range e.Rollups {
			s.rollUpLinked(rollup)
		}
		e.Rollups = nil
	}
	if s.aggregates() {
		var checkable bool
		s.items, checkable = s.summarize(e.Groups)
		s.tooMany = !checkable || len(s.items) > mostRows
		return s
	}
	if s.outputs = e.Fields; e.Fields == nil {
		s.outputs = slices.Concat(s.in.fieldNames(),
			mapped(s.entry.Rollups, func(r query.Rollup) string { return r.As }), mapped(e.Compute, func(c query.Compute) string { return c.As }))
	}
	s.items = s.rows(query.Rows{Selection: e.Selection, Fields: append(slices.Clone(s.outputs), s.sortNames()...), Paging: e.Paging})
	return s
}

func (s *stage) sortNames() []string {
	return mapped(s.entry.OrderBy, func(o query.Order) string { return o.Field })
}

// kept returns the items that are within the limit.
func (s *stage) kept() []*record {
	return s.items[:min(len(s.items), cmp.Or(s.entry.Limit, len(s.items)))]
}

func (s *stage) population() result.Stage {
	return result.Stage{As: s.entry.As, EntityRows: int64(len(s.from.rows)), MatchedRows: int64(len(s.matched)), DroppedRows: s.dropped, Total: int64(len(s.kept()))}
}

// result returns the stage as later ones read it. fuzzy tells the names that are only to be shown.
func (s *stage) result(fuzzy func(name string) bool) *relation {
	out, r := cmp.Or(s.having.in, s.filter.in), &relation{name: s.entry.As, ways: map[string]way{}, pivoted: s.entry.Pivot != "" || s.from.pivoted}
	for _, text := range s.outputs {
		a := attribute{name: name{text: text, kind: catalog.Integer}}
		if text != otherMark {
			a.kind, a.grain = out.kindOfName(text), out.calendarOf(nameNode(text))
			a.fuzzy = a.kind == catalog.Float && fuzzy(cmp.Or(s.cellOfMeasure[text], text))
		}
		r.fields = append(r.fields, a)
	}
	if r.keys = out.keys; len(s.rolled) > 0 {
		at := len(those(s.outputs, func(text string) bool { return text != otherMark }))
		r.fields = slices.Insert(r.fields, at, attribute{name: name{text: levelMark, kind: catalog.Integer}})
	}
	for _, item := range s.kept() {
		row := newRecord()
		for _, field := range r.fieldNames() {
			row.cells[field] = item.cells[field]
		}
		row.own()
		r.rows = append(r.rows, row)
	}
	for _, name := range slices.Sorted(maps.Keys(s.from.ways)) {
		w := s.from.ways[name]
		if w.own = s.keptAs(w.own); r.has(w.own) {
			r.ways[name] = w
		}
	}
	r.linkRows()
	return r
}

// keptAs returns the name that a field has among the outputs, if it is there.
func (s *stage) keptAs(field string) string {
	if !s.aggregates() {
		return field
	}
	for _, key := range s.entry.GroupBy {
		if nameOf(lowerKey(key)) == field && key.As != s.entry.Pivot {
			return key.As
		}
	}
	return ""
}
