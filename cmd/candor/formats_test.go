package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/klauspost/compress/zstd"
	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/engine/ingest"
)

func TestSheets(t *testing.T) {
	s, book := newShell(t), excelize.NewFile()
	for i, row := range [][]any{
		{"Members as of today"}, {},
		{"zip", "joined", "seen", "at", "share", "paid", "name"},
		{501, 45688, time.Date(2025, 1, 31, 17, 45, 0, 0, time.UTC), 0.75, 0.125, true, "Ada"},
		{73301, 45689, nil, 0.5, 0.30000000000000004, false},
	} {
		check(t, book.SetSheetRow("Sheet1", fmt.Sprint("B", i+1), &row))
	}
	for column, format := range map[string]string{"B": "00000", "C": `dd"."mm"."yy`, "E": "h:mm", "F": "0%"} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		check(t, err)
		check(t, book.SetCellStyle("Sheet1", column+"4", column+"5", style))
	}
	_, err := book.NewSheet("Notes")
	check(t, err)
	check(t, book.SetCellValue("Notes", "A1", "none"))
	check(t, book.SaveAs(filepath.Join(s.dir, "t.xlsx")))
	if r := s.try("ingest", "t.xlsx"); r.Error == nil || !strings.Contains(r.Error.Message, `"Sheet1", "Notes" with --sheet`) {
		t.Errorf("got %v", r.Error)
	}
	s.ask("ingest", "t.xlsx", "--sheet", "sheet1")
	want := map[string]any{"zip": "00501", "joined": "2025-01-31", "seen": "2025-01-31T17:45:00", "at": "18:00:00", "share": 0.125, "paid": true, "name": "Ada"}
	if items := s.all("t"); len(items) != 2 || len(items[0]) != len(want) || !holds(items[0], want) {
		t.Errorf("got %v", items)
	}
}

