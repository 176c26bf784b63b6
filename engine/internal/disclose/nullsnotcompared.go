package disclose

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 70, apply: nullsNotCompared}) }

// nullsNotCompared counts the rows whose fate an ordering comparison decided only because a value is null.
func nullsNotCompared(s subject) []step {
	var steps []step
	for _, use := range s.Filters {
		if use.Role == bind.InValue {
			continue // these are hazards of their values
		}
		for _, effect := range use.Test.NullEffects() {
			counts := s.countNulls(use, effect)
			if !effect.Value.Uniform || !slices.ContainsFunc(effect.Conditions, func(c *bind.Condition) bool { return !c.Negated && s.Filter.Requires(c) }) {
				steps = append(steps, counts...)
				continue
			}
			// A null that every row shares leaves them all out, so it need not be looked for if any pass.
			steps = append(steps, later(func(f *facts) []step {
				if f.MatchedRows > 0 {
					return nil
				}
				return counts
			}))
		}
	}
	return append(steps, s.countHazards(ir.NullCompared, func(h *ir.Hazard, n int64, of *bind.Frame) say {
		return nullsNotice(h.Label, n, were(n, of)+" taken to fail a comparison")
	})...)
}

func (s subject) countNulls(use bind.FilterUse, effect bind.NullEffect) []step {
	rows, given, excused := rowSet{use.Rows, use.Test}, ir.Expr(ir.Always), map[*bind.Condition]ir.Expr{}
	if use.Role == bind.MeasureWhere {
		rows, given = s.matching(), s.Filter.Expr()
	}
	isNull := ir.Test(ir.IsNull, effect.Value.Expr)
	for _, c := range effect.Conditions {
		excused[c] = isNull
	}
	var steps []step
	add := func(where ir.Expr, fate string) {
		if where != ir.Never {
			steps = append(steps, countOne(rows, ir.AllOf(given, where), excused, func(n int64) say {
				return nullsNotice(effect.Value.Label, n, were(n, use.Rows)+fate)
			}))
		}
	}
	add(effect.LeftOut, " left out")
	add(effect.LetIn, " let in by not")
	return steps
}

func nullsNotice(field string, n int64, fate string) say {
	parts := message.Fact("%s because %s is null, which is neither less nor more than anything", fate, catalog.Quote(field)).
		Tell("say so").Fix("look at them with %s", message.NullTest(field))
	return say{Code: result.NullsNotCompared, Field: field, Rows: n, Parts: parts}
}
