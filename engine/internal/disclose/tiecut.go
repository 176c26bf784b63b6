package disclose

import (
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 55, apply: tiesCut}) }

// tiesCut says that a limit or a top kept some rows and dropped others that are their equals.
func tiesCut(s subject) []step {
	var steps []step
	for _, cut := range s.Cuts {
		n := say{Code: result.TieCut, Field: cut.By[0].Name}
		by := catalog.Quote(strings.Join(ir.Names(cut.By), ", "))
		n.Parts = message.Fact("The limit of %d cuts through a tie in %s, which source order settled", cut.N, by).
			Tell("say that others tie with the last one kept").Fix("to keep them all, filter on a rank instead")
		if cut.Label != "" {
			n.Field = cut.Label
			n.Parts = message.Fact("The top %d of %s cuts through a tie in %s, which the order of its values settled", cut.N, catalog.Quote(cut.Label), by).
				Tell("say that some of the rest tie with the last one kept").Fix("raise %s to see them", message.TopCount)
		}
		steps = append(steps, sayIfAny(cut.Ties, func(int64) say { return n }))
	}
	return steps
}
