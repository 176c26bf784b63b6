package filecache

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/candor/candor/datasets"
)

// stamped is a file, and a cache to ask about it.
type stamped struct {
	*testing.T
	cache Cache
	path  string
}

func newStamped(t *testing.T) stamped {
	s := stamped{t, Cache{Dir: t.TempDir(), Limit: 1000}, filepath.Join(t.TempDir(), "a.csv")}
	check(t, os.WriteFile(s.path, []byte("n\n1\n"), privateFile))
	if _, _, known := stateOf(s.path); !known {
		t.Skip("this file system gives no stamps")
	}
	return s
}

// keyAfter returns the file's key, as if some time had passed.
func (s stamped) keyAfter(wait time.Duration) Key {
	files, err := datasets.Find([]string{s.path}, "")
	check(s.T, err)
	key, err := s.cache.KeyOf(s.Context(), nil, files, time.Now().Add(wait))
	check(s.T, err)
	time.Sleep(20 * time.Millisecond) // past a step of the file system's clock, as a real wait would be
	return key
}

func TestASettledFileIsNotReadAgain(t *testing.T) {
	s := newStamped(t)
	fresh, settled := s.keyAfter(-time.Minute), s.keyAfter(time.Minute)
	if fresh.stamp != "" || settled.stamp == "" || !fresh.Same(settled) {
		t.Fatalf("a fresh file has the key %v, and once settled %v", fresh, settled)
	}
	settled.contents = [16]byte{7} // which no reading would give
	use(t, s.cache, settled, 1)
	if !s.keyAfter(time.Minute).Same(settled) {
		t.Error("the file was read again")
	}
}

func TestAChangeThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	for name, prepare := range map[string]func(s stamped) (change func()){
		"in place": func(s stamped) func() {
			return func() { check(s.T, os.WriteFile(s.path, []byte("n\n2\n"), privateFile)) }
		},
		"by a rename": func(s stamped) func() {
			check(s.T, os.WriteFile(s.path+".new", []byte("n\n2\n"), privateFile))
			return func() { check(s.T, os.Rename(s.path+".new", s.path)) }
		},
		"through a map that was already written to": func(s stamped) func() {
			f, err := os.OpenFile(s.path, os.O_RDWR, 0)
			check(s.T, err)
			defer f.Close()
			mapped, err := unix.Mmap(int(f.Fd()), 0, 4, unix.PROT_WRITE, unix.MAP_SHARED)
			check(s.T, err)
			s.Cleanup(func() { check(s.T, unix.Munmap(mapped)) })
			mapped[2] = '3'
			return func() { mapped[2] = '2' }
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStamped(t)
			change := prepare(s)
			before, err := os.Stat(s.path)
			check(t, err)
			old := s.keyAfter(time.Minute)
			use(t, s.cache, old, 1)
			change()
			after, err := os.Stat(s.path)
			check(t, err)
			if !after.ModTime().Equal(before.ModTime()) {
				check(t, os.Chtimes(s.path, before.ModTime(), before.ModTime()))
			}
			if s.keyAfter(time.Minute).Same(old) {
				t.Error("the old contents would be served")
			}
		})
	}
}
