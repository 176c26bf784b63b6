package rewrite

import (
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// On Windows a new file takes its folder's access rules.
func ownLike(*os.File, fs.FileInfo) error { return nil }

// release closes a lock's file, so that it can be removed. Windows refuses that if another process has since opened it.
func release(l *flock.Flock) {
	_ = l.Close()
	_ = os.Remove(l.Path())
}

// Windows can't sync a folder. NTFS journals renames in order instead.
func syncDir(string) error { return nil }
