//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/candor/candor/cmd/internal/bench/tpch"
)

// The same rows are loaded twice. As expected, every finding is silenced, so no answer looks for one.
const trapsConfig = `entities: {expected: {expect: [totalRows, duplicateRows, duplicateKey, spellingVariants, placeholderValues, mixedUnits, gapInData]}}`

// traps compares an answer over a table that has findings with the same answer when they are all expected.
func (b *bench) traps() {
	file := b.path("traps.parquet")
	b.query("COPY (%s) TO %s", trapped(1_000_000), tpch.Quote(file))
	check(os.RemoveAll(b.path("traps")))
	b.run("traps", "ingest", file, "--as", "found")
	b.run("traps", "ingest", file, "--as", "expected")
	check(os.WriteFile(b.path("traps/candor.yaml"), []byte(trapsConfig), 0o600))
	s := b.serve("traps")
	defer s.stop()
	for _, c := range []struct {
		work, target, tool, request string
		draws                       bool
	}{
		{"A sorted page that no finding bears on", "1.0", "query_entity", `"orderBy":[{"field":"note"}],"filter":"order_id >= %d"`, false},
		{"A grouped maximum that no finding bears on", "1.0", "aggregate_entity", `"groupBy":["currency"],"measures":["max(order_id)"],"filter":"order_id >= %d"`, false},
		{"A grouped sum whose filter leaves out the rows at fault", "", "aggregate_entity",
			`"groupBy":["currency"],"measures":["sum(amount)"],"filter":"order_id >= 10000 + %d and region != 'Total' and amount != -999"`, false},
		{"A sum that takes in totals, repeats, placeholders and mixed units", "", "aggregate_entity", `"measures":["sum(amount)"],"filter":"order_id >= %d"`, true},
	} {
		var found, expected reply
		ask := func(entity string, turn int) reply {
			return s.call(c.tool, fmt.Sprintf(`{"entity":%q,`+c.request+`}`, entity, turn))
		}
		times := race(*runs*5, func() {
			ours, theirs := found.page(), expected.page()
			agree(c.work, []string{string(must(json.Marshal(ours.Items))), fmt.Sprint(len(ours.Notices) > len(theirs.Notices))},
				[]string{string(must(json.Marshal(theirs.Items))), fmt.Sprint(c.draws)})
		}, func(turn int) { found = ask("found", turn) }, func(turn int) { expected = ask("expected", turn) })
		report(c.work+", against the same with the findings expected", times[0], times[1], c.target, 0)
	}
}
