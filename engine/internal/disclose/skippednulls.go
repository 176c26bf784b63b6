package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 72, apply: skippedNulls}) }

// skippedNulls counts the nulls that a named result's measures and rollups passed over. No item will show them.
func skippedNulls(s subject) []step {
	if s.Name == "" {
		return nil
	}
	var steps []step
	for _, v := range s.Outputs {
		if v.Skipped == nil || !v.Collective {
			continue
		}
		rows, skipped := s.matching(), ir.CountOf(ir.AllOf(s.Filter.Expr(), ir.Test(ir.Greater, v.Skipped, ir.Int(0))))
		fact := "%[1]s passed over nulls in %[2]d of its values"
		if g := s.Groups; g != nil {
			rows, fact = s.keptGroups(), "%[1]s passed over %[2]d of its rows, in which a value is null"
			skipped = ir.SumOfCounts(v.Skipped, ir.AllOf(g.Having.Expr(), g.IsPlain()))
		}
		steps = append(steps, count{rows: rows, totals: []ir.Expr{skipped}, then: func(counts []int64) []step {
			if counts[0] == 0 {
				return nil
			}
			parts := message.Fact(fact, catalog.Quote(v.Name), counts[0]).Tell("say so when you report it")
			return []step{say{Code: result.SkippedNulls, Field: v.Name, Rows: counts[0], Parts: parts}}
		}})
	}
	return steps
}
