package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 80, evenIfEmpty: true, apply: inferredRelationships}) }

// inferredRelationships names each relationship that was used and is not declared.
func inferredRelationships(s subject) []step {
	var steps []step
	for _, r := range s.Followed {
		if !r.Inferred {
			continue
		}
		parts := message.Fact("%s was inferred from names and values (%s = %s of %s), not declared",
			catalog.Quote(r.Label), catalog.Quote(r.Keys[0][0].Name), catalog.Quote(r.Keys[0][1].Name), catalog.Quote(r.To.Name)).
			Tell("say that the answer assumes it").Fix("%s", message.DeclareLink)
		steps = append(steps, say{Code: result.InferredRelationship, Relationship: r.Label, Parts: parts})
	}
	return steps
}
