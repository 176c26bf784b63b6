package ingest

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
)

func (d desk) appends(name, text string, key ...string) *catalog.Snapshot {
	d.Helper()
	return d.load(Source{Name: "e", Paths: d.file(name, text), Append: true, Key: key}, "e")[0]
}

func (d desk) refuses(source Source, want string) {
	d.Helper()
	source.Name, source.Append = "e", true
	if _, err := Load(d.Context(), d.store, source); err == nil || !strings.Contains(err.Error(), want) {
		d.Errorf("got %v, want %s", err, want)
	}
}

func TestAppendUnitesColumnsUnderTheRecordedOptions(t *testing.T) {
	d := newDesk(t)
	opts := datasets.Options{Drop: []string{"pin"}, OnBadRow: datasets.Skip}
	d.load(Source{Name: "e", Options: opts, Paths: d.file("1.csv", "n,code,late,pin\n1,007,,x\n1,2,3,4,5\n2,008,,y\n")}, "e")
	d.appends("2.csv", "N,code,late\n2.5,1.5,4\n1,2,3,4,5\n3,1.25,5\n")
	snap := d.appends("3.csv", "n,code,late,pin,more\n,9,,z,true\n")
	d.holds("e", `[{"n":1,"code":"007","late":null,"more":null},{"n":2,"code":"008","late":null,"more":null},`+
		`{"n":2.5,"code":"1.5","late":4,"more":null},{"n":3,"code":"1.25","late":5,"more":null},{"n":null,"code":"9","late":null,"more":true}]`)
	if !slices.ContainsFunc(snap.Notices, func(n catalog.Notice) bool { return n.Code == catalog.RowsRejected && n.Rows == 2 }) {
		t.Errorf("got %+v", snap.Notices)
	}
	if len(snap.Source.Paths) > 0 {
		t.Error("a release without batches would refresh it from one of them")
	}
}

func TestRefreshReplaysEveryBatchOrNone(t *testing.T) {
	d := newDesk(t)
	first := d.file("1.csv", "id,v\n1,a\n2,b\n2,bb\n")
	d.load(Source{Name: "e", Paths: first}, "e")
	if got := *d.appends("2.csv", "id,v\n2,c\n3,d\n", "id").Appended; got != (catalog.Appended{Added: 1, Replaced: 2}) {
		t.Errorf("got %+v", got)
	}
	d.appends("3.csv", "id,v\n3,e\n")
	d.refresh(Unchanged)
	d.file("2.csv", "id,v\n1,new\n3,d\n")
	d.refresh(Refreshed)
	const want = `[{"id":2,"v":"b"},{"id":2,"v":"bb"},{"id":1,"v":"new"},{"id":3,"v":"e"}]`
	d.holds("e", want)
	check(t, os.Remove(first[0]))
	d.file("3.csv", "id,v\n4,later\n")
	d.refresh(Missing)
	d.holds("e", want)
}

func TestAPathThatIsAppendedEachDayIsNotReplayed(t *testing.T) {
	d := newDesk(t)
	d.load(Source{Name: "e", Paths: d.file("today.csv", "n\n1\n")}, "e")
	d.appends("today.csv", "n\n22\n")
	d.refresh(Unchanged)
	d.file("today.csv", "n\n333\n")
	d.refresh(Missing)
	d.holds("e", `[{"n":1},{"n":22}]`)
}

func TestABatchMayBeInAnotherFormat(t *testing.T) {
	d := newDesk(t)
	d.load(Source{Paths: d.file("a.zip", archive(t, map[string]string{"a.db": database(t, "CREATE TABLE e AS SELECT 1 AS n")}))}, "e")
	if snap := d.appends("b.csv", "n\n2\n"); snap.Rows != 2 || len(snap.Notices) > 0 {
		t.Errorf("got %d rows and %+v", snap.Rows, snap.Notices)
	}
}

func TestAppendsThatAreRefused(t *testing.T) {
	d := newDesk(t)
	const first = "id,on\n1,31/01/2025\n"
	d.refuses(Source{Paths: d.file("1.csv", first)}, "no entity")
	d.load(Source{Name: "e", Paths: d.file("1.csv", first)}, "e")
	d.refuses(Source{Stream: strings.NewReader(first)}, "already in")
	d.refuses(Source{Paths: d.file("2.csv", "id,on\n2,01/02/2025\n")}, "--date-order")
	d.refuses(Source{Paths: d.file("2.csv", "x,y\n2,3\n")}, "different columns")
	d.refuses(Source{Paths: d.file("2.csv", "id,on\n2,\n2,\n"), Key: []string{"id"}}, "the same key")
	d.refuses(Source{Paths: d.file("2.csv", "id,on\n2,\n"), Key: []string{"id", "on"}}, "a null in its key")

	// Another append commits while this one is being staged.
	d.refuses(Source{Paths: d.file("2.csv", "id,on\n2,\n"), Progress: func(phase string, _ float64) {
		if phase == "saving" {
			d.appends("3.csv", "id,on\n3,\n")
		}
	}}, "meanwhile")
	d.holds("e", `[{"id":1,"on":"2025-01-31"},{"id":3,"on":null}]`)
}
