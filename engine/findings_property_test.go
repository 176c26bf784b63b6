package engine

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
)

// A trap that changes an answer must be named in it, through whatever shape the request has. The two
// stores differ only in the rows at fault, and the clean one must draw no notice at all.
func TestATrapThatChangesAnAnswerIsNamed(t *testing.T) {
	t.Parallel()
	const clean = `SELECT i AS id, 'r' || i % 4 AS region, i % 3 AS shop, i % 5 = 0 AS large, 20 + i * 7 % 23 AS amount FROM range(36) t(i)`
	for code, dirty := range map[catalog.NoticeCode]string{
		catalog.TotalRows:         clean + ` UNION ALL SELECT 100 + shop, 'Total', shop, false, sum(amount)::BIGINT FROM (` + clean + `) GROUP BY shop`,
		catalog.DuplicateRows:     clean + ` UNION ALL SELECT * FROM (` + clean + `) WHERE id < 4`,
		catalog.PlaceholderValues: clean + ` UNION ALL SELECT 100 + i, 'r' || i, i, false, -999 FROM range(3) t(i)`,
	} {
		t.Run(string(code), func(t *testing.T) {
			t.Parallel()
			sound := clean
			if code == catalog.PlaceholderValues {
				sound = strings.Replace(dirty, "-999", "NULL", 1)
			}
			a, b := newFixture(t).parquet("t", sound), newFixture(t).parquet("t", dirty)
			g, changed := &generator{Rand: rand.New(rand.NewPCG(*seed, 14))}, 0
			const requests = 40
			for range requests {
				request := g.overTraps()
				want, got := a.ask("aggregate", request), b.ask("aggregate", request)
				differs := want.items() != got.items() && mainFigures(t, want) != mainFigures(t, got)
				if differs {
					changed++
				}
				if want.noticed(code) || differs && !got.noticed(code) {
					t.Errorf("%s\nclean: %s\ndirty: %s", request, want.text, got.text)
				}
			}
			if changed < requests/4 {
				t.Errorf("only %d answers were changed", changed)
			}
		})
	}
}

// mainFigures lists the measure n of each item that has one.
func mainFigures(t *testing.T, r reply) (figures string) {
	for _, item := range r.Items {
		var figure struct{ N *float64 }
		if check(t, json.Unmarshal(item, &figure)); figure.N != nil {
			figures += fmt.Sprintf("%.9g ", *figure.N)
		}
	}
	return figures
}

// overTraps returns a request whose measure n takes in amount, by some way. Every group has sound rows.
func (g *generator) overTraps() string {
	filter := oneOf(g, "true", "true", "shop != 1", "not large", "region != 'r0'")
	input := oneOf(g, "amount", "amount * 2", "coalesce(amount, 0)", "if(large, 0, amount)", "abs(amount) + id")
	measure := oneOf(g, "sum", "sum", "avg", "stddev", "median")
	keys := oneOf(g, `[]`, `["shop"]`, `[{"field":"shop","top":{"n":2,"by":"n"}}]`)
	last := func(from, value string) string {
		return fmt.Sprintf(`"entity":%q,"groupBy":%s,"measures":[{"as":"n","formula":"%s(%s)"}]}`, from, keys, measure, value)
	}
	rows := fmt.Sprintf(`"entity":"t","compute":[{"as":"x","formula":%q}],"filter":%q`, input, filter)
	return oneOf(g,
		fmt.Sprintf(`{"filter":%q,%s`, filter, last("t", input)),
		`{"with":[{"as":"r",`+rows+`,"fields":["shop","x"]}],`+last("r", "x"),
		`{"with":[{"as":"r",`+rows+`},{"as":"u","union":["r","t"]}],`+last("u", "x"),
		`{"with":[{"as":"r",`+rows+`,"groupBy":["shop","region"],"measures":[{"as":"y","formula":"sum(x)"}]}],`+last("r", "y"),
		`{"with":[{"as":"r",`+rows+`,"groupBy":["shop","region","large"],"measures":[{"as":"y","formula":"sum(x)"}],"pivot":"large"}],`+last("r", "[false]"),
		`{"with":[{"as":"r",`+rows+`,"fields":["shop","x","amount"]}],"unpivot":{"except":["shop"]},`+last("r", "value"),
		`{"with":[{"as":"r",`+rows+`},{"as":"s","entity":"t","groupBy":["shop"],"measures":["max(shop)"]}],"joins":[{"to":"r","keys":{"shop":"shop"}}],"expand":[{"over":"r"}],`+last("s", "r.x"),
		`{"with":[{"as":"r",`+rows+`},{"as":"s","entity":"t","groupBy":["shop"],"measures":["max(shop)"]}],"joins":[{"to":"r","keys":{"shop":"shop"}}],"rollups":[{"as":"y","relationship":"r","formula":"sum(x)"}],`+last("s", "y"),
		fmt.Sprintf(`{"compute":[{"as":"y","formula":"sum(%s per shop)"}],"filter":%q,%s`, input, filter, last("t", "y")),
	)
}
