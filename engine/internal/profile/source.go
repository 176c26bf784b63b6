package profile

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/candor/candor/engine/internal/duck"
)

// Source is a relation to measure.
type Source struct {
	// From is what follows FROM.
	From  string
	Query func(ctx context.Context, sql string) (*duck.Table, error)
	// Stored means that From is a plain table, which is cheap to read again, and that Query is safe for concurrent use.
	Stored bool
}

// Stacked turns columns of one type into rows of a position k and a value v, so
// that one grouping serves them all.
func (src Source) Stacked(values []string) string {
	if len(values) == 1 {
		return fmt.Sprintf("(SELECT 0 AS k, %s AS v FROM %s)", values[0], src.From)
	}
	return fmt.Sprintf("(SELECT unnest(range(%d)) AS k, unnest([%s]) AS v FROM %s)", len(values), strings.Join(values, ", "), src.From)
}

// scanSize is how many columns one statement aggregates. Those of a stored source are spread over several, which can overlap.
func (src Source) scanSize() int {
	if src.Stored {
		return 25
	}
	return batchColumns
}

// batchSize is how many columns to stack. That saves statements and scans, but copies each cell.
func (src Source) batchSize(rows int64) int {
	cells := int64(2_000_000)
	if src.Stored {
		cells = 100_000
	}
	return int(min(max(1, cells/max(rows, 1)), batchColumns))
}

// Each calls read with each number below n. Calls overlap if the source is stored and not long:
// DuckDB plans a statement on one core, and gives each core 122,880 rows at a time.
func (src Source) Each(ctx context.Context, rows int64, n int, read func(ctx context.Context, i int) error) error {
	const mostAtOnce = 4
	group, ctx := errgroup.WithContext(ctx)
	if group.SetLimit(1); src.Stored && rows <= longRows {
		group.SetLimit(min(runtime.GOMAXPROCS(0)+1, mostAtOnce))
	}
	for i := range n {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return read(ctx, i)
		})
	}
	return group.Wait()
}

func (src Source) count(ctx context.Context, sql string) (int64, error) {
	table, err := src.Query(ctx, sql)
	if err != nil {
		return 0, err
	}
	defer table.Release()
	return table.Int(0, 0), nil
}

// aggregate finds the same aggregates of each column, which are written of {}, and hands on where each column's start.
func (src Source) aggregate(ctx context.Context, columns []measured, aggregates []string, keep func(c measured, table *duck.Table, at int)) error {
	values := make([]string, len(columns))
	for i, c := range columns {
		values[i] = strings.ReplaceAll(strings.Join(aggregates, ", "), "{}", c.SQL)
	}
	table, err := src.Query(ctx, "SELECT "+strings.Join(values, ", ")+" FROM "+src.From)
	if err != nil {
		return err
	}
	defer table.Release()
	for i, c := range columns {
		keep(c, table, i*len(aggregates))
	}
	return nil
}
