package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// planner makes up a staged request. It works out each entry as it goes, since what the next can name depends on the data.
type planner struct {
	*generator
	*pipeline
	// fuzzy holds the floats that are only to be shown, and avoided is a field that is seldom to be named.
	fuzzy   map[string]bool
	avoided string
	// order lists the names that can be read, the latest last.
	order []string
}

// staged returns a request that has been worked out, whose last stage is the request itself.
func (g *generator) staged(tables map[string][][]*string, avoided string) *pipeline {
	p := &planner{generator: g, pipeline: newPipeline(tables, g.dating("")), fuzzy: map[string]bool{}, avoided: avoided, order: []string{"u", "t"}}
	for entries := oneOf(g, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3); len(p.stages) <= entries; {
		as := ""
		if len(p.stages) < entries {
			as = fmt.Sprint("r", len(p.stages))
		}
		e, ok := p.entry(as)
		if !ok {
			continue
		}
		s := p.run(e)
		if s.tooMany || (s.ambiguous() || s.tooWide || s.unsure) && g.chance(70) {
			continue
		}
		if as != "" {
			r := s.result(func(name string) bool { return p.fuzzy[name] })
			if !p.usable(r.names()) {
				continue
			}
			p.sources[as], p.order = r, append(p.order, as)
		}
		p.stages = append(p.stages, s)
	}
	return p.pipeline
}

// usable reports whether every kind of measure can be made of some names.
func (p *planner) usable(in []name) bool {
	_, found := p.pick(p.allowed(in), catalog.Kind.Numeric)
	return found
}

func (p *planner) allowed(in []name) []name {
	return those(in, func(n name) bool { return n.text != p.avoided && !strings.HasSuffix(n.text, "."+p.avoided) })
}

func (p *planner) source() string {
	if p.chance(60) {
		return p.order[len(p.order)-1]
	}
	return oneOf(p.generator, p.order...)
}

func (p *planner) entry(as string) (query.Entry, bool) {
	e := query.Entry{As: as}
	if stackable := those(p.order, func(name string) bool { return !p.sources[name].pivoted }); as != "" && p.chance(10+15*len(p.stages)) {
		e.Union = []string{stackable[len(stackable)-1]}
		for range oneOf(p.generator, 1, 1, 2) {
			e.Union = append(e.Union, oneOf(p.generator, stackable...))
		}
		e.Label = oneOf(p.generator, "", p.newName())
	} else {
		e.Entity = p.source()
	}
	s, ok := p.multiplied(&e)
	if !ok {
		return e, false
	}
	in := p.reachable(s)
	if !p.usable(in) {
		return e, false
	}
	if s.plain() && p.avoided == "" && p.chance(50) {
		in = reachable(e.Entity)
	}
	in = p.derived(&e, s, in)
	if p.chance(50) {
		p.listRows(&e, in)
	} else {
		p.summarize(&e, in)
	}
	if as != "" {
		e.PageSize, e.Totals, e.Limit = 0, false, oneOf(p.generator, 0, 0, 0, 1, 2, 5)
	}
	return e, true
}

// multiplied adds the joins, the unpivot and the expansions.
func (p *planner) multiplied(e *query.Entry) (*stage, bool) {
	s := p.open(*e)
	if s.tooMany {
		return s, false
	}
	for range oneOf(p.generator, 0, 0, 0, 0, 1, 1, 1, 2) {
		e.Joins = append(e.Joins, p.join(s.from))
	}
	if p.chance(12) {
		e.Unpivot = p.unpivot(s.from)
	}
	for range oneOf(p.generator, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2) {
		if s = p.open(*e); !s.tooMany {
			e.Expand = append(e.Expand, p.expansion(s)...)
		}
	}
	s = p.open(*e)
	return s, !s.tooMany
}

// reachable lists a stage's fields, and some of its paths. It seldom offers one that is ambiguous.
func (p *planner) reachable(s *stage) []name {
	in := s.in.names()
	for _, step := range slices.Sorted(maps.Keys(s.in.ways)) {
		if w := s.in.ways[step]; !w.many && (!s.multiplies(step) || p.chance(15)) {
			in = append(in, p.paths(s.in, step+".", w.to)...)
		}
	}
	return p.allowed(in)
}

func (p *planner) paths(from *relation, prefix string, to *relation) (paths []name) {
	for _, field := range to.fieldNames() {
		if a, steps := from.resolve(prefix + field); steps != nil && p.chance(5+150/len(to.fields)) {
			paths = append(paths, a.name)
		}
	}
	for _, step := range slices.Sorted(maps.Keys(to.ways)) {
		if w := to.ways[step]; !w.many && p.chance(15) {
			paths = append(paths, p.paths(from, prefix+step+".", w.to)...)
		}
	}
	return paths
}

