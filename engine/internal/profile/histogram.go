package profile

import (
	"context"
	"fmt"
	"math"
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

// positions places a column's ends, if it has any that can be.
func (c measured) positions() (least, most float64, ok bool) {
	if c.Min == nil {
		return 0, 0, false
	}
	least, ok = position(c.Type.Kind, *c.Min)
	most, alsoOK := position(c.Type.Kind, *c.Max)
	return least, most, ok && alsoOK
}

// binning puts a position in the bin (position - least) * scale.
type binning struct{ least, scale float64 }

// startHistogram gives a column an empty one, if it can have one.
func (c measured) startHistogram() (binning, bool) {
	least, most, ok := c.positions()
	scale := bins / (most - least)
	if !ok || scale <= 0 || math.IsInf(scale, 0) || math.IsNaN(scale) {
		return binning{}, false
	}
	c.Histogram = make([]int64, bins)
	if c.Type.Kind == catalog.Integer && most-least < 12 { // one step each, or months would seem uneven
		c.Histogram, scale = make([]int64, int(most-least)+1), 1
	}
	return binning{least, scale}, true
}

func (c measured) addToHistogram(b binning, values []catalog.Frequency) {
	for _, f := range values {
		if at, ok := position(c.Type.Kind, f.Value); ok {
			c.Histogram[min(int((at-b.least)*b.scale), len(c.Histogram)-1)] += f.Count
		}
	}
}

// histograms counts the values in equal steps between each column's ends.
func (src Source) histograms(columns []measured, rows int64) []step {
	var scanned []measured
	for _, c := range columns {
		b, ok := c.startHistogram()
		if !ok {
			continue
		}
		if c.Complete() {
			c.addToHistogram(b, c.Top)
			continue
		}
		at := c.SQL + "::DOUBLE"
		if c.NaNs > 0 {
			at = "nullif(" + at + ", 'NaN')"
		} else if c.Type.Kind.Dated() {
			at = "epoch(" + c.SQL + ")"
		}
		c.SQL = fmt.Sprintf("floor((%s - '%v'::DOUBLE) * '%v'::DOUBLE)::TINYINT", at, b.least, b.scale)
		scanned = append(scanned, c)
	}
	return inBatches(scanned, src.batchSize(rows), src.countBins)
}

// countBins fills the histograms of columns whose SQL gives each value's bin.
func (src Source) countBins(ctx context.Context, columns []measured) error {
	table, err := src.Query(ctx, "SELECT k, v::INTEGER, count(*) FROM "+src.Stacked(sqlOf(columns))+" GROUP BY k, v")
	if err != nil {
		return err
	}
	defer table.Release()
	for row := range table.Rows() {
		if counts := columns[table.Int(row, 0)].Histogram; !table.Value(row, 1, catalog.Integer).IsNull() {
			counts[max(0, min(int(table.Int(row, 1)), len(counts)-1))] += table.Int(row, 2)
		}
	}
	return nil
}
