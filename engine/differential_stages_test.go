package engine

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

const defaultStagedCases = 200

var stagedCases = flag.Int("staged", defaultStagedCases, "how many random staged requests to check against the naive evaluator")

// stagedFeatures must each be in some request of the default run, or in its answer.
var stagedFeatures = []string{
	`"union"`, `"label"`, `"limit"`, `"keys"`, `"on"`, `"latest"`, `"keepEmpty"`, `"repeat"`, `"except"`, `split(`, ` not in `,
	`"totals"`, `"_subtotal"`, `"_other"`, `"pivot"`, `"from"`, `"droppedRows"`, `"notInSource"`, `"ambiguousRelationship"`,
	`"tieCut"`, `"cycle"`, `"fieldAbsent"`, `"widenedToText"`, `"joinUnused"`, `"skippedNulls"`, `"unmatchedRows"`, `"repeatedValues"`,
}

func TestStagesAgreeWithANaiveEvaluator(t *testing.T) {
	var seen sync.Map
	t.Cleanup(func() {
		_, whole := seen.Load(uint64(defaultStagedCases/casesPerStore - 1))
		for _, feature := range stagedFeatures {
			if _, found := seen.Load(feature); !found && whole && *seed == 0 {
				t.Errorf("no staged request had %s", feature)
			}
		}
	})
	for store := range uint64(*stagedCases / casesPerStore) {
		t.Run(fmt.Sprint(*seed+store), func(t *testing.T) {
			t.Parallel()
			g := &generator{Rand: rand.New(rand.NewPCG(*seed+store, 5))}
			f, tables := newFixture(t).config(randomConfig("", "")), map[string][][]*string{}
			for _, entity := range []string{"t", "u"} {
				tables[entity] = g.tableOf(entity, oneOf(g, 0, 1, 6, 6, 6, 12, 12, 12, 12, 25, 25), oneOf(g, 0, 20, 20, 50))
				f.loadRows(entity, tables[entity], doubtfulField)
			}
			compared := 0
			for range casesPerStore {
				exchange := f.agreesInStages(g.staged(tables, ""))
				for _, feature := range those(stagedFeatures, func(feature string) bool { return strings.Contains(exchange, feature) }) {
					seen.Store(feature, true)
				}
				if exchange != "" {
					compared++
				}
			}
			if t.Logf("compared %d", compared); compared < casesPerStore*2/3 {
				t.Errorf("only %d answers were compared", compared)
			}
			seen.Store(store, true)
		})
	}
}

// agreesInStages fails the test on any difference. It returns the request and its answer, or "" if they were not compared.
func (f *fixture) agreesInStages(p *pipeline) string {
	tool, req := p.request()
	request := string(must(result.Encode(req))(f.t))
	first := f.try(tool, request)
	some := func(test func(*stage) bool) bool { return slices.ContainsFunc(p.stages, test) }
	var got catalog.Code
	if first.Error != nil {
		got = first.Error.Code
	}
	refusals := map[catalog.Code]bool{
		catalog.AmbiguousRelationship: some((*stage).ambiguous), catalog.LimitExceeded: some(func(s *stage) bool { return s.tooWide }),
	}
	var err error
	switch {
	case got != catalog.Internal && some(func(s *stage) bool { return s.unsure || s.tooLarge && got == catalog.LimitExceeded }):
		return ""
	case refusals[got]:
	case first.Error != nil:
		err = first.Error
	case refusals[catalog.AmbiguousRelationship] || refusals[catalog.LimitExceeded]:
		err = fmt.Errorf("it was answered, want %v", refusals)
	default:
		err = p.check(pages(f.t, func(token string) reply {
			if token == "" {
				return first
			}
			return f.ask(tool, with(request, "pageToken", token))
		}, itemCount))
	}
	if err != nil {
		f.t.Errorf("%s\n%v", request, err)
	}
	return request + string(first.text)
}

func (p *pipeline) check(all []reply) error {
	last := p.stages[len(p.stages)-1]
	items := slices.Concat(mapped(all, func(page reply) []json.RawMessage { return page.Items })...)
	if err := p.checkEnvelope(all[0]); err != nil {
		return err
	}
	if len(items) != len(last.items) {
		return fmt.Errorf("%d items, want %d", len(items), len(last.items))
	}
	for i, item := range items {
		if err := last.checkItem(last.items[i], last.outputs, item); err != nil {
			return fmt.Errorf("item %d is %s\n%w", i, item, err)
		}
	}
	if err := p.checkEnvelope(all[len(all)-1]); err != nil {
		return fmt.Errorf("on the last page: %w", err)
	}
	return nil
}

