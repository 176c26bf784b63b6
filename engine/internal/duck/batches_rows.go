//go:build !duckdb_arrow

package duck

import (
	"context"
	"database/sql"
	"fmt"
	"math/big"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/duckdb/duckdb-go/v2"
)

// batchRows is the size of DuckDB's own batches.
const batchRows = 2048

// readBatches builds the batches that DuckDB would have made, from rows: the
// driver has its Arrow API only under the duckdb_arrow tag, and a plain go build
// must work. A batch is valid only until yield returns, unless it is retained.
func readBatches(ctx context.Context, conn *sql.Conn, statement string, args []any, yield func(arrow.RecordBatch)) error {
	rows, err := conn.QueryContext(ctx, statement, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	schema, err := schemaOf(rows)
	if err != nil {
		return err
	}
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	defer builder.Release()
	flush := func() {
		batch := builder.NewRecordBatch()
		defer batch.Release()
		yield(batch)
	}

	cells, targets := make([]any, schema.NumFields()), make([]any, schema.NumFields())
	for i := range cells {
		targets[i] = &cells[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		for i, cell := range cells {
			appendCell(builder.Field(i), cell)
		}
		if builder.Field(0).Len() == batchRows {
			flush()
		}
	}
	if builder.Field(0).Len() > 0 {
		flush()
	}
	return rows.Err()
}

var arrowTypes = map[string]arrow.DataType{
	"BOOLEAN":      arrow.FixedWidthTypes.Boolean,
	"INTEGER":      arrow.PrimitiveTypes.Int32,
	"BIGINT":       arrow.PrimitiveTypes.Int64,
	"HUGEINT":      &arrow.Decimal128Type{Precision: 38},
	"DOUBLE":       arrow.PrimitiveTypes.Float64,
	"VARCHAR":      arrow.BinaryTypes.String,
	"BLOB":         arrow.BinaryTypes.Binary,
	"DATE":         arrow.FixedWidthTypes.Date32,
	"TIME":         arrow.FixedWidthTypes.Time64us,
	"TIMESTAMP":    &arrow.TimestampType{Unit: arrow.Microsecond},
	"TIMESTAMP_NS": &arrow.TimestampType{Unit: arrow.Nanosecond},
}

func schemaOf(rows *sql.Rows) (*arrow.Schema, error) {
	columns, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	fields := make([]arrow.Field, len(columns))
	for i, column := range columns {
		typ, known := arrowTypes[column.DatabaseTypeName()]
		if !known {
			decimal := new(arrow.Decimal128Type)
			if _, err := fmt.Sscanf(column.DatabaseTypeName(), "DECIMAL(%d,%d)", &decimal.Precision, &decimal.Scale); err != nil {
				return nil, fmt.Errorf("column %s has the unsupported type %s", column.Name(), column.DatabaseTypeName())
			}
			typ = decimal
		}
		fields[i] = arrow.Field{Name: column.Name(), Type: typ, Nullable: true}
	}
	return arrow.NewSchema(fields, nil), nil
}

//nolint:forcetypeassert // schemaOf chose each builder for what the driver scans
func appendCell(b array.Builder, cell any) {
	switch v := cell.(type) {
	case nil:
		b.AppendNull()
	case bool:
		b.(*array.BooleanBuilder).Append(v)
	case int32:
		b.(*array.Int32Builder).Append(v)
	case int64:
		b.(*array.Int64Builder).Append(v)
	case float64:
		b.(*array.Float64Builder).Append(v)
	case string:
		b.(*array.StringBuilder).Append(v)
	case []byte:
		b.(*array.BinaryBuilder).Append(v)
	case *big.Int:
		b.(*array.Decimal128Builder).Append(decimal128.FromBigInt(v))
	case duckdb.Decimal:
		b.(*array.Decimal128Builder).Append(decimal128.FromBigInt(v.Value))
	case time.Time:
		switch b := b.(type) {
		case *array.Date32Builder:
			b.Append(arrow.Date32FromTime(v))
		case *array.Time64Builder:
			b.Append(arrow.Time64(v.Sub(v.Truncate(24 * time.Hour)).Microseconds()))
		case *array.TimestampBuilder:
			b.AppendTime(v)
		}
	}
}
