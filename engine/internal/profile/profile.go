// Package profile measures the columns of a relation. It only reads, so it serves
// both ingest and the description of an entity that a role sees in part.
package profile

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
)

const (
	// Every statistic is exact in a table of up to smallRows rows or smallCells cells.
	smallRows, smallCells = 10_000, 1_000_000
	// In a larger one, values are counted in each column that has up to about listedValues. Up
	// to longRows, so are those of the columns that have the next fewest, to countedValues in all.
	listedValues, longRows, countedValues = 5000, 1_000_000, 200_000
	// fewValues is the most values that are all listed, and topValues how many are of more.
	fewValues, topValues = 256, 5
	// longText is the most characters kept of a value.
	longText = 100
	// batchColumns bounds the columns of one statement.
	batchColumns = 250
)

// Column is a column of a source.
type Column struct {
	SQL  string
	Type catalog.Type
	// Values, if not nil, is where to put every value, whole, should they all be read on the way. That can spare the caller a scan.
	Values *[]catalog.Frequency
}

// measured is a column and its profile so far.
type measured struct {
	Column
	*catalog.Profile
}

func sqlOf(columns []measured) []string {
	values := make([]string, len(columns))
	for i, c := range columns {
		values[i] = c.SQL
	}
	return values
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
	// A source that is not stored is measured a few columns at a time, and which they are must not matter.
	small := rows <= smallRows || rows*int64(len(all)) <= smallCells || rows <= longRows && !src.Stored
	ranges := func(ctx context.Context, batch []measured) error { return src.ranges(ctx, batch, rows) }
	if err := src.run(ctx, rows, inBatches(all, src.scanSize(), ranges)); err != nil {
		return 0, nil, err
	}
	if !small {
		if err := src.run(ctx, rows, src.estimates(all, rows)); err != nil {
			return 0, nil, err
		}
	}
	listed, counted, estimated := divide(all, rows, small)
	unlisted := slices.Concat(counted, estimated)
	steps := slices.Concat(src.uncounted(estimated, rows), src.byType(counted, rows, src.countValues), src.byType(listed, rows, src.listValues), src.quanta(unlisted))
	if err := src.run(ctx, rows, steps); err != nil {
		return 0, nil, err
	}
	return rows, profiles, src.run(ctx, rows, src.histograms(unlisted, rows))
}

// step reads a source. Those that are run together each set different statistics.
type step func(context.Context) error

func (src Source) run(ctx context.Context, rows int64, steps []step) error {
	return src.Each(ctx, rows, len(steps), func(ctx context.Context, i int) error { return steps[i](ctx) })
}

func inBatches(columns []measured, size int, read func(context.Context, []measured) error) (steps []step) {
	for batch := range slices.Chunk(columns, size) {
		steps = append(steps, func(ctx context.Context) error { return read(ctx, batch) })
	}
	return steps
}

// divide chooses how each column's values are counted, if they are. What that costs goes with how many they are.
func divide(columns []measured, rows int64, small bool) (listed, counted, estimated []measured) {
	var values int64
	for _, c := range slices.SortedStableFunc(slices.Values(columns), func(a, b measured) int { return cmp.Compare(a.Distinct, b.Distinct) }) {
		switch values += c.Distinct; {
		case c.Type.Kind == catalog.JSON || c.Type.Kind == catalog.Binary:
		case small:
			counted = append(counted, c)
		case c.Distinct <= listedValues:
			listed = append(listed, c)
		case rows <= longRows && values <= countedValues:
			counted = append(counted, c)
		default:
			estimated = append(estimated, c)
		}
	}
	return listed, counted, estimated
}

// ranges finds nulls and ends. Those of text are slow to find, so they wait until it is known whether it will be grouped.
func (src Source) ranges(ctx context.Context, columns []measured, rows int64) error {
	const each = 3
	var values []string
	for _, c := range columns {
		ends := "0, 0"
		if c.hasQuickEnds() {
			ends = "min({}), max({})"
		}
		values = append(values, strings.ReplaceAll("count({}), "+ends, "{}", c.SQL))
	}
	table, err := src.Query(ctx, "SELECT "+strings.Join(values, ", ")+" FROM "+src.From)
	if err != nil {
		return err
	}
	defer table.Release()
	for i, c := range columns {
		if c.Nulls = rows - table.Int(0, i*each); c.hasQuickEnds() {
			c.setEnds(table, 0, i*each+1)
		}
	}
	return src.passOverNaNs(ctx, columns)
}

func (c measured) hasQuickEnds() bool { return c.Type.Kind.Ordered() && c.Type.Kind != catalog.String }

// setEnds takes them from a cell and the next.
func (c measured) setEnds(table *duck.Table, row, column int) {
	if most := table.Value(row, column+1, c.Type.Kind); !most.IsNull() {
		c.Min, c.Max = new(c.keep(table.Value(row, column, c.Type.Kind).Text)), new(c.keep(most.Text))
	}
}

// keep returns a value's text, cut if it is long.
func (c measured) keep(text string) string {
	short := catalog.Shorten(text, longText)
	c.Cut = c.Cut || short != text
	return short
}

// uncounted finds what must be exact even in columns of too many values to count: which are unique, and the ends of text.
func (src Source) uncounted(columns []measured, rows int64) (steps []step) {
	var texts []measured
	for _, c := range columns {
		if c.mayBeUnique(rows) {
			steps = append(steps, func(ctx context.Context) error { return src.verifyUnique(ctx, c, rows) })
		}
		if c.Type.Kind == catalog.String {
			texts = append(texts, c)
		}
	}
	return append(steps, inBatches(texts, src.scanSize(), src.textEnds)...)
}

func (src Source) textEnds(ctx context.Context, columns []measured) error {
	return src.aggregate(ctx, columns, []string{"min({})", "max({})"}, func(c measured, table *duck.Table, at int) { c.setEnds(table, 0, at) })
}
