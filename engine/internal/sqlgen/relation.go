package sqlgen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/engine/internal/ir"
)

// relation generates a node. It owns need, and may change it.
func (g *generator) relation(node ir.Node, need columns) relation {
	if g.exceeded() {
		return relation{}
	}
	switch n := node.(type) {
	case *ir.Scan:
		return g.scan(n, need)
	case *ir.Filter:
		keep := g.expr(n.Keep, need)
		r := g.relation(n.Input, need)
		r.where = append(r.where, keep)
		return r
	case *ir.Project:
		return g.project(n, need)
	case *ir.Join:
		return g.join(n, need)
	case *ir.Aggregate:
		return g.aggregate(n, need)
	case *ir.Use:
		return g.use(n, need)
	case *ir.Limit:
		return g.limit(n, need)
	case *ir.Union:
		return g.union(n, need)
	case *ir.Recursion:
		return g.recursion(n)
	case *ir.State:
		return relation{from: g.stateName(n)}
	default:
		panic(fmt.Sprintf("sqlgen: no SQL for %T", node))
	}
}

func (g *generator) scan(n *ir.Scan, need columns) relation {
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
	return oneLine(relation{from: Table(n.SnapshotID)}.selecting(values))
}

// project makes one SELECT of as many projections as don't build on one another.
func (g *generator) project(n *ir.Project, need columns) relation {
	var input ir.Node = n
	var values []string
	var layer []ir.Definition
	for used := (columns{}); ; {
		p, ok := input.(*ir.Project)
		if !ok || len(values) > 0 && slices.ContainsFunc(p.Adds, func(d ir.Definition) bool { return used[d.Column] || ir.MakesRows(d.Expr) }) {
			if len(values) == 0 {
				return g.relation(input, need)
			}
			values = append(g.names(need), values...)
			maps.Copy(need, used)
			g.layers++
			g.deepest = max(g.deepest, g.layers)
			sql := g.relation(input, need).selecting(values)
			g.layers--
			if !g.exceeded() && g.needsBarrier(layer) {
				sql += "\nOFFSET 0"
			}
			return subquery(sql)
		}
		adds := slices.DeleteFunc(slices.Clone(p.Adds), func(d ir.Definition) bool { return !need[d.Column] && !ir.MakesRows(d.Expr) })
		for _, add := range adds {
			delete(need, add.Column)
		}
		layer = append(layer, adds...)
		values, input = append(g.definitions(adds, used), values...), p.Input
	}
}

func (g *generator) join(n *ir.Join, need columns) relation {
	yielded := columns{}
	for _, c := range ir.ColumnsOf(n.Right) {
		yielded[c] = true
	}
	fromRight := func(c *ir.Column) bool { return yielded[c] }
	if slices.Contains([]ir.JoinKind{ir.Optional, ir.Certain, ir.Latest}, n.Kind) && !slices.ContainsFunc(slices.Collect(maps.Keys(need)), fromRight) {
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
	case *ir.Scan, *ir.Aggregate, *ir.Use, *ir.Limit: // already one closed item
	default:
		right = subquery(right.selecting(rightNames))
	}
	if n.Kind == ir.Full {
		left = subquery(left.selecting(leftNames))
	}
	left.from += "\n" + joinWords[n.Kind] + " " + right.from + " ON " + on
	return left
}

var joinWords = map[ir.JoinKind]string{
	ir.Optional: "LEFT JOIN", ir.EachOrNone: "LEFT JOIN", ir.Certain: "JOIN", ir.Each: "JOIN",
	ir.Semi: "SEMI JOIN", ir.Anti: "ANTI JOIN", ir.Full: "FULL JOIN", ir.Latest: "ASOF LEFT JOIN",
}

func (g *generator) aggregate(n *ir.Aggregate, need columns) relation {
	measures := slices.DeleteFunc(slices.Clone(n.Measures), func(d ir.Definition) bool { return !need[d.Column] })
	if n.Rollup != nil {
		return g.subtotals(n, measures)
	}
	inner := columns{}
	values := g.definitions(slices.Concat(n.Groups, measures), inner)
	if len(values) == 0 {
		return relation{from: "(SELECT 1)"}
	}
	sql := g.relation(n.Input, inner).selecting(values)
	var positions []string
	for i := range n.Groups {
		positions = append(positions, fmt.Sprint(i+1))
	}
	if positions != nil {
		sql += "\nGROUP BY " + strings.Join(positions, ", ")
	}
	return subquery(sql)
}
