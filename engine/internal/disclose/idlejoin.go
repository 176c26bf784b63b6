package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 115, evenIfEmpty: true, apply: idleJoins}) }

// idleJoins names each join that nothing uses. Whoever wrote it may think that it drops or multiplies rows, as in SQL.
func idleJoins(s subject) []step {
	var steps []step
	for _, name := range s.IdleJoins {
		parts := message.Fact("The join %s is never used, and by itself a join changes no row", catalog.Quote(name)).
			Fix("read its fields by a path, or name it in %s or %s", message.Rollups, message.Expand)
		steps = append(steps, say{Code: result.JoinUnused, Relationship: name, Parts: parts})
	}
	return steps
}
