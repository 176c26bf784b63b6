package filecache

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/candor/candor/datasets"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func keyFor(reading, contents byte) Key {
	return Key{reading: [16]byte{reading}, contents: [16]byte{contents}}
}

// take returns an entry that holds some bytes, and whether they had to be written.
func take(t *testing.T, c Cache, key Key, size int) (e *Entry, filled bool) {
	t.Helper()
	e, err := c.Take(t.Context(), key)
	check(t, err)
	check(t, e.Fill(t.Context(), func() bool { return true }, func() error {
		filled = true
		return os.WriteFile(filepath.Join(e.Dir(), "rows"), make([]byte, size), privateFile)
	}))
	return e, filled
}

func use(t *testing.T, c Cache, key Key, size int) (filled bool) {
	t.Helper()
	e, filled := take(t, c, key, size)
	check(t, e.Close())
	return filled
}

func holds(c Cache, key Key) bool { return exists(filepath.Join(c.Dir, key.name())) }

func TestTheLeastRecentlyUsedGoesFirst(t *testing.T) {
	c := Cache{Dir: t.TempDir(), Limit: 250}
	for i := range byte(2) {
		use(t, c, keyFor(i, 0), 100)
		then := time.Now().Add(time.Duration(i)*time.Minute - time.Hour)
		check(t, os.Chtimes(filepath.Join(c.Dir, keyFor(i, 0).name()), then, then))
	}
	if use(t, c, keyFor(0, 0), 100) {
		t.Error("an entry was filled twice")
	}
	use(t, c, keyFor(2, 0), 100)
	for i, want := range []bool{true, false, true} {
		if got := holds(c, keyFor(byte(i), 0)); got != want {
			t.Errorf("entry %d kept: %v, want %v", i, got, want)
		}
	}
}

func TestWhatCanServeNoOneIsNotKept(t *testing.T) {
	c := Cache{Dir: t.TempDir(), Limit: 250}
	kept, replaced, oversize, once, failed := keyFor(1, 2), keyFor(1, 1), keyFor(2, 0), Once(), keyFor(3, 0)
	use(t, c, replaced, 10)
	use(t, c, kept, 10)
	use(t, c, oversize, 300)
	use(t, c, once, 10)
	e, err := c.Take(t.Context(), failed)
	check(t, err)
	if err := e.Fill(t.Context(), nil, func() error { return os.ErrInvalid }); !errors.Is(err, os.ErrInvalid) {
		t.Errorf("got %v, want the failure to fill", err)
	}
	check(t, e.Close())
	for name, key := range map[string]Key{"kept": kept, "replaced": replaced, "oversize": oversize, "once": once, "failed": failed} {
		if got := holds(c, key); got != (key == kept) {
			t.Errorf("%s is there: %v", name, got)
		}
	}
}

func TestEmptyingSparesWhatIsInUseAndWhatIsNotOurs(t *testing.T) {
	c := Cache{Dir: t.TempDir(), Limit: 100}
	other := filepath.Join(c.Dir, "photos")
	check(t, os.Mkdir(other, privateDir))
	open, _ := take(t, c, keyFor(1, 0), 80)
	defer open.Close()
	use(t, c, keyFor(2, 0), 70)
	for _, dryRun := range []bool{true, false} {
		emptied, err := c.Empty(t.Context(), dryRun)
		check(t, err)
		if want := (Emptied{Entries: 1, Bytes: 70, InUse: 1}); emptied != want || holds(c, keyFor(2, 0)) != dryRun {
			t.Errorf("dry run %v: got %+v, want %+v", dryRun, emptied, want)
		}
	}
	if !exists(filepath.Join(open.Dir(), "rows")) || !exists(other) {
		t.Error("removed too much")
	}
}

func TestCommandsAtOnceFillAnEntryOnce(t *testing.T) {
	c := Cache{Dir: filepath.Join(t.TempDir(), "new"), Limit: 100}
	var fills atomic.Int64
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if use(t, c, keyFor(1, 0), 10) {
				fills.Add(1)
			}
		})
	}
	group.Wait()
	info, err := os.Stat(c.Dir)
	check(t, err)
	if fills.Load() != 1 || info.Mode().Perm() != privateDir {
		t.Errorf("filled %d times, in a folder of mode %v", fills.Load(), info.Mode())
	}
}

func TestAKeyChangesWithAnyByteAndWithTheReading(t *testing.T) {
	path, then := filepath.Join(t.TempDir(), "a.csv"), time.Now().Add(-time.Hour)
	keyOf := func(text, reading string) Key {
		check(t, os.WriteFile(path, []byte(text), privateFile))
		check(t, os.Chtimes(path, then, then))
		files, err := datasets.Find([]string{path}, "")
		check(t, err)
		key, err := Cache{}.KeyOf(t.Context(), []byte(reading), files, time.Now())
		check(t, err)
		return key
	}
	first := keyOf("n\n1\n", "plain")
	if keyOf("n\n1\n", "plain") != first {
		t.Error("the same file has another key")
	}
	if keyOf("n\n2\n", "plain") == first || keyOf("n\n1\n", "no header") == first {
		t.Error("another file, or another reading, has the same key")
	}
}
