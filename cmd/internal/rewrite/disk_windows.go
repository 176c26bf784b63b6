package rewrite

import (
	"io/fs"
	"os"
)

// On Windows a new file takes its folder's access rules.
func ownLike(*os.File, fs.FileInfo) error { return nil }

// Windows can't sync a folder. NTFS journals renames in order instead.
func syncDir(string) error { return nil }
