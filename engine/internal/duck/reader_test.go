package duck

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/engine/internal/sqlgen"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// oneRow returns a way to run statements on a store that holds one snapshot, of one row.
func oneRow(t *testing.T) (run func(context.Context, string) error, table string) {
	s, err := store.At(t.TempDir())
	check(t, err)
	scratch, err := s.Scratch()
	check(t, err)
	defer scratch.Close()
	id, path, err := scratch.Stage()
	check(t, err)
	db, err := Open(t.Context(), Settings{Scratch: scratch.Dir(), Memory: 1e8})
	check(t, err)
	defer db.Close()
	check(t, db.Create(t.Context(), id, path))
	check(t, db.Exec(t.Context(), "CREATE TABLE "+sqlgen.Table(id)+" AS SELECT 1 AS c0"))
	check(t, db.Finish(t.Context(), id))
	snaps := []*catalog.Snapshot{{ID: id, Entity: "t"}}
	check(t, s.Commit(t.Context(), scratch, snaps, func(*catalog.History) error { return nil }))

	r := NewReader(s)
	t.Cleanup(func() { check(t, r.Close()) })
	return func(ctx context.Context, sql string) error {
		return r.Use(ctx, 1e8, snaps, func(db *DB) error { return db.Exec(ctx, sql) })
	}, sqlgen.Table(id)
}

func TestAReaderIsLockedDown(t *testing.T) {
	run, table := oneRow(t)
	outside := filepath.Join(t.TempDir(), "outside.csv")
	check(t, os.WriteFile(outside, []byte("a\n1\n"), 0o600))
	check(t, run(t.Context(), "FROM "+table))
	for _, sql := range []string{
		"DELETE FROM " + table, "FROM read_csv(" + sqlgen.Quote(outside) + ")", "COPY " + table + " TO " + sqlgen.Quote(outside),
		"SET enable_external_access = true", "SET memory_limit = '1TB'",
	} {
		if run(t.Context(), sql) == nil {
			t.Errorf("allowed: %s", sql)
		}
	}
}

func TestCancellingInterruptsAStatement(t *testing.T) {
	run, table := oneRow(t)
	check(t, run(t.Context(), "FROM "+table))
	ctx, cancel := context.WithTimeout(t.Context(), 50e6)
	defer cancel()
	if err := run(ctx, "SELECT sum(hash(i)) FROM range(1e15::BIGINT) AS r(i)"); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	check(t, run(t.Context(), "FROM "+table))
}

func TestAReaderRecoversFromAFatalError(t *testing.T) {
	s, err := store.At(t.TempDir())
	check(t, err)
	r := NewReader(s)
	defer r.Close()
	// A failed checkpoint really invalidates a database. Only an unlocked one can be told to fail.
	db, err := Open(t.Context(), Settings{Scratch: t.TempDir(), Memory: 1e8})
	check(t, err)
	r.current = &instance{db: db, memory: 1e8, cleanUp: func() error { return nil }, readers: map[string]int{}}
	check(t, db.Create(t.Context(), "x", filepath.Join(t.TempDir(), "x.duckdb")))
	err = r.Use(t.Context(), 1e8, nil, func(db *DB) error {
		return db.Exec(t.Context(), "CREATE TABLE db_x.t AS SELECT 1; SET debug_checkpoint_abort = 'before_header'; CHECKPOINT db_x")
	})
	if Classify(err) != Fatal {
		t.Fatalf("want a fatal error, got %v", err)
	}
	check(t, r.Use(t.Context(), 1e8, nil, func(fresh *DB) error {
		if fresh == db {
			return errors.New("the broken database is still in use")
		}
		return fresh.Exec(t.Context(), "SELECT 1")
	}))
}
