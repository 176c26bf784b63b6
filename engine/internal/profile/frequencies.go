package profile

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
)

// byType has the distinct values of columns counted exactly, in batches of one type.
func (src Source) byType(columns []measured, rows int64, count func(context.Context, []measured) error) (steps []step) {
	byType := map[catalog.Type][]measured{}
	for _, c := range columns {
		if c.Nulls < rows {
			byType[c.Type] = append(byType[c.Type], c)
		}
		c.Distinct, c.DistinctExact, c.Unique = 0, true, canIdentify(c.Type.Kind) && c.Nulls == rows
	}
	for _, alike := range byType {
		steps = append(steps, inBatches(alike, src.batchSize(rows), count)...)
	}
	return steps
}

// countValues leaves it to DuckDB to choose the commonest values, so they may be any number.
func (src Source) countValues(ctx context.Context, columns []measured) error {
	// The ends are repeated in each row, so they are cut first.
	ends := "0 AS low, 0 AS high"
	if columns[0].Type.Kind == catalog.String {
		ends = fmt.Sprintf("left(min(v), %d) AS low, left(max(v), %[1]d) AS high", 2*longText)
	}
	table, err := src.Query(ctx, fmt.Sprintf(`SELECT k, d, -top.m, top.v, low, high FROM (
		SELECT k, d, low, high, unnest(CASE WHEN d > %[2]d THEN tops[:%[3]d] ELSE tops END) AS top FROM (
		SELECT k, count(*) AS d, %[4]s, min({m: -n, v: v}, %[2]d) AS tops FROM (
		SELECT k, v, count(*) AS n FROM %[1]s WHERE v IS NOT NULL GROUP BY k, v) GROUP BY k)) ORDER BY 1, 3 DESC, 4`, src.Stacked(sqlOf(columns)), fewValues, topValues, ends))
	if err != nil {
		return err
	}
	defer table.Release()
	for row := range table.Rows() {
		c, count := columns[table.Int(row, 0)], table.Int(row, 2)
		if c.Distinct == 0 {
			c.Distinct, c.Unique = table.Int(row, 1), count == 1 && canIdentify(c.Type.Kind)
			if c.Type.Kind == catalog.String {
				c.setEnds(table, row, 4)
			}
		}
		if c.Distinct <= fewValues || count > 1 {
			c.Top = append(c.Top, catalog.Frequency{Value: c.keep(table.Value(row, 3, c.Type.Kind).Text), Count: count})
		}
	}
	return nil
}

// listValues reads every value with its count. That is the plainest statement, and saves another for the histogram.
func (src Source) listValues(ctx context.Context, columns []measured) error {
	value := "v"
	if columns[0].Type.Kind == catalog.String {
		value = fmt.Sprintf("left(v, %d)", 2*longText)
	}
	table, err := src.Query(ctx, "SELECT k, "+value+", count(*) FROM "+src.Stacked(sqlOf(columns))+" GROUP BY k, v ORDER BY k, v NULLS LAST")
	if err != nil {
		return err
	}
	defer table.Release()
	for k, values := range frequenciesOf(table, columns) {
		columns[k].summarize(values)
	}
	return nil
}

// frequenciesOf divides rows of a position, a value and a count among their columns.
func frequenciesOf(table *duck.Table, columns []measured) [][]catalog.Frequency {
	values := make([][]catalog.Frequency, len(columns))
	for row := range table.Rows() {
		if v := table.Value(row, 1, columns[0].Type.Kind); !v.IsNull() {
			k := table.Int(row, 0)
			values[k] = append(values[k], catalog.Frequency{Value: v.Text, Count: table.Int(row, 2)})
		}
	}
	return values
}

// summarize completes a profile from all of its column's values, which are in order.
func (c measured) summarize(values []catalog.Frequency) {
	if len(values) == 0 {
		return
	}
	if c.Type.Kind == catalog.String {
		c.Min, c.Max = new(c.keep(values[0].Value)), new(c.keep(values[len(values)-1].Value))
	}
	if c.hasQuantum() {
		c.Quantum = quantumOf(values)
	}
	if b, ok := c.startHistogram(); ok {
		c.addToHistogram(b, values)
	}
	slices.SortStableFunc(values, func(a, b catalog.Frequency) int { return cmp.Compare(b.Count, a.Count) })
	c.Distinct, c.Unique = int64(len(values)), values[0].Count == 1 && canIdentify(c.Type.Kind)
	if c.Values != nil && !slices.ContainsFunc(values, func(f catalog.Frequency) bool { return len(f.Value) > longText }) {
		*c.Values = values
	}
	if len(values) > fewValues {
		values = slices.DeleteFunc(slices.Clone(values[:topValues]), func(f catalog.Frequency) bool { return f.Count == 1 })
	}
	for _, f := range values {
		c.Top = append(c.Top, catalog.Frequency{Value: c.keep(f.Value), Count: f.Count})
	}
}
