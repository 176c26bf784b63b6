package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

const narrowRole = `
roles:
  narrow:
    entities: [t, u]
    probe: true
    rowFilters:
      t: {field: b, operator: eq, value: true}
      u: {field: k, operator: lt, value: 3}
`

// inNarrowScope returns the rows that the narrow role can see.
func inNarrowScope(entity string, rows [][]*string) [][]*string {
	const b = 6
	return those(rows, func(row []*string) bool {
		return entity == "t" && row[b] != nil && *row[b] == "true" || entity == "u" && len(*row[0]) == 1 && *row[0] < "3"
	})
}

// twin returns rows that differ from the given ones only in what the narrow role can't see.
func (g *generator) twin(entity string, rows [][]*string) (twin [][]*string) {
	const i = 1
	twin = inNarrowScope(entity, rows)
	for n := 0; entity == "t" && n < len(twin); n++ {
		twin[n] = slices.Clone(twin[n])
		twin[n][i] = new(fmt.Sprint(g.Int64()))
	}
	for _, row := range slices.Concat(g.table(entity), g.table(entity)) { // so u's keys may repeat, out of scope
		if len(inNarrowScope(entity, [][]*string{row})) == 0 {
			twin = slices.Insert(twin, g.IntN(len(twin)+1), row)
		}
	}
	return twin
}

var idsAndTimes = regexp.MustCompile(`"(time|snapshot)":"[0-9a-f:TZ.-]{12,}"|"durationMs":[\d.]+`)

func TestWhatARoleCannotSeeChangesNothing(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			g, config := &generator{Rand: rand.New(rand.NewPCG(seed, 4)), formulas: 40}, randomConfig("fields: {i: {sensitivity: sensitive}}", "")+narrowRole
			a, b := newFixture(t).config(config).reopened(Options{Role: "narrow"}), newFixture(t).config(config).reopened(Options{Role: "narrow"})
			for _, entity := range []string{"t", "u", "t", "u"} {
				rows := g.table(entity)
				a.loadRows(entity, rows)
				b.loadRows(entity, g.twin(entity, rows))
			}
			a.csv("hidden", "x\n1\n")
			b.csv("concealed", "y\n2\n3\n")
			requests := [][2]string{{"list", `{}`}, {"compare", `{"entity":"t","key":["k","at","s"]}`}}
			for _, entity := range []string{"t", "u", "hidden"} {
				for _, tool := range []string{"describe", "query", "aggregate", "compare", "check"} {
					requests = append(requests, [2]string{tool, `{"entity":"` + entity + `"}`})
				}
			}
			for range 20 {
				requests = append(requests, [2]string{"query", string(must(result.Encode(g.rows()))(t))}, [2]string{"aggregate", string(must(result.Encode(g.groups()))(t))})
			}
			answered, blur := 0, func(text []byte) string { return idsAndTimes.ReplaceAllString(steady(text), "") }
			for _, r := range requests {
				if x, y := blur(a.text(r[0], r[1])), blur(b.text(r[0], r[1])); x != y {
					t.Errorf("%s:\n%s\n%s", r, x, y)
				} else if !strings.HasPrefix(x, `{"error"`) {
					answered++
				}
			}
			if blur(a.usageLog()) != blur(b.usageLog()) || answered < len(requests)/2 {
				t.Errorf("%d requests were answered, and logged as\n%s\n%s", answered, a.usageLog(), b.usageLog())
			}
		})
	}
}

func (f *fixture) usageLog() (text []byte) {
	for _, path := range must(filepath.Glob(filepath.Join(f.dir, "usage", "*")))(f.t) {
		text = append(text, must(os.ReadFile(path))(f.t)...)
	}
	return text
}

const peopleCSV = "id,name,contact,password,region\n1,Ada,ada@example.com,hunter2,EU\n2,Bo,bo@example.com,letmein,US\n3,Cy,cy@example.com,qwerty,EU\n"

func TestWithheldFieldsAreRefusedEverywhere(t *testing.T) {
	f := newFixture(t).csv("people", peopleCSV, "visits", "visit,personId\n1,1\n2,1\n").csv("people", peopleCSV)
	for tool, arguments := range map[string][]string{
		"describe": {`"fields":["CONTACT"]`},
		"compare":  {`"key":["contact"]`, `"fields":["password"]`},
		"query": {
			`"fields":["contact"]`, `"orderBy":[{"field":"contact"}]`, `"filter":{"field":"name","operator":"eq","otherField":"contact"}`, `"topPer":{"by":"password"}`,
			`"compute":[{"as":"n","op":"length","args":["contact"]}]`, `"compute":[{"as":"n","op":"count","per":["contact"]}]`,
			`"rollups":[{"as":"n","relationship":"visits","function":"max","field":"people.contact"}]`,
		},
		"aggregate": {`"groupBy":[{"field":"contact"}]`, `"measures":[{"function":"count","where":[{"field":"password","operator":"isNull"}]}]`, `"having":[{"field":"contact","operator":"isNull"}]`},
	} {
		for _, argument := range arguments {
			f.refused(catalog.RedactedField, tool, `{"entity":"people",`+argument+`}`)
		}
	}
	owner := f.reopened(Options{Role: catalog.OwnerRole})
	owner.ask("query", `{"entity":"people","fields":["contact"]}`)
	owner.refused(catalog.RedactedField, "query", `{"entity":"people","fields":["password"]}`)
}

