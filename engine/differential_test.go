package engine

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

const (
	defaultCases  = 400
	casesPerStore = 50
)

var (
	cases = flag.Int("cases", defaultCases, "how many random requests to check against the naive evaluator")
	seed  = flag.Uint64("seed", 0, "where the random requests start")
)

// checkedNotices are those that the naive evaluator works out.
var checkedNotices = []catalog.NoticeCode{
	result.EmptyEntity, result.NoMatch, result.ValueNotFound, result.OutsideData, result.PartialPeriod,
	result.NullsNotCompared, result.UnmatchedRows, result.ComparedAsText, result.RepeatedValues, result.NotAdditive,
	result.NotConverted,
}

func TestTheEngineAgreesWithANaiveEvaluator(t *testing.T) {
	seen := &census{due: map[catalog.NoticeCode]int{}}
	t.Cleanup(func() { seen.check(t) })
	for store := range uint64(*cases / casesPerStore) {
		t.Run(fmt.Sprint(*seed+store), func(t *testing.T) {
			t.Parallel()
			g := &generator{Rand: rand.New(rand.NewPCG(*seed+store, 3))}
			f := newFixture(t).config(randomConfig("", ""))
			tables := f.loadRandom(g)
			compared := 0
			for i := range casesPerStore {
				g.formulas = oneOf(g, 0, 30, 70)
				want, checkable := g.question(newNaive(tables), i%3 == 0)
				if checkable && f.agrees(want) {
					compared++
					seen.add(want.disclosure)
				}
			}
			if compared < casesPerStore*2/3 {
				t.Errorf("only %d answers were compared", compared)
			}
			seen.finishStore()
		})
	}
}

// Each of these reads one join twice, and is answered wrongly with DuckDB's common_subplan optimizer on.
var repeatedSelfJoins = []string{
	`{"entity":"u","rollups":[{"as":"x1","relationship":"boss.kids","function":"max","field":"parent.boss.d"}],
		"compute":[{"as":"x2","op":"stddev","args":["boss.d"]},{"as":"x3","op":"min","args":["boss.d"],"per":["k","boss.s"]}],
		"topPer":{"by":"k","direction":"desc","n":2},"fields":["k","up","boss.s","x1","x2","x3"],"orderBy":[{"field":"x3"}]}`,
	`{"entity":"u","rollups":[{"as":"x1","relationship":"boss.kids","function":"max","field":"ts"},
		{"as":"x2","relationship":"boss.kids","function":"countDistinct","field":"i"}],
		"compute":[{"as":"x3","op":"median","args":["k"],"per":["boss.s"]},{"as":"x4","op":"countDistinct","args":["k"],"per":["x2"]},
		{"as":"x5","op":"count","args":["boss.s"]}],"fields":["k","boss.s","x1","x2","x3","x4","x5"],"orderBy":[{"field":"x2","direction":"desc"}]}`,
}

func TestRepeatedSelfJoinsAreAnsweredRightly(t *testing.T) {
	g := &generator{Rand: rand.New(rand.NewPCG(0, 3))}
	f, tables := newFixture(t).config(randomConfig("", "")), map[string][][]*string{}
	for _, entity := range []string{"t", "u"} {
		tables[entity] = g.tableOf(entity, 25, 20)
		f.loadRows(entity, tables[entity], doubtfulField)
	}
	for _, request := range repeatedSelfJoins {
		n, req := newNaive(tables), must(query.Decode[query.Rows]([]byte(request)))(t)
		items := n.rows(req)
		f.agrees(n.answer("query", req, items))
	}
}

// census counts how often each notice was due, so that none can go unchecked.
type census struct {
	sync.Mutex
	due    map[catalog.NoticeCode]int
	stores int
}

func (c *census) add(d disclosure) {
	c.Lock()
	defer c.Unlock()
	for _, code := range checkedNotices {
		if d.isDue(code) {
			c.due[code]++
		}
	}
}

func (c *census) finishStore() {
	c.Lock()
	defer c.Unlock()
	c.stores++
}

func (c *census) check(t *testing.T) {
	t.Logf("notices were due this often: %v", c.due)
	if *seed != 0 || c.stores < defaultCases/casesPerStore {
		return // a shorter run, or another, may miss one
	}
	for _, code := range checkedNotices {
		if c.due[code] == 0 {
			t.Errorf("no random request drew %s", code)
		}
	}
}

func (d disclosure) isDue(code catalog.NoticeCode) bool {
	return slices.ContainsFunc(d.notices.due, func(facts []string) bool { return strings.HasPrefix(facts[0], string(code)+" ") })
}

// worked is a request, and the naive evaluator's answer to it.
type worked struct {
	tool    string
	request any
	items   []*record
	tied    []bool
	// tooLarge and sameForAll allow a refusal, and unsure any answer.
	tooLarge, sameForAll, unsure bool
	disclosure
}

func (n *naive) answer(tool string, request any, items []*record) worked {
	d := n.disclose(items)
	return worked{tool: tool, request: request, items: items, tied: n.tied, disclosure: d, tooLarge: n.tooLarge, sameForAll: n.havingSumsUp(), unsure: n.unsure}
}

// question reports false if the answer is too large to check.
func (g *generator) question(n *naive, forRows bool) (worked, bool) {
	if forRows {
		req := g.rows()
		return n.answer("query", req, n.rows(req)), true
	}
	req := g.groups()
	items, checkable := n.groups(req)
	if !checkable {
		return worked{}, false
	}
	return n.answer("aggregate", req, items), true
}

