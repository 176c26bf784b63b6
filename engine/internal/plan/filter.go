package plan

import (
	"fmt"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// predicate is a bound filter: a condition, or all or any of its terms. It keeps
// that shape so that disclosure can ask what would have passed but for one part.
type predicate struct {
	condition *condition
	terms     []*predicate
	any       bool
}

// expr returns the test that the predicate makes. A nil predicate passes every row.
func (p *predicate) expr() Expr {
	return p.with(func(c *condition) Expr { return c.test })
}

// with returns the predicate with each condition replaced by what testOf says.
func (p *predicate) with(testOf func(*condition) Expr) Expr {
	if p == nil {
		return always
	}
	if p.condition != nil {
		return testOf(p.condition)
	}
	tests := make([]Expr, len(p.terms))
	for i, term := range p.terms {
		tests[i] = term.with(testOf)
	}
	if p.any {
		return anyOf(tests...)
	}
	return allOf(tests...)
}

// conditions lists the predicate's conditions, in the request's order.
func (p *predicate) conditions() []*condition {
	if p == nil {
		return nil
	}
	if p.condition != nil {
		return []*condition{p.condition}
	}
	var all []*condition
	for _, term := range p.terms {
		all = append(all, term.conditions()...)
	}
	return all
}

// understood returns the filter with the catalog's spellings and no blanks.
func (p *predicate) understood() query.Filter {
	var f query.Filter
	switch {
	case p == nil:
	case p.condition != nil:
		f = p.condition.understood
	case p.any:
		f.Any = p.understoodTerms()
	default:
		f.All = p.understoodTerms()
	}
	return f
}

func (p *predicate) understoodTerms() []query.Filter {
	var terms []query.Filter
	if p != nil {
		for _, term := range p.terms {
			terms = append(terms, term.understood())
		}
	}
	return terms
}

// filter binds a filter. An absent one gives nil.
func (b *binder) filter(in names, f query.Filter, path string, depth int) (*predicate, error) {
	if f.IsZero() {
		return nil, nil
	}
	all, some := !query.Filter{All: f.All}.IsZero(), !query.Filter{Any: f.Any}.IsZero()
	switch {
	case all && some, (all || some) && f.IsCondition():
		return nil, catalog.Errorf(catalog.InvalidRequest, "A filter is one of a condition, all or any; to combine them, nest each inside all.").At(path)
	case (all || some) && depth == query.MaxFilterDepth:
		return nil, catalog.Errorf(catalog.LimitExceeded, "A filter may be %d deep; flatten it.", query.MaxFilterDepth).At(path)
	case all:
		return b.terms(in, f.All, false, path+".all", depth+1)
	case some:
		return b.terms(in, f.Any, true, path+".any", depth+1)
	}
	if b.conditions++; b.conditions > query.MaxConditions {
		return nil, catalog.Errorf(catalog.LimitExceeded, "A request may have %d conditions; use in for many values of one field.", query.MaxConditions).At(path)
	}
	c, err := b.condition(in, f, path)
	return &predicate{condition: c}, err
}

func (b *binder) terms(in names, filters []query.Filter, some bool, path string, depth int) (*predicate, error) {
	p := &predicate{any: some}
	for i, f := range filters {
		term, err := b.filter(in, f, index(path, i), depth)
		if err != nil {
			return nil, err
		}
		if term != nil {
			p.terms = append(p.terms, term)
		}
	}
	if len(p.terms) == 0 {
		return nil, nil
	}
	return p, nil
}

func index(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }
