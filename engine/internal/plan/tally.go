package plan

import (
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// site is a place where a request tests rows: its filter, or a where.
type site struct {
	rows *scope
	// test applies to the rows that pass given.
	given, test *predicate
	// own means that it tests all the rows in scope, whatever the filter.
	own bool
}

// tally counts, in one scan, the rows that pass a test and those that it leaves out unnoticed.
type tally struct {
	// counts are tests of rows, each with the notice to give if it counts any.
	counts  []Expr
	notices []func(rows int64) result.Notice
	// loose are the conditions that some row must be let past, to be counted.
	loose     map[*condition][]Expr
	statement Select
	// inResult, if not nil, says where each row of the result has the counts after the first.
	inResult []position
	// onlyIfNone means that it is needed only if no row passes the filter.
	onlyIfNone bool
}

func newTally(passes *predicate) *tally {
	return &tally{counts: []Expr{passes.expr()}, notices: make([]func(int64) result.Notice, 1), loose: map[*condition][]Expr{}}
}

// but returns a predicate's test, with each condition that excuse names also passing where it says.
func (t *tally) but(p *predicate, excuse func(*condition) Expr) Expr {
	return p.with(func(c *condition) Expr {
		if also := excuse(c); also != nil {
			t.loose[c] = append(t.loose[c], also)
			return anyOf(c.test, also)
		}
		return c.test
	})
}

func (t *tally) add(where Expr, notice func(int64) result.Notice) {
	t.counts, t.notices = append(t.counts, where), append(t.notices, notice)
}

// countNulls counts the rows that a test leaves out only because an ordered field is null.
func (t *tally) countNulls(given, p *predicate, prefix, noun string, wanted func(*condition, *operand) bool) {
	var seen []*operand
	for _, c := range p.conditions() {
		for _, o := range c.operands() {
			if !orders(c.spec.Name) || !o.nullable || slices.Contains(seen, o) || wanted != nil && !wanted(c, o) {
				continue
			}
			seen = append(seen, o)
			excused := t.but(p, func(c *condition) Expr {
				if orders(c.spec.Name) && slices.Contains(c.operands(), o) {
					return test(IsNull, o.expr)
				}
				return nil
			})
			t.add(allOf(given.expr(), excused, not(p.expr())), func(rows int64) result.Notice {
				return result.Notice{
					Code: result.NullsNotCompared, Field: prefix + o.name, Rows: rows,
					Message: fmt.Sprintf("%d %s left out because %s is null, which is neither less nor more than anything; say so, or look at them with isNull.", rows, were(rows, noun), catalog.Quote(prefix+o.name)),
				}
			})
		}
	}
}

func were(n int64, noun string) string {
	if n == 1 {
		return noun + " was"
	}
	return noun + "s were"
}

// countOrphans counts the rows that pass the other conditions but lack a partner on a path.
func (t *tally) countOrphans(s *scope, p *predicate) {
	for _, l := range s.links {
		if l.orphan == nil {
			continue
		}
		others := t.but(p, func(c *condition) Expr {
			if slices.Contains(derived(always, c.operands()...).links, l) {
				return l.orphan
			}
			return nil
		})
		t.add(allOf(l.orphan, others), func(rows int64) result.Notice {
			return result.Notice{
				Code: result.UnmatchedRows, Relationship: s.prefix + l.name, Rows: rows,
				Message: fmt.Sprintf("%d %s left with nulls from %s, because no row of %s in scope has their key; say that they are unaccounted for.", rows, were(rows, "row"), catalog.Quote(s.prefix+l.name), catalog.Quote(l.to.entity.Name)),
			}
		})
	}
}

// close builds the statement. It reads only the rows that pass p or could be counted.
func (t *tally) close(matching func(Expr) Node, p *predicate) {
	counts := make([]Expr, len(t.counts))
	for i, where := range t.counts {
		counts[i] = countOf(where)
	}
	if len(t.loose) == 0 || !slices.ContainsFunc(p.conditions(), func(c *condition) bool { return t.loose[c] != nil }) {
		counts[0] = countOf(nil)
	}
	t.statement = summary(matching(p.with(func(c *condition) Expr { return anyOf(append([]Expr{c.test}, t.loose[c]...)...) })), counts...)
}

// planTallies makes one tally for the filter and the measures, and one for any other site that needs it.
func (p *Plan) planTallies() {
	s := p.selection
	main := newTally(s.filter)
	main.countOrphans(s.scope, s.filter)
	p.tallies = []*tally{main}
	apart := func(t *tally, from Node, tested *predicate) {
		if t.close(func(keep Expr) Node { return filtered(from, keep) }, tested); len(t.counts) > 1 {
			p.tallies = append(p.tallies, t)
		}
	}
	// A null that every row shares leaves them all out, so it need not be looked for if any pass.
	allOrNone := func(c *condition, o *operand) bool { return o.uniform && s.filter.requires(c) }
	lastResort := newTally(s.filter)
	lastResort.onlyIfNone = true
	lastResort.countNulls(nil, s.filter, "", "row", allOrNone)
	apart(lastResort, s.node, s.filter)
	for _, at := range s.sites {
		if !at.own {
			main.countNulls(at.given, at.test, "", "row", func(c *condition, o *operand) bool { return !allOrNone(c, o) })
			continue
		}
		t := newTally(at.test)
		if t.countNulls(nil, at.test, at.rows.prefix, "row", nil); at.rows != s.scope {
			t.countOrphans(at.rows, at.test)
		}
		apart(t, at.rows.node, at.test)
	}
	if g := p.groups; g != nil {
		apart(g.leftOut, g.node, g.having)
	}
	main.close(s.matching, s.filter)
	if main.statement.Repeatable = s.repeatable; len(main.counts) > 1 || s.filter != nil && p.matched == 0 {
		p.Tally = &main.statement
	}
}

func (d *Disclosure) leftOut(tallied []catalog.Value, first Values) {
	for i, t := range d.plan.tallies {
		if t.onlyIfNone && d.Population.MatchedRows > 0 {
			continue
		}
		counts := tallied
		if t.inResult != nil && first != nil {
			counts = make([]catalog.Value, 1)
			for _, at := range t.inResult {
				counts = append(counts, first.at(at))
			}
		} else if i > 0 {
			counts = d.row(d.prober.Ask, t.statement)
		}
		for j := 1; j < len(t.counts); j++ {
			if rows := count(counts[j]); rows > 0 {
				d.Notices = appendOnce(d.Notices, t.notices[j](rows))
			}
		}
	}
}
