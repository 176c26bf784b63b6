package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 90, evenIfEmpty: true, apply: comparedAsText}) }

// comparedAsText names each field that ingest kept as text, and whose order matters to the answer.
func comparedAsText(s subject) []step {
	var steps []step
	for _, v := range s.Compared {
		for _, doubt := range v.KeptAsText() {
			parts := message.Fact(`%s was kept as text, so it is ordered letter by letter ("10" before "9")`, catalog.Quote(doubt.Label)).
				Fix("don't rely on this order until it is loaded again with %s", doubt.Flag)
			steps = append(steps, say{Code: result.ComparedAsText, Field: doubt.Label, Flag: doubt.Flag, Parts: parts})
		}
	}
	return steps
}
