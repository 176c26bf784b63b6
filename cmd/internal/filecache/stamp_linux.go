package filecache

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// stateOf returns a file's identity, size and times, and when it last changed. They are known only on the file
// systems that record every change by this machine's clock, which a network's, FAT and tmpfs do not.
func stateOf(path string) (state string, changed time.Time, known bool) {
	var system unix.Statfs_t
	var file unix.Stat_t
	if unix.Statfs(path, &system) != nil || unix.Stat(path, &file) != nil {
		return "", changed, false
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC:
		return fmt.Sprint(file.Dev, file.Ino, file.Size, file.Mtim, file.Ctim), time.Unix(file.Ctim.Unix()), true
	}
	return "", changed, false
}
