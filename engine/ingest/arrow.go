package ingest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// arrowCopy writes record batches as CSV whose types are known. DuckDB reads Arrow IPC only through an extension.
type arrowCopy struct {
	parquetFile
	label   string
	out     *bufio.Writer
	longest int
	// columns declares the copy's to DuckDB.
	columns []string
}

// copyArrow makes a plain copy of an Arrow file or stream in a folder, with its structs flattened.
func copyArrow(ctx context.Context, part datasets.Part, dir string) (*parquetFile, error) {
	in, err := os.Open(part.Path)
	if err != nil {
		return nil, datasets.Unreadable(part.Path, err)
	}
	defer in.Close()
	out, err := os.CreateTemp(dir, "arrow*.csv")
	if err != nil {
		return nil, err
	}
	c := &arrowCopy{label: part.Label, out: bufio.NewWriterSize(out, 1<<20)}
	if err := errors.Join(c.copy(ctx, in, part.Size), c.out.Flush(), out.Close()); err != nil {
		return nil, err
	}
	c.from = fmt.Sprintf(`read_csv(%s, auto_detect = false, hive_partitioning = false, compression = 'none', header = false, delim = ',',
		quote = '"', escape = '"', allow_quoted_nulls = false, max_line_size = %d, columns = {%s, spare: 'VARCHAR'})`,
		literalPath(out.Name()), max(defaultLineBytes, c.longest+1), strings.Join(c.columns, ", "))
	return &c.parquetFile, nil
}

func (c *arrowCopy) damaged(err error) error {
	return catalog.Errorf(catalog.BadInput, "%s is not whole Arrow IPC (%s)", catalog.Quote(c.label), catalog.Shorten(err.Error(), 200)).
		Fix("export it again").Because(err)
}

func (c *arrowCopy) copy(ctx context.Context, in *os.File, size int64) (err error) {
	defer func() { // an array trusts its offsets, and panics when one is out of range
		if fault := recover(); fault != nil {
			err = c.damaged(fmt.Errorf("%v", fault))
		}
	}()
	batches, err := openArrow(in, size)
	if err != nil {
		return c.damaged(err)
	}
	for _, field := range batches.Schema().Fields() {
		for _, column := range flattenArrow(field.Name, field, array.MakeArrayOfNull(memory.DefaultAllocator, field.Type, 0)) {
			c.declare(column)
		}
	}
	if len(c.names) > datasets.MaxColumns {
		return datasets.TooWide(c.label)
	}
	if len(c.names) == 0 {
		return catalog.Errorf(catalog.BadInput, "%s has no columns", catalog.Quote(c.label)).Fix("export it again")
	}
	for {
		batch, err := batches.Read()
		if errors.Is(err, io.EOF) && errors.Unwrap(err) == nil { // a wrapped one is a message that was cut off
			return nil
		} else if err != nil {
			return c.damaged(err)
		}
		if err := c.write(ctx, batch); err != nil {
			return err
		}
	}
}

func (c *arrowCopy) declare(column arrowColumn) {
	name, written := fmt.Sprint("p", len(c.names)), "VARCHAR"
	v := leaf{value: value{name, column.typ}, lost: column.lost}
	if v.typ.Kind == catalog.Binary {
		v.sql = "from_base64(" + name + ")"
	} else if v.typ.Kind != "" {
		written = sqlgen.Type(v.typ)
	}
	c.names, c.leaves = append(c.names, column.name), append(c.leaves, c.writer.restore(v, column.field, false))
	c.columns = append(c.columns, name+": '"+written+"'")
}

func (c *arrowCopy) write(ctx context.Context, batch arrow.RecordBatch) error {
	var columns []arrowColumn
	for i, field := range batch.Schema().Fields() {
		columns = append(columns, flattenArrow(field.Name, field, batch.Column(i))...)
	}
	var line []byte
	for row := range int(batch.NumRows()) {
		line = line[:0]
		for _, column := range columns {
			if v := column.at(row); v.Kind != "" {
				line = append(append(append(line, '"'), strings.ReplaceAll(v.Text, `"`, `""`)...), '"')
			}
			line = append(line, ',') // the last one keeps a lone null from being an empty line
		}
		if c.rows, c.longest = c.rows+1, max(c.longest, len(line)+1); len(line) > datasets.MaxRecordBytes {
			return catalog.Errorf(catalog.LimitExceeded, "In %s, row %d is longer than 16 MB", catalog.Quote(c.label), c.rows).
				Fix("export it as Parquet, or without its large columns")
		}
		if _, err := c.out.Write(append(line, '\n')); err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
	}
	return nil
}
