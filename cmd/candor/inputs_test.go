package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestAwkwardFiles(t *testing.T) {
	dir, err := filepath.Abs("testdata/inputs")
	check(t, err)
	for _, c := range readJSON[[]struct {
		File, Error, Notice string
		Flags               []string
		Rows                int64
		Fields              int
		First, Last         map[string]any
	}](t, filepath.Join(dir, "expected.json")) {
		t.Run(fmt.Sprint(c.File, c.Flags), func(t *testing.T) {
			t.Parallel()
			s := newShell(t)
			if r := s.try(append([]string{"ingest", filepath.Join(dir, c.File), "--as", "t"}, c.Flags...)...); c.Error != "" || r.Error != nil {
				if r.Error == nil || c.Error == "" || !strings.Contains(r.Error.Message, c.Error) || s.ask("list").Total != 0 {
					t.Errorf("got %v, want an error with %q and an empty store", r.Error, c.Error)
				}
				return
			}
			if d := s.ask("describe", "t"); d.Rows != c.Rows || c.Fields != 0 && len(d.Fields) != c.Fields || c.Notice != "" && !d.noticed(c.Notice) {
				t.Errorf("described as %+v", d)
			}
			if items := s.all("t"); !holds(items[0], c.First) || !holds(items[len(items)-1], c.Last) {
				t.Errorf("the rows run from %v to %v", items[0], items[len(items)-1])
			}
		})
	}
}

// all exports an entity.
func (s shell) all(entity string) (items []map[string]any) {
	s.t.Helper()
	out, err := s.command("candor", "query", entity, "--all", "--format", "jsonl", "--role", "owner").Output()
	check(s.t, err)
	for line := range bytes.Lines(out) {
		items = append(items, nil)
		check(s.t, json.Unmarshal(line, &items[len(items)-1]))
	}
	return items
}
