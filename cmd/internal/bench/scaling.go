//go:build linux

package main

import (
	"database/sql"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/candor/candor/cmd/internal/bench/tpch"
)

type cost struct {
	time time.Duration
	peak int64
}

// scaling compares Candor with itself on ten times as much.
func (b *bench) scaling() {
	fmt.Print("| Work | At 1× | At 10× | Ratio | Peak memory at 10× |\n|---|--:|--:|--:|--:|\n")
	small, large := b.atScale(1), b.atScale(10)
	for i, work := range []string{"Parquet ingest of lineitem", "Sorted page", "Grouped query", "Export to Parquet"} {
		compare(work, small[i], large[i])
	}
	small, large = b.withCatalog(100, 200), b.withCatalog(1000, 2000)
	for i, work := range []string{"list_entities on 100 and 1,000 entities", "… following every page", "describe_entity on 200 and 2,000 fields", "… following every page"} {
		compare(work, small[i], large[i])
	}
}

func compare(work string, small, large cost) {
	fmt.Printf("| %s | %s | %s | %.3g | %s |\n", work, brief(small.time), brief(large.time), float64(large.time)/float64(small.time), megabytes(large.peak))
}

func (b *bench) atScale(factor int) (costs []cost) {
	dir, store := b.path(fmt.Sprint("scale", factor, "/lineitem")), fmt.Sprint("store", factor)
	if _, err := os.Stat(dir); err != nil {
		check(os.MkdirAll(dir, 0o700))
		for step := range factor { // a part at a time, to spare memory
			db := must(sql.Open("duckdb", ""))
			must(db.Exec(fmt.Sprintf("CALL dbgen(sf = %d, children = %[1]d, step = %d); COPY lineitem TO %s", factor, step, tpch.Quote(fmt.Sprintf("%s/%d.parquet", dir, step)))))
			check(db.Close())
		}
	}
	check(os.MkdirAll(b.path(store), 0o700))
	defer os.RemoveAll(b.path(store))
	check(os.WriteFile(b.path(store+"/candor.yaml"), []byte("limits: {memory: 2GB}"), 0o600))
	command := func(args ...string) cost {
		start := time.Now()
		_, peak := b.run(store, args...)
		return cost{time.Since(start), peak}
	}
	served := func(tool string, request func(turn int) string) cost {
		s, r := b.serve(store), reply(nil)
		times := race(*runs, func() { r.page() }, func(turn int) { r = s.call(tool, request(turn)) })
		return cost{times[0], s.stop()}
	}
	return []cost{
		command("ingest", dir), served("query_entity", func(turn int) string { return sortedPage(turn, 50) }), served("aggregate_entity", grouped),
		command("query", "lineitem", "--all", "--output", b.path(store+"/all.parquet")),
	}
}

func (b *bench) withCatalog(entities, fields int) (costs []cost) {
	dir := fmt.Sprint("catalog", entities)
	check(os.MkdirAll(b.path(dir), 0o700))
	defer os.RemoveAll(b.path(dir))
	args, header := []string{"ingest"}, "id"
	for i := 1; i < fields; i++ {
		header += fmt.Sprint(",field", i)
	}
	for i := range entities {
		text := "id\n1\n"
		if i == 0 {
			text = header + "\n1" + strings.Repeat(",1", fields-1) + "\n"
		}
		args = append(args, b.path(fmt.Sprintf("%s/e%d.csv", dir, i)))
		check(os.WriteFile(args[len(args)-1], []byte(text), 0o600))
	}
	b.run(dir, args...)
	for _, c := range [][2]string{{"list_entities", ""}, {"describe_entity", `"entity":"e0",`}} {
		s := b.serve(dir)
		times := race(*runs, func() {}, func(int) { s.call(c[0], "{"+c[1]+`"pageToken":""}`) }, func(int) {
			for r := s.call(c[0], "{"+c[1]+`"pageToken":""}`); tokenKey.Match(r); {
				r = s.call(c[0], "{"+c[1]+`"pageToken":"`+r.token()+`"}`)
			}
		})
		peak := s.stop()
		costs = append(costs, cost{times[0], peak}, cost{times[1], peak})
	}
	return costs
}
