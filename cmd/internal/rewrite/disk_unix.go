//go:build !windows

package rewrite

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

// ownLike gives a file another's owner and group. Only root can give a file away, so for others the group is enough.
func ownLike(f *os.File, model fs.FileInfo) error {
	stat, known := model.Sys().(*syscall.Stat_t)
	if !known || f.Chown(int(stat.Uid), int(stat.Gid)) == nil {
		return nil
	}
	if err, mode := f.Chown(-1, int(stat.Gid)), model.Mode().Perm(); mode>>3&7 != mode&7 { // else the group decides nothing
		return err
	}
	return nil
}

// release removes a lock's file while no one else can hold it. One that stays does no harm.
func release(l *flock.Flock) {
	_ = os.Remove(l.Path())
	_ = l.Close()
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
