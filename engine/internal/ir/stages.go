package ir

// Shared is a result that a statement works out once, however often it is read.
type Shared struct {
	Input Node
	// Number tells it from the others in a statement. Those of a request count up from 1, and those of a rewrite are negative.
	Number int
}

// Use reads a shared result into columns of its own.
type Use struct {
	Of *Shared
	// Columns maps each of them to its value in the result.
	Columns map[*Column]Expr
}

// UseAsItIs reads a shared result under the columns that it has already.
func UseAsItIs(result *Shared) *Use {
	use := &Use{Of: result, Columns: map[*Column]Expr{}}
	for _, c := range ColumnsOf(result) {
		use.Columns[c] = c
	}
	return use
}

// Limit keeps the first rows of a total order.
type Limit struct {
	Input Node
	By    []SortKey
	N     int
}

// Union yields the rows of each member.
type Union struct {
	Members []Node
	// Columns maps each column to its value in each member.
	Columns map[*Column][]Expr
}

// Recursion yields the rows of Seed, then those that Step makes of them, and so on until it makes none.
type Recursion struct {
	Seed Node
	// Step reads State, which holds the rows that were made last.
	Step  Node
	State *State
	// First and Next are the values of the state's columns in Seed and in Step.
	First, Next []Expr
}

// State is the rows of a [Recursion], which yields the same columns.
type State struct {
	Columns []*Column
}

// Inputs implements [Node].
func (n *Shared) Inputs() []Node { return []Node{n.Input} }

// Inputs implements [Node].
func (n *Use) Inputs() []Node { return []Node{n.Of} }

// Inputs implements [Node].
func (n *Limit) Inputs() []Node { return []Node{n.Input} }

// Inputs implements [Node].
func (n *Union) Inputs() []Node { return append([]Node{}, n.Members...) }

// Inputs implements [Node].
func (n *Recursion) Inputs() []Node { return []Node{n.Seed, n.Step} }

// Inputs implements [Node].
func (n *State) Inputs() []Node { return nil }

// OneRow yields a row with no columns.
func OneRow() Node { return new(Aggregate) }
