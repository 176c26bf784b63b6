package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/candor/candor/catalog"
)

// Every change that durability depends on goes through this file.

func (s *Store) writeFile(path string, text []byte) error {
	if err := os.WriteFile(path, text, privateFile); err != nil {
		_ = os.Remove(path) // half a file is of no use
		return err
	}
	return s.syncFile(path)
}

func (s *Store) syncFile(path string) error {
	return flush(path, os.O_RDWR)
}

func (s *Store) syncDir(path string) error {
	return flushDir(path)
}

func (s *Store) rename(from, to string) error {
	return os.Rename(from, to)
}

// mkdir creates dir and any missing parents, each durably.
func (s *Store) mkdir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(dir)
	if err := s.mkdir(parent); err != nil {
		return err
	}
	if err := os.Mkdir(dir, privateDir); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return s.syncDir(parent)
}

func flush(path string, mode int) error {
	f, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// WriteError explains a failure to write to the store. An error that already
// has its explanation is returned as it is.
func (s *Store) WriteError(err error) error {
	if _, explained := errors.AsType[*catalog.Error](err); explained || err == nil {
		return err
	}
	return catalog.Errorf(catalog.Internal, "Writing to the store %s failed (%v); check its free space and permissions, then try again.", s.dir, err).Because(err)
}
