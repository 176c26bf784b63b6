package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 65, apply: notConverted}) }

// notConverted counts the values that a conversion turned to null.
func notConverted(s subject) []step {
	return s.countHazards(ir.NotConverted, func(h *ir.Hazard, n int64, of *bind.Frame) say {
		parts := message.Fact("In %s, %s does not convert to %s, and became null", several(n, of), catalog.Quote(h.Label), h.Target).
			Tell("say so").Fix("look at the rows where the conversion is null and the field is not")
		return say{Code: result.NotConverted, Field: h.Label, Rows: n, Parts: parts}
	})
}
