package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/candor/candor/catalog"
)

// writer makes every change that durability depends on.
type writer struct {
	*Store
	before func(step string)
}

type stepsKey struct{}

// WithSteps returns a context under which a store calls before ahead of each
// write, sync, rename and removal, with a name for that step. It lets a test pin
// their order, and crash at any of them.
func WithSteps(ctx context.Context, before func(step string)) context.Context {
	return context.WithValue(ctx, stepsKey{}, before)
}

func (s *Store) writer(ctx context.Context) writer {
	before, _ := ctx.Value(stepsKey{}).(func(string))
	return writer{s, before}
}

func (w writer) step(verb string, paths ...string) {
	if w.before == nil {
		return
	}
	for _, path := range paths {
		verb += " " + w.relative(path)
	}
	w.before(verb)
}

func (s *Store) relative(path string) string {
	within, _ := filepath.Rel(s.dir, path) // both are absolute
	return filepath.ToSlash(within)
}

func (w writer) writeFile(path string, text []byte) error {
	w.step("write", path)
	if err := os.WriteFile(path, text, privateFile); err != nil {
		_ = os.Remove(path) // half a file is of no use
		return err
	}
	return w.syncFile(path)
}

func (w writer) syncFile(path string) error {
	w.step("sync", path)
	return flush(path, os.O_RDWR)
}

func (w writer) syncDir(path string) error {
	w.step("sync", path)
	return flushDir(path)
}

func (w writer) rename(from, to string) error {
	w.step("rename", from, to)
	return robustio.Rename(from, to) // Windows refuses while a reader has the old file open
}

func (w writer) remove(path string) error {
	w.step("remove", path)
	return os.RemoveAll(path)
}

// mkdir creates dir and any missing parents, each durably.
func (w writer) mkdir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(dir)
	if err := w.mkdir(parent); err != nil {
		return err
	}
	w.step("mkdir", dir)
	if err := os.Mkdir(dir, privateDir); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return w.syncDir(parent)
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
	return catalog.Errorf(catalog.Internal, "Writing to the store %s failed (%s)", s.dir, catalog.Shorten(err.Error(), 300)).
		Fix("check its free space and permissions, then try again").Because(err)
}
