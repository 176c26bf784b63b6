package ingest

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/ncruces/go-sqlite3"
	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// database returns the bytes of a SQLite file that some statements made.
func database(t *testing.T, sql string) string {
	path := filepath.Join(t.TempDir(), "made.db")
	conn, err := sqlite3.Open(path)
	check(t, err)
	check(t, conn.Exec("PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF;"+sql))
	check(t, conn.Close())
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func archive(t *testing.T, files map[string]string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f, err := w.Create(name)
		check(t, err)
		_, err = f.Write([]byte(files[name]))
		check(t, err)
	}
	check(t, w.Close())
	return out.String()
}

// declaring returns an archive whose one file is only a header.
func declaring(t *testing.T, header zip.FileHeader) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	header.Name = "a.csv"
	_, err := w.CreateRaw(&header)
	check(t, err)
	check(t, w.Close())
	return out.String()
}

// desk is a folder of files, and a store.
type desk struct {
	*testing.T
	dir, store string
}

func newDesk(t *testing.T) desk {
	t.Parallel()
	return desk{t, t.TempDir(), filepath.Join(t.TempDir(), "store")}
}

func (d desk) file(name, text string) []string {
	path := filepath.Join(d.dir, name)
	check(d.T, os.WriteFile(path, []byte(text), 0o600))
	return []string{path}
}

// load checks the names of the entities that a source becomes.
func (d desk) load(source Source, names ...string) []*catalog.Snapshot {
	d.Helper()
	snaps, err := Load(d.Context(), d.store, source)
	check(d.T, err)
	if !slices.EqualFunc(snaps, names, func(s *catalog.Snapshot, name string) bool { return s.Entity == name }) {
		d.Fatalf("got %d entities, from %s, want %q", len(snaps), snaps[0].Entity, names)
	}
	return snaps
}

func (d desk) refresh(want ...Status) {
	d.Helper()
	outcomes, err := Refresh(d.Context(), d.store, nil, nil)
	check(d.T, err)
	if !slices.EqualFunc(outcomes, want, func(o Outcome, s Status) bool { return o.Status == s }) {
		d.Fatalf("got %+v, want %v", outcomes, want)
	}
}

// view returns the store as its owner sees it, and one of its entities.
func (d desk) view(name string) (*store.Store, *catalog.View, *catalog.Entity) {
	s, err := store.At(d.store)
	check(d.T, err)
	history, err := s.History()
	check(d.T, err)
	view, err := catalog.NewView(history, history.Generation, new(catalog.Config), catalog.OwnerRole)
	check(d.T, err)
	e, err := view.Entity(name)
	check(d.T, err)
	return s, view, e
}

// holds checks an entity's stored rows, as JSON.
func (d desk) holds(entity, want string) {
	d.Helper()
	s, _, e := d.view(entity)
	path, err := s.DataFile(e.Stamp)
	check(d.T, err)
	db, err := duck.Open(d.Context(), duck.Settings{Scratch: d.TempDir(), Memory: 1 << 28})
	check(d.T, err)
	defer db.Close()
	check(d.T, db.Attach(d.Context(), e.Stamp.ID, path))
	table, err := db.Query(d.Context(), "FROM "+sqlgen.Table(e.Stamp.ID))
	check(d.T, err)
	defer table.Release()
	rows := make([]string, table.Rows())
	for i := range rows {
		rows[i] = "{" + joined(e.Fields, func(f *catalog.Field) string {
			return fmt.Sprintf("%q:%s", f.Name, table.Value(i, f.Index, f.Type.Kind).AppendJSON(nil))
		}) + "}"
	}
	if got := "[" + strings.ReplaceAll(strings.Join(rows, ","), ", ", ",") + "]"; got != want {
		d.Errorf("got %s\nwant %s", got, want)
	}
}

