package duck

import (
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
)

// Fault is what a DuckDB error means to Candor.
type Fault int

// The faults that callers tell apart.
const (
	Other Fault = iota
	// OutOfMemory means that work which can't spill to disk did not fit in memory.
	OutOfMemory
	// Overflow means that a value outgrew its type.
	Overflow
	// Corrupt means that a block of some database file failed its checks.
	Corrupt
	// File means that a file could not be read, or made no sense.
	File
	// Write means that a file could not be written, be it only one to spill into.
	Write
	// Fatal means that the database is unusable, for none of the causes above.
	Fatal
)

// An error's type can mislead: a failed commit or checkpoint has its own whatever the
// cause, a full spill folder is "Out of Memory", and the driver has none for corruption.
var (
	diskFailure   = regexp.MustCompile(`Could not (write|fsync|truncate)|No space left on device|File too large|Disk quota exceeded|failed to offload data block|duckdb_temp_`)
	memoryFailure = regexp.MustCompile(`Out of Memory Error|could not allocate block|failed to (pin block|allocate data)|Failed to allocate block|Allocation failure`)
	corruption    = regexp.MustCompile(`Data Corruption Error|Corrupt database file`)
)

// Classify says what kind of failure err is.
func Classify(err error) Fault {
	duckErr, ok := errors.AsType[*duckdb.Error](err)
	if !ok {
		return Other
	}
	switch kind, text := duckErr.Type, duckErr.Msg; {
	case kind == duckdb.ErrorTypeOutOfRange, kind == duckdb.ErrorTypeConversion, kind == duckdb.ErrorTypeDecimal:
		return Overflow // these quote a cell, which may say anything
	case diskFailure.MatchString(text):
		return Write
	case memoryFailure.MatchString(text):
		return OutOfMemory
	case corruption.MatchString(text):
		return Corrupt
	case invalidated(err):
		return Fatal
	case strings.Contains(text, "Failed to commit"):
		return Write
	case kind == duckdb.ErrorTypeIO, kind == duckdb.ErrorTypeSerialization, kind == duckdb.ErrorTypeCatalog:
		return File
	}
	return Other
}

// InScratch reports whether a [Write] fault befell the working files in a scratch folder.
func InScratch(err error, dir string) bool {
	return strings.Contains(err.Error(), filepath.Base(dir)) || strings.Contains(err.Error(), "failed to offload data block")
}

// invalidated reports whether the database must be opened again after err, whatever its cause.
func invalidated(err error) bool {
	duckErr, ok := errors.AsType[*duckdb.Error](err)
	return ok && (duckErr.Type == duckdb.ErrorTypeFatal || duckErr.Type == duckdb.ErrorTypeInternal || strings.Contains(duckErr.Msg, "database has been invalidated"))
}

// WithoutValues returns an error that is safe to log: DuckDB's own text can quote cells.
func WithoutValues(err error) error {
	if duckErr, ok := errors.AsType[*duckdb.Error](err); ok && Classify(err) != Write {
		kind, _, _ := strings.Cut(duckErr.Msg, ":")
		return errors.New("DuckDB: " + kind)
	}
	return err
}
