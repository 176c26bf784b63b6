package ir

import (
	"maps"
	"slices"
)

// ColumnsOf lists the columns of a node, in no order.
func ColumnsOf(node Node) []*Column {
	defined := func(columns []*Column, definitions []Definition) []*Column {
		for _, d := range definitions {
			columns = append(columns, d.Column)
		}
		return columns
	}
	switch n := node.(type) {
	case *Scan:
		return append(slices.Collect(maps.Keys(n.Stored)), n.RowID)
	case *Project:
		return defined(ColumnsOf(n.Input), n.Adds)
	case *Join:
		if n.Kind == Semi || n.Kind == Anti {
			return ColumnsOf(n.Left)
		}
		return append(ColumnsOf(n.Left), ColumnsOf(n.Right)...)
	case *Aggregate:
		columns := defined(defined(nil, n.Groups), n.Measures)
		if n.Level != nil {
			columns = append(columns, n.Level)
		}
		return columns
	case *Use:
		return slices.Collect(maps.Keys(n.Columns))
	case *Union:
		return slices.Collect(maps.Keys(n.Columns))
	case *Recursion:
		return ColumnsOf(n.State)
	case *State:
		return slices.Clone(n.Columns)
	default:
		return ColumnsOf(n.Inputs()[0])
	}
}

// Yields reports whether a node has a column.
func Yields(node Node, c *Column) bool { return slices.Contains(ColumnsOf(node), c) }

// ReadsOnly reports whether a node has all the columns of an expression.
func ReadsOnly(e Expr, node Node) bool {
	columns := ColumnsOf(node)
	return !Has(e, func(part Expr) bool {
		c, ok := part.(*Column)
		return ok && !slices.Contains(columns, c)
	})
}
