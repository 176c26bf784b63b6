package engine

import (
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
)

// cursor is the row or group for which a formula is worked out.
type cursor struct {
	in  *frame
	row *record
	// membersIn is set in a measure or a rollup, whose aggregates cover the members.
	membersIn *frame
	members   []*record
}

func (n *naive) eval(at cursor, node formula.Node) cell {
	switch node := node.(type) {
	case *formula.Name:
		return n.lookUp(at.row, node.Text)
	case *formula.Constant:
		return cellOf(constantValue(node))
	case *formula.Call:
		return n.call(at, node)
	}
	return cell{value: n.holds(at, node)}
}

func (n *naive) valueOf(in *frame, r *record, node formula.Node) any {
	return n.eval(cursor{in: in, row: r}, node).value
}

func (n *naive) values(at cursor, nodes []formula.Node) (values []any) {
	for _, node := range nodes {
		values = append(values, n.eval(at, node).value)
	}
	return values
}

func constantValue(c *formula.Constant) any {
	switch c.Form {
	case formula.Null:
		return nil
	case formula.Boolean:
		return parse(catalog.Boolean, c.Text)
	case formula.Number, formula.JSONNumber:
		return parse(catalog.Decimal, c.Text)
	default:
		return c.Text
	}
}

// cellOf holds what a function returned.
func cellOf(v any) cell {
	switch v := v.(type) {
	case nil:
		return cell{why: "nullInput"}
	case null:
		return cell{why: string(v)}
	}
	return cell{value: v}
}

func (n *naive) call(at cursor, call *formula.Call) cell {
	if twin, ok := aggregateTwins[call.Name]; ok {
		return n.aggregate(at, call, twin)
	}
	if twin, ok := windowTwins[call.Name]; ok {
		return cellOf(twin.apply(n, n.windowAt(at, call)))
	}
	twin, ok := scalarTwins[call.Name]
	if !ok {
		panic(fmt.Sprintf("%s has no twin in the naive evaluator", call.Name))
	}
	args := n.values(at, call.Args)
	if slices.Contains(args, nil) && !twin.takesNull {
		return cellOf(nil)
	}
	return cellOf(twin.apply(n, args))
}

func (n *naive) aggregate(at cursor, call *formula.Call, twin aggregateTwin) cell {
	in, rows := at.membersIn, at.members
	if in == nil {
		in, rows = at.in, n.peers(at.in, at.in.rows, at.row, call.Per)
	}
	rows = n.passing(in, rows, call.Where)
	var taken []*record
	var values, settings []any
	for _, r := range n.sorted(in, rows, call.By) {
		args := []any{true} // a count of rows
		if len(call.Args) > 0 {
			args = n.values(cursor{in: in, row: r}, call.Args)
		}
		if args[0] != nil {
			taken, values, settings = append(taken, r), append(values, args[0]), args[1:]
		}
	}
	n.intakes = append(n.intakes, intake{call, in, taken})
	var c cell
	switch {
	case len(values) > 0:
		c = cellOf(twin.apply(n, values, settings))
	case twin.counts:
		c.value = rat(0)
	case len(rows) > 0:
		c.why = "allNull"
	default:
		c.why = "noRows"
	}
	c.skipped, c.inputs = len(rows)-len(values), values
	return c
}

func (n *naive) windowAt(at cursor, call *formula.Call) window {
	rows := n.sorted(at.in, n.peers(at.in, at.in.rows, at.row, call.Per), call.By)
	n.intakes = append(n.intakes, intake{call, at.in, rows})
	w := window{own: slices.Index(rows, at.row), args: n.values(at, call.Args)}
	for _, r := range rows {
		w.values = append(w.values, n.valueOf(at.in, r, call.Args[0]))
	}
	along := those(at.in.keys, func(key string) bool {
		return !slices.ContainsFunc(call.Per, func(per formula.Node) bool { return nameOf(per) == key })
	})
	if len(along) != 1 {
		return w
	}
	if grains := at.in.dateBehind(nameNode(along[0])).grains; len(grains) > 0 {
		w.grain = grains[len(grains)-1]
		for _, r := range rows {
			w.buckets = append(w.buckets, r.cells[along[0]].value)
		}
	}
	return w
}

// nameOf returns "" for a node that is not a name.
func nameOf(node formula.Node) string {
	if name, ok := node.(*formula.Name); ok {
		return name.Text
	}
	return ""
}

// textOf returns a node's text, and whether it is a text constant.
func textOf(node formula.Node) (string, bool) {
	if c, ok := node.(*formula.Constant); ok && c.Form == formula.Text {
		return c.Text, true
	}
	return "", false
}
