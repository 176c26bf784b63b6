package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 57, apply: cycles}) }

// cycles counts the rows from which a repeated relationship comes back to a row that it has passed.
func cycles(s subject) []step {
	var steps []step
	for _, walk := range s.Walks {
		steps = append(steps, sayIfAny(walk.Cycles, func(n int64) say {
			parts := message.Fact("From %s, %s leads round in a circle, and was followed only until it came back", several(n, s.Rows), catalog.Quote(walk.Label)).
				Tell("say that the data has a cycle")
			return say{Code: result.Cycle, Relationship: walk.Label, Rows: n, Parts: parts}
		}))
	}
	return steps
}
