package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 60, apply: unmatchedRows}) }

// unmatchedRows counts the rows that pass the other conditions, and have a key but no partner on a path.
func unmatchedRows(s subject) []step {
	return s.countHazards(ir.NoPartner, func(h *ir.Hazard, n int64, of *bind.Frame) say {
		fact := "%s left with nulls from %s, because no row of %s in scope has their key"
		parts := message.Fact(fact, were(n, of), catalog.Quote(h.Label), catalog.Quote(h.Target)).Tell("say that they are unaccounted for")
		return say{Code: result.UnmatchedRows, Relationship: h.Label, Rows: n, Parts: parts}
	})
}
