package duck

import (
	"context"
	"reflect"
	"time"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

const progressEvery = 100 * time.Millisecond

// ExecWatched is Exec, telling progress the share that is done while it runs.
func (db *DB) ExecWatched(ctx context.Context, statement string, progress func(share float64), params ...string) error {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "SET enable_progress_bar = true; SET enable_progress_bar_print = false; SET progress_bar_time = 0"); err != nil {
		return interrupted(ctx, err)
	}
	// The driver exports DuckDB's progress call, but not the handle that it takes.
	var handle mapping.Connection
	_ = conn.Raw(func(driverConn any) error { // fails only if conn is closed
		handle.Ptr = reflect.ValueOf(driverConn).Elem().FieldByName("conn").FieldByName("Ptr").UnsafePointer()
		return nil
	})
	done := make(chan error)
	go func() {
		_, err := conn.ExecContext(ctx, statement, driverArgs(params)...)
		done <- err
	}()
	for tick := time.Tick(progressEvery); ; {
		select {
		case err := <-done:
			return interrupted(ctx, err)
		case <-tick:
			state := mapping.QueryProgress(handle)
			if percent, _, _ := mapping.QueryProgressTypeMembers(&state); percent >= 0 {
				progress(percent / 100)
			}
		}
	}
}
