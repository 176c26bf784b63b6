package datasets

import (
	"os"
	"path/filepath"
	"strings"
)

// journalSuffixes end the names of the files that hold part of a SQLite database's
// content. A commit may change only these, and leave the database's own file as it was.
var journalSuffixes = []string{"-wal", "-journal"}

// journals lists those beside a database that are not empty.
func journals(database Part) (found []Part) {
	path, err := filepath.EvalSymlinks(database.Path)
	if err != nil {
		return nil
	}
	for _, suffix := range journalSuffixes {
		if info, err := os.Stat(path + suffix); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			found = append(found, Part{Path: path + suffix, Label: database.Label + suffix, Size: info.Size(), Modified: info.ModTime(), Journal: suffix})
		}
	}
	return found
}

// besideDatabase knows the names of a database's journals and shared memory.
func besideDatabase(name string) bool {
	for _, suffix := range append([]string{"-shm"}, journalSuffixes...) {
		if database, ok := strings.CutSuffix(name, suffix); ok {
			return NamesDatabase(database)
		}
	}
	return false
}

// NamesDatabase reports whether a file's extension is one of SQLite's.
func NamesDatabase(name string) bool { return formatNamed(name) == SQLite }
