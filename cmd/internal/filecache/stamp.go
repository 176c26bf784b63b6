package filecache

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/candor/candor/datasets"
)

// A stamp is what the kernel says of some files: device, inode, size and times. No program can set the time of
// a file's last change, so files that have the stamp that they had before they were read still have those contents.
// "" is no stamp.
type stamp string

// settling is longer than any step of a file system's clock. Within one step, a second change could keep the stamp of the first.
const settling = 2 * time.Second

// stampOf returns none unless any later change to any of the files is sure to show. listing is the rest of the key.
func stampOf(listing []byte, parts []datasets.Part, now time.Time) stamp {
	digest := sha256.New()
	digest.Write(listing)
	for _, part := range parts {
		state, changed, known := stateOf(part.Path)
		if !known || now.Sub(changed) < settling {
			return ""
		}
		fmt.Fprintln(digest, state)
	}
	return stamp(hex.EncodeToString(digest.Sum(nil)))
}

// recall fills in a key's contents from the entry that has its reading and its stamp, if there is one.
func (c Cache) recall(key *Key) bool {
	if key.stamp == "" {
		return false
	}
	entries, _ := os.ReadDir(c.Dir) // Take reports a folder that can't be used
	for _, entry := range entries {
		contents, sameReading := strings.CutPrefix(entry.Name(), fmt.Sprintf("%x-", key.reading))
		if !sameReading || !entryName.MatchString(entry.Name()) {
			continue
		}
		if kept, err := os.ReadFile(filepath.Join(c.Dir, entry.Name(), stampName)); err == nil && stamp(kept) == key.stamp {
			_, err := hex.Decode(key.contents[:], []byte(contents))
			return err == nil
		}
	}
	return false
}

// flush writes out what is pending for some files, and reports whether it could. A write through a memory map
// moves a file's times only if its page has been written out since the last one.
func flush(parts []datasets.Part) bool {
	for _, part := range parts {
		f, err := os.Open(part.Path)
		if err != nil {
			return false
		}
		err = f.Sync()
		if _ = f.Close(); err != nil {
			return false
		}
	}
	return true
}
