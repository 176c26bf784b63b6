package engine

import (
	"slices"

	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// orderedBy lists the operands of an ordering comparison, and nothing for any other node.
func orderedBy(node formula.Node) []formula.Node {
	if c, ok := node.(*formula.Comparison); ok && isOrdering(c.Operator) {
		return formula.Children(c)
	}
	return nil
}

func orderedColumns(in *frame, test formula.Node) (columns []column) {
	for _, node := range flattened(test) {
		for _, operand := range orderedBy(node) {
			if name := nameOf(operand); name != "" {
				columns = append(columns, column{in, name})
			}
		}
	}
	return columns
}

// nullsNotCompared expects one notice for the rows that a test left out, and one for those that a not let in.
func (n *naive) nullsNotCompared(e *expectation) {
	for _, t := range append(n.rowTests(), n.having) {
		for _, field := range orderedColumns(t.in, t.test) {
			decided := those(t.rows, func(r *record) bool { return n.decidedByNull(field, t.test, r) })
			letIn := len(n.passing(t.in, decided, t.test))
			for _, rows := range []int{len(decided) - letIn, letIn} {
				if rows > 0 {
					e.require(factOf(result.Notice{Code: result.NullsNotCompared, Field: field.String(), Rows: int64(rows)}))
				}
			}
		}
	}
}

// decidedByNull reports whether a row's field is null, and the test would go the other way if the comparisons of it did.
func (n *naive) decidedByNull(field column, test formula.Node, r *record) bool {
	if n.lookUp(r, field.name).value != nil {
		return false
	}
	at := cursor{in: field.in, row: r}
	held := n.holds(at, test)
	return held != satisfied(inPairs(test), func(condition formula.Node) bool {
		if slices.ContainsFunc(orderedColumns(field.in, condition), func(c column) bool { return c.String() == field.String() }) {
			return !held
		}
		return n.holds(at, condition)
	})
}

// inPairs rewrites each in and between as comparisons of two operands.
func inPairs(test formula.Node) formula.Node {
	switch test := test.(type) {
	case *formula.Not:
		return complement(inPairs(test.Term))
	case *formula.Logic:
		return &formula.Logic{Any: test.Any, Terms: mapped(test.Terms, inPairs)}
	case *formula.Comparison:
		pair := func(op query.Operator, right formula.Node) formula.Node {
			return &formula.Comparison{Operator: op, Left: test.Left, Right: []formula.Node{right}}
		}
		switch test.Operator {
		case query.Between:
			return &formula.Logic{Terms: []formula.Node{pair(query.Gte, test.Right[0]), pair(query.Lte, test.Right[1])}}
		case query.In:
			return &formula.Logic{Any: true, Terms: mapped(test.Right, func(right formula.Node) formula.Node { return pair(query.Eq, right) })}
		case query.NotIn:
			return complement(inPairs(complement(test)))
		default:
		}
	}
	return test
}