func TestADatabaseIsAnEntityForEachTable(t *testing.T) {
	d := newDesk(t)
	snaps := d.load(Source{Options: datasets.Options{Drop: []string{"pin"}}, Paths: d.file("my #1 shop.db", database(t, `
		CREATE TABLE people(id INTEGER PRIMARY KEY AUTOINCREMENT, zip TEXT, born DATE, photo BLOB, pin);
		CREATE TABLE sales(buyer REFERENCES People, price REAL, at DATETIME, helper INT REFERENCES people(id));
		INSERT INTO people VALUES (1, '00501', '03/02/2025', x'00ff', 1), (2, '', NULL, NULL, 2);
		INSERT INTO sales VALUES (2, 0.99, '2025-01-02 10:00:00', NULL), (7, 10, NULL, NULL)`))}, "people", "sales")
	d.holds("people", `[{"id":1,"zip":"00501","born":"03/02/2025","photo":"AP8="},{"id":2,"zip":"","born":null,"photo":null}]`)
	d.holds("sales", `[{"buyer":2,"price":0.99,"at":"2025-01-02T10:00:00","helper":null},{"buyer":7,"price":10,"at":null,"helper":null}]`)
	if kind := snaps[0].Fields[3].Type.Kind; kind != catalog.Binary {
		t.Errorf("a blob is %s", kind)
	}
	_, view, sales := d.view("sales")
	var got []string
	for _, r := range view.Relationships(sales) {
		got = append(got, fmt.Sprint(r.Name, " ", r.Keys[0][1].Name, " ", r.Inferred, r.Facts.Orphans))
	}
	if want := []string{"people_by_buyer id false 1", "people_by_helper id false 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestACommitThatIsOnlyInTheLogIsRead(t *testing.T) {
	d := newDesk(t)
	path := filepath.Join(d.dir, "live.sqlite")
	conn, err := sqlite3.Open(path)
	check(t, err)
	defer conn.Close()
	check(t, conn.Exec("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; CREATE TABLE t(n); INSERT INTO t VALUES (1)"))
	d.load(Source{Paths: []string{path}}, "t")
	d.refresh(Unchanged)
	check(t, conn.Exec("INSERT INTO t VALUES (2); BEGIN; INSERT INTO t VALUES (3)"))
	d.refresh(Refreshed)
	d.holds("t", `[{"n":1},{"n":2}]`)
}

func TestAnArchiveIsAnEntityForEachFile(t *testing.T) {
	d := newDesk(t)
	files := map[string]string{
		`old\caf` + "\x82.csv": "n\r\n1\r\n", "new/café.csv": "n\n2\n", "__MACOSX/new/._café.csv": "\x00", ".hidden.csv": "\x00", "Thumbs.db": "\x00",
	}
	paths := d.file("both.zip", archive(t, files))
	d.load(Source{Paths: paths}, "new_café", "old_café")
	delete(files, "new/café.csv")
	files["more.csv"] = "n\n3\n"
	d.file("both.zip", archive(t, files))
	d.refresh(Failed, Refreshed)
	d.load(Source{Name: "all", Paths: paths, Options: datasets.Options{SourceField: "file"}}, "all")
	d.holds("all", `[{"n":3,"file":"more.csv"},{"n":1,"file":"café.csv"}]`)
	d.load(Source{Paths: d.file("db.zip", archive(t, map[string]string{"in/x.db": database(t, "CREATE TABLE inner_table(n)")}))}, "inner_table")
}

func TestSeveralSheets(t *testing.T) {
	d := newDesk(t)
	paths := d.file("book.xlsx", workbook(t, func(book *excelize.File, _ string) error {
		for _, name := range []string{"Blank", "Feb"} {
			_, err := book.NewSheet(name)
			check(t, err)
		}
		return book.SetSheetCol("Feb", "A1", &[]any{"k", "w"})
	}))
	d.load(Source{Paths: paths, Options: datasets.Options{AllSheets: true}}, "Sheet1", "Feb")
	d.load(Source{Name: "all", Paths: paths, Options: datasets.Options{Sheets: []string{"feb", "Sheet1"}, SourceField: "from", Drop: []string{"n", "m"}}}, "all")
	d.holds("all", `[{"k":"w","from":"book.xlsx#Feb"},{"k":"x","from":"book.xlsx#Sheet1"},{"k":"y","from":"book.xlsx#Sheet1"},{"k":"z","from":"book.xlsx#Sheet1"}]`)
}

func arrowStream(t *testing.T) string {
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "s", Type: arrow.StructOf(arrow.Field{Name: "f", Type: arrow.PrimitiveTypes.Float32, Nullable: true}), Nullable: true},
		{Name: "list", Type: arrow.ListOf(arrow.PrimitiveTypes.Int64), Nullable: true},
		{Name: "kind", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, Nullable: true},
		{Name: "at", Type: &arrow.TimestampType{Unit: arrow.Nanosecond, TimeZone: "UTC"}, Nullable: true},
		{Name: "exact", Type: &arrow.Decimal128Type{Precision: 38, Scale: 2}, Nullable: true},
		{Name: "took", Type: arrow.FixedWidthTypes.Duration_ms, Nullable: true},
		{Name: "raw", Type: arrow.BinaryTypes.Binary, Nullable: true},
	}, nil)
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(
		`[{"s":{"f":0.1},"list":[1,null],"kind":"a\",\nb","at":"2025-01-02T03:04:05.000000006Z","exact":"12345678901234567890.25","took":1500,"raw":"AP8="},{"kind":""}]`))
	check(t, err)
	var out bytes.Buffer
	w := ipc.NewWriter(&out, ipc.WithSchema(schema))
	check(t, w.Write(batch))
	check(t, w.Close())
	return out.String()
}

