package duck

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/internal/leftover"
)

const (
	// maxRunning bounds statements at once. DuckDB gives each one every core, so
	// more would only compete for memory.
	maxRunning = 4
	// maxIdleFiles bounds the data files kept open for later statements.
	maxIdleFiles = 32
)

// Reader runs statements on a store's snapshots, in a database that can read
// nothing else and attaches them read-only. It opens the database at the first
// statement, and again after a fatal error, a corrupt block or a change of file.
type Reader struct {
	store *store.Store
	slots chan struct{}

	mu      sync.Mutex
	current *instance
}

// instance is one opened database. Reader.mu guards its fields.
type instance struct {
	db      *DB
	memory  catalog.Size
	cleanUp func() error
	// attached holds snapshot ids, least recently used first.
	attached []string
	// files holds each one's data file as it was when attached.
	files map[string]os.FileInfo
	// readers counts the running statements on each snapshot, and users all of them.
	readers map[string]int
	users   int
}

// NewReader returns a reader that has not yet opened anything.
func NewReader(s *store.Store) *Reader {
	return &Reader{store: s, slots: make(chan struct{}, maxRunning)}
}

// Use calls work with the given snapshots attached.
func (r *Reader) Use(ctx context.Context, memory catalog.Size, snaps []*catalog.Snapshot, work func(*DB) error) (err error) {
	select {
	case r.slots <- struct{}{}:
		defer func() { <-r.slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	in, err := r.acquire(ctx, memory, snaps)
	if in == nil {
		return err
	}
	defer func() { r.release(in, snaps, invalidated(err) || Classify(err) == Corrupt) }()
	if err != nil {
		return err
	}
	return work(in.db)
}

// acquire returns an instance to be released, even along with an error.
func (r *Reader) acquire(ctx context.Context, memory catalog.Size, snaps []*catalog.Snapshot) (*instance, error) {
	// Opening and attaching are brief, and half of either would be worse than the wait.
	ctx = context.WithoutCancel(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != nil && (r.current.memory != memory || slices.ContainsFunc(snaps, r.replaced)) {
		_ = r.retire() // its settings are locked, and other statements may be reading the old file
	}
	if r.current == nil {
		opened, err := r.open(ctx, memory)
		if err != nil {
			return nil, err
		}
		r.current = opened
	}
	in := r.current
	in.users++
	for _, snap := range snaps {
		in.readers[snap.ID]++
	}
	for _, snap := range snaps {
		if err := r.attach(ctx, in, snap); err != nil {
			return in, err
		}
	}
	return in, nil
}

// replaced reports whether an attached snapshot's path now leads to another file, as after a restore.
func (r *Reader) replaced(snap *catalog.Snapshot) bool {
	opened, attached := r.current.files[snap.ID]
	if !attached {
		return false
	}
	_, now, err := r.dataFile(snap)
	return err == nil && !os.SameFile(opened, now)
}

func (r *Reader) dataFile(snap *catalog.Snapshot) (string, os.FileInfo, error) {
	path, err := r.store.DataFile(snap)
	if err != nil {
		return "", nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", nil, r.store.UnreadableData(snap)
	}
	return path, info, nil
}

func (r *Reader) attach(ctx context.Context, in *instance, snap *catalog.Snapshot) error {
	if i := slices.Index(in.attached, snap.ID); i >= 0 {
		in.attached = append(slices.Delete(in.attached, i, i+1), snap.ID)
		return nil
	}
	path, info, err := r.dataFile(snap)
	if err != nil {
		return err
	}
	if err := in.db.Attach(ctx, snap.ID, path); err != nil {
		if fault := Classify(err); fault == OutOfMemory || fault == Write {
			return err
		}
		return catalog.AsError(r.store.UnreadableData(snap)).Because(err)
	}
	in.attached, in.files[snap.ID] = append(in.attached, snap.ID), info
	return nil
}

func (r *Reader) open(ctx context.Context, memory catalog.Size) (*instance, error) {
	dir, cleanUp, err := Scratch(r.store)
	if err != nil {
		return nil, err
	}
	db, err := Open(ctx, Settings{Scratch: dir, Memory: memory})
	if err != nil {
		return nil, errors.Join(err, cleanUp())
	}
	in := &instance{db: db, memory: memory, cleanUp: cleanUp, files: map[string]os.FileInfo{}, readers: map[string]int{}}
	if err := db.confine(ctx, r.store.SnapshotsDir(), dir); err != nil {
		return nil, errors.Join(err, in.close())
	}
	return in, nil
}

// Scratch finds room to spill: in the store, unless that can't be written to.
func Scratch(s *store.Store) (dir string, cleanUp func() error, err error) {
	if scratch, err := s.Scratch(); err == nil {
		return scratch.Dir(), scratch.Close, nil
	}
	if dir, cleanUp, err = leftover.TempDir("", "candor-"); err != nil {
		return "", nil, fmt.Errorf("no room to spill: %w", err)
	}
	return dir, cleanUp, nil
}

func (r *Reader) release(in *instance, snaps []*catalog.Snapshot, broken bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	in.users--
	for _, snap := range snaps {
		if in.readers[snap.ID]--; in.readers[snap.ID] == 0 {
			delete(in.readers, snap.ID)
		}
	}
	switch {
	case in == r.current && broken:
		_ = r.retire() // which also lets go of a file that is to be restored
	case in == r.current:
		excess := len(in.attached) - maxIdleFiles
		in.detach(func(string) bool { excess--; return excess >= 0 })
	case in.users == 0:
		_ = in.close() // nothing was written, so nothing can be lost
	}
}

// Forget closes the files of snapshots that are gone, so their space is freed.
func (r *Reader) Forget(gone func(snapshotID string) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != nil {
		r.current.detach(gone)
	}
}

func (in *instance) detach(unwanted func(snapshotID string) bool) {
	in.attached = slices.DeleteFunc(in.attached, func(id string) bool {
		closed := in.readers[id] == 0 && unwanted(id) && in.db.Detach(context.Background(), id) == nil
		if closed {
			delete(in.files, id)
		}
		return closed
	})
}

// retire stops using the current instance, which closes when its last user is done.
func (r *Reader) retire() error {
	in := r.current
	r.current = nil
	if in == nil || in.users > 0 {
		return nil
	}
	return in.close()
}

func (in *instance) close() error { return errors.Join(in.db.Close(), in.cleanUp()) }

// Close closes the database, now or when its running statements end.
func (r *Reader) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.retire()
}
