package bind

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// find returns the key, measure or derived value that a name means, or nil.
func (g *grouping) find(name string) *ir.Value {
	if i := catalog.Match(g.defined, nameOf, name); i >= 0 {
		return g.defined[i]
	}
	return renamed(g.Keys, name)
}

func (g *grouping) knows(name string) bool { return g.find(name) != nil || g.rows.knows(name) }

func (g *grouping) resolve(name string) (*ir.Value, error) {
	if v := cmp.Or(g.find(name), g.writtenAs(&formula.Name{Text: name}, false)); v != nil {
		return v, nil
	}
	if _, err := g.rows.root.Field(name); err != nil && err.Code == catalog.RedactedField {
		return nil, err
	}
	err := catalog.Errorf(catalog.UnknownField, "%s is not a group key, a measure or a derived value", catalog.Quote(name))
	if d := g.rows.root.definition(name); d != nil && d.Kind == catalog.NamedMeasure {
		return nil, err.Fix("it is a measure of %s, so add it to %s", catalog.Quote(g.rows.root.Name), message.Measures).Suggest(name, ir.Names(g.defined))
	}
	if g.ofMeasures && g.rows.knows(name) {
		err = catalog.Errorf(catalog.UnknownField, "%s belongs to each row, and a measure has one value for the group", catalog.Quote(name)).
			Fix("put it inside an aggregate, such as sum or max, or add it to %s", message.GroupBy)
	}
	choices := ir.Names(g.defined)
	if g.ofMeasures {
		choices = append(choices, slices.DeleteFunc(g.rows.root.definedNames(catalog.NamedMeasure), func(have string) bool { return g.find(have) != nil })...)
	}
	return nil, err.Suggest(name, choices)
}

// writtenAs returns the key whose formula a part of another repeats, as one may in
// SQL, or nil. If measures is true it may be a measure, where that can mean nothing else.
func (g *grouping) writtenAs(node formula.Node, measures bool) *ir.Value {
	if _, constant := node.(*formula.Constant); constant {
		return nil
	}
	for i, key := range g.keys {
		if key.tree != nil && formula.Equal(key.tree, node) {
			return g.Keys[i]
		}
	}
	for _, m := range g.measures {
		if measures && formula.Equal(m.tree, node) && g.readsRows(node) {
			return g.find(m.applied.As)
		}
	}
	return nil
}

// readsRows reports whether a formula has a name that the groups lack.
func (g *grouping) readsRows(node formula.Node) bool {
	if name, ok := node.(*formula.Name); ok {
		return g.find(name.Text) == nil
	}
	return slices.ContainsFunc(formula.Children(node), g.readsRows)
}

// lowerDerive returns an entry of derive as a formula, and settles its name.
func (g *grouping) lowerDerive(req *query.Derive, path string) (tree formula.Node, err error) {
	taken := ir.Names(g.defined)
	if req.Formula != "" {
		if tree, err = parse(req.Formula, path, req.Op != "" || len(req.Args)+len(req.Per) > 0); err != nil {
			return nil, err
		}
		req.As, err = nameFormula(req.As, req.Formula, tree, path, taken)
		return tree, err
	}
	ops := slices.Concat(query.GroupOps(), query.RowOps(), query.Grains())
	if err := cmp.Or(needsFormula(req.Op == "", path), oneOf(req.Op, path+".op", ops...), checkAs(req.As, path, taken)); err != nil {
		return nil, err
	}
	if len(req.Per) > 0 && !slices.Contains(query.GroupOps(), req.Op) {
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s works on one group, so it takes no per", req.Op).Fix("remove it").At(path + ".per")
	}
	return g.env().lowerOp(*req, path)
}
