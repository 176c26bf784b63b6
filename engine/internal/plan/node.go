// Package plan turns a request into a small immutable tree, checked against a
// catalog view. It binds names, checks types, applies policy at the scan and
// fixes the order. It holds no SQL and never touches data.
package plan

import "github.com/candor/candor/catalog"

// Node is a step that yields rows.
type Node interface {
	// Key returns columns that together identify each row. Every order ends with
	// them, which makes it total, and so makes pages exact.
	Key() []*Column
}

// Scan reads a snapshot's table.
type Scan struct {
	SnapshotID string
	// RowID numbers the rows in source order.
	RowID *Column
	// Stored maps columns to the indexes of their fields.
	Stored map[*Column]int
}

// Filter keeps the rows for which Keep is true.
type Filter struct {
	Input Node
	Keep  Expr
}

// Project adds or replaces columns, each computed from the input's.
type Project struct {
	Input Node
	Adds  []Definition
}

// Join adds to each row the columns of its one partner, or nulls. The planner
// joins only on keys that are unique on the right, so no row is ever multiplied,
// and a join whose columns go unused can be left out.
type Join struct {
	Left, Right Node
	On          Expr
	// Total means that every left row is known to have a partner.
	Total bool
	// Semi keeps only the left rows that have a partner, and adds no columns.
	Semi bool
	// Full keeps the right rows that have no partner, too.
	Full bool
	// Lookup is set if Right is an [Aggregate] whose groups are found by these values.
	Lookup []Expr
}

// Aggregate yields one row for each group, or exactly one if there are no groups.
type Aggregate struct {
	Input    Node
	Groups   []Definition
	Measures []Definition
}

// group and measure add columns to an aggregate that is still being built.
func (n *Aggregate) group(label string, values ...Expr) (keys []Expr) {
	for _, value := range values {
		c := &Column{Label: label, Of: value.Type()}
		n.Groups, keys = append(n.Groups, Definition{c, value}), append(keys, c)
	}
	return keys
}

func (n *Aggregate) measure(label string, value Expr) Expr {
	c := &Column{Label: label, Of: value.Type()}
	n.Measures = append(n.Measures, Definition{c, value})
	return c
}

// Sort puts rows in a total order. It is only ever the root.
type Sort struct {
	Input Node
	By    []SortKey
}

// Definition gives a column its value.
type Definition struct {
	Column *Column
	Expr   Expr
}

// SortKey orders by one expression, nulls last.
type SortKey struct {
	Expr       Expr
	Descending bool
}

// Key implements [Node].
func (n *Scan) Key() []*Column { return []*Column{n.RowID} }

// Key implements [Node].
func (n *Filter) Key() []*Column { return n.Input.Key() }

// Key implements [Node].
func (n *Project) Key() []*Column { return n.Input.Key() }

// Key implements [Node].
func (n *Join) Key() []*Column { return n.Left.Key() }

// Key implements [Node].
func (n *Sort) Key() []*Column { return n.Input.Key() }

// Key implements [Node].
func (n *Aggregate) Key() []*Column {
	key := make([]*Column, len(n.Groups))
	for i, group := range n.Groups {
		key[i] = group.Column
	}
	return key
}

// Select is one statement: some values from each row of a node.
type Select struct {
	From   Node
	Values []Expr
	// Limit, if not 0, bounds the rows.
	Limit, Offset int64
	// Late, if not nil, is From's rows before any filter or order. With a limit, it
	// is quicker to sort only their keys, and then fetch the few rows from here.
	Late Node
	// Repeatable adds floats in order of size, so that every run gives the same digits.
	Repeatable bool
}

// Add appends a value and returns its position.
func (s *Select) Add(value Expr) int {
	s.Values = append(s.Values, value)
	return len(s.Values) - 1
}

// Kind returns the kind of the value at a position.
func (s *Select) Kind(position int) catalog.Kind { return s.Values[position].Type().Kind }

func filtered(input Node, keep Expr) Node {
	if keep == nil || keep == always {
		return input
	}
	return &Filter{Input: input, Keep: keep}
}

// sorted orders by the given keys, and settles their ties by the node's own key.
func sorted(input Node, by []SortKey) *Sort {
	for _, column := range input.Key() {
		by = append(by, SortKey{Expr: column})
	}
	return &Sort{Input: input, By: by}
}