// checkItem holds an item to just the fields and marks that it should have.
func (s *stage) checkItem(want *record, fields []string, item []byte) error {
	var got map[string]json.RawMessage
	var marks struct {
		Subtotal []string `json:"_subtotal"`
	}
	if err := errors.Join(json.Unmarshal(item, &got), json.Unmarshal(item, &marks)); err != nil {
		return err
	}
	shown, rolled := newRecord(), s.rolled[len(s.rolled)-asInt(want.cells[levelMark].value)*min(len(s.rolled), 1):]
	for _, field := range fields {
		c := want.cells[field]
		if absent := s.aggregates() && slices.Contains(s.having.in.keys, field) && c.why != "" || s.aggregates() && field == otherMark && c.value == nil; !absent {
			shown.cells[field] = c
		}
	}
	if s.aggregates() {
		shown.cells[sizeMark] = want.cells[sizeMark]
	}
	for field := range got {
		notes := []string{"_nullBecause", "_skippedNulls", "_subtotal", "_dataFrom", "_dataThrough"}
		if _, wanted := shown.cells[field]; !wanted && !slices.Contains(notes, field) {
			return fmt.Errorf("want no %s", field)
		}
	}
	if !slices.Equal(marks.Subtotal, rolled) {
		return fmt.Errorf("want a subtotal of %v", rolled)
	}
	return shown.check(item)
}

func (p *pipeline) checkEnvelope(page reply) error {
	var got struct {
		envelope
		Stages []result.Stage
		Totals json.RawMessage
	}
	if err := json.Unmarshal(page.text, &got); err != nil {
		return err
	}
	last := p.stages[len(p.stages)-1]
	own := result.Stage{EntityRows: got.Population.EntityRows, MatchedRows: got.Population.MatchedRows, DroppedRows: got.Population.DroppedRows, Total: page.Total}
	if stages, want := append(slices.Clone(got.Stages), own), mapped(p.stages, (*stage).population); !slices.Equal(stages, want) {
		return fmt.Errorf("the stages are %+v, want %+v", stages, want)
	}
	for _, a := range last.result(func(string) bool { return false }).fields {
		if kind := got.Types[a.text]; a.text[0] != '_' && kind != a.kind {
			return fmt.Errorf("%s is of type %s, want %s", a.text, kind, a.kind)
		}
	}
	if (got.Totals == nil) != (last.totals == nil) {
		return fmt.Errorf("the totals are %q", got.Totals)
	} else if last.totals != nil {
		if err := last.checkItem(last.totals, slices.Collect(maps.Keys(last.totals.cells)), got.Totals); err != nil {
			return fmt.Errorf("the totals are %s\n%w", got.Totals, err)
		}
	}
	if unfinished := page.noticed(result.OutsideData) || page.noticed(result.PartialPeriod); got.NoticesCount == 0 && got.ResultsFinal == unfinished {
		return fmt.Errorf("resultsFinal is %t", got.ResultsFinal)
	}
	return errors.Join(mapped(p.stages, func(s *stage) error { return s.checkNotices(got.envelope) })...)
}

// checkNotices takes a bare code, where one is due, for any notice that has it.
func (s *stage) checkNotices(got envelope) error {
	own := those(got.Notices, func(n result.Notice) bool { return n.In == s.entry.As })
	want, facts := s.expected(), mapped(own, factOf)
	if s.entry.As != "" { // a path is that of the whole request
		facts = mapped(facts, func(fact string) string { return entryPath.ReplaceAllString(fact, "") })
	}
	unstated := want.unstated(append(mapped(own, func(n result.Notice) string { return string(n.Code) }), facts...))
	if got.NoticesCount > 0 { // the list is cut short
		unstated = nil
	}
	if needless := want.needless(facts); len(unstated)+len(needless) > 0 {
		return fmt.Errorf("in %q, unstated: %q\nneedless: %q", s.entry.As, unstated, needless)
	}
	return nil
}

var entryPath = regexp.MustCompile(`with\[\d+\]\.`)
