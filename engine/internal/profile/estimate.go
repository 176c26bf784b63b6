package profile

import (
	"context"
	"math"
	"strings"

	"github.com/candor/candor/catalog"
)

// estimates sets Distinct to about the number of values, or to a bound that is low enough for them to be listed.
func (src Source) estimates(columns []measured, rows int64) []step {
	var unbounded []measured
	for _, c := range columns {
		if most := min(c.mostValues(), float64(rows-c.Nulls)); most <= listedValues && c.Type.Kind != catalog.JSON && c.Type.Kind != catalog.Binary {
			c.Distinct = int64(most)
		} else {
			unbounded = append(unbounded, c)
		}
	}
	return inBatches(unbounded, src.scanSize(), func(ctx context.Context, batch []measured) error {
		table, err := src.Query(ctx, "SELECT approx_count_distinct("+strings.Join(sqlOf(batch), "), approx_count_distinct(")+") FROM "+src.From)
		if err != nil {
			return err
		}
		defer table.Release()
		for i, c := range batch {
			c.Distinct = min(table.Int(0, i), rows-c.Nulls)
		}
		return nil
	})
}

// mostValues is how many values fit between a column's ends.
func (c measured) mostValues() float64 {
	const secondsPerDay, exactInFloat = 24 * 60 * 60, 1 << 52
	least, most, ok := c.positions()
	switch perUnit := math.Pow10(c.Type.Scale); {
	case c.Type.Kind == catalog.Boolean:
		return 2
	case ok && c.Type.Kind == catalog.Date:
		return (most-least)/secondsPerDay + 1
	case ok && c.Type.Kind.Exact() && max(-least, most)*perUnit < exactInFloat:
		return (most-least)*perUnit + 1
	default:
		return math.Inf(1)
	}
}
