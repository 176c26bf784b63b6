package bind

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
)

// groupKey is an entry of groupBy, bound on the rows.
type groupKey struct {
	as string
	// tree is its formula, or nil if it has edges.
	tree formula.Node
	// all is its value in each row. So is ofRows, but null where a top makes isRest true.
	all, ofRows *ir.Value
	isRest      ir.Expr
	// binned, if it is a bin or a band, stands for the value that it bins.
	binned *ir.Key
	// headings are its values, if it is a pivot's.
	headings []heading
	// stated means that groupBy itself put it into buckets.
	stated bool
}

func (g *grouping) keyNames() []string {
	var names []string
	for _, key := range g.keys {
		names = append(names, key.as)
	}
	return names
}

// groupBy binds a key, and rewrites it as understood.
func (g *grouping) groupBy(by *query.Group, path string) error {
	base, err := g.keyBase(by, path)
	if err != nil {
		return err
	}
	key, e := &groupKey{as: by.As}, g.rows.env()
	if key.tree, err = lowerBuckets(*by, base, path); err != nil {
		return err
	}
	e.root, e.as = key.tree, by.As
	if key.ofRows, err = e.value(key.tree); err != nil {
		return err
	}
	if len(by.Edges) > 0 {
		if key.ofRows, err = g.bands(key.ofRows, by.Edges, base.At(), path+".edges"); err != nil {
			return err
		}
		key.binned, key.tree = g.identityOf(key.tree), nil
	}
	key.ofRows = funcs.Spanning(key.ofRows, by.From.Text(), by.To.Text())
	key.all = key.ofRows
	if call, ok := key.tree.(*formula.Call); ok && funcs.Named(call.Name).Name == "bin" {
		key.binned = g.identityOf(call.Args[0])
	}
	_, bare := key.tree.(*formula.Name)
	key.stated = !bare && funcs.AxisOf(key.ofRows) != nil
	g.keys = append(g.keys, key)
	g.rows.query.Repeatable = g.rows.query.Repeatable || !stable(key.ofRows)
	return nil
}

// keyBase returns a key's field or formula, and settles its name.
func (g *grouping) keyBase(by *query.Group, path string) (tree formula.Node, err error) {
	text := by.Formula
	if text == "" {
		tree = nameAt(by.Field, path+".field")
	} else if tree, err = parse(text, path, by.Field != ""); err != nil {
		return nil, err
	}
	if _, bare := tree.(*formula.Name); bare {
		v, err := g.rows.env().value(tree)
		if err != nil {
			return nil, err
		}
		if by.Formula == "" {
			by.Field = v.Name
		}
		if by.As == "" || by.As == v.Name {
			by.As = v.Name
			return tree, checkFree(by.As, path, g.keyNames())
		}
	}
	by.As, err = nameFormula(by.As, text, tree, path, g.keyNames())
	return tree, err
}

// identityOf returns nil unless a formula that has been bound is only a name.
func (g *grouping) identityOf(tree formula.Node) *ir.Key {
	name, plain := tree.(*formula.Name)
	if !plain {
		return nil
	}
	v, _ := g.rows.resolve(name.Text)
	return v.Identity
}

// lowerBuckets returns a key with its grain or its width as a formula.
func lowerBuckets(by query.Group, base formula.Node, path string) (formula.Node, error) {
	binned, banded := by.BinWidth.Text() != "", len(by.Edges) > 0
	switch {
	case binned && banded, by.Grain != "" && (binned || banded):
		return nil, catalog.Errorf(catalog.InvalidRequest, "A key takes one of grain, binWidth and edges").Fix("remove the others").At(path)
	case by.Grain != "":
		return opCall(by.Grain, path, base), oneOf(by.Grain, path+".grain", query.Grains()...)
	case binned:
		if _, ok := literal.ParseNumber(by.BinWidth.Text()); !ok {
			return nil, catalog.AsError(funcs.BadBinWidth()).At(path + ".binWidth")
		}
		return opCall("bin", path, base, lowerLiteral(by.BinWidth, path+".binWidth")), nil
	}
	return base, nil
}

func (g *grouping) bands(x *ir.Value, edges []query.Literal, at formula.Place, path string) (*ir.Value, error) {
	if !x.Kind().Numeric() {
		return nil, at.Blame(funcs.WrongType("bin", "a number", x))
	}
	if err := checkLength(len(edges), path); err != nil {
		return nil, err
	}
	texts := make([]string, len(edges))
	for i, edge := range edges {
		if _, err := g.rows.read(lowerLiteral(edge, ""), x.Expr.Type(), false); err != nil {
			return nil, catalog.AsError(err).At(index(path, i))
		}
		texts[i] = edge.Text()
	}
	compact := *x
	compact.Expr = g.rows.compact("part", x.Expr)
	v, refusal := funcs.Bands(g.rows.clock, &compact, texts)
	if refusal != nil {
		return nil, catalog.AsError(refusal.Cause).At(index(path, refusal.Argument))
	}
	return v, nil
}
