package bind

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
)

// maxParts bounds the names, constants and calls of all of a request's formulas.
const maxParts = 5000

// level is where names are looked up: among rows, or among groups.
type level interface {
	resolve(name string) (*ir.Value, error)
	// knows reports whether a name would resolve, or be withheld. It follows no path.
	knows(name string) bool
}

// env is the place where a formula stands.
type env struct {
	*binder
	frame *Frame
	level level
	// reached is true of the rows for which the formula's value is needed.
	reached ir.Expr
	// given holds the parts of the formula that already have their values: a measure's aggregates.
	given map[formula.Node]*ir.Value
	// inside, if not nil, is the aggregate of a measure or rollup that the formula is an argument of.
	inside *formula.Call
	// root is the whole formula, if it has a name, and as that name.
	root formula.Node
	as   string
}

func nameAt(name, path string) *formula.Name {
	return &formula.Name{Place: formula.Place{Path: path}, Text: name}
}

// names resolves a list of names, leaving out any that repeat.
func (e env) names(list []string, path string) ([]*ir.Value, error) {
	if err := checkLength(len(list), path); err != nil {
		return nil, err
	}
	var values []*ir.Value
	for i, name := range list {
		v, err := e.value(nameAt(name, index(path, i)))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values, nil
}

// define binds a formula, and gives its value a name in the frame.
func (e env) define(tree formula.Node, as string) (*ir.Value, error) {
	e.root, e.as = tree, as
	v, err := e.value(tree)
	if err != nil {
		return nil, err
	}
	if _, borrowed := tree.(*formula.Name); borrowed {
		v = new(*v)
	}
	e.frame.define(v, as)
	return v, nil
}

// textOf returns the name of a part of a formula.
func (e env) textOf(node formula.Node) string {
	if node == e.root {
		return e.as
	}
	if constant, ok := node.(*formula.Constant); ok && constant.Form != formula.Null {
		return constant.Text
	}
	return catalog.Shorten(formula.Print(node), maxNameBytes)
}

// value binds a formula.
func (e env) value(node formula.Node) (*ir.Value, error) {
	if e.spent.parts++; e.spent.parts > maxParts {
		err := catalog.Errorf(catalog.LimitExceeded, "A request's formulas may have %d parts in all", maxParts).Fix("split the request")
		return nil, node.At().Blame(err)
	}
	if name, ok := node.(*formula.Name); ok {
		return e.nameOrMeasure(name)
	}
	if g, ok := e.level.(*grouping); ok && e.given[node] == nil {
		if v := g.writtenAs(node, e.given == nil); v != nil {
			return borrowed(v), nil
		}
	}
	v, err := e.unnamed(node)
	if err != nil {
		return nil, err
	}
	e.frame.label(v, e.textOf(node))
	v.Unit = cmp.Or(e.homes[node].unit, v.Unit)
	return v, nil
}

func (e env) nameOrMeasure(n *formula.Name) (*ir.Value, error) {
	tree, err := e.measureNamed(n)
	switch {
	case err != nil:
		return nil, err
	case tree == nil:
		return e.name(n)
	}
	e.root, e.as = tree, n.Text
	return e.operand(tree)
}

func (e env) unnamed(node formula.Node) (*ir.Value, error) {
	if v := e.given[node]; v != nil {
		return v, nil
	}
	switch n := node.(type) {
	case *formula.Constant:
		return e.constant(n)
	case *formula.Call:
		return e.call(n)
	default:
		return e.truth(n)
	}
}

func (e env) name(n *formula.Name) (*ir.Value, error) {
	if n.Text == "" {
		return nil, n.Blame(catalog.Errorf(catalog.InvalidRequest, "A field's name is required here."))
	}
	resolve := e.level.resolve
	if h, written := e.homes[n]; written {
		resolve = h.resolve
	}
	v, err := resolve(n.Text)
	if err != nil {
		return nil, n.Blame(err)
	}
	e.touch(v)
	if e.filtering != "" {
		e.resolved = append(e.resolved, v)
	}
	if n.Position == 0 {
		e.spelled[n.Path] = v.Name
	}
	return v, nil
}

// borrowed returns a value that has a name of its own as part of another. Its item
// says why it is null and what it skipped, so the other does not.
func borrowed(v *ir.Value) *ir.Value {
	plain := *v
	plain.Why, plain.Skipped = nil, nil
	return &plain
}

// operand binds part of a formula, in a form that is small enough to repeat.
func (e env) operand(node formula.Node) (*ir.Value, error) {
	v, err := e.value(node)
	if err != nil {
		return nil, err
	}
	if _, named := node.(*formula.Name); named {
		return borrowed(v), nil
	}
	if err := e.checkInPair(node, v); err != nil {
		return nil, err
	}
	v.Expr, v.Flaws = e.frame.compact("part", v.Expr), v.Flaws.Through(e.frame.compact)
	v.Why, v.Skipped = e.frame.compact("why", v.Why), e.frame.compact("skipped", v.Skipped)
	return v, nil
}

func (e env) constant(n *formula.Constant) (*ir.Value, error) {
	switch n.Form {
	case formula.Null:
		return ir.Constant(ir.Null(ir.Text)), nil
	case formula.Boolean:
		return ir.Constant(ir.Const{Text: n.Text, Of: ir.Boolean}), nil
	case formula.Number, formula.JSONNumber:
		number, ok := literal.Number(n.Text)
		if !ok {
			return nil, n.Blame(literal.Unreadable(n.Text, "a number that a float can hold"))
		}
		return ir.Constant(number), nil
	default:
		return ir.Constant(literal.Text(n.Text)), e.checkQuotes(n)
	}
}

// checkQuotes refuses text in double quotes that could be a name.
func (e env) checkQuotes(n *formula.Constant) error {
	if n.Form != formula.DoubleQuoted || !e.level.knows(n.Text) {
		return nil
	}
	asText := formula.Print(&formula.Constant{Form: formula.Text, Text: n.Text})
	return n.Blame(catalog.Errorf(catalog.InvalidRequest, "%s could be a name or text", catalog.Quote(n.Text)).
		Fix("write [%s] for the name, or %s for the text", n.Text, asText))
}
