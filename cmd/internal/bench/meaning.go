//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
)

const meaningConfig = `entities:
  lineitem:
    fields: {net: {formula: l_extendedprice * (1 - l_discount)}}
    filters: {kept: {formula: "l_returnflag != 'R'"}}
    measures: {revenue: {formula: sum(net where kept)}}
views:
`

const writtenRevenue = `{"as":"revenue","formula":"sum(l_extendedprice * (1 - l_discount) where l_returnflag != 'R')"}`

// meaning compares answers that use candor.yaml with the same ones from a store that has none.
func (b *bench) meaning() {
	for _, store := range []string{"named", "unnamed"} {
		if _, err := os.Stat(b.path(store + "/catalog.json")); err != nil {
			b.run(store, "ingest", b.path("lineitem.parquet"), "--drop", "l_comment")
		}
	}
	config := meaningConfig
	for i := range 20 {
		config += fmt.Sprintf("  supplied%d: {entity: lineitem, filter: l_quantity > %[1]d, groupBy: [l_suppkey], measures: [revenue]}\n", i)
	}
	check(os.WriteFile(b.path("named/candor.yaml"), []byte(config), 0o600))
	named, unnamed := b.serve("named"), b.serve("unnamed")
	defer named.stop()
	defer unnamed.stop()
	const grouped, overView = `"entity":"lineitem","groupBy":["l_shipmode"],"filter":"l_orderkey > %d","measures":`, `"entity":"supplied0","filter":"l_suppkey > %d","measures":["max(revenue)"]`
	for _, c := range []struct{ work, named, written string }{
		{"A named measure", grouped + `["revenue"]`, grouped + `[` + writtenRevenue + `]`},
		{"A view", overView, overView + `,"with":[{"as":"supplied0","entity":"lineitem","filter":"l_quantity > 0","groupBy":["l_suppkey"],"measures":[` + writtenRevenue + `]}]`},
	} {
		var ours, theirs reply
		items := func(r reply) []string { return []string{string(must(json.Marshal(r.page().Items)))} }
		times := race(*runs*3, func() { agree(c.work, items(ours), items(theirs)) },
			func(turn int) { ours = named.call("aggregate_entity", fmt.Sprintf("{"+c.named+"}", turn)) },
			func(turn int) { theirs = unnamed.call("aggregate_entity", fmt.Sprintf("{"+c.written+"}", turn)) })
		report(c.work+", against the same written out", times[0], times[1], "1.0", 0)
	}
	var with, without reply
	const work = "list_entities with 20 views, against none"
	times := race(*runs*5, func() {
		agree(work, []string{fmt.Sprint(with.page().Total)}, []string{fmt.Sprint(without.page().Total + 20)})
	},
		func(int) { with = named.call("list_entities", "{}") }, func(int) { without = unnamed.call("list_entities", "{}") })
	report(work, times[0], times[1], "", 0)
}
