// Package filecache keeps what was made from files that are in no store, so that
// a second question need not load them again.
//
//	candor.lock               held while an entry is taken or removed
//	<reading>-<contents>/     an entry; its time is that of its last use
//	  used                    locked, shared, by each command that has the entry
//	  filling                 locked by the one command that may fill it
//	  stamp                   what the kernel said of the files when they had these contents
//	  data/                   the caller's
//	  ready                   made once data is whole, and removed before it
//
// Locks are the kernel's, so a killed process leaves none behind. Nothing else in
// the folder is touched.
package filecache

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/leftover"
)

const (
	lockName    = "candor.lock"
	usedName    = "used"
	fillingName = "filling"
	stampName   = "stamp"
	dataName    = "data"
	readyName   = "ready"

	privateDir  = 0o700
	privateFile = 0o600

	lockRetry = 5 * time.Millisecond
)

// Cache is a folder of entries, which any number of processes may use at once.
type Cache struct {
	Dir string
	// Limit bounds the bytes of the entries that are not in use.
	Limit int64
}

// Entry is a place in the cache that is safe from removal until it is closed.
type Entry struct {
	cache  Cache
	key    Key
	used   *flock.Flock
	filled bool
}

// Take returns the entry for a key, which may be empty.
func (c Cache) Take(ctx context.Context, key Key) (*Entry, error) {
	lock, err := c.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	e := &Entry{cache: c, key: key}
	if err := os.MkdirAll(e.path(""), privateDir); err != nil {
		return nil, unusable(err)
	}
	if kept, _ := os.ReadFile(e.path(stampName)); key.stamp != "" && stamp(kept) != key.stamp {
		if err := os.WriteFile(e.path(stampName), []byte(key.stamp), privateFile); err != nil {
			return nil, unusable(err)
		}
	}
	now := time.Now()
	if err := os.Chtimes(e.path(""), now, now); err != nil {
		return nil, unusable(err)
	}
	if key.once {
		leftover.Track(e.path(""))
	}
	e.used = flock.New(e.path(usedName))
	return e, unusable(e.used.RLock())
}

// Dir returns the folder that holds the entry's data.
func (e *Entry) Dir() string { return e.path(dataName) }

// Fill has fill write the entry's data, unless it has been written and is still whole.
// A second command with the same key waits, and then finds it done.
func (e *Entry) Fill(ctx context.Context, whole func() bool, fill func() error) error {
	filling := flock.New(e.path(fillingName))
	if _, err := filling.TryLockContext(ctx, lockRetry); err != nil {
		return unusable(err)
	}
	defer filling.Close()
	if exists(e.path(readyName)) && whole() {
		return nil
	}
	e.filled = true
	if err := cmp.Or(os.RemoveAll(e.path(readyName)), os.RemoveAll(e.Dir()), os.Mkdir(e.Dir(), privateDir)); err != nil {
		return unusable(err)
	}
	if err := fill(); err != nil || e.key.once {
		return err
	}
	return unusable(os.WriteFile(e.path(readyName), nil, privateFile))
}

// Spoil has the next command fill the entry again.
func (e *Entry) Spoil() error { return unusable(os.RemoveAll(e.path(readyName))) }

// Oversize reports whether the entry was meant to be kept, and is more than the whole cache may hold.
func (e *Entry) Oversize() bool {
	return e.cache.Limit > 0 && exists(e.path(readyName)) && sizeOf(e.path("")) > e.cache.Limit
}

// Close gives the entry up, and brings the cache back within its limits if it has grown.
func (e *Entry) Close() error {
	defer leftover.Forget(e.path(""))
	if err := e.used.Close(); err != nil || !e.filled && sizeOf(e.path("")) <= e.cache.Limit {
		return err
	}
	return e.cache.trim(e.key)
}

func (e *Entry) path(name string) string { return filepath.Join(e.cache.Dir, e.key.name(), name) }

func (c Cache) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(c.Dir, privateDir); err != nil {
		return nil, unusable(err)
	}
	lock := flock.New(filepath.Join(c.Dir, lockName))
	_, err := lock.TryLockContext(ctx, lockRetry)
	return lock, unusable(err)
}

func unusable(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return catalog.Errorf(catalog.BadConfig, "The cache of files can't be used (%v)", err).
		Fix("set CANDOR_CACHE to a folder that you can write")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
