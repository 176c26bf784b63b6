package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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
