package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAFullDiskIsNamedAndCanBeCleared(t *testing.T) {
	t.Parallel()
	s, disk := newShell(t), t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=16m"); err != nil {
		t.Skipf("a small disk can't be mounted: %v", err)
	}
	defer func() { check(t, syscall.Unmount(disk, 0)) }()
	fill := func() {
		f, err := os.CreateTemp(disk, "filler")
		check(t, err)
		defer f.Close()
		if _, err := f.Write(make([]byte, 16<<20)); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("filling the disk: %v", err)
		}
	}
	s.store = filepath.Join(disk, "store")
	s.write("a.csv", noise(60_000))
	s.write("b.csv", "n\n1\n")
	s.ask("ingest", "a.csv", "b.csv")
	s.ask("ingest", "b.csv")
	s.config("retention: {keep: 1, grace: 0s}")
	fill()
	for output, want := range map[string]string{filepath.Join(disk, "a.csv"): "where it goes", "a.arrow": "where the store is"} {
		if said, _ := s.command("candor", "query", "a", "--all", "--output", output).CombinedOutput(); !strings.Contains(string(said), want) {
			t.Errorf("an export to %s said %s", output, said)
		}
	}
	for _, args := range [][]string{{"gc"}, {"drop", "a"}} {
		fill()
		s.ask(args...)
	}
	if got := s.state(); got != "b[1]" || len(s.debris()) > 0 {
		t.Errorf("the store holds %s and %v", got, s.debris())
	}
}