func TestAnArrowStreamKeepsItsTypes(t *testing.T) {
	d := newDesk(t)
	d.load(Source{Paths: d.file("stream", arrowStream(t))}, "stream")
	d.holds("stream", `[{"s.f":0.1,"list":[1,null],"kind":"a\",\nb","at":"2025-01-02T03:04:05.000000006Z","exact":"12345678901234567890.25","took":1.5,"raw":"AP8="},`+
		`{"s.f":null,"list":null,"kind":"","at":null,"exact":null,"took":null,"raw":null}]`)
}

func TestDamageToAnArrowSchemaIsAnError(t *testing.T) {
	d, stream := newDesk(t), arrowStream(t)
	refused := 0
	for at := 11; at < 8+int(binary.LittleEndian.Uint32([]byte(stream[4:]))); at += 4 { // the high byte of each length and offset
		part := datasets.Part{Path: d.file("a.arrows", stream[:at]+"\x7f"+stream[at+1:])[0], Size: int64(len(stream))}
		if _, err := copyArrow(t.Context(), part, d.dir); err != nil && catalog.AsError(err).Code == catalog.BadInput {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

func TestACopyBesidePlainFilesIsNotAPart(t *testing.T) {
	d := newDesk(t)
	d.file("a.csv", "n\n1\n")
	d.file("a.zip", archive(t, map[string]string{"a.csv": "n\n1\n"}))
	d.file("a.xls", "\xD0\xCF\x11\xE0")
	if snap := d.load(Source{Name: "a", Paths: []string{d.dir}}, "a")[0]; snap.Rows != 1 || len(snap.Notices) != 1 {
		t.Errorf("got %d rows and %+v", snap.Rows, snap.Notices)
	}
}

func TestSourcesThatAreRefused(t *testing.T) {
	d := newDesk(t)
	two, stream := database(t, "CREATE TABLE a(n); CREATE TABLE b(n)"), arrowStream(t)
	for _, c := range []struct {
		name, text, want string
		Source
	}{
		{name: "a.xls", text: "\xD0\xCF\x11\xE0\xA1\xB1", want: "(.xls), which Candor does not read; open it in a spreadsheet"},
		{name: "page.xls", text: "\uFEFF<html>", want: "a web page"},
		{name: "a.ods", text: archive(t, map[string]string{"content.xml": "x"}), want: "OpenDocument"},
		{name: "duck.db", text: "12345678DUCK@\x00\x00\x00", want: "a DuckDB database"},
		{name: "locked.db", text: "\x91\x02", want: "is encrypted"},
		{name: "cut.db", text: two[:len(two)/2], want: "is damaged"},
		{name: "two.db", text: two, want: `"a", "b" with --table`, Source: Source{Name: "one"}},
		{name: "typo.db", text: two, want: `has no table "c"`, Source: Source{Tables: []string{"a", "c"}}},
		{name: "drop.db", text: two, want: `has a field "m"`, Source: Source{Options: datasets.Options{Drop: []string{"m"}}}},
		{name: "which.db", text: database(t, "CREATE TABLE a(n); CREATE TABLE b AS SELECT 'x' AS n"), want: `"which.db#b", line 1`,
			Source: Source{Options: datasets.Options{Types: map[string]catalog.Kind{"n": catalog.Integer}}}},
		{name: "bytes.db", text: database(t, "CREATE TABLE a AS SELECT CAST(x'e9' AS TEXT) AS s"), want: "not UTF-8"},
		{name: "cut.arrows", text: stream[:len(stream)-20], want: "not whole Arrow IPC"},
		{name: "huge.zip", text: declaring(t, zip.FileHeader{UncompressedSize64: 1 << 63}), want: "more than 4 GB"},
		{name: "short.zip", text: declaring(t, zip.FileHeader{UncompressedSize64: 9}), want: "can't be read"},
		{name: "deflate64.zip", text: declaring(t, zip.FileHeader{UncompressedSize64: 9, Method: 9}), want: "other than Deflate"},
		{name: "locked.zip", text: declaring(t, zip.FileHeader{UncompressedSize64: 9, Flags: 1}), want: "has a password"},
		{name: "notes.zip", text: archive(t, map[string]string{"a.txt": "x"}), want: "--input-format"},
		{name: "clash.csv", text: "file\nx\n", want: "give --source-field another name", Source: Source{Options: datasets.Options{SourceField: "file"}}},
	} {
		c.Paths = d.file(c.name, c.text)
		if _, err := Load(t.Context(), d.store, c.Source); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.name, err, c.want)
		}
	}
}
