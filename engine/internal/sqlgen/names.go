package sqlgen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
)

// Quote makes text a string literal. It is for the statements that take no
// parameters, such as ATTACH and SET, and never for text from a request.
func Quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// Identifier quotes a column's name. It is only for the header of an exported
// file, which DuckDB takes in no other way.
func Identifier(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Database returns the name under which a snapshot's file is attached.
func Database(snapshotID string) string { return "db_" + snapshotID }

// Table returns the one table in a snapshot's file. It bears the snapshot's id,
// so that a file copied over another can't answer in its place.
func Table(snapshotID string) string { return Database(snapshotID) + ".s_" + snapshotID }

// StoredColumn returns the column that holds a snapshot's field at index.
func StoredColumn(index int) string { return "c" + strconv.Itoa(index) }

// Type returns the DuckDB type that holds t.
//
// A timestamptz is held as its UTC wall time, so that no session setting can
// shift it and it can have nanoseconds. A wide integer is a DECIMAL(38,0), so
// that it overflows exactly where a decimal does. json is held as its text.
func Type(t catalog.Type) string {
	switch t.Kind {
	case catalog.Boolean:
		return "BOOLEAN"
	case catalog.Integer, catalog.Decimal:
		if t.Precision == 0 {
			return "BIGINT"
		}
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case catalog.Float:
		return "DOUBLE"
	case catalog.Date:
		return "DATE"
	case catalog.Time:
		return "TIME"
	case catalog.Timestamp, catalog.TimestampTZ:
		if t.Nanos {
			return "TIMESTAMP_NS"
		}
		return "TIMESTAMP"
	case catalog.Binary:
		return "BLOB"
	default:
		return "VARCHAR"
	}
}
