//go:build linux

package main

import (
	"os"
	"strings"

	"github.com/candor/candor/cmd/internal/bench/tpch"
)

// files compares a second question about a file with the first, and with the same about an entity.
func (b *bench) files() {
	b.query("COPY (FROM lineitem LIMIT 1000) TO %s", tpch.Quote(b.path("few.csv")))
	for _, file := range []string{"few.csv", "lineitem.csv", "lineitem.parquet"} {
		answers := map[string][]string{}
		ask := func(store, about, cache string) (peak int64) {
			check(os.Setenv("CANDOR_CACHE", b.path(cache)))
			out, peak := b.run(store, "aggregate", about, "--by", "l_returnflag", "--measure", "sum:l_quantity", "--format", "csv")
			answers[cache] = strings.Fields(string(out))
			return peak
		}
		b.run("one", "ingest", b.path(file), "--as", "loaded")
		ask("none", b.path(file), "warm")
		var peak int64
		verify := func() {
			agree("first question", answers["cold"], answers["entity"])
			agree("second question", answers["warm"], answers["entity"])
			check(os.RemoveAll(b.path("cold")))
		}
		times := race(max(*runs/3, 1), verify,
			func(int) { peak = ask("none", b.path(file), "warm") },
			func(int) { ask("none", b.path(file), "cold") },
			func(int) { ask("one", "loaded", "entity") })
		report("A second question about "+file+", against the first", times[0], times[1], "", peak)
		report("The same, against an entity", times[0], times[2], "", 0)
		check(os.RemoveAll(b.path("warm")))
		check(os.RemoveAll(b.path("one")))
	}
}
