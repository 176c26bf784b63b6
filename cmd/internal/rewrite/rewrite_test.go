package rewrite

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func TestChangesAtOnceAreAllKeptThroughALink(t *testing.T) {
	dir, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	path := filepath.Join(dir, "file")
	check(t, errors.Join(os.WriteFile(path, nil, 0o600), os.Chmod(path, 0o664), os.Symlink(path, link)))
	var writers sync.WaitGroup
	for i := range 12 {
		writers.Go(func() {
			check(t, File(t.Context(), []string{path, link}[i%2], func(text string) (string, error) { return text + "x", nil }))
		})
	}
	writers.Wait()
	text, _ := read(path)
	info, _ := os.Stat(path)
	target, _ := os.Readlink(link)
	if left, _ := os.ReadDir(dir); text != strings.Repeat("x", 12) || info.Mode().Perm() != 0o664 || target != path || len(left) != 1 {
		t.Errorf("text %q, mode %v, link to %q, files %v", text, info.Mode(), target, left)
	}
}

func TestAnEditorsChangeIsNotOverwritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	err := File(t.Context(), path, func(string) (string, error) { return "ours", os.WriteFile(path, []byte("theirs"), 0o600) })
	if text, _ := read(path); !errors.Is(err, ErrChanged) || text != "theirs" {
		t.Errorf("%q, %v", text, err)
	}
}
