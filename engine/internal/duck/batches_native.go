//go:build duckdb_arrow

package duck

import (
	"context"
	"database/sql"
	"database/sql/driver"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/duckdb/duckdb-go/v2"
)

// readBatches takes record batches straight from DuckDB. A batch is valid only
// until yield returns, unless it is retained.
func readBatches(ctx context.Context, conn *sql.Conn, statement string, args []any, yield func(arrow.RecordBatch)) error {
	return conn.Raw(func(raw any) error {
		driverConn, _ := raw.(driver.Conn)
		source, err := duckdb.NewArrowFromConn(driverConn)
		if err != nil {
			return err
		}
		reader, err := source.QueryContext(ctx, statement, args...)
		if err != nil {
			return err
		}
		defer reader.Release()
		for reader.Next() {
			yield(reader.RecordBatch())
		}
		return reader.Err()
	})
}
