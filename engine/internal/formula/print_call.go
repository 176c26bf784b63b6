package formula

import "github.com/candor/candor/engine/query"

func hasClauses(n *Call) bool { return n.Where != nil || len(n.Per) > 0 || len(n.By) > 0 }

func isNegation(n *Call) bool { return Key(n.Name) == Negate && len(n.Args) == 1 && !hasClauses(n) }

// operatorOf returns the operator that can stand for a call.
func operatorOf(n *Call) (operator, bool) {
	function := Key(n.Name)
	for _, op := range operators {
		if op.function == function && !hasClauses(n) {
			return op, len(n.Args) == 2 || op.chains && len(n.Args) > 2
		}
	}
	return operator{}, false
}

func (w *printer) call(n *Call) {
	if op, ok := operatorOf(n); ok {
		w.operation(op, n.Args)
		return
	}
	if isNegation(n) {
		// A bare number would take the minus for its own.
		constant, ok := n.Args[0].(*Constant)
		number := ok && (constant.Form == Number || constant.Form == JSONNumber)
		w.nested("-", "", func() { w.node(n.Args[0], pick(number, atom+1, atom)) })
		return
	}
	w.nested(n.Name+"(", ")", func() {
		for i, arg := range n.Args {
			if i > 0 {
				w.comma()
			}
			// A comparison there would be taken for position(a in b).
			w.node(arg, pick(i == 0 && Key(n.Name) == "position", concatenation, loosest))
		}
		w.clauses(n)
	})
}

func (w *printer) operation(op operator, args []Node) {
	floor := op.precedence
	if first, ok := args[0].(*Call); ok && op.chains && Key(first.Name) == op.function {
		// Without parentheses the two chains would be read as one.
		floor++
	}
	w.node(args[0], floor)
	for _, arg := range args[1:] {
		w.symbol(op.symbol)
		w.node(arg, op.precedence+1)
	}
}

func (w *printer) clauses(n *Call) {
	keyword := func(word string) { w.write(pick(w.last() == '(', "", " ") + word + " ") }
	if n.Where != nil {
		keyword("where")
		w.node(n.Where, loosest)
	}
	if len(n.Per) > 0 {
		keyword("per")
		w.list(n.Per)
	}
	for i, order := range n.By {
		if i == 0 {
			keyword("by")
		} else {
			w.comma()
		}
		w.node(order.Node, loosest)
		if order.Descending {
			w.write(" desc")
		}
	}
}

// comparisonSpelling returns a comparison's symbol or keywords, or nothing if it is written as a call.
func comparisonSpelling(n *Comparison) string {
	switch count := len(n.Right); n.Operator {
	case query.IsNull, query.IsNotNull:
		return pick(n.Operator == query.IsNull, "is null", "is not null")
	case query.In, query.NotIn:
		return pick(n.Operator == query.In, "in", "not in")
	case query.Between:
		return pick(count == 2, "between", "")
	case query.Like, query.NotLike:
		return pick(count == 1, pick(n.Operator == query.Like, "like", "not like"), "")
	}
	for symbol, op := range comparators {
		if op == n.Operator && len(n.Right) == 1 {
			return symbol
		}
	}
	return ""
}

func negatedBetween(n *Not) (*Comparison, bool) {
	term, ok := n.Term.(*Comparison)
	return term, ok && comparisonSpelling(term) == "between"
}

// comparison writes a comparison, with any not that goes before its keyword.
func (w *printer) comparison(n *Comparison, not string) {
	spelling := comparisonSpelling(n)
	if spelling == "" {
		w.call(newCall(n.Place, string(n.Operator), Children(n)...))
		return
	}
	w.node(n.Left, concatenation)
	switch n.Operator {
	case query.IsNull, query.IsNotNull:
		w.write(" " + spelling)
	case query.In, query.NotIn:
		w.nested(" "+spelling+" (", ")", func() { w.list(n.Right) })
	case query.Between:
		w.write(not + " between ")
		w.node(n.Right[0], concatenation)
		w.write(" and ")
		w.node(n.Right[1], concatenation)
	case query.Like, query.NotLike:
		w.write(" " + spelling + " ")
		w.node(n.Right[0], concatenation)
	default:
		w.symbol(spelling)
		w.node(n.Right[0], concatenation)
	}
}
