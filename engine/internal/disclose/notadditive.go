package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 110, evenIfEmpty: true, apply: notAdditive}) }

// notAdditive says that distinct counts are added up across groups that can share values.
func notAdditive(s subject) []step {
	var steps []step
	for _, statistic := range s.Statistics {
		if statistic.Func.Weighing != funcs.Summed {
			continue
		}
		for _, overlap := range statistic.Inputs[0].Overlaps {
			if ir.Determine(statistic.Agreed, overlap.Across...) {
				continue
			}
			parts := message.Fact("%s counts distinct values, so its %s counts a value again in each group that has it", catalog.Quote(overlap.Label), statistic.Func.Name).
				Tell("don't report that as a number of distinct ones").Fix("to get one, count them over the rows of all those groups at once")
			steps = append(steps, say{Code: result.NotAdditive, Field: overlap.Label, Parts: parts})
		}
	}
	return steps
}
