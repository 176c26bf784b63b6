package engine

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

var (
	cases = flag.Int("cases", 400, "how many random requests to check against the naive evaluator")
	seed  = flag.Uint64("seed", 0, "where the random requests start")
)

const casesPerStore = 50

func TestTheEngineAgreesWithANaiveEvaluator(t *testing.T) {
	seeds := []uint64{1023, 1107, 1183} // these fail with DuckDB's common_subplan optimizer on
	for store := range uint64(*cases / casesPerStore) {
		seeds = append(seeds, *seed+store)
	}
	for _, seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			g := &generator{Rand: rand.New(rand.NewPCG(seed, 3))}
			f, tables := newFixture(t).config(fmt.Sprintf(randomConfig, "")), map[string][][]*string{"t": g.table("t"), "u": g.table("u")}
			f.loadRows("t", tables["t"])
			f.loadRows("u", tables["u"])
			compared := 0
			for i := range casesPerStore {
				n := &naive{tables: tables}
				if i%3 == 0 {
					req := g.rows()
					compared += f.agrees(n, "query", req, n.rows(req))
				} else if req := g.groups(); n.groups(req) != nil {
					compared += f.agrees(n, "aggregate", req, n.groups(req))
				}
			}
			if compared < casesPerStore*2/3 {
				t.Errorf("only %d answers were compared", compared)
			}
		})
	}
}

// agrees returns 1 if there was an answer to compare.
func (f *fixture) agrees(n *naive, tool string, req any, want []*record) int {
	request := string(must(result.Encode(req))(f.t))
	first := f.try(tool, request)
	if failure := first.Error; failure != nil {
		if !n.tooLarge || failure.Code != catalog.LimitExceeded {
			f.t.Errorf("%s: %v", request, failure)
		}
		return 0
	}
	var got []json.RawMessage
	for _, page := range pages(f.t, func(token string) reply {
		if token == "" {
			return first
		}
		return f.ask(tool, with(request, "pageToken", token))
	}, itemCount) {
		got = append(got, page.Items...)
	}
	if len(got) != len(want) {
		f.t.Errorf("%s: %d items, want %d", request, len(got), len(want))
		return 1
	}
	for i, item := range got {
		if difference := want[i].differenceFrom(item); difference != "" {
			f.t.Errorf("%s\nitem %d is %s\n%s", request, i, item, difference)
			break
		}
	}
	return 1
}

func (want *record) differenceFrom(item []byte) string {
	var got map[string]json.RawMessage
	var notes struct {
		Why     map[string]string `json:"_nullBecause"`
		Skipped map[string]int    `json:"_skippedNulls"`
	}
	if err := errors.Join(json.Unmarshal(item, &got), json.Unmarshal(item, &notes)); err != nil {
		return err.Error()
	}
	for name, value := range want.values {
		why := map[bool]string{true: want.why[name]}[value == nil]
		if !same(string(got[name]), value) || notes.Why[name] != why || notes.Skipped[name] != want.skipped[name] {
			return fmt.Sprintf("want %s = %v (%s), skipping %d", name, value, why, want.skipped[name])
		}
	}
	return ""
}

func same(got string, want any) bool {
	text := got
	if strings.HasPrefix(got, `"`) {
		_ = json.Unmarshal([]byte(got), &text) // it came out of valid JSON
	}
	switch want := want.(type) {
	case nil:
		return got == "null"
	case *big.Rat:
		n, ok := new(big.Rat).SetString(text)
		return ok && n.Cmp(want) == 0
	case float64:
		f := asFloat(parse(catalog.Float, text))
		return got != "null" && (order(f, want) == 0 || math.Abs(f-want) <= 1e-9*max(1, math.Abs(want)) && finite(want))
	case moment:
		return order(parse(want.kind, text), want) == 0
	}
	return got != "null" && text == fmt.Sprint(want)
}
