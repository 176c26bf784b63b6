package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/ipc"
)

// Each page comes from a process of its own.
func TestPagesAndExportsOfAStagedResultAgree(t *testing.T) {
	s := newShell(t)
	s.write("t.jsonl", `{"id":1,"up":3,"shop":"a","kind":"x","total":1.5,"tags":[{"k":"p","n":1},{"k":"q"}]}
{"id":2,"up":1,"shop":"a","kind":null,"total":null,"tags":[]}
{"id":3,"up":2,"shop":null,"kind":"y","total":4.5,"tags":[{"k":"p","n":2}]}
{"id":4,"up":1,"shop":"b","kind":"z","total":0.25,"tags":[{"k":"r","n":3}]}
`)
	s.ask("ingest", "t.jsonl")
	for _, c := range []struct{ command, request string }{
		{"aggregate", `{"entity":"t","groupBy":["shop",{"field":"kind","top":{"n":1}}],"measures":["sum(total)"],"subtotals":true}`},
		{"aggregate", `{"entity":"t","groupBy":["kind","shop"],"measures":["avg(total)","count()"],"pivot":"shop","subtotals":true}`},
		{"query", `{"with":[{"as":"s","entity":"t","groupBy":["shop"],"measures":["avg(total)"],"subtotals":true},{"as":"u","union":["s","t"],"label":"from"}],"entity":"u"}`},
		{"query", `{"entity":"t","expand":[{"over":"tags","as":"tag","index":"i","keepEmpty":true}]}`},
		{"query", `{"entity":"t","joins":[{"as":"p","to":"t","keys":{"up":"id"}}],"expand":[{"over":"p","repeat":true}],"fields":["id","p.id"]}`},
		{"query", `{"entity":"t","unpivot":{"fields":["up","total"]}}`},
	} {
		ask := []string{c.command, "--request", c.request}
		output := func(args ...string) []byte {
			out, err := s.command("candor", slices.Concat(ask, args)...).Output()
			if err != nil {
				t.Fatalf("%s %q: %v", c.request, args, err)
			}
			return out
		}
		total := s.ask(ask...).Total
		size := fmt.Sprint(total/2 + 1)
		token := s.ask(append(ask, "-n", size)...).NextPageToken
		var header []string
		for _, format := range []string{"jsonl", "csv"} {
			first, second := output("--format", format, "-n", size), output("--format", format, "--page-token", token)
			if format == "csv" {
				header, _ = csv.NewReader(bytes.NewReader(first)).Read()
				_, second, _ = bytes.Cut(second, []byte("\n"))
			}
			if all := output("--format", format, "--all"); !bytes.Equal(all, append(first, second...)) {
				t.Errorf("%s: the pages are\n%s%sbut the export is\n%s", c.request, first, second, all)
			}
		}
		expect := func(format string, columns []string, rows int64) {
			if !slices.Equal(columns, header) || rows != total {
				t.Errorf("%s: %s has %d rows of %s, not %d of %s", c.request, format, rows, strings.Join(columns, ","), total, strings.Join(header, ","))
			}
		}
		columns, rows := s.parquetShape(output("--format", "parquet", "--all"))
		expect("parquet", columns, rows)
		columns, rows = arrowShape(t, output("--format", "arrow", "--all"))
		expect("arrow", columns, rows)
	}
}

// parquetShape loads a file, and describes it.
func (s shell) parquetShape(data []byte) (columns []string, rows int64) {
	s.write("back.parquet", string(data))
	s.ask("ingest", "back.parquet")
	described := s.ask("describe", "back")
	for _, field := range described.Fields {
		columns = append(columns, strings.Replace(fmt.Sprint(field["name"]), "_rows_2", "_rows", 1)) // a load renames a note's name
	}
	return columns, described.Rows
}

func arrowShape(t *testing.T, data []byte) (columns []string, rows int64) {
	r, err := ipc.NewFileReader(bytes.NewReader(data))
	check(t, err)
	defer r.Close()
	for _, field := range r.Schema().Fields() {
		columns = append(columns, field.Name)
	}
	for i := range r.NumRecords() {
		batch, err := r.RecordBatch(i)
		check(t, err)
		rows += batch.NumRows()
	}
	return columns, rows
}
