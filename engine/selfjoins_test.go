package engine

import (
	"fmt"
	"testing"
)

// The sums here differ in their last digits with the order of adding, and the limits cut through ties.
// So a row finds itself only if both uses of a result see the same one.
func TestAResultJoinedToItselfFindsEachOfItsRows(t *testing.T) {
	const rows = 250_000 // three row groups
	f := newFixture(t).parquet("t", fmt.Sprintf(`SELECT i AS id, i %% 211 AS part, i %% 3 AS tie, sin(i) * pow(10, i %% 7) AS x FROM range(%d) AS r(i)`, rows))
	const sums = `"entity":"t","groupBy":["part"],"measures":[{"as":"v","formula":"%s"}]`
	for entry, size := range map[string]int{
		fmt.Sprintf(sums, "sum(x)"): 211,
		fmt.Sprintf(sums, "stddev(x)") + `,"orderBy":[{"field":"v"}],"limit":50`:                                                 50,
		`"entity":"t","compute":[{"as":"v","formula":"x / sum(x per tie)"}],"orderBy":[{"field":"tie"}],"limit":200`:             200,
		`"entity":"t","compute":[{"as":"v","formula":"avg(x per part)"}],"topPer":{"per":["part"],"by":"v","n":1,"ties":"drop"}`: 211,
	} {
		request := `{"with":[{"as":"s",` + entry + `},{"as":"twice","union":["s","s"]}],"entity":"s",
			"joins":[{"as":"same","to":"s","keys":{"v":"v"}},{"as":"both","to":"twice","on":"both.v = v and both.part = part"}],
			"rollups":[{"as":"n","relationship":"both","formula":"count()"}],"filter":"same.part = part and v in twice.v and n = 2"}`
		if got, want := f.ask("aggregate", request).items(), fmt.Sprintf(`{"count":%d,"_rows":%[1]d}`, size); got != want {
			t.Errorf("%s: got %s, want %s", entry, got, want)
		}
	}
}
