package profile

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
)

// passOverNaNs counts them, and finds the ends again, in the columns whose greatest value is NaN: it is above every number.
func (src Source) passOverNaNs(ctx context.Context, columns []measured) error {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c measured) bool { return c.Type.Kind != catalog.Float || c.Max == nil || *c.Max != "NaN" })
	if len(columns) == 0 {
		return nil
	}
	return src.aggregate(ctx, columns, []string{"count_if(isnan({}))::BIGINT", "min({})", "max(nullif({}, 'NaN'))"}, func(c measured, table *duck.Table, at int) {
		c.NaNs, c.Min, c.Max = table.Int(0, at), nil, nil
		c.setEnds(table, 0, at+1)
	})
}

// quanta finds the quantum of each float column whose values are not listed.
func (src Source) quanta(columns []measured) []step {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c measured) bool { return !c.hasQuantum() })
	return inBatches(columns, src.scanSize(), func(ctx context.Context, batch []measured) error {
		return src.aggregate(ctx, batch, []string{"min(abs({})) FILTER ({} <> trunc({}))"}, func(c measured, table *duck.Table, at int) {
			c.Quantum = quantumAt(table.Value(0, at, catalog.Float).Text)
		})
	})
}

func (c measured) hasQuantum() bool {
	return c.Type.Kind == catalog.Float && c.Min != nil && c.NaNs == 0
}

func quantumOf(values []catalog.Frequency) float64 {
	least := 1.0
	for _, f := range values {
		least = min(least, quantumAt(f.Value))
	}
	return least
}

// quantumAt is the step from a float to the next, or 1 for a whole number or none.
func quantumAt(text string) float64 {
	f, err := strconv.ParseFloat(text, 64)
	if f = math.Abs(f); err != nil || f == math.Trunc(f) {
		return 1
	}
	return math.Nextafter(f, math.Inf(1)) - f
}
