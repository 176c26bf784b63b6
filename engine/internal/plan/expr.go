package plan

import (
	"slices"

	"github.com/candor/candor/catalog"
)

// Expr is a typed value, for each row.
type Expr interface {
	Type() catalog.Type
}

// Column is a value that some node yields. Columns are compared by identity.
type Column struct {
	// Label helps a person to read the SQL. It is never text from a request.
	Label string
	Of    catalog.Type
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

// Int is a number that the planner chose.
type Int int64

// Word is one of the planner's own words, such as the reason for a null.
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
}

// Reduce applies an aggregate function to the rows for which Where, if any, is true.
type Reduce struct {
	Call
	Where Expr
}

// Window applies an aggregate or ranking function to the rows that share Per.
type Window struct {
	Call
	Per []Expr
	By  []SortKey
	// Frame, if not nil, narrows those rows to some before the current one.
	Frame *Frame
}

// Frame runs from From steps back to To steps back. A nil From is the first row.
type Frame struct {
	From, To Expr
	// ByValue counts steps in the value of the one sort key, rather than in rows.
	ByValue bool
}

// Type implements [Expr].
func (c *Column) Type() catalog.Type { return c.Of }

// Type implements [Expr].
func (c Const) Type() catalog.Type { return c.Of }

// Type implements [Expr].
func (s *Set) Type() catalog.Type { return s.Of }

// Type implements [Expr].
func (Int) Type() catalog.Type { return integer }

// Type implements [Expr].
func (Word) Type() catalog.Type { return text }

// Type implements [Expr].
func (Bool) Type() catalog.Type { return boolean }

// Type implements [Expr].
func (n Null) Type() catalog.Type { return catalog.Type(n) }

// Type implements [Expr].
func (c *Call) Type() catalog.Type { return c.Of }

var (
	boolean   = catalog.Type{Kind: catalog.Boolean}
	text      = catalog.Type{Kind: catalog.String}
	integer   = catalog.Type{Kind: catalog.Integer}
	wide      = catalog.Type{Kind: catalog.Integer, Precision: catalog.MaxDigits}
	float     = catalog.Type{Kind: catalog.Float}
	date      = catalog.Type{Kind: catalog.Date}
	timestamp = catalog.Type{Kind: catalog.Timestamp}
)

const (
	always = Bool(true)
	never  = Bool(false)
)

func call(fn Fn, of catalog.Type, args ...Expr) Expr { return &Call{Fn: fn, Args: args, Of: of} }

func test(fn Fn, args ...Expr) Expr { return call(fn, boolean, args...) }

func reduce(fn Fn, of catalog.Type, where Expr, args ...Expr) Expr {
	if where == always {
		where = nil
	}
	return &Reduce{Call: Call{Fn: fn, Args: args, Of: of}, Where: where}
}

func countOf(where Expr) Expr { return reduce(CountRows, integer, where) }

func cast(e Expr, to catalog.Type) Expr {
	if e.Type() == to {
		return e
	}
	return call(Cast, to, e)
}

// choose takes pairs of a condition and a value, then perhaps a default. It is
// the value of the first true condition, else the default, else null.
func choose(args ...Expr) Expr { return call(Case, args[1].Type(), args...) }

// allOf and anyOf pass over nil, and fold constants.
func allOf(terms ...Expr) Expr { return connect(And, always, terms) }
func anyOf(terms ...Expr) Expr { return connect(Or, never, terms) }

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
	return test(fn, terms...)
}

// not is true wherever e is false or null.
func not(e Expr) Expr {
	if constant, ok := e.(Bool); ok {
		return !constant
	}
	return test(NotTrue, e)
}
