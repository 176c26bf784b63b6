//go:build linux

package main

import (
	"bytes"
	"cmp"
	"database/sql"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/candor/candor/cmd/internal/bench/tpch"
)

// growth times shapes of input whose cost could outgrow them, each at one size and at ten times it.
// Its baseline is Candor at the smaller size, so linear work has a ratio of 10 at most.
func (b *bench) growth() {
	for _, c := range []struct {
		works []string
		size  int
		run   func(g growing) []cost
	}{
		{[]string{"Load a JSON line of 8 MB", "Load a CSV value of 8 MB"}, 800_000, growing.longValues},
		{[]string{"Load 1,000 values of 20 kB"}, 2000, growing.longTexts},
		{[]string{"Load 100 periodic exports"}, 10, growing.periodicExports},
		{[]string{"Compare 3,000 columns", "Export 3,000 columns to CSV", "Export 3,000 columns to Parquet", "Describe 3,000 columns"}, 300, growing.wideTable},
		{[]string{"Miss 20 ids among 3 million"}, 300_000, growing.absentIDs},
		{[]string{"Page two of rows of 50 kB", "The next 20 pages"}, 5000, growing.largeRows},
	} {
		var smalls, larges [][]cost
		for range max(*runs/3, 1) {
			smalls, larges = append(smalls, b.grow(c.size, c.run)), append(larges, b.grow(10*c.size, c.run))
		}
		for i, work := range c.works {
			small, large := medianCost(smalls, i), medianCost(larges, i)
			report(work+", against a tenth of that size", large.time, small.time, "10", large.peak)
		}
	}
}

// medianCost returns the cost of one piece of work, in the turn in which it took the middle time.
func medianCost(turns [][]cost, work int) cost {
	slices.SortFunc(turns, func(a, b []cost) int { return cmp.Compare(a[work].time, b[work].time) })
	return turns[len(turns)/2][work]
}

// growing is one size of some work, with a folder for its files and its store.
type growing struct {
	*bench
	size int
}

const growthFolder, growthStore = "growth", "growth/store"

func (b *bench) grow(size int, run func(growing) []cost) []cost {
	check(os.RemoveAll(b.path(growthFolder)))
	check(os.MkdirAll(b.path(growthStore), 0o700))
	defer os.RemoveAll(b.path(growthFolder))
	return run(growing{b, size})
}

func (g growing) file(name string) string { return g.path(growthFolder + "/" + name) }

func (g growing) write(name, text string) string {
	check(os.WriteFile(g.file(name), []byte(text), 0o600))
	return g.file(name)
}

func (g growing) selected(name, query string) string {
	db := must(sql.Open("duckdb", ""))
	defer db.Close()
	must(db.Exec("COPY (" + query + ") TO " + tpch.Quote(g.file(name))))
	return g.file(name)
}

func (g growing) timed(args ...string) cost {
	start := time.Now()
	_, peak := g.run(growthStore, args...)
	return cost{time.Since(start), peak}
}

// served times one call, in a server that has opened the data for another.
func (g growing) served(entity, tool, request string) (reply, cost) {
	s := g.serve(growthStore)
	s.call("aggregate_entity", fmt.Sprintf(`{"entity":%q,"measures":["max(id)"]}`, entity)).page()
	start := time.Now()
	r := s.call(tool, request)
	return r, cost{time.Since(start), s.stop()}
}

func agreeOn(what string, got, want int) {
	agree(what, []string{fmt.Sprint(got)}, []string{fmt.Sprint(want)})
}

func prose(size int) string {
	const sentence = "The task-force thought highly of https://example.com/a, so ask ann@example.com about it. "
	return strings.Repeat(sentence, size/len(sentence))
}

func (g growing) longValues() []cost {
	return []cost{
		g.timed("ingest", g.write("line.jsonl", `{"id":1,"text":"`+prose(g.size)+"\"}\n")),
		g.timed("ingest", g.write("value.csv", "id,text\n1,\""+prose(g.size)+"\"\n")),
	}
}

func (g growing) longTexts() []cost {
	return []cost{g.timed("ingest", g.selected("notes.csv", "SELECT range AS id, "+tpch.Quote(prose(g.size))+" || range AS note FROM range(1000)"))}
}

func (g growing) periodicExports() []cost {
	customers, orders := "customer_id,visits\n", "order_id,customer_id\n"
	for i := range 200 {
		customers, orders = customers+fmt.Sprintf("%d,%d\n", i, i%7), orders+fmt.Sprintf("%d,%d\n", i, i/2)
	}
	args := []string{"ingest"}
	for period := range g.size / 2 {
		args = append(args, g.write(fmt.Sprintf("customers_%03d.csv", period), customers), g.write(fmt.Sprintf("orders_%03d.csv", period), orders))
	}
	spent := g.timed(args...)
	described, _ := g.run(growthStore, "describe", "orders_001", "--format", "json")
	agreeOn("relationships", bytes.Count(described, []byte(`"toOne"`)), 1)
	return []cost{spent}
}

func (g growing) wideTable() []cost {
	columns := make([]string, g.size-2)
	for i := range columns {
		columns[i] = fmt.Sprintf([]string{"'t' || range %% 7 AS f%d", "range %% 5 AS f%d", "range %% 3 / 2 AS f%d"}[i%3], i)
	}
	for _, changed := range []int{0, 10} {
		g.timed("ingest", g.selected("wide.parquet", fmt.Sprintf("SELECT range AS id, range < %d AS flag, %s FROM range(100)", changed, strings.Join(columns, ", "))))
	}
	changes, compared := g.served("wide", "compare_snapshots", `{"entity":"wide"}`)
	agreeOn("changes", int(changes.page().Total), 10)
	return []cost{
		compared, g.timed("query", "wide", "--all", "--output", g.file("all.csv")), g.timed("query", "wide", "--all", "--output", g.file("all.parquet")),
		g.timed("describe", "wide"),
	}
}

func (g growing) absentIDs() []cost {
	g.timed("ingest", g.selected("ids.parquet", fmt.Sprintf("SELECT 'ORD-' || (10000000 + range) AS id FROM range(%d)", g.size)))
	absent := make([]string, 20)
	for i := range absent {
		absent[i] = fmt.Sprintf(`"ORD-1000%03dx"`, i)
	}
	r, spent := g.served("ids", "query_entity", `{"entity":"ids","filter":{"field":"id","operator":"in","values":[`+strings.Join(absent, ",")+`]}}`)
	agreeOn("notices", len(r.page().Notices), len(absent))
	return []cost{spent}
}

func (g growing) largeRows() []cost {
	g.timed("ingest", g.selected("large.parquet", fmt.Sprintf("SELECT range AS id, repeat(md5(range::VARCHAR), %d) AS body FROM range(4000)", g.size/32)))
	s := g.serve(growthStore)
	defer s.stop()
	r := s.call("query_entity", `{"entity":"large","pageSize":500}`)
	follow := func(pages int) cost {
		start := time.Now()
		for range pages {
			r = s.call("query_entity", `{"entity":"large","pageSize":500,"pageToken":"`+r.token()+`"}`)
		}
		return cost{time.Since(start), s.peak()}
	}
	return []cost{follow(1), follow(20)}
}
