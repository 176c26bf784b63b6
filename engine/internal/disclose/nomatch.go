package disclose

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 20, apply: noMatch}) }

// noMatch says that a filter passed nothing, and what each of its conditions matches alone.
func noMatch(s subject) []step {
	return []step{later(func(f *facts) []step {
		switch {
		case f.MatchedRows == 0 && s.Filter == nil:
			parts := message.Fact("No row has anything to expand").Fix("to keep such rows, %s", message.KeepEmpty)
			return []step{say{Code: result.NoMatch, Parts: parts}}
		case f.MatchedRows == 0:
			return s.countAlone(s.matching(), "No row passed the filter")
		case s.Groups != nil && s.Groups.Having != nil && f.total == 0:
			return s.countAlone(s.keptGroups(), "No group passed having")
		}
		return nil
	})}
}

func (s subject) countAlone(rows rowSet, fact string) []step {
	written, tests := asWritten(rows.test)
	shown, total := result.Bounded(written)
	notice := func(counts [][]catalog.Value) []step {
		n := say{Code: result.NoMatch, ConditionsCount: total}
		n.Parts = message.Fact("%s", fact).Fix("%s what each one matches alone before concluding that there are none", message.CheckConditions)
		for i, c := range shown {
			alone := result.ConditionCount{Path: s.Path + c.Node.At().Path, Matches: Count(counts[0][i])}
			if c.Node.At().Position > 0 {
				alone.Formula = catalog.Shorten(formula.Print(c.Written()), longValue)
			}
			n.Conditions = append(n.Conditions, alone)
		}
		return []step{n}
	}
	if len(shown) == 1 { // a lone condition is known to match nothing
		return notice([][]catalog.Value{{{}}})
	}
	return []step{ask{statement: ir.Summary(rows.frame.Node, countsOf(tests[:len(shown)])...), then: notice}}
}

// asWritten lists a predicate's conditions and their tests. An in or a between of values is one, though it was bound as several.
func asWritten(p *bind.Predicate) (conditions []*bind.Condition, tests []ir.Expr) {
	all := p.Conditions()
	if !slices.ContainsFunc(all, func(c *bind.Condition) bool { return c.Node != all[0].Node }) {
		return all[:1], []ir.Expr{p.Expr()}
	}
	for _, term := range p.Terms {
		more, moreTests := asWritten(term)
		conditions, tests = append(conditions, more...), append(tests, moreTests...)
	}
	return conditions, tests
}
