package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/ingest"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

func (f *fixture) snapshotIDs(entity string) (ids []string) {
	for _, s := range must(f.Snapshots(f.t.Context(), entity))(f.t).Snapshots {
		ids = append(ids, s.SnapshotID)
	}
	return ids
}

func TestComparisonsAddUp(t *testing.T) {
	g, f := &generator{Rand: rand.New(rand.NewPCG(7, 7))}, newFixture(t)
	for range 8 {
		for _, entity := range []string{"t", "u"} { // t seldom has a key
			before, after := g.table(entity), g.table(entity)
			if copy(after, before[:len(before)/2]); entity == "t" {
				after = append(after, after[:len(after)/3]...)
			}
			f.loadRows(entity, before)
			f.loadRows(entity, after)
			ids := f.snapshotIDs(entity)
			compare := func(from, to string) *result.Page {
				return must(f.Compare(t.Context(), query.Changes{Entity: entity, From: from, To: to, PageSize: 500}))(t)
			}
			self, on, back := compare(ids[0], ids[0]), compare("", ""), compare(ids[0], ids[1])
			n := on.Counts
			if self.Total != 0 || self.Counts.Unchanged != int64(len(after)) || n.Added != back.Counts.Removed || n.Removed != back.Counts.Added ||
				int64(len(before))+n.Added-n.Removed != int64(len(after)) || int(on.Total) != len(on.Rows) || on.Total != back.Total {
				t.Fatalf("%d rows became %d: %+v with itself, %+v on and %+v back", len(before), len(after), self.Counts, n, back.Counts)
			}
		}
	}
}

func TestChanges(t *testing.T) {
	newFixture(t).
		csv("keyed", "id,qty,code,gone\n1,5,7,x\n2,6,8,x\n3,,9,x\n", "plain", "a,b\nx,1\nx,1\ny,\ny,2\n", "once", "a\n1\n",
			"amounts", "region,revenue\nEU,10\nEU,20\n", "retyped", "id,amt\n1,10.5\n2,25\n3,7.20\n4,1\n").
		csv("amounts", "region,revenue\nEU,20\nEU,25\n", "retyped", "id,amt\n1,10.5\n2,25\n3,7.20\n4,TBD\n").
		csv("keyed", "id,qty,code,new\n3,1.5,9,y\n2,6.0,8,y\n4,6.0,A1,y\n", "plain", "a,b\nx,1\ny,\ny,\ny,\n").runGolden("changes.txt")
}

func TestAsOfReadsRelatedEntitiesAsTheyStood(t *testing.T) {
	f := newFixture(t)
	load := func(name, day, text string) {
		must(ingest.Load(t.Context(), f.dir, ingest.Source{Name: name, Stream: strings.NewReader(text), SnapshotAt: must(time.Parse(time.DateOnly, day))(t)}))(t)
	}
	load("shops", "2025-01-01", "shopId,name\n1,First\n")
	load("sales", "2025-02-01", "shopId,n\n1,10\n1,10\n")
	load("shops", "2025-03-01", "shopId,name\n1,Second\n")
	load("sales", "2025-04-01", "shopId,n\n1,20\n1,20\n")
	request := `{"entity":"sales","fields":["n","shops.name"],"pageSize":1}`
	for asOf, want := range map[string]string{
		f.snapshotIDs("sales")[1]: `{"n":10,"shops.name":"First"}`, "2025-03-01": `{"n":10,"shops.name":"Second"}`, "2025-02-28T23:59:59Z": `{"n":10,"shops.name":"First"}`, "2030-01-01": `{"n":20,"shops.name":"Second"}`,
	} {
		if r := f.ask("query", with(request, "asOf", asOf)); r.items() != want || r.noticed(result.NewerSnapshot) == (asOf == "2030-01-01") {
			t.Errorf("as of %s: %s", asOf, r.text)
		}
	}
	for _, asOf := range []string{"2025-01-31", "yesterday", f.snapshotIDs("shops")[0]} {
		f.refused(catalog.UnknownSnapshot, "query", with(request, "asOf", asOf))
	}
}

func TestARemovedSnapshotExpiresItsTokensAndIsLetGo(t *testing.T) {
	f := newFixture(t).csv("t", "n\n1\n2\n")
	request := `{"entity":"t","pageSize":1}`
	next := with(request, "pageToken", *f.ask("query", request).NextPageToken)
	for i := range *cases / 4 {
		f.csv("t", fmt.Sprint("n\n", i, "\n")).ask("query", request)
		if i%50 == 49 {
			must(f.store.Collect(t.Context(), catalog.Retention{Keep: 1}, false))(t)
		}
		descriptors, _ := filepath.Glob("/proc/self/fd/*") // none where there is no /proc
		open := slices.DeleteFunc(descriptors, func(fd string) bool { target, _ := os.Readlink(fd); return !strings.HasPrefix(target, f.dir) })
		if len(open) > 40 || i%50 == 0 && len(open) > 3 {
			t.Fatalf("after %d loads, %d files are open", i, len(open))
		}
	}
	f.refused(catalog.SnapshotExpired, "query", next)
}

// testdata/format1 was written by the first release. Never regenerate it.
func TestAFormat1StoreOpens(t *testing.T) {
	f := newFixture(t)
	check(t, os.CopyFS(f.dir, os.DirFS("testdata/format1")))
	report := must(f.store.Check(t.Context(), func(string) bool { return true }))(t)
	r := f.ask("query", `{"entity":"pets","fields":["name","weight","owners.town"]}`)
	if want := `{"name":"Rex","weight":12.5,"owners.town":"Ely"}`; report.Snapshots != 3 || len(report.Problems) > 0 || !strings.HasPrefix(r.items(), want) || f.ask("compare", `{"entity":"pets"}`).Total != 1 {
		t.Errorf("got %+v and %s", report, r.text)
	}
	f.refused(catalog.RedactedField, "query", `{"entity":"owners","fields":["email"]}`)
}
