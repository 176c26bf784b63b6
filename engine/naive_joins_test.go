package engine

import (
	"slices"
	"strings"

	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
)

func (s *stage) join(j query.Join) {
	s.in.ways[j.As] = way{to: s.relations[j.To]}
	for _, r := range s.in.rows {
		r.links[j.As] = s.partnersBy(j, r)
	}
}

func (s *stage) partnersBy(j query.Join, r *record) link {
	in, l := s.in.frame(""), link{partners: s.relations[j.To].rows, keyed: true}
	narrow := func(own string, op query.Operator, theirs string) {
		v := s.valueOf(in, r, parsed(own, ""))
		l.keyed = l.keyed && v != nil
		l.partners = those(l.partners, func(p *record) bool { return s.pairs(p.follow(nameOf(parsed(theirs, ""))).value, op, v) })
	}
	for own, theirs := range j.Keys {
		narrow(own, query.Eq, theirs)
	}
	if j.On != "" {
		on, pair := parsed(j.On, ""), r.clone()
		l.partners = those(l.partners, func(p *record) bool {
			pair.links[j.As] = link{partners: []*record{p}}
			return s.holdsOn(cursor{in: in, row: pair}, on)
		})
	}
	for own, theirs := range j.Latest {
		narrow(own, query.Lte, theirs)
		since, earlier := func(p *record) any { return p.follow(nameOf(parsed(theirs, ""))).value }, l.partners
		l.partners = those(earlier, func(p *record) bool {
			return !slices.ContainsFunc(earlier, func(other *record) bool { return order(since(other), since(p)) > 0 })
		})
	}
	return l
}

// pairs compares two values by eq or lte, of which neither holds of a null.
func (n *naive) pairs(a any, op query.Operator, b any) bool {
	if a == nil || b == nil {
		return false
	}
	if op == query.Eq {
		return n.side(a, b) == 0
	}
	return !isNaN(a) && !isNaN(b) && n.side(a, b) <= 0
}

// holdsOn is like holds, but two nulls are not equal.
func (n *naive) holdsOn(at cursor, on formula.Node) bool {
	return satisfied(on, func(condition formula.Node) bool {
		if c, ok := condition.(*formula.Comparison); ok && (c.Operator == query.Eq || c.Operator == query.Ne) && n.eval(at, c.Left).value == nil {
			return c.Operator == query.Ne
		}
		return n.holds(at, condition)
	})
}

func (n *naive) occurs(at cursor, m *formula.Membership) bool {
	v := n.eval(at, m.Left).value
	source, field, _ := strings.Cut(m.Of.Text, ".")
	return m.Negated != slices.ContainsFunc(n.relations[source].rows, func(r *record) bool { return n.pairs(v, query.Eq, r.follow(field).value) })
}

func (s *stage) rollUpLinked(rollup query.Rollup) {
	related := s.in.ways[rollup.Relationship].to
	s.measure(s.input, rollup.As, lowerMeasure(rollup.Measure), members{
		in: related.frame(rollup.Relationship + "."), tested: related.rows,
		of: func(r *record) ([]*record, bool) { return r.links[rollup.Relationship].partners, true },
	})
}
