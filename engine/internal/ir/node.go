package ir

import "github.com/candor/candor/catalog"

// Node is a step that yields rows.
type Node interface {
	// Inputs returns the nodes that it reads.
	Inputs() []Node
}

// Scan reads a snapshot's table.
type Scan struct {
	SnapshotID string
	Rows       int64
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

// Join adds to each row the columns of its partner.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	On          Expr
	// Lookup is set if Right is an [Aggregate] whose groups are found by these values.
	Lookup []Expr
	// Few means that those groups are few.
	Few bool
}

// JoinKind says what becomes of rows with no partner.
type JoinKind string

// The kinds of join. The first two are only ever to keys that are unique on the
// right, so they multiply no row, and can be left out if their columns go unused.
const (
	// Optional gives nulls to a row with no partner.
	Optional JoinKind = "optional"
	// Certain is a join in which every row is known to have a partner.
	Certain JoinKind = "certain"
	// Semi keeps only the rows that have a partner, and adds no columns.
	Semi JoinKind = "semi"
	// Full also keeps the right rows that have no partner.
	Full JoinKind = "full"
	// Anti keeps only the rows that have no partner, and adds no columns.
	Anti JoinKind = "anti"
	// Latest is Optional, where the last test of On is an AtLeast, of which only the nearest partner counts.
	Latest JoinKind = "latest"
	// Each gives a row for each partner. EachOrNone also keeps a row that has none.
	Each       JoinKind = "each"
	EachOrNone JoinKind = "each or none"
)

// Aggregate yields one row for each group, or exactly one if there are no groups.
type Aggregate struct {
	Input    Node
	Groups   []Definition
	Measures []Definition
	// Rollup lists runs of Groups. If it has any there are subtotals too: without the
	// last run, without the last two, and so on. Level then counts the runs left out.
	Rollup [][]Definition
	Level  *Column
	// Parts is set on the two groupings of a top: the one that ranks the values, and the one that gathers the rest.
	Parts *Parts
}

// Parts describes groups that are fine enough to make both groupings of a top.
type Parts struct {
	// Keys are values of Rows.
	Rows Node
	Keys []Expr
	// CountsRest counts the distinct values of a key that are beyond the top.
	CountsRest Expr
	// Number is kept for them, as a [Shared] result.
	Number int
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

// Inputs implements [Node].
func (n *Scan) Inputs() []Node { return nil }

// Inputs implements [Node].
func (n *Filter) Inputs() []Node { return []Node{n.Input} }

// Inputs implements [Node].
func (n *Project) Inputs() []Node { return []Node{n.Input} }

// Inputs implements [Node].
func (n *Join) Inputs() []Node { return []Node{n.Left, n.Right} }

// Inputs implements [Node].
func (n *Aggregate) Inputs() []Node {
	if n.Input == nil {
		return nil
	}
	return []Node{n.Input}
}

// Inputs implements [Node].
func (n *Sort) Inputs() []Node { return []Node{n.Input} }

// Group adds keys to an aggregate that is still being built, and returns their columns.
func (n *Aggregate) Group(label string, values ...Expr) []Expr {
	var keys []Expr
	for _, value := range values {
		c := NewColumn(label, value)
		n.Groups = append(n.Groups, Definition{c, value})
		keys = append(keys, c)
	}
	return keys
}

// Measure adds an expression of aggregates to one that is still being built, and returns its column.
func (n *Aggregate) Measure(label string, value Expr) Expr {
	c := NewColumn(label, value)
	n.Measures = append(n.Measures, Definition{c, value})
	return c
}

// Filtered returns the rows for which keep, if not nil, is true.
func Filtered(input Node, keep Expr) Node {
	if keep == nil || keep == Always {
		return input
	}
	return &Filter{Input: input, Keep: keep}
}

// Builder grows a tree at its root.
type Builder struct{ Node Node }

// Column adds a column, so that its expression is written only once. A column, or nil, stays as it is.
func (b *Builder) Column(label string, e Expr) Expr {
	if _, already := e.(*Column); already || e == nil {
		return e
	}
	c := NewColumn(label, e)
	if RowByRow(e) {
		c.Formula = e
	}
	b.Node = &Project{Input: b.Node, Adds: []Definition{{c, e}}}
	return c
}

// Select is one statement: some values from each row of a node.
type Select struct {
	From   Node
	Values []Expr
	// Limit, if not 0, bounds the rows.
	Limit, Offset int64
	// Late, if not nil, lets a statement with a limit sort only row ids, and then fetch its few rows.
	Late *LateFetch
	// Repeatable adds floats exactly, or else in order of size, so that every run gives the same digits.
	Repeatable bool
	// Limited means that a request's formulas shaped it, so that it is refused if it is too large.
	Limited bool
}

// LateFetch is a statement's rows before any filter or order, and the column that identifies them.
type LateFetch struct {
	Rows  Node
	RowID *Column
}

// Add appends a value and returns its position.
func (s *Select) Add(value Expr) int {
	s.Values = append(s.Values, value)
	return len(s.Values) - 1
}

// Kind returns the kind of the value at a position.
func (s *Select) Kind(position int) catalog.Kind { return s.Values[position].Type().Kind }

// Summary yields one row of aggregates.
func Summary(from Node, aggregates ...Expr) Select {
	a := &Aggregate{Input: from}
	s := Select{From: a}
	for _, e := range aggregates {
		s.Add(a.Measure("n", e))
	}
	return s
}
