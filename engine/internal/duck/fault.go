package duck

import (
	"errors"
	"regexp"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
)

// Fault is what a DuckDB error means to Candor.
type Fault int

// The faults that callers tell apart.
const (
	Other Fault = iota
	// OutOfMemory means that the work fit neither in memory nor in the spill folder.
	OutOfMemory
	// Overflow means that a value outgrew its type.
	Overflow
	// File means that a file could not be read, or made no sense.
	File
	// Write means that a file could not be written.
	Write
	// Fatal means that the database is unusable, and must be opened again.
	Fatal
)

var writeFailure = regexp.MustCompile(`Failed to commit|Could not (write|fsync|truncate)|No space left on device|File too large|Disk quota exceeded`)

// Classify says what kind of failure err is.
func Classify(err error) Fault {
	duckErr, ok := errors.AsType[*duckdb.Error](err)
	if !ok {
		return Other
	}
	if strings.Contains(duckErr.Msg, "database has been invalidated") {
		return Fatal // whatever type the error that did it had
	}
	if writeFailure.MatchString(duckErr.Msg) {
		return Write
	}
	switch duckErr.Type {
	case duckdb.ErrorTypeOutOfMemory:
		return OutOfMemory
	case duckdb.ErrorTypeOutOfRange, duckdb.ErrorTypeConversion, duckdb.ErrorTypeDecimal:
		return Overflow
	case duckdb.ErrorTypeIO, duckdb.ErrorTypeSerialization, duckdb.ErrorTypeCatalog:
		return File
	case duckdb.ErrorTypeFatal, duckdb.ErrorTypeInternal:
		return Fatal
	default:
		return Other
	}
}

// WithoutValues returns an error that is safe to log: DuckDB's own text can quote cells.
func WithoutValues(err error) error {
	if duckErr, ok := errors.AsType[*duckdb.Error](err); ok && Classify(err) != Write {
		kind, _, _ := strings.Cut(duckErr.Msg, ":")
		return errors.New("DuckDB: " + kind)
	}
	return err
}
