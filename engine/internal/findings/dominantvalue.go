package findings

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/candor/candor/catalog"
)

// dominantValues finds a value that is half the sum of its field's sizes, and ten times the next.
func (t *Table) dominantValues(ctx context.Context, fields []*Field) error {
	const fewestValues, batchFields = 30, 100
	doubted := where(fields, func(f *Field) bool {
		return f.Type.Kind.Numeric() && t.Rows-f.Nulls-f.NaNs >= fewestValues && f.hasLoneEnd() && f.isAmount()
	})
	for batch := range slices.Chunk(doubted, batchFields) {
		// As shares of the largest, sizes can't overflow.
		values := joined(batch, func(f *Field) string {
			share := fmt.Sprintf("abs(nullif(%s::DOUBLE, 'NaN')) / '%v'::DOUBLE", f.SQL, math.Abs(number(f.farEnd())))
			return fmt.Sprintf("sum(%s), max(%[1]s, 2)[2]", share)
		})
		err := t.each(ctx, "SELECT "+values+" FROM {rows}", func(r row) {
			const rounding = 1 + 1e-9
			for i, f := range batch {
				// A value among nothing but zeros is a rare event, and no outlier.
				if sum, next := r.float(2*i), r.float(2*i+1); sum <= 2*rounding && 0 < next && 10*next <= rounding {
					f.add(catalog.Finding{Code: catalog.DominantValue, Values: []catalog.Frequency{{Value: f.farEnd(), Count: 1}}, Rows: 1})
				}
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// farEnd returns the end of the range that is farther from zero.
func (f *Field) farEnd() string {
	if -number(*f.Min) > number(*f.Max) {
		return *f.Min
	}
	return *f.Max
}

// hasLoneEnd reports whether the far end is the only value in its half of the histogram.
func (f *Field) hasLoneEnd() bool {
	if len(f.Histogram) == 0 {
		return false
	}
	half := f.Histogram[len(f.Histogram)/2:]
	if f.farEnd() == *f.Min {
		half = f.Histogram[:len(f.Histogram)/2]
	}
	var values int64
	for _, n := range half {
		values += n
	}
	return values == 1
}