func TestAPolicyEditAppliesAtOnce(t *testing.T) {
	f := newFixture(t).csv("people", peopleCSV)
	request := `{"entity":"people","pageSize":1}`
	second := f.ask("query", with(request, "pageToken", *f.ask("query", request).NextPageToken)) // the third page is now held
	third := with(request, "pageToken", *second.NextPageToken)
	f.config("roles: {default: {rowFilters: {people: {field: region, operator: eq, value: US}}}}").refused(catalog.InvalidPageToken, "query", third)
	if r := f.ask("query", request); r.Total != 1 {
		t.Errorf("got %s", r.text)
	}
	f.config("entities: {people: {fields: {name: {sensitivity: secret}}}}").refused(catalog.InvalidPageToken, "query", third)
	f.config("roles: {default: {entities: []}}").refused(catalog.UnknownEntity, "query", request)
	f.config("roles: {default: {reveal: [people.contact]}}").ask("query", `{"entity":"people","fields":["contact"]}`)
}

func TestPolicyFailsClosed(t *testing.T) {
	f := newFixture(t).csv("people", peopleCSV)
	for config, code := range map[string]catalog.Code{
		"entities: {people: {fields: {nam: {sensitivity: secret}}}}":                          catalog.BadConfig,
		"entities: {people: {fields: {name: {sensitivity: private}}}}":                        catalog.BadConfig,
		"roles: {default: {rowFilters: {people: }}}":                                          catalog.BadConfig,
		"roles: {default: {rowFilters: {people: {all: []}}}}":                                 catalog.BadConfig,
		"roles: {default: {rowFilters: {people: {field: region, op: eq, value: EU}}}}":        catalog.BadConfig,
		"roles: {default: {rowFilters: {people: {field: country, operator: eq, value: EU}}}}": catalog.Forbidden,
		"roles: {default: {rowFilters: {people: {field: id, operator: eq, value: Narnia}}}}":  catalog.Forbidden,
		"roles: {default: {rowFilters: {PEOPLE: {field: country, operator: eq, value: EU}}}}": catalog.Forbidden,
	} {
		for _, tool := range []string{"describe", "query", "aggregate"} {
			f.config(config).refused(code, tool, `{"entity":"people"}`)
		}
	}
	f.config("").reopened(Options{Role: "ghost"}).refused(catalog.Forbidden, "list", `{}`)
}

func TestAFieldKeepsItsStrictestClass(t *testing.T) {
	f := newFixture(t).csv("t", "id,contact\n1,none yet\n").csv("t", "id,contact\n1,ada@example.com\n").csv("t", "id\n1\n").csv("t", "id,contact\n1,none again\n")
	history := must(f.Snapshots(t.Context(), "t"))(t)
	for _, i := range []int{0, 3} {
		f.refused(catalog.RedactedField, "query", with(`{"entity":"t","fields":["contact"]}`, "asOf", history.Snapshots[i].SnapshotID))
	}
	f.config("entities: {t: {fields: {contact: {sensitivity: public}}}}").ask("query", `{"entity":"t","fields":["contact"]}`)
}

func TestTheLogHoldsNoValue(t *testing.T) {
	f := newFixture(t).csv("people", peopleCSV)
	f.ask("query", `{"entity":"people","filter":{"field":"name","operator":"eq","value":"Ada"}}`)
	f.try("query", `{"entity":"people","filter":{"field":"Ada","operator":"Ada","value":"name"}}`)
	f.try("query", `{"entity":"Ada"}`)
	f.try("query", `{"Ada":1}`)
	if log := string(f.usageLog()); strings.Contains(log, "Ada") || strings.Count(log, "\n") != 4 || !strings.Contains(log, `"filter":[{"field":"name","operator":"eq"}],"pageSize":20,"returned":1,"total":1`) {
		t.Errorf("logged %s", log)
	}
	check(t, os.RemoveAll(filepath.Join(f.dir, "usage")))
	check(t, os.WriteFile(filepath.Join(f.dir, "usage"), nil, 0o600))
	f.ask("query", `{"entity":"people"}`)
}
