// Package formula reads the text of a formula into a tree, and prints a tree as
// text. It knows the grammar only: names and functions mean nothing to it.
//
// The structured forms of a request are lowered to the same tree.
package formula

import "github.com/candor/candor/engine/query"

// Node is a formula, or a part of one.
type Node interface {
	At() Place
}

// Place is where a node stands in a request.
type Place struct {
	Path string
	// Position counts characters from 1. It is 0 in a structured form.
	Position int
}

// At implements [Node].
func (p Place) At() Place { return p }

// Name is a field, a path or a defined name, its steps unquoted and joined by dots.
type Name struct {
	Place
	Text string
}

// Constant is a value that is written out. Its type can yield to its context.
type Constant struct {
	Place
	Form Form
	// Text is a number's digits with any minus sign, true or false, or text without its quotes.
	Text string
}

// Form is how a constant was written.
type Form int

// The forms.
const (
	Null Form = iota
	Boolean
	Number
	Text
	// DoubleQuoted is text that its writer may have meant as a name.
	DoubleQuoted
	// JSONNumber is a bare number of a structured form, which a client may have rounded.
	JSONNumber
)

// Call applies a function, or an arithmetic operator by the name of its function.
type Call struct {
	Place
	// Name is as it was written.
	Name string
	// Op is the op or function of the structured form that it was lowered from, if it was.
	Op   query.Op
	Args []Node
	// Where, Per and By are the clauses. Where is nil if there is none.
	Where Node
	Per   []Node
	By    []Order
}

// The functions that are written as operators: + - * / % || and a leading minus.
const (
	Add       = "add"
	Subtract  = "subtract"
	Multiply  = "multiply"
	Divide    = "divide"
	Remainder = "mod"
	Append    = "append"
	Negate    = "negate"
)

// Order is one key of a by clause.
type Order struct {
	Node       Node
	Descending bool
}

// Comparison applies one of the operators of a condition.
type Comparison struct {
	Place
	Operator query.Operator
	Left     Node
	// Right is empty for a null test, has two nodes for between, and one or more for in.
	Right []Node
}

// Membership is x in result.field, or x not in result.field.
type Membership struct {
	Place
	Left    Node
	Of      *Name
	Negated bool
}

// Logic is two or more conditions joined by and, or by or.
type Logic struct {
	Place
	Any   bool
	Terms []Node
}

// Not is the complement of a condition.
type Not struct {
	Place
	Term Node
}

// Children lists a node's operands and clauses, in the order in which they are written.
func Children(node Node) []Node {
	var children []Node
	switch n := node.(type) {
	case *Call:
		children = append(children, n.Args...)
		if n.Where != nil {
			children = append(children, n.Where)
		}
		children = append(children, n.Per...)
		for _, order := range n.By {
			children = append(children, order.Node)
		}
	case *Comparison:
		children = append(append(children, n.Left), n.Right...)
	case *Membership:
		children = append(children, n.Left)
	case *Logic:
		children = append(children, n.Terms...)
	case *Not:
		children = append(children, n.Term)
	}
	return children
}
