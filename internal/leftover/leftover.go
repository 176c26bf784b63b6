// Package leftover lists the process's temporary folders, so that it can remove them
// when it must end while their owners are stuck, as in a write to a pipe that nobody reads.
package leftover

import (
	"crypto/rand"
	"encoding/hex"
	"os"
	"path/filepath"
	"sync"
)

var (
	mu      sync.Mutex
	folders = map[string]bool{}
)

// Track lists a folder.
func Track(dir string) {
	mu.Lock()
	defer mu.Unlock()
	folders[dir] = true
}

// Forget takes a folder off the list, once its owner has removed it.
func Forget(dir string) {
	mu.Lock()
	defer mu.Unlock()
	delete(folders, dir)
}

// TempDir is [os.MkdirTemp] for a folder that is listed until it is removed.
func TempDir(parent, pattern string) (dir string, remove func() error, err error) {
	if dir, err = os.MkdirTemp(parent, pattern); err != nil {
		return "", nil, err
	}
	Track(dir)
	return dir, func() error { defer Forget(dir); return os.RemoveAll(dir) }, nil
}

// RemoveAll removes every listed folder. The process must then exit: any other call here waits for good.
func RemoveAll() {
	mu.Lock()
	for dir := range folders {
		// Its owner may still be running, and must not add to it, or publish a part that is half
		// removed. So it first gets a new name, of the shape that gc clears from a store.
		var id [6]byte
		_, _ = rand.Read(id[:]) // never fails
		if aside := filepath.Join(filepath.Dir(dir), hex.EncodeToString(id[:])); os.Rename(dir, aside) == nil {
			_ = os.RemoveAll(aside) // nobody is left to tell
		}
	}
}
