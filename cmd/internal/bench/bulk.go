//go:build linux

package main

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/candor/candor/cmd/internal/bench/tpch"
)

// digest sums up a copy of lineitem, for comparing with another.
const digest = "SELECT count(*), sum(l_extendedprice::DECIMAL(15,2)), max(l_comment) FROM "

func (b *bench) digestOf(from string) (values []string) {
	for _, cell := range b.query("%s", digest+from)[0] {
		values = append(values, text(cell))
	}
	return values
}

func (b *bench) export() {
	for _, format := range []string{"parquet", "csv"} {
		ours, theirs, peak := b.path("ours."+format), b.path("theirs."+format), int64(0)
		times := race(max(*runs/3, 1), func() {
			agree("export", b.digestOf(tpch.Quote(ours)), b.digestOf(tpch.Quote(theirs)))
			check(errors.Join(os.Remove(ours), os.Remove(theirs)))
		}, func(int) { _, peak = b.run("store", "query", "lineitem", "--all", "--output", ours) }, func(int) { b.query("COPY lineitem TO %s", tpch.Quote(theirs)) })
		report("--all to "+format+", against COPY TO", times[0], times[1], "1.5", peak)
	}
}

func (b *bench) ingest() {
	want, peak := b.digestOf("lineitem"), int64(0)
	ours := func(file string) func(int) {
		return func(int) { _, peak = b.run("loaded", "ingest", b.path(file)) }
	}
	theirs := func(from string) func(int) {
		return func(int) {
			db := must(sql.Open("duckdb", ""))
			must(db.Exec("ATTACH " + tpch.Quote(b.path("loaded.duckdb")) + " AS file; CREATE TABLE file.t AS FROM " + from + "; CHECKPOINT file"))
			check(errors.Join(db.Close(), os.Remove(b.path("loaded.duckdb"))))
		}
	}
	verify := func() {
		out, _ := b.run("loaded", "aggregate", "lineitem", "--measure", "count,sum:l_extendedprice,max:l_comment", "--format", "json")
		var p page
		check(json.Unmarshal(out, &p))
		agree("ingest", tpch.Query{Columns: []string{"count", "sum_l_extendedprice", "max_l_comment"}}.Row(p.Items[0]), want)
		check(os.RemoveAll(b.path("loaded")))
	}
	times := race(max(*runs/3, 1), verify, ours("lineitem.parquet"), theirs(tpch.Quote(b.path("lineitem.parquet"))))
	report("Parquet ingest, against CREATE TABLE AS", times[0], times[1], "1.6", peak)
	csv := tpch.Quote(b.path("lineitem.csv"))
	times = race(max(*runs/3, 1), verify, ours("lineitem.csv"), theirs(csv), theirs(fmt.Sprintf("read_csv(%s, sample_size = -1)", csv)))
	report("CSV ingest, against the default reader", times[0], times[1], "2.0", peak)
	report("CSV ingest, against sample_size=-1", times[0], times[2], "0.55", peak)
}
