package findings

import (
	"context"
	"math"

	"github.com/candor/candor/catalog"
)

// These bound the work on each field: the amounts that are added up, and the labels that are judged.
const mostAmounts, mostLabels = 20, 1000

// totalRows finds rows that hold the totals of others. kept are the places of those that ingest doubted.
func (t *Table) totalRows(ctx context.Context, fields []*Field, kept []int64) (found []catalog.Finding, err error) {
	amounts := spread(where(fields, (*Field).isAmount), mostAmounts)
	if len(amounts) == 0 || t.Rows < 3 {
		return nil, nil
	}
	labelling, err := t.labelling(ctx, fields)
	if err != nil {
		return nil, err
	}
	keptRows, err := t.keptRows(ctx, labelling, kept)
	if err != nil {
		return nil, err
	}
	for _, f := range labelling {
		l, err := t.sumByLabel(ctx, f, amounts)
		if err != nil {
			return nil, err
		}
		l.markEqual()
		if err := t.markLargest(ctx, l); err != nil {
			return nil, err
		}
		if err := t.markSubtotals(ctx, l); err != nil {
			return nil, err
		}
		l.markKept(keptRows)
		if finding := l.finding(); finding.Rows > 0 {
			found = append(found, finding)
		}
	}
	for _, row := range keptRows {
		if len(row.labels) == 0 {
			found = append(found, catalog.Finding{Code: catalog.TotalRows, Position: row.place, Rows: 1})
		}
	}
	return found, nil
}

// spread returns at most n fields, evenly spaced.
func spread(fields []*Field, n int) []*Field {
	if len(fields) <= n {
		return fields
	}
	picked := make([]*Field, n)
	for i := range picked {
		picked[i] = fields[i*len(fields)/n]
	}
	return picked
}

// sumTolerance allows for parts that were rounded.
const sumTolerance = 0.001

// outweighs reports whether a label's rows are larger than the rest in an amount, and
// not merely more. A total of two rows is twice their mean.
func (l *labelled) outweighs(c *label, i int) bool {
	return c.values[i] > 0 && l.rest.values[i] > 0 && c.sum[i] != 0 &&
		math.Abs(c.sum[i])/float64(c.values[i]) >= 1.5*math.Abs(l.rest.sum[i])/float64(l.rest.values[i])
}

// markEqual marks each label that has, in some amount, the sum of the rest or of all other rows.
func (l *labelled) markEqual() {
	for i := range l.amounts {
		whole := l.rest.sum[i]
		for _, c := range l.labels {
			whole += c.sum[i]
		}
		for _, c := range l.labels {
			near := func(others float64) bool { return math.Abs(c.sum[i]-others) <= sumTolerance*math.Abs(others) }
			c.total = c.total || l.outweighs(c, i) && (near(l.rest.sum[i]) || near(whole-c.sum[i]))
		}
	}
}

// markLargest marks each label whose sum is above that of every other text in 80% of the amounts.
func (t *Table) markLargest(ctx context.Context, l *labelled) error {
	// The world's population is a tenth of a list that has every grouping of countries. A bestseller is far less.
	const leastShare = 0.02
	mostly := func(c *label, holds func(i int) bool) bool {
		held, tried := 0, 0
		for i, values := range c.values {
			if values > 0 {
				tried++
				if holds(i) {
					held++
				}
			}
		}
		return held > 0 && 5*held >= 4*tried
	}
	large := where(l.labels, func(c *label) bool {
		return !c.total && mostly(c, func(i int) bool { return l.outweighs(c, i) && math.Abs(c.sum[i]) >= leastShare*math.Abs(l.rest.sum[i]) })
	})
	if len(large) == 0 {
		return nil
	}
	texts, largest, err := t.largestOfRest(ctx, l)
	if err != nil || texts < 2 {
		return err
	}
	for _, c := range large {
		c.total = mostly(c, func(i int) bool { return math.Abs(c.sum[i]) > largest[i] })
		c.overlap = c.total && mostly(c, func(i int) bool { return math.Abs(l.rest.sum[i]) > 1.01*math.Abs(c.sum[i]) })
	}
	return nil
}

// finding lists the labels that are marked. It has no rows if none is.
func (l *labelled) finding() catalog.Finding {
	found := catalog.Finding{Code: catalog.TotalRows, Field: l.Name}
	totals := where(l.labels, func(c *label) bool { return c.total })
	for _, c := range totals {
		found.Values, found.Rows = append(found.Values, catalog.Frequency{Value: c.text, Count: c.rows}), found.Rows+c.rows
	}
	if len(totals) > 0 {
		found.Overlap, found.More = all(totals, func(c *label) bool { return c.overlap }), l.more
	}
	return found
}
