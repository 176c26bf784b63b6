package ir

import "slices"

// Walk calls visit on a node and, while that returns true, on what it reads. A
// node that is read in several places is visited once.
func Walk(root Node, visit func(Node) bool) {
	seen := map[Node]bool{}
	var walk func(Node)
	walk = func(n Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		if visit(n) {
			for _, input := range n.Inputs() {
				walk(input)
			}
		}
	}
	walk(root)
}

// Operands lists the expressions that one is made of.
func Operands(e Expr) []Expr {
	switch e := e.(type) {
	case *Call:
		return e.Args
	case *Reduce:
		operands := slices.Concat(e.Args, SortedBy(e.InOrder))
		if e.Where != nil {
			operands = append(operands, e.Where)
		}
		return operands
	case *Window:
		return slices.Concat(Operands(&e.Reduce), e.Per, SortedBy(e.By))
	default:
		return nil
	}
}

// SortedBy lists the values of an order.
func SortedBy(keys []SortKey) []Expr {
	values := make([]Expr, len(keys))
	for i, key := range keys {
		values[i] = key.Expr
	}
	return values
}

// Has reports whether an expression, or any part of it, passes a test.
func Has(e Expr, is func(Expr) bool) bool {
	return is(e) || slices.ContainsFunc(Operands(e), func(part Expr) bool { return Has(part, is) })
}

// Uses reports whether an expression reads any of some columns.
func Uses(e Expr, columns map[*Column]bool) bool {
	return Has(e, func(part Expr) bool {
		c, ok := part.(*Column)
		return ok && columns[c]
	})
}

// RowByRow reports whether an expression gives each row one value, from that row alone.
func RowByRow(e Expr) bool {
	return !Has(e, func(part Expr) bool {
		_, window := part.(*Window)
		return window || MakesRows(part)
	})
}

// AddsFloats reports whether the last digits of an expression depend on the order in which an aggregate takes its rows.
func AddsFloats(e Expr) bool {
	return Has(e, func(part Expr) bool {
		if w, ok := part.(*Window); ok {
			return w.AddsFloats
		}
		r, ok := part.(*Reduce)
		return ok && r.AddsFloats
	})
}

// MakesRows reports whether an expression repeats its row.
func MakesRows(e Expr) bool {
	call, ok := e.(*Call)
	return ok && (call.Fn == Series || call.Fn == Unnest)
}

// LargerThan reports whether an expression, written out, has more than n parts. It looks at no more than that.
func LargerThan(e Expr, n int) bool {
	return Has(e, func(Expr) bool {
		n--
		return n < 0
	})
}

// Rewrite returns an expression in which each outermost part for which replace
// returns one is replaced. It does not look inside aggregates.
func Rewrite(e Expr, replace func(Expr) Expr) Expr {
	if replacement := replace(e); replacement != nil {
		return replacement
	}
	call, ok := e.(*Call)
	if !ok {
		return e
	}
	rewritten := *call
	rewritten.Args = make([]Expr, len(call.Args))
	for i, arg := range call.Args {
		rewritten.Args[i] = Rewrite(arg, replace)
	}
	return &rewritten
}

// InTermsOf returns an expression as one of a single column, or nil if it reads any other or is too large.
func InTermsOf(e Expr, base *Column) Expr {
	budget, ok := 500, true
	var inline func(Expr) Expr
	inline = func(part Expr) Expr {
		budget--
		c, isColumn := part.(*Column)
		switch {
		case budget < 0, isColumn && c != base && c.Formula == nil:
			ok = false
			return part
		case isColumn && c != base:
			return Rewrite(c.Formula, inline)
		}
		return nil
	}
	if inlined := Rewrite(e, inline); ok && RowByRow(e) {
		return inlined
	}
	return nil
}

// Transform returns a tree in which each node, once its inputs have been transformed,
// is replaced by what rewrite returns. A node that is read in several places stays shared.
func Transform(root Node, rewrite func(Node) Node) Node {
	done := map[Node]Node{}
	var transform func(Node) Node
	transform = func(n Node) Node {
		if done[n] == nil {
			inputs := n.Inputs()
			for i, input := range inputs {
				inputs[i] = transform(input)
			}
			done[n] = rewrite(withInputs(n, inputs))
		}
		return done[n]
	}
	return transform(root)
}

func withInputs(node Node, inputs []Node) Node {
	if slices.Equal(node.Inputs(), inputs) {
		return node
	}
	switch n := node.(type) {
	case *Filter:
		return &Filter{Input: inputs[0], Keep: n.Keep}
	case *Project:
		return &Project{Input: inputs[0], Adds: n.Adds}
	case *Join:
		join := *n
		join.Left, join.Right = inputs[0], inputs[1]
		return &join
	case *Aggregate:
		aggregate := *n
		aggregate.Input = inputs[0]
		return &aggregate
	case *Shared:
		return &Shared{Input: inputs[0], Number: n.Number}
	case *Use:
		shared, _ := inputs[0].(*Shared)
		return &Use{Of: shared, Columns: n.Columns}
	case *Limit:
		return &Limit{Input: inputs[0], By: n.By, N: n.N}
	case *Union:
		return &Union{Members: inputs, Columns: n.Columns}
	case *Recursion:
		recursion := *n
		recursion.Seed, recursion.Step = inputs[0], inputs[1]
		return &recursion
	case *Sort:
		return &Sort{Input: inputs[0], By: n.By}
	default:
		panic("ir: a node of an unknown kind has inputs")
	}
}

// OneScan reports whether a node only tests and adds to the rows of one table, one at a time, so that it is cheap to read again.
func OneScan(node Node) bool {
	switch n := node.(type) {
	case *Scan:
		return true
	case *Filter:
		return OneScan(n.Input)
	case *Project:
		return !slices.ContainsFunc(n.Adds, func(d Definition) bool { return !RowByRow(d.Expr) }) && OneScan(n.Input)
	default:
		return false
	}
}
