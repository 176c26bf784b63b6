package engine

import (
	"cmp"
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
		return n.cellOf(constantValue(node))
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

// longText is more than a page surely holds of one value.
const longText = 2000

// cellOf holds what a function returned. Zero has no sign.
func (n *naive) cellOf(v any) cell {
	switch v := v.(type) {
	case nil:
		return cell{why: "nullInput"}
	case null:
		return cell{why: cmp.Or(string(v), "nullInput")}
	case float64:
		if v == 0 {
			return cell{value: 0.0}
		}
	case string, list:
		n.unsure = n.unsure || len(fmt.Sprint(v)) > longText
	}
	return cell{value: v}
}

// arguments returns a call's as the kinds that it reads them as, and then the defaults.
func (n *naive) arguments(at cursor, call *formula.Call) []any {
	args := n.values(at, call.Args)
	for i, kind := range n.argumentKinds(at.in, call) {
		if text, constant := textOf(call.Args[i]); constant {
			args[i] = parse(kind, text)
		} else if kind == catalog.Float && args[i] != nil {
			args[i] = asFloat(args[i])
		}
	}
	params := entryOf(call).Params
	for _, p := range params[min(len(args), len(params)):] {
		if p.Default != "" {
			args = append(args, parse(catalog.Decimal, p.Default))
		}
	}
	return args
}

// argumentKinds remembers them, as they are the same for every row.
func (n *naive) argumentKinds(in *frame, call *formula.Call) []catalog.Kind {
	if _, known := n.kinds[call]; !known {
		n.kinds[call] = typing(in.kindOfName).argumentKinds(call)
	}
	return n.kinds[call]
}

func (n *naive) call(at cursor, call *formula.Call) cell {
	if twin, ok := aggregateTwins[call.Name]; ok {
		return n.aggregate(at, call, twin)
	}
	if twin, ok := windowTwins[call.Name]; ok {
		return n.window(at, call, twin)
	}
	twin, ok := scalarTwins[call.Name]
	if !ok {
		panic(fmt.Sprintf("%s has no twin in the naive evaluator", call.Name))
	}
	args := n.arguments(at, call)
	for i, arg := range call.Args {
		switch {
		case args[i] != nil:
			continue
		case isConstant(arg):
			args[i] = writtenNull
		case at.in.isPart(arg):
			args[i] = null(n.eval(at, arg).why)
		default:
			args[i] = null("nullInput")
		}
		if !twin.takesNull {
			return n.cellOf(args[i])
		}
	}
	return n.cellOf(twin.apply(n, args))
}

func (n *naive) aggregate(at cursor, call *formula.Call, twin aggregateTwin) cell {
	in, rows := at.membersIn, at.members
	if in == nil {
		in, rows = at.in, n.peers(at.in, at.in.rows, at.row, call.Per)
	}
	rows = n.passing(in, rows, call.Where)
	var taken, passedOver []*record
	var values, seconds []any
	for _, r := range n.sorted(in, rows, call.By) {
		args := []any{true} // a count of rows
		if len(call.Args) > 0 {
			args = n.arguments(cursor{in: in, row: r}, call)
		}
		if slices.Contains(args, nil) {
			passedOver = append(passedOver, r)
		} else {
			taken, values, seconds = append(taken, r), append(values, args[0]), append(seconds, args[1:]...)
		}
	}
	n.intakes = append(n.intakes, intake{call, in, taken})
	var c cell
	switch {
	case len(values) > 0:
		c = n.cellOf(twin.apply(n, values, seconds))
	case twin.counts:
		c.value = rat(0)
	case len(rows) > 0:
		c.why = "allNull"
	default:
		c.why = "noRows"
	}
	c.skipped, c.passedOver, c.inputs = len(passedOver), passedOver, values
	return c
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
