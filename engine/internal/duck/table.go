package duck

import (
	"encoding/base64"
	"math/big"
	"sort"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/util"

	"github.com/candor/candor/catalog"
)

// Table is a result held as Arrow record batches. What its methods return is
// copied out, and stays valid after Release.
type Table struct {
	batches []arrow.RecordBatch
	ends    []int // ends[i] is the number of rows up to and including batch i
}

func (t *Table) add(batch arrow.RecordBatch) {
	batch.Retain()
	t.ends = append(t.ends, t.Rows()+int(batch.NumRows()))
	t.batches = append(t.batches, batch)
}

// Batches returns the batches, which are valid until Release.
func (t *Table) Batches() []arrow.RecordBatch { return t.batches }

// Rows returns the number of rows.
func (t *Table) Rows() int {
	if len(t.ends) == 0 {
		return 0
	}
	return t.ends[len(t.ends)-1]
}

// Bytes returns the memory that the table holds.
func (t *Table) Bytes() (size int64) {
	for _, batch := range t.batches {
		size += util.TotalRecordSize(batch)
	}
	return size
}

// Retain adds an owner, who must call Release too.
func (t *Table) Retain() {
	for _, batch := range t.batches {
		batch.Retain()
	}
}

// Release gives up one owner's hold on the batches.
func (t *Table) Release() {
	for _, batch := range t.batches {
		batch.Release()
	}
}

// Int returns a cell that holds a count, or 0 for null.
func (t *Table) Int(row, column int) int64 {
	n, _ := strconv.ParseInt(t.Value(row, column, catalog.Integer).Text, 10, 64)
	return n
}

// Value returns a cell of a column that holds the given kind. A timestamptz is in UTC.
func (t *Table) Value(row, column int, kind catalog.Kind) catalog.Value {
	i := sort.SearchInts(t.ends, row+1)
	row -= t.ends[i] - int(t.batches[i].NumRows())
	cells := t.batches[i].Column(column)
	if cells.IsNull(row) {
		return catalog.Value{}
	}
	value := catalog.Value{Kind: kind}
	switch cells := cells.(type) {
	case *array.String:
		value.Text = strings.Clone(cells.Value(row))
	case *array.Binary:
		value.Text = base64.StdEncoding.EncodeToString(cells.Value(row))
	case *array.Float64:
		return catalog.FloatValue(cells.Value(row))
	case *array.Decimal128:
		typ, _ := cells.DataType().(*arrow.Decimal128Type)
		value.Text = decimalText(cells.Value(row).BigInt(), int(typ.Scale))
	case *array.Date32:
		return catalog.TimeValue(kind, cells.Value(row).ToTime())
	case *array.Time64:
		return catalog.TimeValue(kind, cells.Value(row).ToTime(arrow.Microsecond))
	case *array.Timestamp:
		typ, _ := cells.DataType().(*arrow.TimestampType)
		return catalog.TimeValue(kind, cells.Value(row).ToTime(typ.Unit))
	default: // booleans and integers
		value.Text = cells.ValueStr(row)
	}
	return value
}

// decimalText places the point by hand: Arrow's own formatting goes through a float.
func decimalText(unscaled *big.Int, scale int) string {
	digits, negative := strings.CutPrefix(unscaled.String(), "-")
	if scale > 0 {
		digits = strings.Repeat("0", max(0, scale+1-len(digits))) + digits
		digits = digits[:len(digits)-scale] + "." + digits[len(digits)-scale:]
	}
	if negative {
		return "-" + digits
	}
	return digits
}
