package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 53, apply: startsAtFilter}) }

// startsAtFilter says that a running sum starts at a bound of a filter, and not where the data does.
func startsAtFilter(s subject) []step {
	var steps []step
	for _, t := range s.Trends {
		if t.Func.Trend != funcs.Accumulates {
			continue
		}
		date := t.Key.Time.Line.Of
		start := catalog.TimeValue(date.Kind(), t.LateStart.UTC()).In(s.Clock.Zone)
		parts := message.Fact("The running sum starts at %s, because a filter on %s removes what came before", start.Text, catalog.Quote(date.Label)).
			Tell("say that it counts from then")
		if t.Groups != nil && s.GivenPeriods(t.Key.Time.Line).Unbounded() {
			parts = parts.Fix("move that bound to %s to count from the start", message.Having)
		} else {
			parts = parts.Fix("move that bound to a step after the sum to count from the start")
		}
		steps = append(steps, say{Code: result.StartsAtFilter, Field: date.Label, Parts: parts})
	}
	if steps == nil {
		return nil
	}
	return []step{later(func(f *facts) []step {
		if f.total == 0 {
			return nil
		}
		return steps
	})}
}
