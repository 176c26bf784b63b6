package bind

import (
	"slices"

	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
)

// Totals is one row that has each measure over all the matching rows.
type Totals struct {
	Node    ir.Node
	Outputs []*ir.Value
	Size    ir.Expr
}

// regroup works the measures out again from the rows, by other keys. It leaves out
// any that has no meaning there, because it reads another key or other groups.
func (g *grouping) regroup(rows ir.Node, keys ...*groupKey) (*grouping, error) {
	other := &grouping{rows: g.rows, keys: keys, measures: g.measures}
	_, sums, err := other.aggregate(rows, nil, false)
	if err != nil {
		return nil, err
	}
	other.defineKeys()

	// The formulas have been bound once, and what they do with their values is on record.
	b := g.rows.binder
	uses, spent := b.query.Uses, b.spent
	defer func() { b.query.Uses, b.spent = uses, spent }()
	other.ofMeasures = true
	for _, s := range sums {
		if b.spent = (budget{}); !hasWindow(s.tree, s.given) {
			_ = s.define(other.env()) // it can fail only for a name that these groups lack
		}
	}
	return other, nil
}

func hasWindow(node formula.Node, given map[formula.Node]*ir.Value) bool {
	if given[node] != nil {
		return false
	}
	if call, ok := node.(*formula.Call); ok && funcs.Named(call.Name).Group == funcs.Windows {
		return true
	}
	return slices.ContainsFunc(formula.Children(node), func(child formula.Node) bool { return hasWindow(child, given) })
}

// totals works out each measure over all the rows and, under a pivot, over those of each column.
func (g *grouping) totals(rows ir.Node, pivot *groupKey) (*Totals, error) {
	all, err := g.regroup(rows)
	if err != nil {
		return nil, err
	}
	g.rows.query.Filters = append(g.rows.query.Filters, FilterUse{Role: Totalled, Rows: all.Frame})
	t := &Totals{Node: all.Node, Outputs: all.defined, Size: all.Size}
	if pivot == nil {
		return t, nil
	}
	columns, err := g.regroup(rows, pivot)
	if err != nil {
		return nil, err
	}
	wide := columns.spread(pivot)
	t.Node = &ir.Join{Kind: ir.Certain, Left: t.Node, Right: wide.Node, On: ir.Always}
	t.Outputs = slices.Concat(t.Outputs, wide.defined)
	return t, nil
}

// rolledUp lists the keys that subtotals roll up: all but a pivot's.
func (g *grouping) rolledUp(subtotals bool, pivot *groupKey) []*groupKey {
	var keys []*groupKey
	for _, key := range g.keys {
		if subtotals && key != pivot {
			keys = append(keys, key)
		}
	}
	return keys
}

// placeMarked changes the order that was asked for, so that each subtotal follows
// its run of groups, and the rest of a key follows its top values.
func (g *grouping) placeMarked(q *Query) {
	if g.Level == nil {
		last := slices.IndexFunc(q.SortedBy, func(v *ir.Value) bool { return !slices.Contains(g.Keys, v) || g.IsRest(v) != ir.Never })
		if g.Rest != nil && last >= 0 {
			q.OrderBy = slices.Insert(q.OrderBy, last, ir.SortKey{Expr: g.Rest.Is.Expr})
		}
		return
	}
	var order []ir.SortKey
	var run []ir.Expr
	for i, key := range g.RolledUp {
		marks := []ir.Expr{g.IsRolledUp(key)}
		if rest := g.IsRest(key); rest != ir.Never {
			marks = append(marks, rest)
		}
		order, run = append(order, ir.Ascending(marks...)...), append(append(run, marks...), key.Expr)
		for j, by := range q.OrderBy {
			switch v := q.SortedBy[j]; {
			case v == key:
			case slices.Contains(g.Keys, v):
				continue
			case i < len(g.RolledUp)-1: // a run goes where its subtotal would
				own := ir.Test(ir.Equal, g.Level.Expr, ir.Int(len(g.RolledUp)-1-i))
				by.Expr = g.Column("run", ir.Over(ir.Aggregated(ir.Max, v.Expr.Type(), own, v.Expr), slices.Clone(run)...))
			}
			order = append(order, by)
		}
		order = append(order, ir.SortKey{Expr: key.Expr})
	}
	q.OrderBy, q.Repeatable = order, q.Repeatable || !stable(q.SortedBy...)
}
