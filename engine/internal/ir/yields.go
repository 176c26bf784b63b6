package ir

import "slices"

// Yields reports whether a node has a column.
func Yields(node Node, c *Column) bool {
	defines := func(d Definition) bool { return d.Column == c }
	switch n := node.(type) {
	case *Scan:
		_, stored := n.Stored[c]
		return stored || c == n.RowID
	case *Project:
		return slices.ContainsFunc(n.Adds, defines) || Yields(n.Input, c)
	case *Join:
		return Yields(n.Left, c) || n.Kind != Semi && n.Kind != Anti && Yields(n.Right, c)
	case *Aggregate:
		return slices.ContainsFunc(n.Groups, defines) || slices.ContainsFunc(n.Measures, defines) || c == n.Level
	case *Use:
		return n.Columns[c] != nil
	case *Union:
		return n.Columns[c] != nil
	case *Recursion:
		return Yields(n.State, c)
	case *State:
		return slices.Contains(n.Columns, c)
	default:
		return Yields(n.Inputs()[0], c)
	}
}

// ReadsOnly reports whether a node has all the columns of an expression.
func ReadsOnly(e Expr, node Node) bool {
	return !Has(e, func(part Expr) bool {
		c, ok := part.(*Column)
		return ok && !Yields(node, c)
	})
}
