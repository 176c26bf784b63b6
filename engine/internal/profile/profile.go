// Package profile measures the columns of a relation. It only reads, so it serves
// both ingest and the description of an entity that a role sees in part.
package profile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
)

const (
	// smallRows is the size up to which every statistic is exact.
	smallRows = 1_000_000
	// fewValues is the most values that are all listed, and topValues how many are of more.
	fewValues, topValues = 256, 5
	// longText is the most characters kept of a value.
	longText = 100
	// batchColumns bounds the columns of one statement, and batchCells what it groups.
	batchColumns, batchCells = 250, 2_000_000
)

// Source is a relation to measure.
type Source struct {
	// From is what follows FROM.
	From  string
	Query func(ctx context.Context, sql string) (*duck.Table, error)
}

// Column is a column of a source.
type Column struct {
	SQL  string
	Type catalog.Type
}

// measured is a column and its profile so far.
type measured struct {
	Column
	*catalog.Profile
}

// Measure returns the number of rows, and the profile of each column.
func Measure(ctx context.Context, src Source, columns []Column) (rows int64, profiles []*catalog.Profile, err error) {
	if rows, err = src.count(ctx, "SELECT count(*) FROM "+src.From); err != nil {
		return 0, nil, err
	}
	all := make([]measured, len(columns))
	for i, c := range columns {
		all[i] = measured{c, new(catalog.Profile)}
		profiles = append(profiles, all[i].Profile)
	}
	for batch := range slices.Chunk(all, batchColumns) {
		if err := src.measure(ctx, batch, rows); err != nil {
			return 0, nil, err
		}
	}
	return rows, profiles, nil
}

func (src Source) measure(ctx context.Context, columns []measured, rows int64) error {
	if err := src.ranges(ctx, columns, rows); err != nil {
		return err
	}
	var counted []measured
	for _, c := range columns {
		// An estimate is seldom off by more than a tenth.
		switch values := rows - c.Nulls; {
		case c.Type.Kind == catalog.JSON || c.Type.Kind == catalog.Binary:
		case rows <= smallRows || c.Distinct < 2*fewValues:
			counted = append(counted, c)
		case c.Distinct > values*2/3 && canIdentify(c.Type.Kind):
			unique, err := Unique(ctx, src, c.SQL)
			if err != nil {
				return err
			}
			if c.Unique = unique; unique {
				c.Distinct, c.DistinctExact = values, true
			}
		}
	}
	if err := src.frequencies(ctx, counted, rows); err != nil {
		return err
	}
	return src.histograms(ctx, columns, rows)
}

func canIdentify(k catalog.Kind) bool { return k.Ordered() && k != catalog.Float }

// ranges finds nulls and ends, and estimates the distinct values of a large source.
func (src Source) ranges(ctx context.Context, columns []measured, rows int64) error {
	const each = 5
	var values []string
	for _, c := range columns {
		ends, nans, estimate := "NULL::BIGINT, NULL::BIGINT", "0", "0"
		switch kind := c.Type.Kind; {
		case kind == catalog.Float:
			ends, nans = "min({}) FILTER (NOT isnan({})), max({}) FILTER (NOT isnan({}))", "count(*) FILTER (isnan({}))"
		case kind.Ordered():
			ends = "min({}), max({})"
		}
		if rows > smallRows {
			estimate = "approx_count_distinct({})"
		}
		values = append(values, strings.ReplaceAll("count({}), "+ends+", "+nans+", "+estimate, "{}", c.SQL))
	}
	table, err := src.Query(ctx, "SELECT "+strings.Join(values, ", ")+" FROM "+src.From)
	if err != nil {
		return err
	}
	defer table.Release()
	for i, c := range columns {
		at, present := i*each, table.Int(0, i*each)
		c.Nulls, c.NaNs, c.Distinct = rows-present, table.Int(0, at+3), min(table.Int(0, at+4), present)
		if least := table.Value(0, at+1, c.Type.Kind); !least.IsNull() {
			c.Min, c.Max = new(c.keep(least)), new(c.keep(table.Value(0, at+2, c.Type.Kind)))
		}
	}
	return nil
}

// keep returns a value's text, cut if it is long.
func (c measured) keep(v catalog.Value) string {
	short := catalog.Shorten(v.Text, longText)
	c.Cut = c.Cut || short != v.Text
	return short
}

// Stacked turns columns of one type into rows of a position k and a value v, so
// that one grouping serves them all.
func (src Source) Stacked(values []string) string {
	if len(values) == 1 {
		return fmt.Sprintf("(SELECT 0 AS k, %s AS v FROM %s)", values[0], src.From)
	}
	return fmt.Sprintf("(SELECT unnest(range(%d)) AS k, unnest([%s]) AS v FROM %s)", len(values), strings.Join(values, ", "), src.From)
}

func batchSize(rows int64) int { return int(max(1, batchCells/max(rows, 1))) }

// frequencies counts distinct values exactly, and keeps the commonest.
func (src Source) frequencies(ctx context.Context, columns []measured, rows int64) error {
	byType := map[catalog.Type][]measured{}
	for _, c := range columns {
		byType[c.Type], c.Distinct, c.DistinctExact = append(byType[c.Type], c), 0, true
		c.Unique = canIdentify(c.Type.Kind) && c.Nulls == rows
	}
	for _, alike := range byType {
		for batch := range slices.Chunk(alike, batchSize(rows)) {
			if err := src.countValues(ctx, batch); err != nil {
				return err
			}
		}
	}
	return nil
}

func (src Source) countValues(ctx context.Context, columns []measured) error {
	values := make([]string, len(columns))
	for i, c := range columns {
		values[i] = c.SQL
	}
	table, err := src.Query(ctx, fmt.Sprintf(`SELECT k, d, -top.m, top.v FROM (
		SELECT k, d, unnest(CASE WHEN d > %[2]d THEN tops[:%[3]d] ELSE tops END) AS top FROM (
		SELECT k, count(*) AS d, min({m: -n, v: v}, %[2]d) AS tops FROM (
		SELECT k, v, count(*) AS n FROM %[1]s WHERE v IS NOT NULL GROUP BY k, v) GROUP BY k)) ORDER BY 1, 3 DESC, 4`, src.Stacked(values), fewValues, topValues))
	if err != nil {
		return err
	}
	defer table.Release()
	for row := range table.Rows() {
		c, count := columns[table.Int(row, 0)], table.Int(row, 2)
		if c.Distinct == 0 {
			c.Distinct, c.Unique = table.Int(row, 1), count == 1 && canIdentify(c.Type.Kind)
		}
		if c.Distinct <= fewValues || count > 1 {
			c.Top = append(c.Top, catalog.Frequency{Value: c.keep(table.Value(row, 3, c.Type.Kind)), Count: count})
		}
	}
	return nil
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

func (src Source) count(ctx context.Context, sql string) (int64, error) {
	table, err := src.Query(ctx, sql)
	if err != nil {
		return 0, err
	}
	defer table.Release()
	return table.Int(0, 0), nil
}
