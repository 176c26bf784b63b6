package disclose

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
)

func init() { register(rule{rank: 30, apply: valuesNotFound}) }

// sought is the strings that a query tests one value for.
type sought struct {
	value *ir.Value
	spans []literal.Span
}

// valuesNotFound reports the strings that a request tests for and that never occur.
func valuesNotFound(s subject) []step {
	return []step{later(func(f *facts) []step { return s.seek(s.sought(f), catalog.ListLimit) })}
}

func (s subject) sought(f *facts) []*sought {
	var all []*sought
	for _, use := range s.Filters {
		for _, c := range use.Test.Conditions() {
			equals := c.Operator == query.Eq || c.Operator == query.In
			if use.Role == bind.Having || c.Inherited || !equals || c.Other != nil || c.Value.Kind() != catalog.String || c.Value.Constant {
				continue
			}
			if !c.Negated && len(c.Spans) == 1 && f.MatchedRows > 0 && s.Filter.Requires(c) {
				continue // some row has just been found with it
			}
			i := slices.IndexFunc(all, func(have *sought) bool { return have.value.Expr == c.Value.Expr })
			if i < 0 {
				i, all = len(all), append(all, &sought{value: c.Value})
			}
			all[i].spans = append(all[i].spans, c.Spans...)
		}
	}
	return all
}

// seek looks for each value's strings in turn. Only so many notices are shown, and so need suggestions.
func (s subject) seek(all []*sought, room int) []step {
	if len(all) == 0 {
		return nil
	}
	v := all[0].value
	return s.missing(homesOf(v), all[0].spans, func(missing []string) []step {
		shown := min(len(missing), room)
		return append(suggest(v, missing, shown), s.seek(all[1:], room-shown)...)
	})
}

// home is some rows in which a value may occur.
type home struct {
	rows ir.Node
	expr ir.Expr
	// profile, if not nil, describes it there.
	profile *catalog.Profile
}

// homesOf lists where a value occurs: in its own rows, and if it is worked out from
// one field of a related entity, in all the rows of that, as the bare path would.
func homesOf(v *ir.Value) []home {
	homes := []home{{v.Rows(), v.Expr, v.Profile}}
	if len(v.Sources) != 1 || v.Expr == v.Sources[0].Column || v.Sources[0].Label == v.Sources[0].Field.Name {
		return homes
	}
	if there := ir.InTermsOf(v.Expr, v.Sources[0].Column); there != nil {
		homes = slices.Insert(homes, 0, home{rows: v.Sources[0].Rows, expr: there})
	}
	return homes
}

// listed returns all of a value's strings, or nil if its profile does not hold them.
func (h home) listed() []string {
	if h.profile == nil || !h.profile.Complete() {
		return nil
	}
	all := []string{}
	for _, top := range h.profile.Top {
		all = append(all, top.Value)
	}
	return all
}

// missing finds the strings that are in none of some homes.
func (s subject) missing(homes []home, spans []literal.Span, then func([]string) []step) []step {
	if len(homes) == 0 || len(spans) == 0 {
		var missing []string
		seen := map[string]bool{}
		for _, span := range spans {
			if text := span.First.Value.Text; !seen[text] {
				missing, seen[text] = append(missing, text), true
			}
		}
		return then(missing)
	}
	h := homes[0]
	except := func(texts []string) []step {
		found := map[string]bool{}
		for _, text := range texts {
			found[text] = true
		}
		rest := slices.DeleteFunc(slices.Clone(spans), func(span literal.Span) bool { return found[span.First.Value.Text] })
		return s.missing(homes[1:], rest, then)
	}
	if all := h.listed(); all != nil {
		return except(all)
	}
	distinct := &ir.Aggregate{Input: ir.Filtered(h.rows, funcs.Among(s.Clock, h.expr, spans))}
	statement := ir.Select{From: distinct, Values: distinct.Group("value", h.expr)}
	if len(spans) == 1 { // one row is proof enough
		statement = ir.Select{From: distinct.Input, Values: []ir.Expr{h.expr}, Limit: 1}
	}
	return []step{ask{statement: statement, lasting: true, then: func(rows [][]catalog.Value) []step { return except(firstColumn(rows)) }}}
}

func firstColumn(rows [][]catalog.Value) []string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = row[0].Text
	}
	return texts
}
