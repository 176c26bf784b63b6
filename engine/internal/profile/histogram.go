package profile

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/candor/candor/catalog"
)

// bins is the number of equal steps in a histogram.
const bins = 10

// position places a number or date on a line, as epoch() and a cast to DOUBLE do.
func position(kind catalog.Kind, text string) (float64, bool) {
	if kind.Dated() {
		t, ok := catalog.Value{Kind: kind, Text: text}.Time()
		return float64(t.Unix()) + float64(t.Nanosecond())/1e9, ok
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, kind.Numeric() && err == nil && !math.IsNaN(f)
}

// histograms counts the values in equal steps between each column's ends.
func (src Source) histograms(ctx context.Context, columns []measured, rows int64) error {
	var scanned []measured
	var steps []string
	for _, c := range columns {
		if c.Min == nil {
			continue
		}
		least, ok := position(c.Type.Kind, *c.Min)
		most, alsoOK := position(c.Type.Kind, *c.Max)
		scale := bins / (most - least)
		if !ok || !alsoOK || scale <= 0 || math.IsInf(scale, 0) || math.IsNaN(scale) {
			continue
		}
		c.Histogram = make([]int64, bins)
		if c.Type.Kind == catalog.Integer && most-least < 12 { // one step each, or months would seem uneven
			c.Histogram, scale = make([]int64, int(most-least)+1), 1
		}
		if c.Complete() {
			for _, f := range c.Top {
				if at, ok := position(c.Type.Kind, f.Value); ok {
					c.Histogram[min(int((at-least)*scale), len(c.Histogram)-1)] += f.Count
				}
			}
			continue
		}
		at := "nullif(" + c.SQL + "::DOUBLE, 'NaN')"
		if c.Type.Kind.Dated() {
			at = "epoch(" + c.SQL + ")"
		}
		scanned, steps = append(scanned, c), append(steps, fmt.Sprintf("floor((%s - '%v'::DOUBLE) * '%v'::DOUBLE)::TINYINT", at, least, scale))
	}
	for batch := range slices.Chunk(steps, batchSize(rows)) {
		table, err := src.Query(ctx, "SELECT k, v::INTEGER, count(*) FROM "+src.Stacked(batch)+" WHERE v IS NOT NULL GROUP BY k, v")
		if err != nil {
			return err
		}
		for row := range table.Rows() {
			counts := scanned[table.Int(row, 0)].Histogram
			counts[max(0, min(int(table.Int(row, 1)), len(counts)-1))] += table.Int(row, 2)
		}
		table.Release()
		scanned = scanned[len(batch):]
	}
	return nil
}
