package engine

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

const namedPerStore = 12

var namedCases = flag.Int("named", namedPerStore, "how many random requests to ask both written out and through candor.yaml")

func TestDefinitionsAnswerAsIfWrittenOut(t *testing.T) {
	askBothWays(t, 7, func(g *generator, _ map[string][][]*string) (tool string, written, named any, config string) {
		for g.formulas = 70; ; {
			req, d := g.groups(), definer{}
			moved := req
			moved.Selection = d.selection(req.Selection, asJSON(req))
			moved.Measures = mapped(req.Measures, func(m query.Measure) query.Measure { return d.measure(req.Entity, m) })
			tool, written, named = "aggregate", req, moved
			if g.chance(35) {
				rows := g.rows()
				d = definer{}
				tool, written, named = "query", rows, query.Rows{Selection: d.selection(rows.Selection, asJSON(rows)), Fields: rows.Fields, Paging: rows.Paging}
			}
			if len(d) > 0 {
				return tool, written, named, randomConfig(d.settings("t"), d.settings("u"))
			}
		}
	})
}

func TestViewsAnswerAsIfWrittenOut(t *testing.T) {
	askBothWays(t, 8, func(g *generator, tables map[string][][]*string) (tool string, written, named any, config string) {
		p := g.staged(tables, "")
		for len(p.stages) == 1 {
			p = g.staged(tables, "")
		}
		tool, written = p.request()
		var request map[string]json.RawMessage
		var entries []map[string]json.RawMessage
		check(t, json.Unmarshal([]byte(asJSON(written)), &request))
		check(t, json.Unmarshal(request["with"], &entries))
		views := map[string]any{}
		for _, entry := range entries {
			views[unquoted(string(entry["as"]))] = entry
			delete(entry, "as")
		}
		delete(request, "with")
		return tool, written, request, randomConfig("", "") + "views: " + asJSON(views)
	})
}

func askBothWays(t *testing.T, stream uint64, next func(*generator, map[string][][]*string) (tool string, written, named any, config string)) {
	t.Parallel()
	for store := range uint64(*namedCases / namedPerStore) {
		t.Run(fmt.Sprint(*seed+store), func(t *testing.T) {
			t.Parallel()
			g := &generator{Rand: rand.New(rand.NewPCG(*seed+store, stream))}
			f, tables, answered := newFixture(t), map[string][][]*string{}, 0
			for _, entity := range []string{"t", "u"} {
				tables[entity] = g.tableOf(entity, oneOf(g, 6, 12), oneOf(g, 0, 20, 50))
				f.loadRows(entity, tables[entity], doubtfulField)
			}
			const limits = "\nlimits: {maxResponseBytes: 1000000}"
			for range namedPerStore {
				tool, written, named, config := next(g, tables)
				want := f.config(randomConfig("", "")+limits).try(tool, asJSON(written))
				if want.Error != nil {
					continue
				}
				answered++
				if got := f.config(config+limits).try(tool, asJSON(named)); got.Error != nil {
					t.Errorf("%s%s\n%v", asJSON(named), config, got.Error)
				} else if got, want := got.substance(got), want.substance(got); !slices.Equal(got, want) {
					lacks := func(lines []string) func(string) bool {
						return func(line string) bool { return !slices.Contains(lines, line) }
					}
					t.Errorf("%s%s\ngives %q\nand written out %q", asJSON(named), config, those(got, lacks(want)), those(want, lacks(got)))
				}
			}
			if answered < namedPerStore/3 {
				t.Errorf("only %d answers were compared", answered)
			}
		})
	}
}

func asJSON(v any) string {
	text, _ := result.Encode(v)
	return string(text)
}

var longFloat = regexp.MustCompile(`(\.\d{6})\d{4,}`)

// substance lists the items, and the notices without their places. An entry counts only if another reply has read it too, as a view is bound only if it is used.
func (r reply) substance(other reply) []string {
	var notices []string
	for _, n := range r.Notices {
		if n.In == "" || strings.Contains(string(other.text), `{"as":"`+n.In+`","entityRows"`) {
			n.Conditions = nil
			notices = append(notices, n.In+" "+factOf(n))
		}
	}
	slices.Sort(notices)
	return slices.Concat([]string{fmt.Sprint(r.Total)}, strings.Split(longFloat.ReplaceAllString(r.items(), "$1"), "\n"), slices.Compact(notices))
}

// definer moves the formulas of a request into definitions, which it keeps by entity and section.
type definer map[[2]string]map[string]any

// define reports false for a formula that needs a name that only the request has.
func (d definer) define(entity, section, name, text string) bool {
	foreign := func(n *formula.Name) bool {
		return isDefinedName(n.Text) && d[[2]string{entity, "fields"}][n.Text] == nil
	}
	if text == "" || slices.ContainsFunc(nodesOf[*formula.Name](parsed(text, "")), foreign) {
		return false
	}
	key := [2]string{entity, section}
	if d[key] == nil {
		d[key] = map[string]any{}
	}
	d[key][name] = map[string]string{"formula": text}
	return true
}

// selection leaves a computed value in place if the request never uses it: it draws notices all the same, and a named field would not.
func (d definer) selection(s query.Selection, request string) query.Selection {
	s.Rollups = mapped(s.Rollups, func(r query.Rollup) query.Rollup {
		r.Measure = d.measure("t", r.Measure)
		return r
	})
	s.Compute = those(s.Compute, func(c query.Compute) bool {
		mentions := regexp.MustCompile(`\b`+c.As+`\b`).FindAllString(request, -1)
		return len(mentions) == 1 || !d.define(s.Entity, "fields", c.As, c.Formula)
	})
	if d.define(s.Entity, "filters", "kept", s.Filter.Formula) {
		s.Filter = query.Filter{Formula: "kept"}
	}
	return s
}

func (d definer) measure(entity string, m query.Measure) query.Measure {
	if d.define(entity, "measures", "m"+m.As, m.Formula) {
		m.Formula = "m" + m.As
	}
	return m
}

func (d definer) settings(entity string) (yaml string) {
	for _, section := range []string{"fields", "filters", "measures"} {
		if named := d[[2]string{entity, section}]; named != nil {
			yaml += section + ": " + asJSON(named) + ", "
		}
	}
	return yaml
}
