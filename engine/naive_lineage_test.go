package engine

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/ir"
)

// column is a field, a path or a defined name of some frame.
type column struct {
	in   *frame
	name string
}

// String names the column as the request's own entity would.
func (c column) String() string { return c.in.prefix + cmp.Or(c.in.defined[c.name].label, c.name) }

func (c column) stored() bool { return c.in.defined[c.name].node == nil }

// home returns the entity and the field that a stored column reads.
func (c column) home() (entity, field string) {
	steps, field := splitPath(c.name)
	if len(steps) > 0 {
		return "u", field
	}
	return c.in.entity, field
}

// acrossRows returns the aggregate or window that defines the column, or nil.
func (c column) acrossRows() *formula.Call {
	call, ok := c.in.defined[c.name].node.(*formula.Call)
	if !ok {
		return nil
	}
	if _, scalar := scalarTwins[call.Name]; scalar {
		return nil
	}
	return call
}

// steps lists the to-one steps that lead to a path or to a rollup's owner.
func (c column) steps() []string {
	if c.stored() {
		steps, _ := splitPath(c.name)
		return steps
	}
	return c.in.defined[c.name].via
}

// reworksOnePath reports whether a column is computed from one field of a partner, and nothing else.
func (c column) reworksOnePath() bool {
	inputs := slices.Compact(c.in.inputs(nameNode(c.name)))
	return !c.stored() && len(inputs) == 1 && inputs[0].stored() && len(inputs[0].steps()) > 0
}

// inScope lists a column's values: a stored one's in its own entity, whether or not a path leads to them.
func (n *naive) inScope(c column) (values []any) {
	rows, field := c.in.rows, c.name
	if c.stored() {
		var entity string
		entity, field = c.home()
		rows = n.tables[entity]
	}
	for _, r := range rows {
		values = append(values, r.cells[field].value)
	}
	return present(values)
}

// inputs lists the stored fields, aggregates and windows that scalar functions make a value from.
func (f *frame) inputs(node formula.Node) (inputs []column) {
	for _, name := range nodesOf[*formula.Name](node) {
		c := column{f, name.Text}
		if def := f.defined[c.name]; c.stored() || c.acrossRows() != nil {
			inputs = append(inputs, c)
		} else {
			inputs = append(inputs, def.in.inputs(def.node)...)
		}
	}
	return inputs
}

// amounts lists the inputs of a value but for those that it only tests.
func (f *frame) amounts(node formula.Node) (inputs []column) {
	if call, ok := node.(*formula.Call); ok && entryOf(call).Meaning != ir.Classifies {
		for _, arg := range call.Args {
			inputs = append(inputs, f.amounts(arg)...)
		}
	}
	if c := (column{f, nameOf(node)}); c.name != "" {
		if def := f.defined[c.name]; !c.stored() && c.acrossRows() == nil {
			return def.in.amounts(def.node)
		}
		return []column{c}
	}
	return inputs
}

// ancestors lists every column that has any bearing on a value.
func (f *frame) ancestors(node formula.Node) (all []column) {
	for _, name := range nodesOf[*formula.Name](node) {
		all = append(all, column{f, name.Text})
		if def, defined := f.defined[name.Text]; defined {
			all = append(all, def.in.ancestors(def.node)...)
		}
	}
	return all
}

// textsBehind lists the stored fields whose text reaches a value as text.
func (f *frame) textsBehind(node formula.Node) (texts []column) {
	if f.kindOf(node) != catalog.String {
		return nil
	}
	switch node := node.(type) {
	case *formula.Name:
		if def, defined := f.defined[node.Text]; defined {
			return def.in.textsBehind(def.node)
		}
		return []column{{f, node.Text}}
	case *formula.Call:
		for _, arg := range node.Args {
			texts = append(texts, f.textsBehind(arg)...)
		}
	}
	return texts
}

// grainOf returns "" for any call but startOf.
func grainOf(call *formula.Call) string {
	if call.Name != "startOf" {
		return ""
	}
	grain, _ := textOf(call.Args[1])
	return grain
}

// bucketing is a date and the grains that are applied to it, innermost first.
type bucketing struct {
	date   column
	grains []string
}

// dateBehind follows a value back through grains, as far as a stored field or some other function.
func (f *frame) dateBehind(node formula.Node) bucketing {
	switch node := node.(type) {
	case *formula.Name:
		if def, defined := f.defined[node.Text]; defined {
			if b := def.in.dateBehind(def.node); b.date.in != nil {
				return b
			}
		}
		return bucketing{date: column{f, node.Text}}
	case *formula.Call:
		if grain := grainOf(node); grain != "" {
			b := f.dateBehind(node.Args[0])
			b.grains = append(b.grains, grain)
			return b
		}
		if node.Name == "coalesce" && len(node.Args) == 2 {
			a, b := f.dateBehind(node.Args[0]), f.dateBehind(node.Args[1])
			if a.date == b.date && slices.Equal(a.grains, b.grains) {
				return a
			}
		}
	}
	return bucketing{}
}
