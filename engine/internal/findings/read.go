package findings

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
)

// row is one row of a result, valid until the function that is given it returns.
type row struct {
	table *duck.Table
	index int
}

func (r row) int(column int) int64 { return r.table.Int(r.index, column) }

func (r row) text(column int) string { return r.value(column, catalog.String).Text }

// float returns 0 for null.
func (r row) float(column int) float64 { return number(r.value(column, catalog.Float).Text) }

func (r row) value(column int, kind catalog.Kind) catalog.Value {
	return r.table.Value(r.index, column, kind)
}

// each runs a statement, in which {rows} stands for the table, and sees each row of its result.
func (t *Table) each(ctx context.Context, sql string, see func(row)) error {
	return t.run(ctx, strings.ReplaceAll(sql, "{rows}", t.Source.From), see)
}

// eachStacked runs a statement on as many fields at once as fit. In it, {rows} has a
// row for each cell: k tells its field, and v is the value, in which {} stands for the
// column. The first column of the result must be k. Each field's rows are seen in order, but the fields in none.
func (t *Table) eachStacked(ctx context.Context, fields []*Field, value, sql string, see func(*Field, row)) error {
	batches := slices.Collect(slices.Chunk(fields, t.batchSize()))
	var seeing sync.Mutex
	return t.Source.Each(ctx, t.Rows, len(batches), func(ctx context.Context, n int) error {
		values := make([]string, len(batches[n]))
		for i, f := range batches[n] {
			values[i] = f.in(value)
		}
		return t.run(ctx, strings.ReplaceAll(sql, "{rows}", t.Source.Stacked(values)), func(r row) {
			seeing.Lock()
			defer seeing.Unlock()
			see(batches[n][r.int(0)], r)
		})
	})
}

// batchSize is how many fields to stack. That saves statements but copies each cell, so long fields go alone.
func (t *Table) batchSize() int {
	const mostCells, mostFields = 200_000, 250
	return int(min(max(1, mostCells/max(t.Rows, 1)), mostFields))
}

func (t *Table) run(ctx context.Context, sql string, see func(row)) error {
	table, err := t.Source.Query(ctx, sql)
	if err != nil {
		return err
	}
	defer table.Release()
	for i := range table.Rows() {
		see(row{table, i})
	}
	return nil
}

// in puts the field's column in place of each {}.
func (f *Field) in(sql string) string { return strings.ReplaceAll(sql, "{}", f.SQL) }

// number reads a number as a profile spells it.
func number(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}

// joined spells each item, with commas between.
func joined[T any](items []T, spell func(T) string) string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = spell(item)
	}
	return strings.Join(list, ", ")
}

func columns(fields []*Field) string { return joined(fields, func(f *Field) string { return f.SQL }) }
