package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
)

func TestDamageIsNamedAndContained(t *testing.T) {
	for _, file := range []string{"catalog.json", "manifest.json", "data.duckdb"} {
		for how, damage := range map[string]func([]byte) []byte{
			"missing":   func([]byte) []byte { return nil },
			"truncated": func(data []byte) []byte { return data[:len(data)/2] },
			"altered": func(data []byte) []byte {
				for i := len(data) / 3; i < len(data); i += 1000 {
					data[i] ^= 1
				}
				return data
			},
		} {
			t.Run(file+" "+how, func(t *testing.T) {
				t.Parallel()
				s := newShell(t)
				s.write("a.csv", "n\n1\n")
				s.write("b.csv", "m\n1\n")
				s.ask("ingest", "a.csv", "b.csv")
				path := filepath.Join(s.store, file)
				if file != "catalog.json" {
					path = filepath.Join(s.store, "snapshots", s.ask("describe", "a").Freshness[0].SnapshotID, file)
				}
				data, err := os.ReadFile(path)
				check(t, errors.Join(err, os.Remove(path)))
				if data = damage(data); data != nil {
					check(t, os.WriteFile(path, data, 0o600))
				}
				for _, args := range [][]string{{"query", "a"}, {"check"}} {
					if r := s.try(args...); r.Error == nil || r.Error.Code != catalog.StoreDamaged || !strings.Contains(r.Error.Message, file) {
						t.Errorf("%v gave %v", args, r.Error)
					}
				}
				if file == "catalog.json" {
					s.ask("check", "--repair")
				} else if s.ask("query", "b"); s.ask("list").Total == 2 {
					s.ask("ingest", "a.csv")
				}
				s.ask("query", "a")
			})
		}
	}
}

// noise is a CSV file whose text does not compress, so that it fills many blocks and any pipe.
func noise(rows int) string {
	text, random := []byte("id,text\n"), rand.New(rand.NewPCG(1, 2))
	for id := range rows {
		text = fmt.Appendf(text, "%d,x%016x%016x\n", id, random.Uint64(), random.Uint64())
	}
	return string(text)
}

// flipABit damages a block of rows in the one file that matches, and returns what it held.
func flipABit(t *testing.T, pattern ...string) (path string, sound []byte) {
	paths, err := filepath.Glob(filepath.Join(pattern...))
	check(t, err)
	sound, err = os.ReadFile(paths[0])
	check(t, err)
	flipped := slices.Clone(sound)
	flipped[len(flipped)/2] ^= 1
	check(t, os.WriteFile(paths[0], flipped, 0o600))
	return paths[0], sound
}

func TestAFlippedBitIsBlamedOnItsSnapshot(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("bad.csv", noise(60_000))
	s.write("larger.csv", noise(120_000))
	s.write("small.csv", noise(2))
	s.ask("ingest", "bad.csv", "larger.csv", "small.csv")
	id := s.ask("describe", "bad").Freshness[0].SnapshotID
	path, sound := flipABit(t, s.store, "snapshots", id, "data.duckdb")
	joined := `{"joins":[{"as":"b","to":"bad","keys":{"id":"id"}}],"measures":["max(upper(b.text))"]}`
	for _, args := range [][]string{
		{"aggregate", "bad", "--measure", "max(upper(text))"},
		{"aggregate", "larger", "--request", joined},
		{"query", "bad", "--all", "--output", "out.parquet"},
		{"query", "bad", "--all", "--output", "out.csv"},
		{"query", "bad", "--all", "--output", "out.xlsx"},
		{"ingest", "small.csv", "--as", "bad", "--append"},
		{"check"},
	} {
		said, _ := s.command("candor", args...).CombinedOutput()
		if text := string(said); !strings.Contains(text, "(storeDamaged)") || !strings.Contains(text, id) || !strings.Contains(text, "restore it") {
			t.Errorf("%v said %s", args, said)
		}
	}

	// One server has met the damage, and the other has only opened the file.
	const everyText = `{"entity":"bad","measures":["max(upper(text))"]}`
	failed, opened := s.serve(), s.serve()
	if r := failed.call("aggregate_entity", everyText); r.Error == nil || r.Error.Code != catalog.StoreDamaged {
		t.Errorf("the server gave %v", r.Error)
	}
	servers := []server{failed}
	if runtime.GOOS != "windows" { // where an open file can't be replaced
		servers = append(servers, opened)
		if r := opened.call("aggregate_entity", `{"entity":"bad","measures":["sum(id * 2)"]}`); r.Error != nil {
			t.Fatal(r.Error)
		}
	}
	check(t, errors.Join(os.WriteFile(path+".new", sound, 0o600), os.Rename(path+".new", path)))
	for i, server := range servers {
		if r := server.call("aggregate_entity", everyText); r.Error != nil {
			t.Errorf("server %d, after the restore: %v", i, r.Error)
		}
	}
}

func TestADamagedCopyInTheCacheIsLoadedAgain(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("a.csv", noise(60_000))
	question := []string{"aggregate", "a.csv", "--measure", "max(upper(text))"}
	s.ask(question...)
	flipABit(t, s.store+"-cache", "*", "data", "snapshots", "*", "data.duckdb")
	if r := s.try(question...); r.Error == nil || !strings.Contains(r.Error.Message, "ask again") {
		t.Errorf("got %v", r.Error)
	}
	s.ask(question...)
}

func TestANewerStoreIsLeftUntouched(t *testing.T) {
	s := newShell(t)
	s.write("a.csv", "n\n1\n")
	s.write("store/catalog.json", `{"format":2,"catalog":7}`)
	s.store = filepath.Join(s.dir, "store")
	for _, args := range [][]string{{"list"}, {"ingest", "a.csv"}, {"refresh"}, {"gc"}, {"drop", "a"}, {"check", "--repair"}} {
		if r := s.try(args...); r.Error == nil || r.Error.Code != catalog.StoreTooNew {
			t.Errorf("%v gave %v", args, r.Error)
		}
	}
	if files, _ := fs.Glob(os.DirFS(s.store), "*"); len(files) != 1 {
		t.Errorf("it now holds %v", files)
	}
}

// Permissions don't bind root, so the places that a reader would write are blocked with files.
func TestAStoreThatCannotBeWrittenCanBeQueried(t *testing.T) {
	s := newShell(t)
	s.write("a.csv", "n\n1\n")
	s.ask("ingest", "a.csv")
	for _, name := range []string{"tmp", "usage"} {
		check(t, errors.Join(os.RemoveAll(filepath.Join(s.store, name)), os.WriteFile(filepath.Join(s.store, name), nil, 0o400)))
	}
	if s.ask("query", "a").Total != 1 || len(s.all("a")) != 1 {
		t.Error("it gave no rows")
	}
}
