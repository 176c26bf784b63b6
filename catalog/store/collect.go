package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/inuse"
)

// Removal is what was taken out of a store, or in a dry run would be.
type Removal struct {
	Snapshots []Removed `json:"snapshots"`
	// Debris lists what interrupted commands left behind, relative to the store.
	Debris []string `json:"debris"`
	Bytes  int64    `json:"bytes"`
	// InUse counts the folders that are out of the store but still on disk, since Windows keeps
	// a file that is open. A later collection removes them.
	InUse int `json:"inUse,omitempty"`
}

// Removed is a snapshot that is gone.
type Removed struct {
	Entity     string    `json:"entity"`
	SnapshotID string    `json:"snapshotId"`
	SnapshotAt time.Time `json:"snapshotAt"`
}

// Drop removes an entity, with all its snapshots.
func (s *Store) Drop(ctx context.Context, entity string) (*Removal, error) {
	return s.prune(ctx, false, func(e catalog.Entry, _ int) bool { return e.Entity == entity })
}

// Collect removes debris, and the snapshots that retention does not keep: never a
// current one, nor one within its grace period.
func (s *Store) Collect(ctx context.Context, keep catalog.Retention, dryRun bool) (*Removal, error) {
	return s.prune(ctx, dryRun, func(e catalog.Entry, newer int) bool {
		return !e.Current() && newer >= keep.Keep && time.Since(e.SupersededAt) >= time.Duration(keep.Grace)
	})
}

// prune removes the snapshots that are unwanted, given how many newer ones their entity has.
func (s *Store) prune(ctx context.Context, dryRun bool, unwanted func(e catalog.Entry, newer int) bool) (*Removal, error) {
	r, w := &Removal{Snapshots: []Removed{}, Debris: []string{}}, s.writer(ctx)
	if _, err := os.Stat(s.dir); errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if _, err := s.History(); err != nil { // so that a newer format is not even locked
		return nil, err
	}
	return r, s.locked(ctx, func() error {
		before, err := s.History()
		if err != nil {
			return err
		}
		after, newer := &catalog.History{}, map[string]int{}
		for _, e := range slices.Backward(before.Entries) {
			if newer[e.Entity]++; unwanted(e, newer[e.Entity]-1) {
				r.Snapshots = append(r.Snapshots, Removed{e.Entity, e.ID, e.SnapshotAt})
			} else {
				after.Entries = append(after.Entries, e)
			}
		}
		slices.Reverse(after.Entries)
		if len(r.Snapshots) > 0 && !dryRun {
			clearDebris := func() error { return w.sweep(r, before, before, false) }
			if err := w.writeSmallerIndex(before.Generation+1, after.Entries, clearDebris); err != nil {
				return err
			}
		}
		err = w.sweep(r, before, after, dryRun)
		if !dryRun && len(after.Entries) > 0 {
			_ = s.keepReserve(after.Entries) // the removal stands, and the next change tries again
		}
		return err
	})
}

// sweep removes every file that the history does not name and no living process owns.
func (w writer) sweep(r *Removal, before, after *catalog.History, dryRun bool) error {
	var failures []error
	take := func(path string, debris bool, remove func(string) error) {
		r.Bytes += sizeOf(path)
		if !dryRun {
			err := remove(path)
			if inuse.Caused(err) {
				r.Bytes, r.InUse = r.Bytes-sizeOf(path), r.InUse+1
				return
			}
			failures = append(failures, err)
		}
		if debris {
			r.Debris = append(r.Debris, w.relative(path))
		}
	}
	for _, id := range w.ids(snapshotsDir) {
		if !after.Has(id) {
			take(w.path(snapshotsDir, id), !before.Has(id), w.remove)
		}
	}
	for _, id := range w.ids(tmpDir) {
		lock := flock.New(w.path(tmpDir, id, lockName))
		if free, _ := lock.TryLock(); free {
			take(w.path(tmpDir, id), true, func(dir string) error { return w.removeLocked(dir, lock) })
		}
		_ = lock.Close() // it guarded nothing that is left
	}
	if _, err := os.Stat(w.path(nextIndexName)); err == nil {
		take(w.path(nextIndexName), true, w.remove)
	}
	return errors.Join(failures...)
}

// removeLocked removes a scratch folder whose lock this process holds. Windows keeps the lock's file until it is
// closed, and after that only if a new owner has opened it, whose files must then stay.
func (w writer) removeLocked(dir string, lock *flock.Flock) error {
	if err := w.remove(dir); !inuse.Caused(err) {
		return err
	}
	return errors.Join(lock.Close(), os.Remove(lock.Path()), os.Remove(dir))
}

// ids lists the folders in dir that Candor could have made. Any other is the user's.
func (s *Store) ids(dir string) (ids []string) {
	entries, _ := os.ReadDir(s.path(dir))
	for _, entry := range entries {
		if entry.IsDir() && idShape.MatchString(entry.Name()) {
			ids = append(ids, entry.Name())
		}
	}
	return ids
}

func sizeOf(root string) (size int64) {
	_ = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, _ error) error { // the size is only for a report
		if entry != nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
