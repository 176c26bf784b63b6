package filecache

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/zeebo/xxh3"

	"github.com/candor/candor/datasets"
)

// Key names an entry. A newer one with the same reading replaces it.
type Key struct {
	reading, contents [16]byte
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

// KeyOf returns the key of some files as they are now. reading says which were asked for, and how they are
// read. It takes in every byte, since a file can change and keep its size and time, and the program's
// own file, since another build may read by other rules.
func KeyOf(ctx context.Context, reading []byte, files datasets.Listing) (Key, error) {
	program, err := os.Executable()
	if err != nil {
		return Key{}, err
	}
	build, err := os.Stat(program)
	if err != nil {
		return Key{}, err
	}
	contents := xxh3.New()
	fmt.Fprintf(contents, "%d %d %q\n", build.Size(), build.ModTime().UnixNano(), files.Others)
	for _, part := range files.Parts {
		fmt.Fprintf(contents, "%q %d %d\n", part.Path, part.Size, part.Modified.UnixNano())
		if err := copyFile(ctx, contents, part.Path); err != nil {
			return Key{}, datasets.Unreadable(part.Path, err)
		}
	}
	digest := sha256.Sum256(reading)
	return Key{reading: [16]byte(digest[:16]), contents: contents.Sum128().Bytes()}, nil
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
