package filecache

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/candor/candor/internal/inuse"
)

// maxEntries bounds the time that it takes to measure the cache.
const maxEntries = 200

// Emptied counts what was removed, and what stayed because a command is using it.
type Emptied struct {
	Entries int64 `json:"entries"`
	Bytes   int64 `json:"bytes"`
	InUse   int64 `json:"inUse"`
}

// Empty removes every entry that is not in use, or with dryRun only counts them.
func (c Cache) Empty(ctx context.Context, dryRun bool) (emptied Emptied, err error) {
	if !exists(c.Dir) {
		return emptied, nil
	}
	lock, err := c.lock(ctx)
	if err != nil {
		return emptied, err
	}
	defer lock.Close()
	entries, err := c.list()
	if err != nil {
		return emptied, err
	}
	for _, e := range entries {
		if e.inUse {
			emptied.InUse++
			continue
		}
		if !dryRun {
			if err := e.remove(); err != nil {
				return emptied, err
			}
		}
		emptied.Entries++
		emptied.Bytes += e.bytes
	}
	return emptied, nil
}

// trim removes the entries that can serve no one, and then the least recently used until the rest fit.
func (c Cache) trim(newest Key) error {
	lock, err := c.lock(context.Background()) // an interrupted command cleans up too
	if err != nil {
		return err
	}
	defer lock.Close()
	entries, err := c.list()
	if err != nil {
		return err
	}
	var count, bytes int64
	for _, e := range entries {
		name := filepath.Base(e.dir)
		replaced := name != newest.name() && strings.HasPrefix(name, fmt.Sprintf("%x-", newest.reading))
		useless := replaced || e.bytes > c.Limit || !exists(filepath.Join(e.dir, readyName))
		if !useless {
			count++
			bytes += e.bytes
		}
		if !e.inUse && (useless || count > maxEntries || bytes > c.Limit) {
			if err := e.remove(); err != nil {
				return err
			}
		}
	}
	return nil
}

// listed is an entry as it was found, under the cache's lock.
type listed struct {
	dir      string
	bytes    int64
	lastUsed time.Time
	inUse    bool
}

// list returns the entries, the most recently used first.
func (c Cache) list() (entries []listed, err error) {
	found, err := os.ReadDir(c.Dir)
	if err != nil {
		return nil, unusable(err)
	}
	for _, f := range found {
		if !f.IsDir() || !entryName.MatchString(f.Name()) {
			continue
		}
		info, err := f.Info()
		if err != nil {
			return nil, unusable(err)
		}
		dir := filepath.Join(c.Dir, f.Name())
		used := flock.New(filepath.Join(dir, usedName))
		free, err := used.TryLock()
		if _ = used.Close(); err != nil {
			return nil, unusable(err)
		}
		entries = append(entries, listed{dir: dir, bytes: sizeOf(dir), lastUsed: info.ModTime(), inUse: !free})
	}
	slices.SortFunc(entries, func(a, b listed) int { return b.lastUsed.Compare(a.lastUsed) })
	return entries, nil
}

func (e listed) remove() error {
	if err := os.RemoveAll(filepath.Join(e.dir, readyName)); err != nil {
		return unusable(err)
	}
	if err := os.RemoveAll(e.dir); !inuse.Caused(err) { // else a virus scanner has it open, and the next trim takes it
		return unusable(err)
	}
	return nil
}

// sizeOf passes over files that go while it looks, as those of a load do.
func sizeOf(dir string) (bytes int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}