// derived adds the rollups, compute, the filter and topPer.
func (p *planner) derived(e *query.Entry, s *stage, in []name) []name {
	for _, step := range slices.Sorted(maps.Keys(s.in.ways)) {
		_, joined := s.joinNamed(step)
		if w := s.in.ways[step]; (w.many || joined) && !slices.Contains(s.expanded, step) && p.usable(w.to.names()) && (joined && p.chance(35) || p.chance(15)) {
			m, made := p.measure(p.allowed(w.to.names()))
			e.Rollups, in = append(e.Rollups, query.Rollup{Relationship: step, Measure: m}), append(in, made)
		}
	}
	if text, ok := p.membership(in); ok && p.chance(10) {
		made := name{text: p.newName(), kind: catalog.Boolean}
		e.Compute, in = append(e.Compute, query.Compute{Derive: query.Derive{As: made.text, Formula: text}}), append(in, made)
	}
	if p.chance(50) {
		e.Selection, in = p.narrowed(e.Selection, in)
	}
	if text, ok := p.membership(in); ok && p.chance(12) {
		e.Filter = query.Filter{Formula: text}
	}
	for _, n := range in {
		p.fuzzy[n.text] = n.fuzzy
	}
	return in
}

// sharedName is given to any field, so that the members of a union disagree on its type.
const sharedName = "xs"

func (p *planner) listRows(e *query.Entry, in []name) {
	if field, _ := p.pick(in, nil); e.As != "" && p.chance(40) && !slices.ContainsFunc(in, func(n name) bool { return n.text == sharedName }) {
		e.Compute = append(e.Compute, query.Compute{Derive: query.Derive{As: sharedName, Formula: inFormula(field.text)}})
		in, p.fuzzy[sharedName] = append(in, name{text: sharedName, kind: field.kind}), false
	}
	req := p.rowsOf(e.Selection, in)
	if e.Fields, e.Paging = req.Fields, req.Paging; e.Expand == nil && p.chance(30) || len(e.Fields) > query.MaxItems {
		e.Fields = nil
	}
}

func (p *planner) summarize(e *query.Entry, in []name) {
	e.Groups = p.groupsOf(e.Selection, in)
	for _, m := range e.Measures {
		p.fuzzy[m.As] = !slices.Contains([]query.Op{"sum", "min", "max"}, m.Function)
	}
	for _, d := range e.Derive {
		p.fuzzy[d.As] = true
	}
	if p.chance(60) {
		p.reshape(e, in)
	}
}

// reshape adds some of totals, subtotals, a top, a range and a pivot.
func (p *planner) reshape(e *query.Entry, in []name) {
	if e.Totals = p.chance(40); len(e.GroupBy) == 0 {
		return
	}
	if key, _ := p.key(in); !isAxis(key) && p.chance(30) {
		e.GroupBy, e.Derive, e.Having, e.OrderBy = append(e.GroupBy, key), nil, nil, nil
	}
	e.Subtotals = p.chance(40)
	exact := those(e.Measures, func(m query.Measure) bool { return !p.fuzzy[m.As] || strings.HasPrefix(string(m.Function), "count") })
	if key := &e.GroupBy[p.IntN(len(e.GroupBy))]; len(exact) > 0 && (!e.FillGaps || !isAxis(*key)) && p.chance(45) {
		if key.Top = (query.Top{N: 1 + p.IntN(3), By: oneOf(p.generator, exact...).As}); key.Top.By == e.Measures[0].As {
			key.Top.By = ""
		}
	}
	if i := slices.IndexFunc(e.GroupBy, isAxis); e.FillGaps {
		p.setRange(&e.GroupBy[i])
	}
	if p.chance(35) {
		e.Pivot, e.Having, e.OrderBy = oneOf(p.generator, e.GroupBy...).As, nil, nil
		if s := p.run(*e); !s.tooMany {
			out := those(s.result(func(name string) bool { return p.fuzzy[name] }).names(), func(n name) bool { return n.text[0] != '_' })
			e.Having, e.Paging = p.where(out), p.paging(out)
		}
	}
}

func (p *planner) setRange(key *query.Group) {
	ends := []string{"-7", "-0.5", "0", "2", "3.25", "12"}
	if key.Grain != "" {
		ends = []string{"2024-12", "2024-12-30", "2025-01-05", "2025-03-09", "2025-03", "2025"}
	}
	if _, cyclic := cycles[key.Grain]; cyclic {
		return
	}
	from := p.IntN(len(ends))
	if p.chance(70) {
		key.From = query.Text(ends[from])
	}
	if p.chance(70) {
		key.To = query.Text(oneOf(p.generator, ends[from:]...))
	}
}

// request returns the tool and the request that the stages stand for.
func (p *pipeline) request() (tool string, request any) {
	last := p.stages[len(p.stages)-1]
	e := last.entry
	e.TimeZone, e.Calendar = p.dating.TimeZone, p.dating.Calendar
	e.With = mapped(p.stages[:len(p.stages)-1], func(s *stage) query.Entry { return s.entry })
	if e.PageSize < len(last.items) {
		e.PageSize = max(e.PageSize, len(last.items)/2) // every page costs as much as the first
	}
	if last.aggregates() {
		return "aggregate", e.Groups
	}
	return "query", query.Rows{Selection: e.Selection, Fields: e.Fields, Paging: e.Paging}
}
