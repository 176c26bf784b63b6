//go:build linux

package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"time"

	"github.com/candor/candor/cmd/internal/bench/tpch"
)

// since gives each turn its own constant, so that no first page has been asked before.
func since(turn int) string {
	return time.Date(1995, 1, 1+turn, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func sortedPage(turn, size int) string {
	return fmt.Sprintf(`{"entity":"lineitem","pageSize":%d,"orderBy":[{"field":"l_extendedprice","direction":"desc"}],"filter":{"all":[
		{"field":"l_shipdate","operator":"gte","value":%q},{"field":"l_shipmode","operator":"in","values":["AIR","MAIL"]}]}}`, size, since(turn))
}

func grouped(turn int) string {
	return fmt.Sprintf(`{"entity":"lineitem","filter":{"field":"l_shipdate","operator":"gte","value":%q},"groupBy":[{"field":"l_shipmode"}],
		"measures":[{"function":"count"},{"function":"sum","field":"l_extendedprice"},{"function":"avg","field":"l_quantity"}]}`, since(turn))
}

func (b *bench) pages() {
	const where, price = "FROM lineitem WHERE l_shipdate >= '%s' AND l_shipmode IN ('AIR', 'MAIL')", 5
	for _, c := range []struct {
		work, target string
		size, pages  int
	}{{"First page of 50, filtered and sorted, with its total", "1.0", 50, 1}, {"The same with 500 rows", "0.5", 500, 1}, {"Twenty pages of 50 in a row", "0.2", 50, 20}} {
		s := b.serve("store")
		var replies []reply
		var rows [][]any
		var count any
		times := race(*runs, func() {
			ours, theirs := []string{fmt.Sprint(replies[0].page().Total)}, []string{text(count)}
			for _, r := range replies {
				for _, item := range r.page().Items {
					ours = append(ours, string(item["l_extendedprice"]))
				}
			}
			for _, row := range rows {
				theirs = append(theirs, text(row[price]))
			}
			agree(c.work, ours, theirs)
		}, func(turn int) {
			request := sortedPage(turn, c.size)
			for replies = []reply{s.call("query_entity", request)}; len(replies) < c.pages; {
				replies = append(replies, s.call("query_entity", `{"pageToken":"`+replies[len(replies)-1].token()+`",`+request[1:]))
			}
		}, func(turn int) {
			rows, count = nil, b.query("SELECT count(*) "+where, since(turn))[0][0]
			for page := range c.pages {
				rows = append(rows, b.query("SELECT * "+where+" ORDER BY l_extendedprice DESC LIMIT %d OFFSET %d", since(turn), c.size, page*c.size)...)
			}
		})
		report(c.work, times[0], times[1], c.target, s.stop())
	}
	s := b.serve("store")
	q := tpch.Query{About: "One-table grouped query", Tool: "aggregate_entity", Columns: []string{"l_shipmode", "count", "sum_l_extendedprice", "avg_l_quantity"}}
	times := b.raceQuery(s, q, grouped, func(turn int) string {
		return "SELECT l_shipmode, count(*), sum(l_extendedprice), avg(l_quantity) FROM lineitem WHERE l_shipdate >= '" + since(turn) + "' GROUP BY 1 ORDER BY 1"
	})
	report(q.About, times[0], times[1], "1.2", s.stop())
}

func (b *bench) raceQuery(s *server, q tpch.Query, request, sql func(turn int) string) []time.Duration {
	var r reply
	var rows [][]any
	return race(*runs, func() {
		var ours, theirs []string
		p := r.page()
		for i, item := range p.Items {
			ours = append(ours, q.Row(item)...)
			for _, cell := range rows[i] {
				theirs = append(theirs, text(cell))
			}
		}
		if !q.FirstPageOnly {
			ours, theirs = append(ours, fmt.Sprint(p.Total)), append(theirs, fmt.Sprint(len(rows)))
		}
		agree(q.About, ours, theirs)
	}, func(turn int) { r = s.call(q.Tool, request(turn)) }, func(turn int) { rows = b.query("%s", sql(turn)) })
}

// tpch keeps the official constants. Candor computes every first page afresh, whatever it holds.
func (b *bench) tpch() {
	s, product, worst := b.serve("store"), 1.0, 0.0
	for n := 1; n <= 22; n++ {
		q, official := must(tpch.Numbered(n)), text(b.query("SELECT query FROM tpch_queries() WHERE query_nr = %d", n)[0][0])
		times := b.raceQuery(s, q, func(int) string { return string(q.Request) }, func(int) string { return official })
		ratio := report(fmt.Sprint("TPC-H ", n), times[0], times[1], "1.6", 0)
		product, worst = product*ratio, max(worst, ratio)
	}
	fmt.Printf("| TPC-H, geometric mean (worst %.3g) | | | %.3g | 1.1 | %s |\n", worst, math.Pow(product, 1.0/22), megabytes(s.stop()))
}

func (b *bench) start() {
	s := b.serve("store")
	var r reply
	var summary [][]any
	times := race(max(*runs/3, 1), func() { agree("describe", []string{fmt.Sprint(r.page().Rows)}, []string{text(summary[0][10])}) },
		func(int) { r = s.call("describe_entity", `{"entity":"lineitem"}`) }, func(int) { summary = b.query("SUMMARIZE lineitem") })
	report("describe_entity on lineitem, against SUMMARIZE", times[0], times[1], "0.001", s.stop())

	var peak, described int64
	times = race(*runs*5, func() { peak = s.stop() }, func(int) {
		s = b.serve("store")
		s.send("tools/list", "{}")
	}, func(int) { _, described = b.run("store", "describe", "lineitem") }, func(int) { check(exec.Command(must(os.Executable()), "-select-1").Run()) })
	report("Process start to tools/list", times[0], times[2], "0.5", peak)
	report("candor describe", times[1], times[2], "0.5", described)
}
