package ir

import (
	"slices"

	"github.com/candor/candor/catalog"
)

// The constant tests.
const (
	Always = Bool(true)
	Never  = Bool(false)
)

// NewColumn returns a column that can hold an expression.
func NewColumn(label string, e Expr) *Column {
	return &Column{Label: label, Of: e.Type(), digits: boundOf(e), bits: BitsOf(e)}
}

// Apply returns the call of a function that gives the type.
func Apply(fn Fn, of catalog.Type, args ...Expr) Expr { return &Call{Fn: fn, Args: args, Of: of} }

// Test returns the call of a function that gives a boolean.
func Test(fn Fn, args ...Expr) Expr { return Apply(fn, Boolean, args...) }

// Aggregated returns the call of an aggregate function. where may be nil.
func Aggregated(fn Fn, of catalog.Type, where Expr, args ...Expr) *Reduce {
	if where == Always {
		where = nil
	}
	return &Reduce{Call: Call{Fn: fn, Args: args, Of: of}, Where: where}
}

// CountOf counts the rows for which where, if not nil, is true.
func CountOf(where Expr) Expr { return Bounded(Aggregated(CountRows, Integer, where), RowDigits) }

// Over returns an expression of aggregates as one of windows over the rows that share per.
func Over(e Expr, per ...Expr) Expr {
	return Rewrite(e, func(e Expr) Expr {
		if r, ok := e.(*Reduce); ok {
			return &Window{Reduce: *r, Per: per}
		}
		return nil
	})
}

// Convert casts a value to a type, unless it has it already.
func Convert(e Expr, to catalog.Type) Expr {
	if e.Type() == to {
		return e
	}
	if _, null := e.(Null); null {
		return Null(to)
	}
	return &Call{Fn: Cast, Args: []Expr{e}, Of: to, digits: boundOf(e)}
}

// Choose takes pairs of a condition and a value, then perhaps a default. It is
// the value of the first true condition, else the default, else null.
func Choose(args ...Expr) Expr { return Apply(Case, args[1].Type(), args...) }

// AllOf is true where every term is. It passes over nil, and folds constants.
func AllOf(terms ...Expr) Expr { return connect(And, Always, terms) }

// AnyOf is true where some term is. It passes over nil, and folds constants.
func AnyOf(terms ...Expr) Expr { return connect(Or, Never, terms) }

func connect(fn Fn, neutral Bool, terms []Expr) Expr {
	terms = slices.DeleteFunc(slices.Clone(terms), func(e Expr) bool { return e == nil || e == neutral })
	switch {
	case slices.Contains(terms, Expr(!neutral)):
		return !neutral
	case len(terms) == 0:
		return neutral
	case len(terms) == 1:
		return terms[0]
	}
	return Test(fn, terms...)
}

// Unless is true wherever e is false or null.
func Unless(e Expr) Expr {
	if constant, ok := e.(Bool); ok {
		return !constant
	}
	return Test(NotTrue, e)
}

// Present is true where none of the values is null.
func Present(values ...Expr) Expr {
	tests := make([]Expr, len(values))
	for i, value := range values {
		tests[i] = Test(NotNull, value)
	}
	return AllOf(tests...)
}

// Pairwise is true where a comparison holds of each value on the left and its match on the right.
func Pairwise(fn Fn, left, right []Expr) Expr {
	tests := make([]Expr, len(left))
	for i := range left {
		tests[i] = Test(fn, left[i], right[i])
	}
	return AllOf(tests...)
}

// Conjuncts splits a test into those that must all hold.
func Conjuncts(e Expr) []Expr {
	c, ok := e.(*Call)
	if !ok || c.Fn != And {
		return []Expr{e}
	}
	var all []Expr
	for _, term := range c.Args {
		all = append(all, Conjuncts(term)...)
	}
	return all
}

// FloorDivide divides integers, rounding down.
func FloorDivide(n Expr, by Int) Expr {
	borrow := Choose(Test(Less, Apply(Remainder, Integer, n, by), Int(0)), Int(1), Int(0))
	return Apply(Subtract, Integer, Apply(Quotient, Integer, n, by), borrow)
}

// Ascending orders by each value in turn.
func Ascending(values ...Expr) []SortKey {
	keys := make([]SortKey, len(values))
	for i, value := range values {
		keys[i] = SortKey{Expr: value}
	}
	return keys
}
