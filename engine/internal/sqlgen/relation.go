package sqlgen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/engine/internal/plan"
)

// relation generates a node. It owns need, and may change it.
func (g *generator) relation(node plan.Node, need columns) relation {
	if g.scans > maxScans {
		return relation{}
	}
	switch n := node.(type) {
	case *plan.Scan:
		return g.scan(n, need)
	case *plan.Filter:
		keep := g.expr(n.Keep, need)
		r := g.relation(n.Input, need)
		r.where = append(r.where, keep)
		return r
	case *plan.Project:
		return g.project(n, need)
	case *plan.Join:
		return g.join(n, need)
	case *plan.Aggregate:
		return g.aggregate(n, need)
	default:
		panic(fmt.Sprintf("sqlgen: no SQL for %T", node))
	}
}

func (g *generator) scan(n *plan.Scan, need columns) relation {
	g.scans++
	values := []string{}
	for _, c := range g.inOrder(need) {
		source := "rowid"
		if c != n.RowID {
			index, stored := n.Stored[c]
			if !stored {
				panic("sqlgen: no node yields " + g.name(c))
			}
			source = StoredColumn(index)
		}
		values = append(values, source+" AS "+g.name(c))
	}
	return relation{from: "(" + strings.ReplaceAll(relation{from: Table(n.SnapshotID)}.selecting(values), "\n", " ") + ")"}
}

// project makes one SELECT of as many projections as don't build on one another.
func (g *generator) project(n *plan.Project, need columns) relation {
	var input plan.Node = n
	var values []string
	for used := (columns{}); ; {
		p, ok := input.(*plan.Project)
		if !ok || len(values) > 0 && slices.ContainsFunc(p.Adds, func(d plan.Definition) bool { return used[d.Column] || makesRows(d) }) {
			if len(values) == 0 {
				return g.relation(input, need)
			}
			values = append(g.names(need), values...)
			maps.Copy(need, used)
			return subquery(g.relation(input, need).selecting(values))
		}
		adds := slices.DeleteFunc(slices.Clone(p.Adds), func(d plan.Definition) bool { return !need[d.Column] && !makesRows(d) })
		for _, add := range adds {
			delete(need, add.Column)
		}
		values, input = append(g.definitions(adds, used), values...), p.Input
	}
}

func makesRows(d plan.Definition) bool {
	call, ok := d.Expr.(*plan.Call)
	return ok && call.Fn == plan.Series
}

func (g *generator) join(n *plan.Join, need columns) relation {
	fromRight := func(c *plan.Column) bool { return yields(n.Right, c) }
	if !n.Full && !n.Semi && !slices.ContainsFunc(slices.Collect(maps.Keys(need)), fromRight) {
		return g.relation(n.Left, need)
	}
	on, rightNeed := g.expr(n.On, need), columns{}
	for c := range need {
		if fromRight(c) {
			rightNeed[c] = true
			delete(need, c)
		}
	}
	leftNames, rightNames := g.names(need), g.names(rightNeed)
	left, right := g.relation(n.Left, need), g.relation(n.Right, rightNeed)
	switch n.Right.(type) {
	case *plan.Scan, *plan.Aggregate: // already one closed item
	default:
		right = subquery(right.selecting(rightNames))
	}
	kind := "\nLEFT JOIN "
	switch {
	case n.Total:
		kind = "\nJOIN "
	case n.Semi:
		kind = "\nSEMI JOIN "
	case n.Full:
		kind, left = "\nFULL JOIN ", subquery(left.selecting(leftNames))
	}
	left.from += kind + right.from + " ON " + on
	return left
}

func (g *generator) aggregate(n *plan.Aggregate, need columns) relation {
	measures := slices.DeleteFunc(slices.Clone(n.Measures), func(d plan.Definition) bool { return !need[d.Column] })
	inner := columns{}
	values := g.definitions(slices.Concat(n.Groups, measures), inner)
	if len(values) == 0 {
		return relation{from: "(SELECT 1)"}
	}
	sql := g.relation(n.Input, inner).selecting(values)
	for i := range n.Groups {
		sql += map[bool]string{true: "\nGROUP BY ", false: ", "}[i == 0] + fmt.Sprint(i+1)
	}
	return subquery(sql)
}

// yields reports whether a node has a column.
func yields(node plan.Node, c *plan.Column) bool {
	defines := func(d plan.Definition) bool { return d.Column == c }
	switch n := node.(type) {
	case *plan.Scan:
		_, stored := n.Stored[c]
		return stored || c == n.RowID
	case *plan.Filter:
		return yields(n.Input, c)
	case *plan.Project:
		return slices.ContainsFunc(n.Adds, defines) || yields(n.Input, c)
	case *plan.Join:
		return yields(n.Left, c) || yields(n.Right, c)
	case *plan.Aggregate:
		return slices.ContainsFunc(n.Groups, defines) || slices.ContainsFunc(n.Measures, defines)
	default:
		return false
	}
}
