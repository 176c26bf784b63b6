package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/candor/candor/catalog"
)

const lockPoll = 10 * time.Millisecond

// Commit publishes staged snapshots, all or none, each replacing its entity's
// current one. Their data files must be complete and closed. Once Commit has
// returned nil, they survive a crash.
//
// finish runs under the writers' lock, with the history that the commit will
// follow. It completes whatever in the manifests depends on other snapshots.
func (s *Store) Commit(ctx context.Context, from *Scratch, snaps []*catalog.Snapshot, finish func(*catalog.History) error) error {
	w := s.writer(ctx)
	for _, snap := range snaps {
		if err := w.seal(ctx, filepath.Join(from.dir, snap.ID, dataName), snap); err != nil {
			return s.WriteError(err)
		}
	}
	return w.change(ctx, func(before *catalog.History) error {
		if err := finish(before); err != nil {
			return err
		}
		generation, entries := before.Generation+1, slices.Clone(before.Entries)
		for _, snap := range snaps {
			snap.Generation = generation
			sum, err := w.writeManifest(filepath.Join(from.dir, snap.ID), snap)
			if err != nil {
				return err
			}
			entries = supersede(entries, snap, sum, time.Now().UTC())
		}
		if err := cmp.Or(s.keepReserve(entries), ctx.Err()); err != nil {
			return err
		}
		for _, snap := range snaps {
			if err := w.rename(filepath.Join(from.dir, snap.ID), s.path(snapshotsDir, snap.ID)); err != nil {
				return err
			}
		}
		if err := w.syncDir(s.path(snapshotsDir)); err != nil {
			return err
		}
		return w.writeIndex(generation, entries)
	})
}

// supersede makes snap its entity's current snapshot.
func supersede(entries []catalog.Entry, snap *catalog.Snapshot, manifestSum string, at time.Time) []catalog.Entry {
	for i, e := range entries {
		if e.Entity == snap.Entity && e.Current() {
			entries[i].Until, entries[i].SupersededAt = snap.Generation, at
		}
	}
	return append(entries, catalog.Entry{
		ID: snap.ID, Entity: snap.Entity, SnapshotAt: snap.SnapshotAt, From: snap.Generation, ManifestSHA256: manifestSum,
	})
}

// change runs edit under the writers' lock, in a store that has a catalog.json.
func (w writer) change(ctx context.Context, edit func(*catalog.History) error) error {
	return w.locked(ctx, func() error {
		history, err := w.History()
		if err != nil {
			return err
		}
		if history.Generation == 0 {
			// From here on, snapshots without a catalog.json can only mean damage.
			if err := errors.Join(w.mkdir(w.path(snapshotsDir)), w.writeIndex(0, nil)); err != nil {
				return err
			}
		}
		return edit(history)
	})
}

func (s *Store) locked(ctx context.Context, work func() error) error {
	lock := flock.New(s.path(lockName))
	_, err := lock.TryLockContext(ctx, lockPoll)
	if err == nil {
		err = errors.Join(work(), lock.Close())
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return s.WriteError(err)
}

// seal makes a data file durable and records its fingerprint.
func (w writer) seal(ctx context.Context, path string, snap *catalog.Snapshot) (err error) {
	if _, err := os.Stat(path + ".wal"); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the data of %s was not checkpointed", catalog.Quote(snap.Entity))
	}
	if err := errors.Join(os.Chmod(path, privateFile), w.syncFile(path)); err != nil {
		return err
	}
	snap.Data, err = Fingerprint(ctx, path)
	return err
}

func (w writer) writeManifest(dir string, snap *catalog.Snapshot) (sum string, err error) {
	text, err := json.Marshal(snap)
	if err != nil {
		return "", err
	}
	if err := w.writeFile(filepath.Join(dir, manifestName), text); err != nil {
		return "", err
	}
	return checksum(text), w.syncDir(dir)
}

// Fingerprint reads a whole file to identify its contents.
func Fingerprint(ctx context.Context, path string) (catalog.Fingerprint, error) {
	f, err := os.Open(path)
	if err != nil {
		return catalog.Fingerprint{}, err
	}
	defer f.Close()
	defer context.AfterFunc(ctx, func() { _ = f.Close() })()
	hash := sha256.New()
	size, err := io.Copy(hash, f)
	return catalog.Fingerprint{Size: size, SHA256: hex.EncodeToString(hash.Sum(nil))}, cmp.Or(ctx.Err(), err)
}
