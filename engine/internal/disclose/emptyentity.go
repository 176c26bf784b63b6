package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 10, evenIfEmpty: true, apply: emptyEntity}) }

func emptyEntity(s subject) []step {
	return []step{later(func(f *facts) []step {
		if f.EntityRows > 0 {
			return nil
		}
		if s.From.Entity == nil {
			parts := message.Fact("%s has no rows", catalog.Quote(s.From.Name)).Fix("see in stages where they ran out before concluding that there are none")
			return []step{say{Code: result.EmptyEntity, Parts: parts}}
		}
		return []step{say(EmptyEntity(s.From.Entity))}
	})}
}

// EmptyEntity is the notice for an entity with no rows in scope.
func EmptyEntity(e *catalog.Entity) result.Notice {
	parts := message.Fact("%s has no rows at all in this snapshot", catalog.Quote(e.Name)).Tell("report that there is no data, not that the answer is zero")
	if e.Exclude != "" {
		parts = message.Fact("%s has no rows but those that candor.yaml excludes", catalog.Quote(e.Name)).Tell("report that there is no data, not that the answer is zero")
	}
	if e.RowFilter != nil {
		parts = message.Fact("%s has no rows that this role may see", catalog.Quote(e.Name)).Tell("report that none are in scope, not that none exist")
	}
	return result.Notice{Code: result.EmptyEntity, Parts: parts}
}
