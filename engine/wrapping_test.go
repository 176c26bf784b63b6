package engine

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// fewOperators refuses some of the random conditions on each table, and not the same ones.
var fewOperators = randomConfig(
	"operators: [eq, ne, in, notIn, gt, gte, between, contains, like, isNull]",
	"operators: [eq, ne, notIn, lt, lte, gte, startsWith, isNull, isNotNull]",
)

func TestAFunctionThatChangesNothingChangesNoResponse(t *testing.T) {
	for store := range uint64(*cases / casesPerStore / 2) {
		t.Run(fmt.Sprint(*seed+store), func(t *testing.T) {
			t.Parallel()
			g := &generator{Rand: rand.New(rand.NewPCG(*seed+store, 6))}
			f := newFixture(t).config(randomConfig("", ""))
			f.loadRandom(g)
			answered, refused := 0, 0
			for i := range casesPerStore {
				limited := i >= casesPerStore/2
				if i == casesPerStore/2 {
					f.config(fewOperators)
				}
				switch failure := f.answersAlike(g.wrapping(i%3 == 0, limited)); {
				case failure == nil:
					answered++
				case failure.Code == catalog.UnknownOperator:
					refused++
				}
			}
			if answered < casesPerStore/2 || refused == 0 {
				t.Errorf("%d requests were answered, and %d refused for an operator", answered, refused)
			}
		})
	}
}

// wrapping is a request, and the same with one of its values read through a wrapper.
type wrapping struct {
	tool, bare, wrapped string
	// name is the value's own.
	name string
	// hidesKey means that the engine can't know that the wrapper keeps different values different.
	hidesKey bool
}

// The wrapper's name, and that of the step before it in a chain of two.
const (
	wrapperName = "xWrapped"
	halfwayName = "xHalfway"
)

// wrappedPageSize keeps a page within the byte budget, of which a wrapper takes some.
const wrappedPageSize = 40

// wrapping wraps any value that a random request uses or, if filtered, one that its filter tests.
func (g *generator) wrapping(forRows, filtered bool) wrapping {
	for {
		var w wrapping
		var request any
		var s *query.Selection
		var uses []*string
		selection, in := g.selection()
		if forRows {
			req := new(g.rowsOf(selection, in))
			req.PageSize = wrappedPageSize
			w.tool, request, s, uses = "query", req, &req.Selection, usesInRows(req)
		} else {
			req := new(g.groupsOf(selection, in))
			req.PageSize = wrappedPageSize
			w.tool, request, s, uses = "aggregate", req, &req.Selection, usesInGroups(req)
		}
		candidates := uses
		if filtered {
			candidates = usesInFilter(&s.Filter)
		}
		if len(candidates) == 0 {
			continue
		}
		w.name, w.bare = *oneOf(g, candidates...), encoded(request)
		for _, use := range uses {
			if *use == w.name {
				*use = wrapperName
			}
		}
		after := slices.IndexFunc(s.Compute, func(c query.Compute) bool { return c.As == w.name })
		kind := those(in, func(n name) bool { return n.text == w.name })[0].kind
		wrappers := g.wrappers(w.name, kind)
		s.Compute = slices.Insert(s.Compute, after+1, wrappers...)
		w.hidesKey = slices.ContainsFunc(wrappers, func(c query.Compute) bool { return c.Op == "left" })
		w.wrapped = encoded(request)
		return w
	}
}

