package datasets

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/message"
)

// Part is one file of a source, as it was when found.
type Part struct {
	Path string
	// Label names the part in messages.
	Label    string
	Size     int64
	Modified time.Time
	// Partition holds the key=value folders between the source's folder and the file.
	Partition []Pair
	// SourceField, if not empty, is the key in Partition whose value names the file.
	SourceField string
	// Sheet, if not empty, is the sheet to read, of several that are united.
	Sheet string
	// Journal, if not empty, means that the file has no rows of its own, but belongs to
	// the SQLite database before it. It is what the file's name adds to the database's.
	Journal string
}

// Pair is a partition's key and value. An empty value is null.
type Pair struct{ Key, Value string }

// Listing is the files of a source.
type Listing struct {
	Parts []Part
	// Others names the files in its folders that are neither data nor markers.
	Others []string
}

// Find lists the files at some paths, each a file or a folder of parts. If a path
// does not exist, the error wraps [fs.ErrNotExist].
func Find(paths []string, format Format) (Listing, error) {
	var l Listing
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return l, Unreadable(path, err)
		case info.IsDir():
			before := len(l.Parts)
			if err := l.addFolder(path, filepath.Base(path), nil, format, []fs.FileInfo{info}); err != nil {
				return l, err
			}
			if format == "" {
				l.preferPlain(before)
			}
			if len(l.Parts) == before {
				return l, catalog.Errorf(catalog.BadInput, "The folder %s holds no data files",
					catalog.Quote(filepath.Base(path))).
					Fix("if their names have no usual extension, give --input-format").Because(fs.ErrNotExist)
			}
		default:
			part := Part{Path: path, Label: filepath.Base(path), Size: info.Size(), Modified: info.ModTime()}
			l.Parts = append(append(l.Parts, part), journals(part)...)
		}
	}
	return l, nil
}

// preferPlain keeps, of a folder's parts, those of the first rank that it has. An
// archive, a database or an export that lies beside plain files is most likely a copy of them.
func (l *Listing) preferPlain(from int) {
	rank := func(p Part) int {
		if isForeign(p.Path) {
			return 4
		}
		return map[Format]int{Arrow: 1, SQLite: 2, Zip: 3}[formatNamed(strings.TrimSuffix(p.Path, p.Journal))]
	}
	found := slices.Clone(l.Parts[from:])
	if l.Parts = l.Parts[:from]; len(found) == 0 {
		return
	}
	first := rank(slices.MinFunc(found, func(a, b Part) int { return rank(a) - rank(b) }))
	for _, part := range found {
		if rank(part) == first {
			l.Parts = append(l.Parts, part)
		} else if part.Journal == "" {
			l.Others = append(l.Others, part.Label)
		}
	}
}

// FindAgain lists the files that are now where a snapshot's came from.
func FindAgain(source catalog.Source) (Listing, error) {
	opts, err := Recorded(source)
	if err != nil {
		return Listing{}, err
	}
	return Find(source.Paths, opts.Format)
}

func (l *Listing) addFolder(dir, label string, partition []Pair, format Format, above []fs.FileInfo) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Unreadable(dir, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		path, label := filepath.Join(dir, name), label+"/"+name
		if isTableLog(name) {
			return tableLog(label)
		}
		if isMarker(name) {
			continue
		}
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return Unreadable(path, err)
		case info.IsDir() && !slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }):
			if err := l.addFolder(path, label, withPair(partition, name), format, append(above, info)); err != nil {
				return err
			}
		case !info.Mode().IsRegular() || info.Size() == 0:
		case format == "" && formatNamed(name) == "" && !isForeign(name):
			l.Others = append(l.Others, label)
		case slices.ContainsFunc(l.Parts[max(0, len(l.Parts)-2):], func(p Part) bool { return p.Path == compressed.ReplaceAllString(path, "") }):
			return packedTwice(label)
		default:
			part := Part{Path: path, Label: label, Size: info.Size(), Modified: info.ModTime(), Partition: partition}
			if l.Parts = append(l.Parts, part); cmp.Or(format, formatNamed(name)) == SQLite {
				l.Parts = append(l.Parts, journals(part)...)
			}
		}
	}
	return nil
}

func isTableLog(name string) bool { return name == "_delta_log" || name == ".hoodie" }

func tableLog(label string) error {
	return catalog.Errorf(catalog.BadInput, "%s is a table's log, so some files beside it may hold deleted rows", catalog.Quote(label)).
		Fix("export the table to Parquet first")
}

func packedTwice(label string) error {
	return catalog.Errorf(catalog.BadInput, "%s is there both packed and unpacked, so its rows would load twice", catalog.Quote(label)).
		Fix("move one out of the folder")
}

// isMarker knows _SUCCESS, checksums, hidden files, the lock files of spreadsheets, and what Windows and SQLite leave beside data.
func isMarker(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, ".crc") ||
		strings.EqualFold(name, "Thumbs.db") || besideDatabase(name) ||
		strings.HasPrefix(name, "_") && !strings.Contains(name, "=") && formatNamed(name) == ""
}

func withPair(partition []Pair, folder string) []Pair {
	key, value, ok := strings.Cut(folder, "=")
	if !ok {
		return partition
	}
	if value == "__HIVE_DEFAULT_PARTITION__" || value == "NULL" {
		value = ""
	}
	return append(slices.Clone(partition), Pair{unescape(key), unescape(value)})
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		text = plain
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// Matches reports whether the parts are the files that a snapshot was loaded from,
// by path, size and modification time.
func (l Listing) Matches(files []catalog.SourceFile) bool {
	return slices.EqualFunc(l.Parts, files, func(p Part, f catalog.SourceFile) bool {
		return p.Path == f.Path && p.Size == f.Size && p.Modified.Equal(f.Modified)
	})
}

// Unreadable explains a failure to open or read a source file.
func Unreadable(path string, err error) error {
	if _, explained := errors.AsType[*catalog.Error](err); explained {
		return err
	}
	reason := err
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		reason = pathErr.Err
	}
	return catalog.Errorf(catalog.BadInput, "%q can't be read (%v)", filepath.ToSlash(path), reason).
		Fix("check that it is there, whole and readable").Because(err)
}

// Changed is the error for a source that was written to while it was read.
func Changed(label string) error {
	return catalog.Errorf(catalog.BadInput, "%s changed while it was being read", catalog.Quote(label)).
		Fix("wait until it is complete, then %s", message.LoadAgain)
}
