package store

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/candor/candor/catalog"
)

// A removal must write a new catalog.json before it frees any space. The reserve is a file that
// holds the room for that. Nothing reads it, so a store is whole without one.
const (
	reserveName = "reserve"
	// reserveMargin covers what catalog.json has beside its entries, and a file system's own records.
	reserveMargin = 16 << 10
)

// keepReserve makes the reserve large enough for a catalog.json of these entries. The caller holds the lock.
func (s *Store) keepReserve(entries []catalog.Entry) error {
	text, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(s.path(reserveName), os.O_WRONLY|os.O_CREATE, privateFile)
	if err != nil {
		return err
	}
	size, err := f.Seek(0, io.SeekEnd)
	if lacking := int64(len(text)) + reserveMargin - size; err == nil && lacking > 0 {
		_, err = io.CopyN(f, rand.Reader, lacking) // zeros take no room on a disk that compresses
	}
	return errors.Join(err, f.Close())
}

// writeSmallerIndex is writeIndex for a removal, which must work on a full disk.
// clearDebris is the last resort for room.
func (w writer) writeSmallerIndex(generation int64, entries []catalog.Entry, clearDebris func() error) error {
	text, err := encodeIndex(generation, entries)
	if err != nil {
		return err
	}
	next, reserve := w.path(nextIndexName), w.path(reserveName)
	if w.writeFile(next, text) == nil {
		return w.publishIndex(next)
	}
	// Space that is freed may go to another program, so the reserve's own is tried first.
	if w.overwrite(reserve, text) == nil {
		return w.publishIndex(reserve)
	}
	// There is no reserve, or the file system needs new space even to overwrite.
	freeing := errors.Join(w.remove(reserve), clearDebris())
	if err := w.writeFile(next, text); err != nil {
		return errors.Join(err, freeing)
	}
	return w.publishIndex(next)
}

// overwrite replaces a file's text within the space that it has.
func (w writer) overwrite(path string, text []byte) error {
	w.step("write", path)
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = f.Write(text); err == nil {
		err = f.Truncate(int64(len(text)))
	}
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	return w.syncFile(path)
}