func encoded(request any) string {
	text, err := result.Encode(request)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (g *generator) wrappers(of string, kind catalog.Kind) []query.Compute {
	if g.chance(30) {
		return []query.Compute{g.identity(halfwayName, of, kind), g.identity(wrapperName, halfwayName, kind)}
	}
	return []query.Compute{g.identity(wrapperName, of, kind)}
}

func (g *generator) identity(as, of string, kind catalog.Kind) query.Compute {
	x := query.Arg{Name: of}
	withConstant := func(op query.Op, constant string) query.Derive {
		return query.Derive{As: as, Op: op, Args: []query.Arg{x, {Value: query.Text(constant)}}}
	}
	choices := []query.Derive{{As: as, Op: "coalesce", Args: []query.Arg{x, x}}}
	if kind.Numeric() {
		choices = append(choices, withConstant("add", "0"), withConstant("multiply", "1"))
	}
	if kind.Exact() {
		choices = append(choices, withConstant("round", fmt.Sprint(catalog.MaxDigits)))
	}
	if kind == catalog.String {
		choices = append(choices, withConstant("left", "1000000"))
	}
	return query.Compute{Derive: oneOf(g, choices...)}
}

// usesInRows points to each place where a request names a value of its own rows.
// Showing a defined value is not one, as its wrapper has no _skippedNulls.
func usesInRows(req *query.Rows) []*string {
	uses := usesInSelection(&req.Selection)
	for i, field := range req.Fields {
		if !isDefinedName(field) {
			uses = append(uses, &req.Fields[i])
		}
	}
	for i := range req.OrderBy {
		uses = append(uses, &req.OrderBy[i].Field)
	}
	return given(uses)
}

func usesInGroups(req *query.Groups) []*string {
	uses := usesInSelection(&req.Selection)
	for i := range req.GroupBy {
		uses = append(uses, &req.GroupBy[i].Field)
	}
	for i, m := range req.Measures {
		uses = append(uses, &req.Measures[i].Field)
		uses = append(uses, usesInFilter(&query.Filter{All: m.Where})...)
	}
	return given(uses)
}

func usesInSelection(s *query.Selection) []*string {
	uses := append(usesInFilter(&s.Filter), &s.TopPer.By)
	for i := range s.TopPer.Per {
		uses = append(uses, &s.TopPer.Per[i])
	}
	for _, c := range s.Compute {
		for i := range c.Args {
			uses = append(uses, &c.Args[i].Name)
		}
		for i := range c.Per {
			uses = append(uses, &c.Per[i])
		}
		uses = append(uses, usesInFilter(&query.Filter{All: c.Where})...)
	}
	return uses
}

func usesInFilter(f *query.Filter) []*string {
	uses := []*string{&f.Field, &f.OtherField}
	for _, terms := range [][]query.Filter{f.All, f.Any} {
		for i := range terms {
			uses = append(uses, usesInFilter(&terms[i])...)
		}
	}
	return given(uses)
}

func given(uses []*string) []*string {
	return those(uses, func(use *string) bool { return *use != "" })
}

// answersAlike fails the test on any difference, and returns the bare request's refusal, if any.
func (f *fixture) answersAlike(w wrapping) *catalog.Error {
	bare, wrapped := f.gist(w, w.bare), f.gist(w, w.wrapped)
	if w.hidesKey {
		wrapped.said.notices = slices.DeleteFunc(wrapped.said.notices, func(fact string) bool {
			return silencedByKeys(fact) && !slices.Contains(bare.said.notices, fact)
		})
	}
	if !reflect.DeepEqual(bare.said, wrapped.said) {
		f.t.Errorf("%s\nsaid %+v\n%s\nsaid %+v", w.bare, bare.said, w.wrapped, wrapped.said)
		return bare.failure
	}
	for i, item := range bare.items {
		other := wrapped.items[i]
		for name := range item {
			if len(other) != len(item) || !alike(item[name], other[name], bare.said.Types[name]) {
				f.t.Errorf("%s\nhas as item %d %s\n%s\nhas %s", w.bare, i, item, w.wrapped, other)
				return nil
			}
		}
	}
	return bare.failure
}

func silencedByKeys(fact string) bool {
	return strings.HasPrefix(fact, string(result.RepeatedValues)) || strings.HasPrefix(fact, string(result.NotAdditive))
}

func alike(a, b json.RawMessage, kind catalog.Kind) bool {
	if kind == catalog.Float && string(a) != "null" {
		return same(string(b), parse(kind, strings.Trim(string(a), `"`)))
	}
	return string(a) == string(b)
}

// gist is the part of a response that a wrapper must not change.
type gist struct {
	failure *catalog.Error
	items   []map[string]json.RawMessage
	said    struct {
		Total, Returned   int
		ResultsFinal      bool
		Population        result.Population
		Types             map[string]catalog.Kind
		refusal           string
		notices, coverage []string
		// reasons are each item's _nullBecause.
		reasons []string
	}
}

// sortedSet is never nil, so that two empty ones are equal.
func sortedSet(facts []string) []string {
	set := append([]string{}, facts...)
	slices.Sort(set)
	return slices.Compact(set)
}

// computeIndex is a place in compute, which a wrapper shifts.
var computeIndex = regexp.MustCompile(`compute\[\d+\]`)

func (f *fixture) gist(w wrapping, request string) gist {
	text := f.text(w.tool, request)
	renamed := []byte(strings.NewReplacer(wrapperName, w.name, halfwayName, w.name).Replace(string(text)))
	var r reply
	var asSent, e envelope
	var g gist
	check(f.t, json.Unmarshal(text, &asSent))
	for _, into := range []any{&r, &e, &g.said} {
		check(f.t, json.Unmarshal(renamed, into))
	}
	g.failure = r.Error
	if r.Error != nil {
		g.said.refusal = fmt.Sprint(r.Error.Code, " ", computeIndex.ReplaceAllString(r.Error.Path, "compute"), r.Error.Allowed)
	}
	g.said.notices = sortedSet(e.noticeFacts())
	g.said.coverage = sortedSet(asSent.storedCoverage())
	for _, raw := range r.Items {
		var item map[string]json.RawMessage
		var notes struct {
			Why map[string]string `json:"_nullBecause"`
		}
		check(f.t, json.Unmarshal(raw, &item))
		check(f.t, json.Unmarshal(raw, &notes))
		if !isDefinedName(w.name) {
			delete(notes.Why, w.name) // a computed null has a reason, and a stored one has none
		}
		delete(item, "_nullBecause")
		g.said.reasons = append(g.said.reasons, fmt.Sprint(notes.Why))
		g.items = append(g.items, item)
	}
	return g
}
