package filecache

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"regexp"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/candor/candor/datasets"
)

// Key names an entry. A newer one with the same reading replaces it.
type Key struct {
	reading, contents [16]byte
	stamp             stamp
	// once means that the entry is removed when it is closed.
	once bool
}

var entryName = regexp.MustCompile(`^[0-9a-f]{32}-[0-9a-f]{32}$`)

func (k Key) name() string { return fmt.Sprintf("%x-%x", k.reading, k.contents) }

// Once returns a key that no other command has, for what must not be kept.
func Once() Key {
	k := Key{once: true}
	_, _ = rand.Read(k.reading[:]) // never fails
	return k
}

// Same reports whether two keys name one entry.
func (k Key) Same(other Key) bool { return k.name() == other.name() }

// KeyOf returns the key of some files as they are at now. reading says which were asked for, and how they are
// read. A file can change and keep its size and time, so the key takes in every byte, unless an entry has the
// files' [stamp]. It takes in the program's own file too, since another build may read by other rules.
func (c Cache) KeyOf(ctx context.Context, reading []byte, files datasets.Listing, now time.Time) (Key, error) {
	program, err := os.Executable()
	if err != nil {
		return Key{}, err
	}
	build, err := os.Stat(program)
	if err != nil {
		return Key{}, err
	}
	listing := fmt.Appendf(nil, "%d %d %q\n", build.Size(), build.ModTime().UnixNano(), files.Others)
	for _, part := range files.Parts {
		listing = fmt.Appendf(listing, "%q %d %d\n", part.Path, part.Size, part.Modified.UnixNano())
	}
	digest := sha256.Sum256(reading)
	key := Key{reading: [16]byte(digest[:16]), stamp: stampOf(listing, files.Parts, now)}
	if c.recall(&key) {
		return key, nil
	}
	if key.stamp != "" && !flush(files.Parts) {
		key.stamp = ""
	}
	contents := xxh3.New()
	_, _ = contents.Write(listing) // never fails
	for _, part := range files.Parts {
		if err := copyFile(ctx, contents, part.Path); err != nil {
			return Key{}, datasets.Unreadable(part.Path, err)
		}
	}
	key.contents = contents.Sum128().Bytes()
	return key, nil
}

func copyFile(ctx context.Context, to io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	defer context.AfterFunc(ctx, func() { _ = f.Close() })() // the copy then fails
	_, err = io.Copy(to, f)
	return err
}
