package export

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/engine/result"
)

const (
	spoolID = "spool"
	// A portion has about portionBytes, judged by the one before it.
	firstPortion, largestPortion, portionBytes = 16, 1 << 16, 16 << 20
)

// portions gives yield the result, in order.
func (j Job) portions(ctx context.Context, values []ir.Expr, yield func(*duck.Table) error) error {
	if err := j.DB.Create(ctx, spoolID, j.Spool); err != nil {
		return err
	}
	if err := j.run(ctx, values, j.progress(0, 0.5), func(from string) string { return "CREATE TABLE " + sqlgen.Table(spoolID) + " AS FROM " + from }); err != nil {
		return err
	}
	for start, size := int64(0), int64(firstPortion); ; {
		table, err := j.DB.Query(ctx, fmt.Sprintf("FROM %s WHERE rowid >= %d AND rowid < %d", sqlgen.Table(spoolID), start, start+size))
		if err != nil || table.Rows() == 0 {
			return err
		}
		err = yield(table)
		start, size = start+size, max(1, min(largestPortion, 4*size, size*portionBytes/max(table.Bytes(), 1)))
		if table.Release(); err != nil {
			return err
		}
		j.progress(0.5, 1)(min(1, float64(start)/float64(j.Page.Total)))
	}
}

// Each gives yield the items: first none, then a portion at a time.
func (j Job) Each(ctx context.Context, yield func(*result.Page) error) error {
	page := *j.Page
	if err := yield(&page); err != nil {
		return err
	}
	return j.portions(ctx, j.Result.Values, func(table *duck.Table) error {
		page.Rows = page.Rows[:0]
		for row := range table.Rows() {
			page.Rows = append(page.Rows, j.Item(func(position int) catalog.Value { return table.Value(row, position, j.Result.Kind(position)) }))
		}
		return yield(&page)
	})
}

// Arrow writes an Arrow IPC file.
func (j Job) Arrow(ctx context.Context, path string) error {
	fields := make([]arrow.Field, len(j.Flat))
	for i, column := range j.Flat {
		fields[i] = arrow.Field{Name: column.Name, Type: arrowType(column.Expr.Type()), Nullable: true}
		if t := column.Expr.Type(); t.Kind == catalog.JSON || t.Kind == catalog.Integer && t.Precision > 0 { // Arrow's type does not say so
			fields[i].Metadata = arrow.NewMetadata([]string{"candor.type"}, []string{string(t.Kind)})
		}
	}
	schema := arrow.NewSchema(fields, new(arrow.NewMetadata(j.stamp())))
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	buffered := bufio.NewWriterSize(f, 1<<20)
	w, err := ipc.NewFileWriter(buffered, ipc.WithSchema(schema))
	if err != nil {
		return err
	}
	err = j.portions(ctx, j.flatValues(), func(table *duck.Table) error {
		for _, batch := range table.Batches() {
			if err := writeAs(w, schema, batch); err != nil {
				return err
			}
		}
		return nil
	})
	return errors.Join(err, w.Close(), buffered.Flush(), f.Close())
}

// writeAs writes a batch under the file's own names and zones.
func writeAs(w *ipc.FileWriter, schema *arrow.Schema, batch arrow.RecordBatch) error {
	columns := make([]arrow.Array, batch.NumCols())
	for i, column := range batch.Columns() {
		data := array.NewData(schema.Field(i).Type, column.Len(), column.Data().Buffers(), nil, column.NullN(), column.Data().Offset())
		columns[i] = array.MakeFromData(data)
		data.Release()
		defer columns[i].Release()
	}
	named := array.NewRecordBatch(schema, columns, batch.NumRows())
	defer named.Release()
	return w.Write(named)
}

func arrowType(t catalog.Type) arrow.DataType {
	switch t.Kind {
	case catalog.Integer, catalog.Decimal:
		if t.Precision == 0 {
			return arrow.PrimitiveTypes.Int64
		}
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case catalog.Timestamp, catalog.TimestampTZ:
		return &arrow.TimestampType{Unit: map[bool]arrow.TimeUnit{false: arrow.Microsecond, true: arrow.Nanosecond}[t.Nanos], TimeZone: map[catalog.Kind]string{catalog.TimestampTZ: "UTC"}[t.Kind]}
	default:
		return map[catalog.Kind]arrow.DataType{
			catalog.Boolean: arrow.FixedWidthTypes.Boolean, catalog.Float: arrow.PrimitiveTypes.Float64, catalog.Date: arrow.FixedWidthTypes.Date32,
			catalog.Time: arrow.FixedWidthTypes.Time64us, catalog.Binary: arrow.BinaryTypes.Binary, catalog.String: arrow.BinaryTypes.String, catalog.JSON: arrow.BinaryTypes.String,
		}[t.Kind]
	}
}
