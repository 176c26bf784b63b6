// Package rewrite changes a small file that others may be reading or changing.
// A reader sees all of the old text or all of the new, and no change is lost to another.
package rewrite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// ErrChanged means that a program which takes no lock, such as an editor, wrote the file meanwhile.
var ErrChanged = errors.New("another program changed it meanwhile")

// File replaces a file's text with what change makes of it. A missing file is empty, and
// is created for its owner alone. A symbolic link is followed, and stays a link.
func File(ctx context.Context, path string, change func(text string) (string, error)) error {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	unlock, err := lock(ctx, beside(path, "lock"))
	if err != nil {
		return err
	}
	defer unlock()
	before, err := read(path)
	if err != nil {
		return err
	}
	after, err := change(before)
	if err != nil || after == before {
		return err
	}
	next := beside(path, "next")
	defer os.Remove(next)
	if err := errors.Join(writeLike(path, next, after), ctx.Err()); err != nil {
		return err
	}
	if now, err := read(path); err != nil || now != before {
		return ErrChanged
	}
	if err := robustio.Rename(next, path); err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

// beside names a hidden file in the same folder.
func beside(path, suffix string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+suffix)
}

func read(path string) (string, error) {
	text, err := robustio.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(text), err
}

// writeLike writes a durable file with the owner and permissions of a model, which must be writable if it exists.
func writeLike(model, path, text string) error {
	info, err := writable(model)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_ = os.Remove(path) // a killed process may have left one
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if _, err = f.WriteString(text); err == nil && info != nil {
		err = errors.Join(ownLike(f, info), f.Chmod(info.Mode().Perm()))
	}
	return errors.Join(err, f.Sync(), f.Close())
}

// writable checks what a rename does not: that the file itself may be written.
func writable(path string) (fs.FileInfo, error) {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Stat()
}
