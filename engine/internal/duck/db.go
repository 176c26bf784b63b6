// Package duck is the only importer of the DuckDB driver. It opens databases
// with Candor's settings, and returns results as Arrow record batches.
package duck

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// storageVersion keeps data files readable by older DuckDBs. It is also the last
// in which a few strings can be fetched without decoding all their neighbours,
// which makes a sorted page several times faster, at no cost in size.
const storageVersion = "v1.2.0"

// distrusted turns off an optimizer that, in DuckDB 2.0, confuses two scans of one
// table in a self-join that occurs twice, and so gives wrong answers.
const distrusted = "common_subplan"

// slowWhenWide are optimizers whose time grows with the square of the columns.
const slowWhenWide, manyColumns = "projection_placement,compressed_materialization", 200

// idleConnections is how many connections stay open between statements.
const idleConnections = 8

// Settings bound a database's use of the machine.
type Settings struct {
	// Scratch is a private folder to spill into.
	Scratch string
	Memory  catalog.Size
	// Columns is the width of the results, if that is known.
	Columns int
}

// DB is an in-memory DuckDB to which files are attached. (The driver parses its
// DSN as a URL, so a path never goes there.) It is safe for concurrent use, but
// each statement may run on a different connection.
type DB struct {
	pool *sql.DB
}

// Open starts a database that can read and write files, but never loads an
// extension and so can't reach the network.
func Open(ctx context.Context, s Settings) (*DB, error) {
	connector, err := duckdb.NewConnector("?autoload_known_extensions=false&autoinstall_known_extensions=false", nil)
	if err != nil {
		return nil, err
	}
	db := &DB{pool: sql.OpenDB(connector)}
	db.pool.SetMaxIdleConns(idleConnections)
	disabled := distrusted
	if s.Columns > manyColumns {
		disabled += "," + slowWhenWide
	}
	err = db.Exec(ctx, fmt.Sprintf("SET GLOBAL disabled_optimizers = '"+disabled+"'; SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'; SET GLOBAL temp_directory = %s; SET GLOBAL memory_limit = '%dB'",
		sqlgen.Quote(filepath.Join(s.Scratch, "spill")), s.Memory))
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// confine shuts the database off from every file outside dir and its scratch
// folder, for good.
func (db *DB) confine(ctx context.Context, dirs ...string) error {
	list := ""
	for _, dir := range dirs {
		list += sqlgen.Quote(dir+string(filepath.Separator)) + ","
	}
	return db.Exec(ctx, "SET GLOBAL allowed_directories = ["+list+"]; SET GLOBAL enable_external_access = false; SET GLOBAL lock_configuration = true")
}

// Create attaches a new data file for a snapshot, to be filled at [sqlgen.Table].
// It has no write-ahead log: a file that is not finished is thrown away.
func (db *DB) Create(ctx context.Context, snapshotID, path string) error {
	return db.Exec(ctx, fmt.Sprintf("ATTACH %s AS %s (TYPE duckdb, STORAGE_VERSION '%s', RECOVERY_MODE no_wal_writes)", sqlgen.Quote(path), sqlgen.Database(snapshotID), storageVersion))
}

// Finish flushes a created file and detaches it. Closing alone would swallow a
// failed checkpoint.
func (db *DB) Finish(ctx context.Context, snapshotID string) error {
	if err := db.Exec(ctx, "CHECKPOINT "+sqlgen.Database(snapshotID)); err != nil {
		return err
	}
	return db.Detach(ctx, snapshotID)
}

// Attach opens a snapshot's data file read-only.
func (db *DB) Attach(ctx context.Context, snapshotID, path string) error {
	return db.Exec(ctx, fmt.Sprintf("ATTACH IF NOT EXISTS %s AS %s (TYPE duckdb, READ_ONLY)", sqlgen.Quote(path), sqlgen.Database(snapshotID)))
}

// Detach closes a snapshot's data file.
func (db *DB) Detach(ctx context.Context, snapshotID string) error {
	return db.Exec(ctx, "DETACH DATABASE IF EXISTS "+sqlgen.Database(snapshotID))
}

// Exec runs statements that return nothing. Parameters $1, $2… are bound as text.
func (db *DB) Exec(ctx context.Context, statement string, params ...string) error {
	_, err := db.pool.ExecContext(ctx, statement, driverArgs(params)...)
	return interrupted(ctx, err)
}

// Query returns a statement's whole result, so a large one needs a LIMIT. Every
// column must have a type that [sqlgen.Type] returns, or be a smaller integer.
// The caller releases the table.
func (db *DB) Query(ctx context.Context, statement string, params ...string) (*Table, error) {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	table := new(Table)
	if err := readBatches(ctx, conn, statement, driverArgs(params), table.add); err != nil {
		table.Release()
		return nil, interrupted(ctx, err)
	}
	return table, nil
}

// Close shuts the database down.
func (db *DB) Close() error { return db.pool.Close() }

func driverArgs(params []string) []any {
	args := make([]any, len(params))
	for i, p := range params {
		args[i] = p
	}
	return args
}

// interrupted reports a cancelled statement as the cancellation it was.
func interrupted(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// Version returns the version of the DuckDB that is linked in.
func Version() string { return mapping.LibraryVersion() }
