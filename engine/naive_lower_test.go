package engine

import (
	"fmt"
	"slices"

	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
)

func nameNode(text string) formula.Node { return &formula.Name{Text: text} }

func nameNodes(texts []string) (nodes []formula.Node) {
	for _, text := range texts {
		nodes = append(nodes, nameNode(text))
	}
	return nodes
}

func numberNode(l query.Literal) formula.Node {
	return &formula.Constant{Form: formula.Number, Text: l.Text()}
}

func textNode(text string) formula.Node { return &formula.Constant{Form: formula.Text, Text: text} }

func parsed(text, path string) formula.Node {
	tree, err := formula.Parse(text, path+".formula")
	if err != nil {
		panic(fmt.Sprint(text, ": ", err))
	}
	return tree
}

// lowerFilter returns nil for a filter that says nothing.
func lowerFilter(f query.Filter, path string) formula.Node {
	switch {
	case f.IsZero():
		return nil
	case f.Formula != "":
		return parsed(f.Formula, path)
	case f.Any != nil:
		return lowerTerms(f.Any, true, path+".any")
	case f.All != nil:
		return lowerTerms(f.All, false, path+".all")
	}
	c := &formula.Comparison{Place: formula.Place{Path: path}, Operator: f.Operator, Left: nameNode(f.Field)}
	if f.OtherField != "" {
		c.Right = append(c.Right, nameNode(f.OtherField))
	}
	if !f.Value.IsNull() {
		c.Right = append(c.Right, textNode(f.Value.Text()))
	}
	for _, l := range f.Values {
		c.Right = append(c.Right, textNode(l.Text()))
	}
	return c
}

func lowerTerms(filters []query.Filter, anyOne bool, path string) formula.Node {
	logic := &formula.Logic{Any: anyOne}
	for i, f := range filters {
		if term := lowerFilter(f, fmt.Sprintf("%s[%d]", path, i)); term != nil {
			logic.Terms = append(logic.Terms, term)
		}
	}
	if logic.Terms == nil {
		return nil
	}
	return logic
}

// cycles are the grains that give a number, with their names in a formula.
var cycles = map[query.Op]string{"monthOfYear": "month", "dayOfWeek": "dayOfWeek", "hourOfDay": "hour"}

func lowerOp(op query.Op, args ...formula.Node) *formula.Call {
	switch {
	case cycles[op] != "":
		return &formula.Call{Name: cycles[op], Args: args}
	case slices.Contains(query.Grains(), op):
		return &formula.Call{Name: "startOf", Args: append(args, textNode(string(op)))}
	}
	return &formula.Call{Name: string(op), Args: args}
}

func lowerDerive(d query.Derive) formula.Node { return lowerCompute(query.Compute{Derive: d}) }

// lowerCompute takes every constant for a number, as the structured random requests have no others.
func lowerCompute(c query.Compute) formula.Node {
	if c.Formula != "" {
		return parsed(c.Formula, "")
	}
	var args []formula.Node
	for _, arg := range c.Args {
		if arg.Name != "" {
			args = append(args, nameNode(arg.Name))
		} else {
			args = append(args, numberNode(arg.Value))
		}
	}
	call := lowerOp(c.Op, args...)
	call.Per = nameNodes(c.Per)
	if !c.Fraction.IsNull() {
		call.Args = append(call.Args, numberNode(c.Fraction))
	}
	call.Where = lowerTerms(c.Where, false, "where")
	return call
}

func lowerMeasure(m query.Measure) formula.Node {
	c := query.Compute{Derive: query.Derive{Formula: m.Formula, Op: m.Function}, Fraction: m.Fraction, Where: m.Where}
	if m.Field != "" {
		c.Args = []query.Arg{{Name: m.Field}}
	}
	return lowerCompute(c)
}

func lowerKey(g query.Group) formula.Node {
	x := nameNode(g.Field)
	switch {
	case g.Formula != "":
		return parsed(g.Formula, "")
	case g.Grain != "":
		return lowerOp(g.Grain, x)
	case !g.BinWidth.IsNull():
		return lowerOp("bin", x, numberNode(g.BinWidth))
	case g.Edges != nil:
		band := lowerOp("band", x)
		for _, edge := range g.Edges {
			band.Args = append(band.Args, numberNode(edge))
		}
		return band
	}
	return x
}

func lowerOrders(orders ...query.Order) (by []formula.Order) {
	for _, o := range orders {
		by = append(by, formula.Order{Node: nameNode(o.Field), Descending: o.Direction == query.Descending})
	}
	return by
}
