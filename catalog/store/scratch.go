package store

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"

	"github.com/candor/candor/internal/leftover"
)

// Scratch is a private folder under tmp/, for staging and spill. Its lock tells
// a collector that the owner is alive.
type Scratch struct {
	dir  string
	lock *flock.Flock
}

// Scratch creates a scratch folder, and the store too if there is none.
func (s *Store) Scratch() (*Scratch, error) {
	if err := s.writer(context.Background()).mkdir(s.path(tmpDir)); err != nil {
		return nil, s.WriteError(err)
	}
	for {
		dir := s.path(tmpDir, newID())
		if err := os.Mkdir(dir, privateDir); err != nil {
			return nil, s.WriteError(err)
		}
		lock := flock.New(filepath.Join(dir, lockName))
		held, err := lock.TryLock()
		if err == nil && held {
			if _, err = os.Stat(lock.Path()); err == nil {
				leftover.Track(dir)
				return &Scratch{dir: dir, lock: lock}, nil
			}
		}
		_ = lock.Close()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, s.WriteError(err)
		}
		// A collector took the folder in the instant before it was locked.
	}
}

// Dir returns the folder's path.
func (t *Scratch) Dir() string { return t.dir }

// Close removes the folder and whatever was not committed from it.
func (t *Scratch) Close() error {
	defer leftover.Forget(t.dir)
	return errors.Join(t.lock.Close(), robustio.RemoveAll(t.dir))
}

// Stage makes room for a new snapshot, and returns its id and the path at
// which to write its data.
func (t *Scratch) Stage() (id, dataFile string, err error) {
	id = newID()
	return id, filepath.Join(t.dir, id, dataName), os.Mkdir(filepath.Join(t.dir, id), privateDir)
}

var idShape = regexp.MustCompile(`^[0-9a-f]{12}$`)

func newID() string {
	var id [6]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}
