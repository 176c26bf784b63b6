package ir

import "github.com/candor/candor/catalog"

// Expr is a typed value, for each row.
type Expr interface {
	Type() catalog.Type
}

// Column is a value that some node yields.
type Column struct {
	// Label helps a person to read the SQL. It is never text from a request.
	Label string
	Of    catalog.Type
	// Formula is what the column stands for, if a [Project] works it out from the row alone.
	Formula Expr

	digits digitBound
	bits   Bits
}

// Const is a value from a request, spelled as [catalog.Value.Text]. It reaches
// DuckDB only as a bound parameter.
type Const struct {
	Text string
	Of   catalog.Type
}

// Set is the constants of an In.
type Set struct {
	Texts []string
	Of    catalog.Type
}

// Int is a number that the compiler chose.
type Int int64

// Word is one of the compiler's own words, such as the reason for a null.
type Word string

// Bool is true or false.
type Bool bool

// Null is the null of a type.
type Null catalog.Type

// Call applies a function to each row.
type Call struct {
	Fn   Fn
	Args []Expr
	Of   catalog.Type

	digits digitBound
}

// Reduce applies an aggregate function to the rows for which Where, if any, is true.
type Reduce struct {
	Call
	Where Expr
	// InOrder is the order in which the function takes the rows, if that matters.
	InOrder []SortKey
	// AddsFloats means that the last digits of the result depend on that order.
	AddsFloats bool
}

// Window applies an aggregate or ranking function to the rows that share Per.
type Window struct {
	Reduce
	Per []Expr
	By  []SortKey
	// Frame, if not nil, narrows those rows to some near the current one.
	Frame *Frame
}

// Frame is the steps from First to Last, where 0 is the current one and -1 the one before.
type Frame struct {
	First, Last int
	// FromStart puts the partition's first row in the place of First.
	FromStart bool
	// ByValue counts steps in the value of the one sort key, rather than in rows.
	ByValue bool
}

// SortKey orders by one expression, with nulls last unless it says otherwise.
type SortKey struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// Type implements [Expr].
func (c *Column) Type() catalog.Type { return c.Of }

// Type implements [Expr].
func (c Const) Type() catalog.Type { return c.Of }

// Type implements [Expr].
func (s *Set) Type() catalog.Type { return s.Of }

// Type implements [Expr].
func (Int) Type() catalog.Type { return Integer }

// Type implements [Expr].
func (Word) Type() catalog.Type { return Text }

// Type implements [Expr].
func (Bool) Type() catalog.Type { return Boolean }

// Type implements [Expr].
func (n Null) Type() catalog.Type { return catalog.Type(n) }

// Type implements [Expr].
func (c *Call) Type() catalog.Type { return c.Of }
