//go:build linux

package main

import (
	"database/sql"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/candor/candor/cmd/internal/bench/flights"
	"github.com/candor/candor/cmd/internal/bench/tpch"
)

func (b *bench) everyday() {
	b.withFlights(flights.Rows, *realFlights).ask("everyday", "Everyday questions on the flights", "")
}

func (b *bench) staged() {
	b.withFlights(flights.Rows, *realFlights).ask("staged", "Formulas and stages on the flights", "3")
	b.withFlights(6_000_000, "").ask("staged", "Formulas and stages on 6 million flights", "3")
}

// withFlights returns a bench of its own, whose store and SQL hold the flights: those in a folder, or else generated ones.
func (b *bench) withFlights(rows int, folder string) *bench {
	f := &bench{dir: b.path(fmt.Sprint("flights-", rows, "-", filepath.Base(folder))), candor: b.candor}
	if _, err := os.Stat(f.path("store/catalog.json")); err != nil {
		check(os.MkdirAll(f.path("store"), 0o700))
		db := must(sql.Open("duckdb", ""))
		must(db.Exec("ATTACH " + tpch.Quote(f.path("sql.duckdb")) + " AS file"))
		if folder == "" {
			check(flights.Generate(db, rows))
		}
		load := []string{"ingest"}
		for _, table := range flights.Tables {
			from, path := table, f.path(table+".parquet")
			if folder != "" {
				from = tpch.Quote(must(filepath.Glob(filepath.Join(folder, table+".*")))[0])
			}
			if folder != "" && table != "flights" {
				from = "read_csv(" + from + ", nullstr = 'NA', sample_size = -1)"
			}
			must(db.Exec(fmt.Sprintf("CREATE OR REPLACE TABLE file.%s AS FROM %s; COPY file.%[1]s TO %[3]s", table, from, tpch.Quote(path))))
			load = append(load, path)
		}
		check(db.Close())
		check(os.WriteFile(f.path("store/candor.yaml"), []byte(flights.Config), 0o600))
		f.run("store", load...)
	}
	f.attach()
	return f
}

// ask races each question of a list. limit is the target for any one of them.
func (b *bench) ask(list, work, limit string) {
	defer b.db.Close()
	s, questions, product, worst := b.serve("store"), must(flights.Questions(list)), 1.0, 0.0
	for _, q := range questions {
		var named tpch.Query
		for _, column := range b.query("DESCRIBE %s", flights.OnTurn(q.SQL, 0)) {
			named.Columns = append(named.Columns, text(column[0]))
		}
		var r reply
		var rows, count [][]any
		tool := q.Tool()
		times := race(*runs, func() {
			var ours, theirs []string
			p := r.page()
			for i, item := range p.Items {
				ours = append(ours, named.Row(item)...)
				for _, cell := range rows[i] {
					theirs = append(theirs, text(cell))
				}
			}
			if count != nil {
				ours, theirs = append(ours, fmt.Sprint(p.Total)), append(theirs, text(count[0][0]))
			}
			agree(q.About, ours, theirs)
		}, func(turn int) { r = s.call(tool, flights.OnTurn(q.Request, turn)) }, func(turn int) {
			if rows = b.query("%s", flights.OnTurn(q.SQL, turn)); q.CountSQL != "" {
				count = b.query("%s", flights.OnTurn(q.CountSQL, turn))
			}
		})
		ratio := report(q.About, times[0], times[1], limit, 0)
		product, worst = product*ratio, max(worst, ratio)
	}
	fmt.Printf("| %s, geometric mean (worst %.3g) | | | %.3g | 1.5 | %s |\n", work, worst, math.Pow(product, 1/float64(len(questions))), megabytes(s.stop()))
}
