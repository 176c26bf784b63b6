package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 95, apply: mixedLevels}) }

// mixedLevels says that an aggregate takes in a result's subtotals beside the groups that they sum up.
func mixedLevels(s subject) []step {
	var steps []step
	for _, statistic := range s.Statistics {
		level := statistic.Level
		if level == nil || ir.Determine(statistic.Agreed, level.Identity) {
			continue
		}
		distinct := ir.Aggregated(ir.CountDistinct, ir.Integer, nil, level.Expr)
		several := ir.Summary(statistic.Rows, ir.Choose(ir.Test(ir.Greater, distinct, ir.Int(1)), distinct))
		steps = append(steps, sayIfAny(several, func(int64) say {
			parts := message.Fact("%s holds subtotals beside the groups that they sum up, and the %s takes in both", catalog.Quote(statistic.Of), statistic.Func.Name).
				Fix("keep one level, with a filter such as _level = 0")
			return say{Code: result.TotalRows, Field: level.Name, Parts: parts}
		}))
	}
	return steps
}