func TestASheetsOwnTypesAreBelieved(t *testing.T) {
	s, book := newShell(t), excelize.NewFile()
	for i, row := range [][]any{{"group", "number", "version", "text", "formula"}, {"a", 1.234, "1.1", "1,500"}, {nil, 12.345, "1.10", "2,250"}} {
		check(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	check(t, errors.Join(book.SetCellFormula("Sheet1", "E2", "1+1"), book.MergeCell("Sheet1", "A2", "A3"), book.SaveAs(filepath.Join(s.dir, "t.xlsx"))))
	said, err := s.command("candor", "ingest", "t.xlsx").Output()
	for _, want := range []string{"1 formula with no saved result", "merged over rows", `"version" may hold version numbers`} {
		if check(t, err); !strings.Contains(string(said), want) {
			t.Errorf("%s is missing from %s", want, said)
		}
	}
	if s.ask("ingest", "t.xlsx", "--decimal", "comma"); !holds(s.all("t")[0], map[string]any{"number": 1.234, "text": 1.5}) {
		t.Errorf("got %v", s.all("t"))
	}
}

func TestAnyPathAndCompression(t *testing.T) {
	s := newShell(t)
	legal := strings.NewReplacer()
	if runtime.GOOS == "windows" { // no name there can hold these
		legal = strings.NewReplacer("*", "%", "?", "#", `"`, "^", `\`, "&")
	}
	s.store += legal.Replace(" [it's] *")
	packer, err := zstd.NewWriter(nil)
	check(t, err)
	s.write("a1.csv", "n\n9\n") // what a pattern would match
	for name, text := range map[string]string{"a[1].csv": "n\n1\n", "a?.CSV": "n\n1\n", `it's "*" 表\x.csv`: "n\n1\n", "a.JSONL.zst": string(packer.EncodeAll([]byte(`{"n":1}`), nil))} {
		name = legal.Replace(name)
		s.write(name, text)
		s.ask("ingest", name, "--as", "t")
		check(t, s.command("candor", "query", "t", "--all", "--output", name+".parquet").Run())
		if s.ask("ingest", name+".parquet", "--as", "t"); fmt.Sprint(s.all("t")) != "[map[n:1]]" {
			t.Errorf("%s was read as %v", name, s.all("t"))
		}
	}
}

func TestExportsKeepValuesAndCarryTheirStamp(t *testing.T) {
	s := newShell(t)
	s.write("t.jsonl", `{"n":9007199254740993,"wide":89441000300000000011,"d":1.50,"f":1e300,"s":"","b":true,"day":"2025-03-02","clock":"17:45:00","ts":"2025-03-02T17:45:00","at":"2025-03-02T17:45:00.123456789Z","at2":"2025-11-02T05:30:00Z","list":[1,{"a":null}]}`+"\n"+`{"n":1}`)
	s.ask("ingest", "t.jsonl")
	id, want := s.ask("query", "t").Freshness[0].SnapshotID, fmt.Sprint(s.all("t"))
	for _, format := range []string{"parquet", "jsonl", "arrow", "csv"} {
		check(t, s.command("candor", "query", "t", "--all", "--time-zone", "America/New_York", "--output", "out."+format).Run())
	}
	if s.ask("ingest", "out.parquet"); fmt.Sprint(s.all("out")) != want {
		t.Errorf("Parquet gave %v, want %s", s.all("out"), want)
	}
	text, err := os.ReadFile(filepath.Join(s.dir, "out.parquet"))
	if check(t, err); !strings.Contains(string(text), "candor.snapshotId") || !strings.Contains(string(text), id) {
		t.Error("the Parquet file has no stamp")
	}
	text, err = os.ReadFile(filepath.Join(s.dir, "out.csv"))
	if check(t, err); !strings.Contains(string(text), `"",true,2025-03-02,17:45:00,2025-03-02T17:45:00,2025-03-02T12:45:00.123456789-05:00,2025-11-02T01:30:00-04:00,`) {
		t.Errorf("CSV gave %s", text)
	}
	f, err := os.Open(filepath.Join(s.dir, "out.arrow"))
	check(t, err)
	defer f.Close()
	r, err := ipc.NewFileReader(f)
	check(t, err)
	batch, err := r.RecordBatch(0)
	check(t, err)
	if stamp, _ := r.Schema().Metadata().GetValue("candor.snapshotId"); stamp != id || batch.NumRows() != 2 || batch.Column(0).ValueStr(0) != "9007199254740993" || !strings.Contains(batch.Column(9).ValueStr(0), "17:45:00.123456789Z") {
		t.Errorf("Arrow gave %v", batch)
	}
}

func TestASourceThatChangesWhileItIsReadIsRefused(t *testing.T) {
	s := newShell(t)
	s.write("t.csv", "n\n1\n")
	_, err := ingest.Load(t.Context(), s.store, ingest.Source{Paths: []string{filepath.Join(s.dir, "t.csv")}, Progress: func(phase string, _ float64) {
		if phase == "profiling" {
			s.write("t.csv", "n\n1\n2\n")
		}
	}})
	if err == nil || !strings.Contains(err.Error(), "changed while it was being read") || s.ask("list").Total != 0 {
		t.Errorf("got %v", err)
	}
}

func TestAClosedPipeEndsAnExportQuietly(t *testing.T) {
	s := newShell(t)
	s.write("t.csv", "n\n1\n")
	s.ask("ingest", "t.csv")
	for _, format := range []string{"csv", "jsonl", "parquet"} {
		r, w, err := os.Pipe()
		check(t, errors.Join(err, r.Close()))
		var said strings.Builder
		cmd := s.command("candor", "query", "t", "--all", "--format", format)
		cmd.Stdout, cmd.Stderr = w, &said
		if err := errors.Join(cmd.Run(), w.Close()); err != nil || said.Len() > 0 {
			t.Errorf("%s: %v: %s", format, err, &said)
		}
	}
}