func (w worked) allows(failure *catalog.Error) bool {
	return w.tooLarge && failure.Code == catalog.LimitExceeded ||
		w.sameForAll && failure.Code == catalog.InvalidRequest && strings.Contains(failure.Error(), "covers all the groups")
}

// agrees fails the test on any difference, and reports whether there was an answer to compare.
func (f *fixture) agrees(want worked) bool {
	request := string(must(result.Encode(want.request))(f.t))
	first := f.try(want.tool, request)
	if failure := first.Error; failure != nil {
		if !want.allows(failure) {
			f.t.Errorf("%s: %v", request, failure)
		}
		return false
	}
	if want.unsure {
		return false
	}
	all := pages(f.t, func(token string) reply {
		if token == "" {
			return first
		}
		return f.ask(want.tool, with(request, "pageToken", token))
	}, itemCount)
	if err := want.check(all); err != nil {
		f.t.Errorf("%s\n%v", request, err)
	}
	return true
}

func (w worked) check(all []reply) error {
	var items []json.RawMessage
	for _, page := range all {
		items = append(items, page.Items...)
	}
	if len(items) != len(w.items) {
		return fmt.Errorf("%d items, want %d", len(items), len(w.items))
	}
	for i, item := range items {
		if err := w.items[i].check(item); err != nil {
			return fmt.Errorf("item %d is %s\n%w", i, item, err)
		}
	}
	for _, page := range all {
		if err := w.disclosure.check(page); err != nil {
			return fmt.Errorf("at offset %d: %w", page.Offset, err)
		}
		if page.TiedWithNext != (page.Truncated && w.tied[int(page.Offset)+page.Returned-1]) {
			return fmt.Errorf("at offset %d, tiedWithNext is %t", page.Offset, page.TiedWithNext)
		}
	}
	return nil
}

// envelope is the disclosure of a response, as a client would decode it.
type envelope struct {
	result.Noticed
	ResultsFinal bool
	Population   result.Population
	Coverage     []result.Coverage
	Types        map[string]catalog.Kind
}

func (e envelope) noticeFacts() (facts []string) {
	for _, n := range e.Notices {
		facts = append(facts, factOf(n))
	}
	return facts
}

// storedCoverage leaves out the names that a random request defines, and the parts of its formulas.
func (e envelope) storedCoverage() (facts []string) {
	for _, c := range e.Coverage {
		if !isDefinedName(c.Field) && !strings.ContainsAny(c.Field, "( ") {
			facts = append(facts, coverageFact(c))
		}
	}
	return facts
}

func (d disclosure) check(page reply) error {
	var got envelope
	if err := json.Unmarshal(page.text, &got); err != nil {
		return err
	}
	notices, coverage := got.noticeFacts(), got.storedCoverage()
	unstated := d.coverage.unstated(coverage)
	if got.NoticesCount == 0 { // else the list is cut short
		unstated = append(unstated, d.notices.unstated(notices)...)
	}
	needless := append(d.coverage.needless(coverage), d.notices.needless(notices)...)
	final := !d.isDue(result.OutsideData) && !d.isDue(result.PartialPeriod)
	if d.notices.open != nil {
		final = !page.noticed(result.OutsideData) && !page.noticed(result.PartialPeriod) && (got.NoticesCount == 0 || got.ResultsFinal)
	}
	for name, kind := range got.Types {
		if want, defined := d.types[name]; defined && kind != want {
			return fmt.Errorf("%s is of type %s, want %s", name, kind, want)
		}
	}
	switch {
	case got.Population != d.population:
		return fmt.Errorf("the population is %+v, want %+v", got.Population, d.population)
	case len(unstated) > 0 || len(needless) > 0:
		return fmt.Errorf("unstated: %q\nneedless: %q", unstated, needless)
	case got.ResultsFinal != final:
		return fmt.Errorf("resultsFinal is %t", got.ResultsFinal)
	}
	return nil
}

func (want *record) check(item []byte) error {
	var got map[string]json.RawMessage
	var notes struct {
		Why     map[string]string `json:"_nullBecause"`
		Skipped map[string]int    `json:"_skippedNulls"`
	}
	if err := errors.Join(json.Unmarshal(item, &got), json.Unmarshal(item, &notes)); err != nil {
		return err
	}
	for name, c := range want.cells {
		if strings.HasPrefix(name, partPrefix) {
			continue
		}
		if !same(string(got[name]), c.value) || !slices.Contains(strings.Split(c.why, "|"), notes.Why[name]) || notes.Skipped[name] != c.skipped {
			return fmt.Errorf("want %s = %v (%s), skipping %d", name, c.value, c.why, c.skipped)
		}
	}
	return nil
}

func same(got string, want any) bool {
	text := unquoted(got)
	switch want := want.(type) {
	case nil:
		return got == "null"
	case *big.Rat:
		n, ok := new(big.Rat).SetString(text)
		return ok && n.Cmp(want) == 0
	case float64:
		return got != "null" && got != "-0" && nearly(asFloat(parse(catalog.Float, text)), want)
	case moment:
		return equal(parse(want.kind, text), want)
	}
	return got != "null" && text == fmt.Sprint(want)
}

// nearly allows for the last digits of a float.
func nearly(got, want float64) bool {
	return equal(got, want) || finite(want) && math.Abs(got-want) <= 1e-9*max(1, math.Abs(want))
}
