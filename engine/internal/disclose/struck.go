package disclose

import (
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/traps"
)

func init() { register(rule{rank: 35, once: true, apply: struck}) }

// struck reports each finding that misleads a statistic, in a row or a group that the answer keeps or would have kept.
func struck(s subject) []step {
	var steps []step
	for _, use := range s.Filters {
		if governs(use) || use.Role == bind.Totalled {
			for _, h := range mergedHazards(use.Rows.Hazards, ir.Struck) {
				steps = append(steps, s.countStruck(use, h))
			}
		}
	}
	for _, statistic := range s.Statistics {
		for _, strike := range statistic.Strikes {
			steps = append(steps, sayIfAny(ir.Summary(statistic.Rows, strike.Rows), func(n int64) say {
				return say(traps.Notice(strike.Trap, traps.Bearing{By: statistic.Func.Name, Rows: n}))
			}))
		}
	}
	return steps
}

// countStruck counts the results that each statistic of one trap has wrong, and then the rows at fault in them.
func (s subject) countStruck(use bind.FilterUse, same *sameHazards) step {
	kept, excused := same.unlessStruck(use.Test)
	plain := ir.Expr(ir.Always)
	if g := s.longGroups(); g != nil && g.Frame == use.Rows {
		plain = g.IsPlain()
	}
	var totals []ir.Expr
	for _, h := range same.all {
		misled := ir.AllOf(h.When, kept)
		rows := ir.CountOf(ir.Never)
		if h.Rows != nil { // a subtotal takes in the same rows again, or is alone in being misled
			rows = ir.Apply(ir.Coalesce, ir.Integer, ir.SumOfCounts(h.Rows, ir.AllOf(misled, plain)), ir.Aggregated(ir.Max, ir.Integer, misled, h.Rows))
		}
		totals = append(totals, ir.CountOf(misled), rows)
	}
	return count{rows: rowSet{use.Rows, use.Test}, totals: totals, excused: excused, then: func(counts []int64) []step {
		for i, h := range same.all {
			if counts[2*i] > 0 {
				return []step{say(traps.Notice(h.Trap, traps.Bearing{By: h.Label, Rows: counts[2*i+1]}))}
			}
		}
		return nil
	}}
}
