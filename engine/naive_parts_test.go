package engine

import (
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/query"
)

// A formula must answer and disclose as it would if each part had a name. So the naive
// evaluator gives each a hidden one, and works on calls and conditions of names and constants.

const partPrefix = "x#"

// site is where a formula stands.
type site struct {
	in *frame
	// whole is the name of the formula.
	whole string
	// members is set in a measure or a rollup.
	members *members
}

// members are the rows that the aggregates of a measure or a rollup cover.
type members struct {
	in *frame
	// of reports false if a to-one step on the way leads to no row.
	of  func(owner *record) ([]*record, bool)
	via []string
	// tested are the rows for which a where answers.
	tested []*record
	// passedOver are, for each owner, the members that some aggregate skipped.
	passedOver map[*record][]*record
}

func (n *naive) compute(in *frame, as string, node formula.Node) {
	n.workOut(site{in: in, whole: as}, as, "", node)
}

func (n *naive) measure(in *frame, as string, node formula.Node, m members) {
	m.passedOver = map[*record][]*record{}
	n.workOut(site{in: in, whole: as, members: &m}, as, "", node)
}

// workOut gives every row a value by a name. label is set if the value is a part of another.
func (n *naive) workOut(s site, as, label string, node formula.Node) {
	if call, _ := node.(*formula.Call); isAggregate(call) && s.members != nil {
		n.sumUp(s, as, label, call)
		return
	}
	node = n.parted(s, node)
	n.define(s.in, as, definition{node: node, in: s.in, label: label, whole: s.whole}, s.in.rows)
	call, _ := node.(*formula.Call)
	for _, r := range s.in.rows {
		c := n.eval(cursor{in: s.in, row: r}, node)
		for _, part := range nodesOf[*formula.Name](node) {
			if s.in.isPart(part) && !isAggregate(call) {
				c.skipped = max(c.skipped, r.cells[part.Text].skipped)
			}
		}
		if s.members != nil && label == "" {
			c.skipped = max(c.skipped, len(s.members.passedOver[r]))
		}
		r.cells[as] = c
	}
}

func (n *naive) sumUp(s site, as, label string, call *formula.Call) {
	m := s.members
	node := n.parted(site{in: m.in, whole: s.whole}, call)
	n.define(s.in, as, definition{node: node, in: m.in, via: m.via, label: label, whole: s.whole}, m.tested)
	for _, r := range s.in.rows {
		rows, reached := m.of(r)
		c := n.eval(cursor{in: s.in, row: r, membersIn: m.in, members: rows}, node)
		if !reached && c.value == nil {
			c.why = "noPartner"
		}
		r.cells[as] = c
		m.passedOver[r] = append(m.passedOver[r], those(c.passedOver, func(row *record) bool { return !slices.Contains(m.passedOver[r], row) })...)
	}
}

func (f *frame) isPart(node formula.Node) bool { return f.defined[nameOf(node)].label != "" }

func isLeaf(node formula.Node) bool { return nameOf(node) != "" || isConstant(node) }

func isConstant(node formula.Node) bool {
	_, constant := node.(*formula.Constant)
	return constant
}

// part returns a node as a constant or a name.
func (n *naive) part(s site, node formula.Node) formula.Node {
	if isLeaf(node) {
		return node
	}
	n.parts++
	as := fmt.Sprint(partPrefix, n.parts)
	n.workOut(s, as, catalog.Shorten(formula.Print(node), 200), node)
	return nameNode(as)
}

// parted returns a node whose operands are constants and names.
func (n *naive) parted(s site, node formula.Node) formula.Node {
	call, ok := node.(*formula.Call)
	if isLeaf(node) {
		return node
	} else if !ok {
		return n.test(s, node)
	}
	flat := &formula.Call{Place: call.Place, Name: call.Name, Where: n.test(s, call.Where)}
	for i, arg := range call.Args {
		if takesAt(call, i) == funcs.Condition {
			flat.Args = append(flat.Args, n.test(s, arg))
		} else {
			flat.Args = append(flat.Args, n.part(s, arg))
		}
	}
	for _, per := range call.Per {
		flat.Per = append(flat.Per, n.part(s, per))
	}
	for _, by := range call.By {
		flat.By = append(flat.By, formula.Order{Node: n.part(s, by.Node), Descending: by.Descending})
	}
	return flat
}

var mirrors = map[query.Operator]query.Operator{"eq": "eq", "ne": "ne", "lt": "gt", "lte": "gte", "gt": "lt", "gte": "lte"}

// test returns a condition as all or any of comparisons, which have a constant on the left only if they have no name.
func (n *naive) test(s site, node formula.Node) formula.Node {
	switch node := node.(type) {
	case nil, *formula.Membership:
		return node
	case *formula.Not:
		return complement(n.test(s, node.Term))
	case *formula.Logic:
		return &formula.Logic{Any: node.Any, Terms: mapped(node.Terms, func(term formula.Node) formula.Node { return n.test(s, term) })}
	case *formula.Comparison:
		c := &formula.Comparison{Place: node.Place, Operator: node.Operator, Left: n.part(s, node.Left)}
		c.Right = mapped(node.Right, func(right formula.Node) formula.Node { return n.part(s, right) })
		if mirror := mirrors[c.Operator]; mirror != "" && isConstant(c.Left) && !isConstant(c.Right[0]) {
			c.Operator, c.Left, c.Right[0] = mirror, c.Right[0], c.Left
		}
		return c
	}
	holds := &formula.Constant{Form: formula.Boolean, Text: "true"}
	return &formula.Comparison{Place: node.At(), Operator: query.Eq, Left: n.part(s, node), Right: []formula.Node{holds}}
}

// complement leaves a not only around a comparison that no operator is the complement of.
func complement(test formula.Node) formula.Node {
	switch test := test.(type) {
	case *formula.Not:
		return test.Term
	case *formula.Logic:
		return &formula.Logic{Any: !test.Any, Terms: mapped(test.Terms, complement)}
	case *formula.Comparison:
		opposite := complements[test.Operator]
		for negative, positive := range complements {
			if positive == test.Operator {
				opposite = negative
			}
		}
		if opposite != "" {
			return &formula.Comparison{Place: test.Place, Operator: opposite, Left: test.Left, Right: test.Right}
		}
	}
	return &formula.Not{Place: test.At(), Term: test}
}

// leaves lists a test's comparisons, each with any not around it.
func leaves(test formula.Node) (all []formula.Node) {
	logic, ok := test.(*formula.Logic)
	if test != nil && !ok {
		return []formula.Node{test}
	} else if ok {
		for _, term := range logic.Terms {
			all = append(all, leaves(term)...)
		}
	}
	return all
}
