package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// ofTime are the notices that follow a date. They are checked only in a plain stage whose groups are plain too.
var ofTime = []catalog.NoticeCode{result.OutsideData, result.PartialPeriod, result.BucketsOmitted, result.StartsAtFilter}

// expected returns the notices of a stage.
func (s *stage) expected() expectation {
	e := s.notices
	e.open = append(e.open, result.PartlyCovered)
	s.tieCut(&e)
	s.skippedNulls(&e)
	if s.plain() && !s.reshaped() {
		alone := s.disclose(s.items).notices
		return expectation{due: append(e.due, alone.due...), allowed: append(e.allowed, alone.allowed...), open: append(e.open, alone.open...)}
	}
	e.open = slices.Concat(e.open, ofTime, []catalog.NoticeCode{result.ComparedAsText, result.RepeatedValues, result.NotAdditive})
	s.idleJoins(&e)
	if len(s.from.rows) == 0 {
		e.require(factOf(result.Notice{Code: result.EmptyEntity}))
		return e
	}
	if len(s.in.rows) == 0 { // an expansion dropped them all
		e.open = append(e.open, result.NoMatch)
	} else {
		s.noMatch(&e, s.items)
	}
	s.nullsNotCompared(&e)
	if slices.ContainsFunc(s.entry.Joins, func(j query.Join) bool { return j.On != "" }) {
		e.open = append(e.open, result.NullsNotCompared) // more may be due to a null in an on
	}
	if s.plain() {
		s.valueNotFound(&e)
		s.unmatchedRows(&e)
		return e
	}
	s.valuesNotFound(&e)
	s.unmatched(&e)
	s.sumsThatMislead(&e)
	return e
}

func (s *stage) reshaped() bool {
	return s.entry.Subtotals || s.entry.Pivot != "" || slices.ContainsFunc(s.entry.GroupBy, func(key query.Group) bool {
		return key.Top.N > 0 || !key.From.IsNull() || !key.To.IsNull()
	})
}

func (s *stage) tieCut(e *expectation) {
	n, by := s.entry.Limit, s.sortNames()
	if n == 0 || n >= len(s.items) || len(by) == 0 {
		return
	}
	fact := factOf(result.Notice{Code: result.TieCut, Field: by[0]})
	if slices.ContainsFunc(by, func(name string) bool { return !equal(s.items[n-1].cells[name].value, s.items[n].cells[name].value) }) {
		return
	}
	if e.allow(fact); !s.reshaped() { // else the place of a subtotal or of the rest may settle it
		e.require(fact)
	}
}

// skippedNulls counts, for an entry, the rows that a measure passed over, or the values in which a rollup or compute did.
func (s *stage) skippedNulls(e *expectation) {
	if s.entry.As == "" {
		return
	}
	for _, name := range s.outputs {
		skipped := len(those(s.matched, func(r *record) bool { return !s.aggregates() && s.lookUp(r, name).skipped > 0 }))
		for _, g := range atLevel(s.items, 0) {
			if s.aggregates() {
				skipped += g.cells[name].skipped
			}
		}
		fact := factOf(result.Notice{Code: result.SkippedNulls, Field: name, Rows: int64(skipped)})
		if e.allow(fact); skipped > 0 && (s.aggregates() || isAggregate(column{s.filter.in, name}.acrossRows())) {
			e.require(fact)
		}
	}
}

// paths lists the steps of each path that the stage's own rows follow.
func (s *stage) paths() (paths [][]string) {
	for _, u := range s.uses {
		if _, steps := s.in.resolve(nameOf(u.node)); u.in == s.input && steps != nil {
			paths = append(paths, steps)
		}
	}
	return paths
}

func (s *stage) follows(join string) bool {
	return slices.ContainsFunc(s.paths(), func(steps []string) bool { return steps[0] == join })
}

// multiplies reports whether a path through a relationship would multiply some row.
func (s *stage) multiplies(relationship string) bool {
	return slices.ContainsFunc(s.in.rows, func(r *record) bool { return len(r.links[relationship].partners) > 1 })
}

func (s *stage) ambiguous() bool {
	return slices.ContainsFunc(s.entry.Joins, func(j query.Join) bool { return s.follows(j.As) && s.multiplies(j.As) })
}

