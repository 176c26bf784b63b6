package engine

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/query"
)

// writes reports whether the next part of a request is to be a formula.
func (g *generator) writes() bool { return g.formulas > 0 && g.chance(g.formulas) }

// whole returns the first term that will do, as it was made or with only the parentheses that it needs.
func (g *generator) whole(try func() term) term {
	for {
		t := try()
		if t.kind == "" || !t.varies || len(t.text) > 600 {
			continue
		}
		if g.chance(50) {
			t.text = formula.Print(parsed(t.text, ""))
		}
		return t
	}
}

// named returns a formula and its new name. Floats and json are then only shown.
func (g *generator) named(try func() term) (string, name) {
	t := g.whole(try)
	return t.text, name{text: g.newName(), kind: t.kind, fuzzy: t.kind == catalog.Float || t.kind == catalog.JSON}
}

func (g *generator) anyTerm(s scope, groups ...funcs.Group) term {
	depth := oneOf(g, 0, 1, 1, 2)
	if groups == nil && g.chance(8) {
		return g.condition(s, depth)
	}
	return g.call(s, g.function(s, wish{accepts: anyKind}, groups...), depth)
}

func (g *generator) formulaFilter(s scope) query.Filter {
	return query.Filter{Formula: g.whole(func() term { return g.condition(s, oneOf(g, 0, 0, 1, 2)) }).text}
}

// formulaDerive serves for compute too.
func (g *generator) formulaDerive(s scope) (query.Derive, name) {
	text, made := g.named(func() term {
		if g.chance(20) || s.ofGroups && g.chance(50) {
			return g.anyTerm(s, funcs.Windows)
		}
		return g.anyTerm(s)
	})
	return query.Derive{As: made.text, Formula: text}, made
}

// formulaMeasure serves for rollups too.
func (g *generator) formulaMeasure(s scope) (query.Measure, name) {
	text, made := g.named(func() term {
		t := g.anyTerm(s, oneOf(g, nil, []funcs.Group{funcs.Aggregates})...)
		if t.kind == "" || !slices.ContainsFunc(nodesOf[*formula.Call](parsed(t.text, "")), isAggregate) {
			return term{}
		}
		return t
	})
	return query.Measure{As: made.text, Formula: text}, made
}

func (g *generator) formulaKey(in []name) (query.Group, name) {
	text, made := g.named(func() term {
		s := scope{names: in, aggregates: g.chance(20), windows: g.chance(20)}
		t := g.anyTerm(s)
		if g.chance(35) {
			t = g.call(s, funcs.Named(oneOf(g, "startOf", "year", "formatDate")), oneOf(g, 0, 0, 1))
		}
		if !(wish{accepts: notJSON}).metBy(t) || nodesOf[*formula.Name](parsed(t.text, "")) == nil {
			return term{}
		}
		return t
	})
	return query.Group{As: made.text, Formula: text}, made
}

func overGroups(out []name, keys int) scope {
	return scope{names: out, aggregates: true, windows: true, ofGroups: true, keys: out[:keys]}
}

// overMembers is the scope of a measure.
func overMembers(out []name, keys int, in []name) scope {
	s := overGroups(out, keys)
	s.members = in
	return s
}
