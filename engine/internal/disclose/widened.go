package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 125, evenIfEmpty: true, apply: widenedToText}) }

// widenedToText says that a union or an unpivot made a column text, because no other type holds all its values.
func widenedToText(s subject) []step {
	var steps []step
	for _, unlike := range s.Widened {
		a, b := unlike[0], unlike[1]
		parts := message.Fact("%s (%s) and %s (%s) share one column, which is therefore text", catalog.Quote(a.Name), a.Kind(), catalog.Quote(b.Name), b.Kind()).
			Fix("convert it before you order it or do sums on it")
		steps = append(steps, say{Code: result.WidenedToText, Field: a.Name, Parts: parts})
	}
	return steps
}
