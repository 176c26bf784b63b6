package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/candor/candor/engine/result"
)

// answersLike fails the test unless two stores answer alike. It returns the answer.
func (f *fixture) answersLike(other *fixture, tool, request string) string {
	f.t.Helper()
	x, y := idsAndTimes.ReplaceAllString(steady(f.text(tool, request)), ""), idsAndTimes.ReplaceAllString(steady(other.text(tool, request)), "")
	if x != y || strings.Contains(x, `"code":"internal"`) {
		f.t.Errorf("%s:\n%s\n%s", request, x, y)
	}
	return x
}

func TestWhatARoleCannotSeeChangesNoStage(t *testing.T) {
	const requests = 12
	for store := range uint64(*stagedCases / 100) {
		t.Run(fmt.Sprint(*seed+store), func(t *testing.T) {
			t.Parallel()
			g, config := &generator{Rand: rand.New(rand.NewPCG(*seed+store, 6))}, randomConfig("fields: {i: {sensitivity: sensitive}}", "")+narrowRole
			a, b := newFixture(t).config(config).reopened(Options{Role: "narrow"}), newFixture(t).config(config).reopened(Options{Role: "narrow"})
			visible := map[string][][]*string{}
			for _, entity := range []string{"t", "u"} {
				visible[entity] = inNarrowScope(entity, g.tableOf(entity, 25, 20))
				a.loadRows(entity, visible[entity])
				b.loadRows(entity, g.twin(entity, visible[entity]))
			}
			answered := 0
			for range requests {
				tool, request := g.staged(visible, oneOf(g, "i", "i", "i", "i", "")).request()
				if !strings.HasPrefix(a.answersLike(b, tool, string(must(result.Encode(request))(t))), `{"error"`) {
					answered++
				}
			}
			if answered < requests/3 {
				t.Errorf("only %d requests were answered", answered)
			}
		})
	}
}

// The shape of each of these answers comes from the data, and would be another with the hidden row or field.
func TestWhatARoleCannotSeeShapesNoAnswer(t *testing.T) {
	const config = `
entities: {t: {fields: {pin: {sensitivity: sensitive}}}}
roles: {default: {rowFilters: {t: {field: open, operator: eq, value: true}}}}`
	store := func(pin, hidden string) *fixture {
		f := newFixture(t).config(config)
		path := filepath.Join(f.files, "t.jsonl")
		check(t, os.WriteFile(path, []byte(`{"id":1,"open":true,"to":2,"kind":"a","note":null,"n":3,"pin":`+pin+`,"list":[1,2],"things":[{"x":1}]}
{"id":2,"open":true,"to":3,"kind":"b","note":null,"n":4,"pin":`+pin+`,"list":[3],"things":[{"x":2}]}
`+hidden), 0o600))
		return f.load(path).csv("u", "id,pin\n1,shown\n")
	}
	a := store("7", "")
	b := store(`"text"`, `{"id":3,"open":false,"to":1,"kind":"hidden","note":"n","n":9007199254740993,"pin":"x","list":["x",1.5],"things":[{"x":"y","hidden":1}]}
{"id":1,"open":false,"to":1,"kind":"a","note":"n","n":1,"pin":"x","list":[],"things":[]}`)
	for request, want := range map[string]string{
		`{"entity":"t","expand":[{"over":"list","as":"e"}],"fields":["e"]}`:                                                       `"types":{"e":"integer"}`,
		`{"entity":"t","expand":[{"over":"things","as":"e"}]}`:                                                                    `"e.x":"integer"}`,
		`{"entity":"t","unpivot":{"except":["open","kind","note","list","things"]}}`:                                              `"value":"integer"`,
		`{"entity":"t","unpivot":{"fields":["note","n"]}}`:                                                                        `"total":4`,
		`{"with":[{"as":"both","union":["u","t"]}],"entity":"both"}`:                                                              `"total":3`,
		`{"with":[{"as":"both","union":["u","t"]}],"entity":"both","fields":["pin"]}`:                                             `"redactedField"`,
		`{"with":[{"as":"f","entity":"t","compute":[{"as":"x","formula":"n / 2"}]}],"entity":"f","unpivot":{"fields":["n","x"]}}`: `"value":"float"`,
		`{"with":[{"as":"p","entity":"t","groupBy":["kind"],"pivot":"kind"}],"entity":"p"}`:                                       `"items":[{"a":1,"b":1}]`,
		`{"with":[{"as":"p","entity":"t","groupBy":[{"field":"kind","top":{"n":1}}]}],"entity":"p","fields":["_other"]}`:          `{"_other":1}`,
		`{"entity":"u","joins":[{"to":"t","keys":{"id":"id"}}],"fields":["t.n"]}`:                                                 `"items":[{"t.n":3}]`,
		`{"entity":"t","joins":[{"as":"on","to":"t","keys":{"to":"id"}}],"expand":[{"over":"on","repeat":true}],"fields":["id"]}`: `"items":[{"id":1}]`,
		`{"entity":"t","filter":"[to] in t.id","fields":["id"]}`:                                                                  `"items":[{"id":1}]`,
	} {
		if got := a.answersLike(b, "query", request); !strings.Contains(got, want) {
			t.Errorf("%s: want %s in\n%s", request, want, got)
		}
	}
}
