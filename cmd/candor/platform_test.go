package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// These hold on every platform, but only Windows makes them hard: it keeps an open file from being removed or replaced.

func (s shell) folders(within string) []string {
	found, err := filepath.Glob(filepath.Join(s.store, within, "*"))
	check(s.t, err)
	return found
}

func TestGCClearsUpAfterAKilledWriterButNotALivingOne(t *testing.T) {
	s := newShell(t)
	writer := s.command("candor", "ingest", "-", "--as", "t")
	in, err := writer.StdinPipe()
	check(t, err)
	check(t, writer.Start())
	_, err = in.Write([]byte(strings.Repeat("1\n", 1<<20))) // more than a pipe holds, so the load has begun
	check(t, err)
	if s.ask("gc"); len(s.folders("tmp")) != 1 {
		t.Errorf("a living writer has %v", s.folders("tmp"))
	}
	check(t, writer.Process.Kill())
	_ = writer.Wait() // it was killed
	if s.ask("gc"); len(s.folders("tmp")) > 0 {
		t.Errorf("gc left %v", s.folders("tmp"))
	}
}

func TestAnAgentIsServedWhileItsEntityIsReplacedAndDropped(t *testing.T) {
	s := newShell(t)
	server := s.serve()
	for _, rows := range []string{"1\n", "1\n2\n"} {
		s.write("t.csv", "n\n"+rows)
		s.ask("ingest", "t.csv")
		if r := server.call("query_entity", `{"entity":"t"}`); r.Total != int64(len(rows)/2) {
			t.Fatalf("got %+v", r)
		}
	}
	s.ask("drop", "t")
	if r := server.call("query_entity", `{"entity":"t"}`); r.Error == nil || r.Error.Code != "unknownEntity" {
		t.Errorf("after the drop, got %+v", r)
	}
	if s.ask("gc"); len(s.folders("snapshots")) > 0 {
		t.Errorf("gc left %v", s.folders("snapshots"))
	}
}

func TestADropSucceedsWhileAnotherProgramHasItsFileOpen(t *testing.T) {
	s := newShell(t)
	s.write("t.csv", "n\n1\n")
	s.ask("ingest", "t.csv")
	backup, err := os.Open(filepath.Join(s.folders("snapshots")[0], "data.duckdb"))
	check(t, err)
	said, err := s.command("candor", "drop", "t").CombinedOutput()
	if err != nil || strings.Contains(string(said), "stay on disk") != (runtime.GOOS == "windows") || s.ask("list").Total != 0 {
		t.Errorf("%v: %s", err, said)
	}
	check(t, backup.Close())
	if s.ask("gc"); len(s.folders("snapshots")) > 0 {
		t.Errorf("gc left %v", s.folders("snapshots"))
	}
}

func TestAChangeWaitsForAReaderOfTheFileThatItReplaces(t *testing.T) {
	s := newShell(t)
	s.write("t.csv", "n\n1\n")
	s.config("# ours\n")
	s.ask("ingest", "t.csv")
	for _, c := range []struct{ file, next, command string }{
		{"catalog.json", "catalog.json.next", "ingest t.csv"}, {"candor.yaml", ".candor.yaml.next", "define t twice=n*2"},
	} {
		reader, err := os.Open(filepath.Join(s.store, c.file))
		check(t, err)
		done := make(chan *reply, 1)
		go func() { r := s.try(strings.Fields(c.command)...); done <- &r }()
		for ; len(done) == 0; time.Sleep(5 * time.Millisecond) {
			if _, err := os.Stat(filepath.Join(s.store, c.next)); err == nil {
				time.Sleep(200 * time.Millisecond) // long enough for the rename to be tried
				break
			}
		}
		check(t, reader.Close())
		if r := <-done; r.Error != nil {
			t.Errorf("%s: %v", c.command, r.Error)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(s.store, ".candor.yaml.*")); len(left) > 0 {
		t.Errorf("the edit left %v", left)
	}
}

func TestAnOutputThatIsOpenIsReplacedOrLeftWhole(t *testing.T) {
	s := newShell(t)
	s.write("t.csv", "n\n1\n")
	s.write("out/t.csv", "old")
	spreadsheet, err := os.Open(filepath.Join(s.dir, "out", "t.csv"))
	check(t, err)
	defer spreadsheet.Close()
	said, failure := s.command("candor", "query", "t.csv", "--output", "out/t.csv").CombinedOutput()
	text, err := os.ReadFile(spreadsheet.Name())
	check(t, err)
	refused := failure != nil && strings.Contains(string(said), "is open in another program") && string(text) == "old"
	replaced := failure == nil && string(text) == "n\n1\n"
	if left, _ := os.ReadDir(filepath.Join(s.dir, "out")); len(left) != 1 || refused == replaced || refused != (runtime.GOOS == "windows") {
		t.Errorf("%v: %s, leaving %q among %v", failure, said, text, left)
	}
}
