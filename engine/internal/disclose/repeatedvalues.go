package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 100, evenIfEmpty: true, apply: repeatedValues}) }

// repeatedValues says that a statistic takes in one value once for each of several rows.
func repeatedValues(s subject) []step {
	var steps []step
	for _, statistic := range s.Statistics {
		var taken ir.Lineage
		for _, input := range statistic.Inputs {
			taken.Grains = append(taken.Grains, input.Grains...)
		}
		counts := statistic.Counts != nil && statistic.Func.Summing == ir.Totals && statistic.Func.Weighing == funcs.Unweighted
		if counts {
			taken.Grains = []ir.Grain{*statistic.Counts}
		}
		if statistic.Func.Weighing == funcs.Unweighted && !counts || !taken.RepeatedIn(statistic.Row, statistic.Part) {
			continue
		}
		if statistic.Func.Weighing == funcs.Central && ir.Determine(statistic.Agreed, taken.GrainKeys()...) {
			continue // each result is of one value
		}
		for _, grain := range taken.Grains {
			steps = append(steps, repeated(statistic, grain))
		}
	}
	return steps
}

func repeated(statistic bind.Statistic, grain ir.Grain) say {
	name, field, rows := statistic.Func.Name, catalog.Quote(grain.Label), catalog.Quote(statistic.Of)
	n := say{Code: result.RepeatedValues, Field: grain.Label}
	switch holder := catalog.Quote(grain.Holder); grain.Holder {
	case "":
		n.Parts = message.Fact("The %s takes in %s once for each row of %s that shares it, so one value can count many times", name, field, rows).
			Fix("to count each once, group by what it is per")
	case statistic.Of:
		n.Parts = message.Fact("The %s takes in %s once for each row that leads to it or was made from it, so a row of %s can count many times", name, field, holder).
			Fix("to count each once, ask of its own rows, with no path, %s or %s", message.Expand, message.Unpivot)
	default:
		n.Parts = message.Fact("The %s takes in %s once for each row of %s, so a row of %s can count many times", name, field, rows, holder).
			Fix("to count each once, ask of %s instead", holder)
	}
	return n
}