func (s *stage) idleJoins(e *expectation) {
	used := slices.Concat(mapped(s.entry.Rollups, func(r query.Rollup) string { return r.Relationship }), mapped(s.entry.Expand, func(x query.Expansion) string { return x.Over }))
	for _, j := range s.entry.Joins {
		if !s.follows(j.As) && !slices.Contains(used, j.As) {
			e.require(factOf(result.Notice{Code: result.JoinUnused, Relationship: j.As}))
		}
	}
}

// valuesNotFound is due for text that is nowhere in the store or a result, and allowed for any that the rows lack.
func (s *stage) valuesNotFound(e *expectation) {
	for _, t := range s.rowTests() {
		for _, c := range t.conditions() {
			if !slices.Contains([]query.Operator{"eq", "ne", "in", "notIn"}, c.Operator) || t.in.kindOf(c.Left) != catalog.String {
				continue
			}
			for _, right := range c.Right {
				text, constant := textOf(right)
				if !constant || slices.ContainsFunc(t.in.rows, func(r *record) bool { return s.valueOf(t.in, r, c.Left) == text }) {
					continue
				}
				fact := factOf(result.Notice{Code: result.ValueNotFound, Field: column{t.in, nameOf(c.Left)}.String(), Value: &text})
				if e.allow(fact); !s.anywhere(text) && t.in.defined[nameOf(c.Left)].node == nil {
					e.require(fact)
				}
			}
		}
	}
}

func (s *stage) anywhere(text string) bool {
	return slices.ContainsFunc(append(slices.Collect(maps.Values(s.relations)), s.from), func(in *relation) bool {
		return slices.ContainsFunc(in.rows, func(r *record) bool {
			return slices.ContainsFunc(in.fields, func(a attribute) bool { return r.cells[a.text].value == text })
		})
	})
}

// unmatched holds the count of rows that have a key but no partner between that of the matching rows and that of all.
func (s *stage) unmatched(e *expectation) {
	for _, steps := range s.paths() {
		for i := range steps {
			s.orphaned(e, steps[:i+1], s.matched)
		}
	}
	for _, j := range s.entry.Joins {
		for _, own := range slices.Concat(slices.Collect(maps.Keys(j.Keys)), slices.Collect(maps.Keys(j.Latest))) {
			_, steps := s.from.resolve(nameOf(parsed(own, "")))
			for i := range steps {
				s.orphaned(e, steps[:i+1], nil)
			}
		}
	}
}

func (s *stage) orphaned(e *expectation, path []string, surely []*record) {
	orphan := func(r *record) bool {
		for _, step := range path[:len(path)-1] {
			if len(r.links[step].partners) == 0 {
				return false
			}
			r = r.links[step].partners[0]
		}
		last := r.links[path[len(path)-1]]
		return last.keyed && len(last.partners) == 0
	}
	var facts []string
	fewest := len(those(surely, orphan))
	for rows := max(fewest, 1); rows <= len(those(s.in.rows, orphan)); rows++ {
		facts = append(facts, factOf(result.Notice{Code: result.UnmatchedRows, Relationship: strings.Join(path, "."), Rows: int64(rows)}))
	}
	if e.allow(facts...); fewest > 0 {
		e.require(facts...)
	}
}

// sumsThatMislead is one-sided: each notice is due where the rows show the harm, under any name. Only totalRows is ever needless.
func (s *stage) sumsThatMislead(e *expectation) {
	for _, r := range s.relations {
		if slices.ContainsFunc(r.fieldNames(), func(field string) bool { return strings.HasSuffix(field, levelMark) }) {
			e.open = append(e.open, result.TotalRows)
		}
	}
	for _, in := range s.intakes {
		if in.in != s.input || !isAggregate(in.call) || in.call.Name != "sum" || s.input.defined[nameOf(in.call.Args[0])].node != nil {
			continue
		}
		s.misleads(e, in, in.call.Args[0])
	}
}

func (s *stage) misleads(e *expectation, in intake, added formula.Node) {
	of := func(r *record) cell { return r.follow(nameOf(added)) }
	if somePair(in.rows, func(a, b *record) bool { return of(a).owner != nil && of(a).owner == of(b).owner }) {
		e.require(string(result.RepeatedValues))
	}
	if s.from.has(levelMark) && somePair(in.rows, func(a, b *record) bool {
		x, y := a.cells[levelMark].value, b.cells[levelMark].value
		return x != nil && y != nil && !equal(x, y)
	}) {
		e.require(string(result.TotalRows))
	}
}
