package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// aggregate asks for one measure, and returns the first group's value and the notices.
func (s server) aggregate(entity, measure, filter string, keys ...string) (float64, []result.Notice) {
	s.t.Helper()
	request := map[string]any{"entity": entity, "measures": []any{map[string]any{"as": "n", "formula": measure}}}
	if filter != "" {
		request["filter"] = filter
	}
	if keys != nil {
		request["groupBy"] = keys
	}
	text, err := json.Marshal(request)
	check(s.t, err)
	var r struct {
		Items   []struct{ N float64 }
		Notices []result.Notice
	}
	if answer := s.text("aggregate_entity", string(text)); json.Unmarshal([]byte(answer), &r) != nil || len(r.Items) == 0 {
		s.t.Fatalf("%s: %s", text, answer)
	}
	return r.Items[0].N, r.Notices
}

func TestTheTrapsOfPublishedFiles(t *testing.T) {
	s := newShell(t)
	for name, folder := range map[string]string{"population": "worldbank-population", "transfers": "chess-transfers", "guests": "daily-show-guests", "penguins": "penguins-raw"} {
		s.ask("ingest", corpus(t, folder+"/*.csv")[0], "--as", name)
	}
	server := s.serve()
	for _, c := range []struct {
		entity, measure, filter string
		keys                    []string
		code                    catalog.NoticeCode
		rows                    int64
		overlap                 bool
		naive, mended           float64
	}{
		{entity: "population", measure: "sum([2016])", code: catalog.TotalRows, rows: 2, overlap: true, naive: 78835762094, mended: 7442135578},
		{entity: "transfers", measure: "count()", code: catalog.DuplicateRows, rows: 179, naive: 932, mended: 753},
		{entity: "guests", measure: "count()", filter: "GoogleKnowlege_Occupation = 'journalist'", code: catalog.SpellingVariants, naive: 180, mended: 253},
		{entity: "guests", measure: "count(Group)", code: catalog.PlaceholderValues, rows: 31, naive: 2693, mended: 2662},
		{entity: "penguins", measure: "countDistinct(Sex)", code: catalog.PlaceholderValues, rows: 11, naive: 3, mended: 2},
		{entity: "penguins", measure: "count()", keys: []string{"Sex"}, code: catalog.PlaceholderValues, rows: 11, naive: 165, mended: 165},
	} {
		got, notices := server.aggregate(c.entity, c.measure, c.filter, c.keys...)
		if got != c.naive || len(notices) != 1 || notices[0].Fix == nil {
			t.Errorf("%+v: got %v with %+v", c, got, notices)
			continue
		}
		n := notices[0]
		if n.Code != c.code || n.Rows != c.rows || (n.Overlap != nil && *n.Overlap) != c.overlap {
			t.Errorf("%+v: got %+v", c, n)
		}
		if got, notices := server.aggregate(c.entity, c.measure, n.Fix.Filter, c.keys...); got != c.mended || len(notices) > 0 {
			t.Errorf("%+v: with %s, got %v with %+v", c, n.Fix.Filter, got, notices)
		}
	}
}

// digests has the digest of each file of a store, but for the usage log.
func digests(t *testing.T, store string) map[string]string {
	all := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(store), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(path, "usage/") {
			return err
		}
		content, err := os.ReadFile(filepath.Join(store, path))
		all[path] = fmt.Sprintf("%x", sha256.Sum256(content))
		return err
	}))
	return all
}

// testdata/unexamined was written by the first release, which stored no findings. Never regenerate it.
func TestAStoreWithoutFindingsGetsThemOnDemandAndStaysAsItWas(t *testing.T) {
	s := newShell(t)
	check(t, os.CopyFS(s.store, os.DirFS("testdata/unexamined")))
	before := digests(t, s.store)

	codes := func(notices []result.Notice) (all []string) {
		for _, n := range notices {
			all = append(all, string(n.Code))
		}
		slices.Sort(all)
		return all
	}
	server := s.serve()
	if sum, notices := server.aggregate("sales", "sum(amount)", ""); sum != 1553 || fmt.Sprint(codes(notices)) != "[duplicateRows totalRows]" {
		t.Errorf("the sum is %v, with %+v", sum, notices)
	}
	if _, notices := server.aggregate("sales", "max(id)", ""); len(notices) > 0 {
		t.Errorf("a maximum drew %+v", notices)
	}
	var described struct{ Findings []result.Notice }
	check(t, json.Unmarshal([]byte(server.text("describe_entity", `{"entity":"sales"}`)), &described))
	if got := codes(described.Findings); fmt.Sprint(got) != "[duplicateRows placeholderValues spellingVariants totalRows]" {
		t.Errorf("described %v", got)
	}
	check(t, server.Close()) // which clears its scratch folder
	if out, err := s.command("candor", "check", "--data").CombinedOutput(); err == nil || !shows(string(out), "0 damaged…1 entity: 4 findings") {
		t.Errorf("check --data: %v: %s", err, out)
	}
	if after := digests(t, s.store); !maps.Equal(before, after) {
		t.Errorf("the files were\n%v\nand are\n%v", before, after)
	}
}
