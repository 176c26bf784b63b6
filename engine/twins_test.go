package engine

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/query"
)

func hasTwin(f *funcs.Func) bool {
	switch f.Group {
	case funcs.Aggregates:
		return aggregateTwins[f.Name].apply != nil
	case funcs.Windows:
		return windowTwins[f.Name].apply != nil
	default:
		return scalarTwins[f.Name].apply != nil
	}
}

// callsPerRequest are few enough for all their notices to be listed.
const callsPerRequest = 6

func TestEachFunctionAgreesWithItsNaiveTwin(t *testing.T) {
	t.Parallel()
	g := &generator{Rand: rand.New(rand.NewPCG(*seed, 7))}
	f := newFixture(t).config(randomConfig("", ""))
	tables := map[string][][]*string{"t": g.tableOf("t", 25, 15), "u": g.tableOf("u", 6, 15)}
	for entity, rows := range tables {
		f.loadRows(entity, rows, doubtfulField)
	}
	for _, function := range funcs.All() {
		if !hasTwin(function) {
			t.Fatalf("%s has no twin in the naive evaluator", function.Name)
		}
	}
	for _, function := range funcs.All() {
		compared := 0
		for try := 0; try < 10+*cases/defaultCases && compared < max(1, *cases/defaultCases); try++ {
			if f.agreesOnAValue(newNaive(tables), g.callsOf(function)) {
				compared++
			}
		}
		if compared == 0 {
			t.Errorf("no value of %s was compared", function.Name)
		}
	}
}

// callsOf returns a request that shows some calls of a function, if the generator can make any.
func (g *generator) callsOf(function *funcs.Func) query.Rows {
	req := query.Rows{Selection: g.dating("t"), Paging: query.Paging{PageSize: 500}}
	for try := 0; try < 100 && len(req.Compute) < callsPerRequest; try++ {
		if call := g.call(scope{names: schemas["t"], aggregates: !function.Scalar()}, function, oneOf(g, 0, 0, 1)); call.kind != "" {
			req.Fields = append(req.Fields, g.newName())
			req.Compute = append(req.Compute, query.Compute{Derive: query.Derive{As: req.Fields[len(req.Compute)], Formula: call.text}})
		}
	}
	return req
}

// agreesOnAValue reports whether anything but nulls was compared.
func (f *fixture) agreesOnAValue(n *naive, req query.Rows) bool {
	items := n.rows(req)
	return f.agrees(n.answer("query", req, items)) && slices.ContainsFunc(items, func(item *record) bool {
		return slices.ContainsFunc(req.Fields, func(name string) bool { return item.cells[name].value != nil })
	})
}

func TestRandomRequestsCallEveryFunction(t *testing.T) {
	t.Parallel()
	g, called := &generator{Rand: rand.New(rand.NewPCG(0, 8)), formulas: 80}, map[string]bool{}
	for range 1000 {
		s, _ := g.selection()
		for _, c := range s.Compute {
			for _, call := range nodesOf[*formula.Call](lowerCompute(c)) {
				called[call.Name] = true
			}
		}
	}
	for _, f := range funcs.All() {
		if !called[f.Name] {
			t.Errorf("no random request calls %s", f.Name)
		}
	}
}
