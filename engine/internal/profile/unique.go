package profile

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
)

func canIdentify(k catalog.Kind) bool { return k.Ordered() && k != catalog.Float }

// mayBeUnique goes by an estimate, which is often off by a tenth, but not by half.
func (c measured) mayBeUnique(rows int64) bool {
	return canIdentify(c.Type.Kind) && 2*c.Distinct > rows-c.Nulls
}

// verifyUnique settles whether a column that is not grouped has any value twice.
func (src Source) verifyUnique(ctx context.Context, c measured, rows int64) (err error) {
	values := rows - c.Nulls
	if least, most, dense := c.denseRange(values); dense {
		c.Distinct, err = src.count(ctx, fmt.Sprintf("SELECT bit_count(bitstring_agg(%s::BIGINT, %d, %d)) FROM %s", c.SQL, least, most, src.From))
		c.DistinctExact, c.Unique = true, c.Distinct == values
		return err
	}
	if c.Unique, err = Unique(ctx, src, c.SQL); c.Unique {
		c.Distinct, c.DistinctExact = values, true
	}
	return err
}

// denseRange returns the ends of integers that lie so close that each possible one can have a bit.
// Counting those is ten times faster than grouping.
func (c measured) denseRange(values int64) (least, most int64, dense bool) {
	const bitsPerValue, mostBits = 32, 500_000_000
	if c.Type.Kind != catalog.Integer {
		return 0, 0, false
	}
	least, lowErr := strconv.ParseInt(*c.Min, 10, 64)
	most, highErr := strconv.ParseInt(*c.Max, 10, 64)
	span := most - least // negative if it overflows
	return least, most, lowErr == nil && highErr == nil && span >= 0 && span < min(bitsPerValue*values, mostBits)
}

// Unique reports whether no two rows share values of the columns, nulls aside.
func Unique(ctx context.Context, src Source, columns ...string) (bool, error) {
	list, present := strings.Join(columns, ", "), strings.Join(columns, " IS NOT NULL AND ")+" IS NOT NULL"
	// Most columns that repeat do so early.
	for _, limit := range []string{" LIMIT 50000", ""} {
		repeated, err := src.count(ctx, fmt.Sprintf("SELECT count(*) FROM (SELECT 1 FROM (SELECT %s FROM %s%s) WHERE %s GROUP BY %[1]s HAVING count(*) > 1 LIMIT 1)", list, src.From, limit, present))
		if err != nil || repeated > 0 {
			return false, err
		}
	}
	return true, nil
}
