// Package sqlgen turns plans into SQL and its parameters.
//
// No text from a request becomes SQL text. Values are bound parameters. Tables
// and stored columns are named by id and position, and every other column by a
// number and a label cut down to plain letters, so nothing needs quoting.
package sqlgen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/plan"
)

// Statement is SQL and the text of its parameters $1, $2 and so on.
type Statement struct {
	SQL    string
	Params []string
}

// maxSteps bounds the size of a statement, which can double with each computed
// field that aggregates over the ones before it.
const maxSteps = 2000

// Select generates a statement that reads only the columns, and makes only the
// joins, that its values need.
func Select(s plan.Select) (Statement, error) {
	g := &generator{numbers: map[*plan.Column]int{}, positions: map[string]int{}, repeatable: s.Repeatable}
	need := columns{}
	values := g.list(s.Values, need)
	input, tail := s.From, ""
	if sort, ok := input.(*plan.Sort); ok {
		input = sort.Input
		if len(sort.By) > 0 {
			tail = "\nORDER BY " + g.order(sort.By, need)
		}
	}
	if s.Limit > 0 {
		tail += fmt.Sprintf("\nLIMIT %d", s.Limit)
	}
	if s.Offset > 0 {
		tail += fmt.Sprintf(" OFFSET %d", s.Offset)
	}
	sql := g.relation(input, need).selecting(values) + tail
	if g.steps > maxSteps {
		return Statement{}, catalog.Errorf(catalog.LimitExceeded, "The request is too complex; use fewer computed fields that build on one another.")
	}
	return Statement{SQL: sql, Params: g.params}, nil
}

type generator struct {
	numbers    map[*plan.Column]int
	params     []string
	positions  map[string]int
	steps      int
	repeatable bool
}

// columns is a set of the columns that something needs from its input.
type columns map[*plan.Column]bool

// relation is a FROM clause and its conditions, in which columns are visible by name.
type relation struct {
	from  string
	where []string
}

func (r relation) selecting(values []string) string {
	if len(values) == 0 {
		values = []string{"1"}
	}
	sql := "SELECT " + strings.Join(values, ", ") + "\nFROM " + r.from
	if len(r.where) > 0 {
		sql += "\nWHERE " + strings.Join(r.where, " AND ")
	}
	return sql
}

func subquery(sql string) relation {
	return relation{from: "(\n  " + strings.ReplaceAll(sql, "\n", "\n  ") + "\n)"}
}

// relation generates a node. It owns need, and may change it.
func (g *generator) relation(node plan.Node, need columns) relation {
	if g.steps++; g.steps > maxSteps {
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

func (g *generator) project(n *plan.Project, need columns) relation {
	adds := slices.DeleteFunc(slices.Clone(n.Adds), func(d plan.Definition) bool {
		call, _ := d.Expr.(*plan.Call)
		return !need[d.Column] && (call == nil || call.Fn != plan.Series) // a series makes rows, used or not
	})
	if len(adds) == 0 {
		return g.relation(n.Input, need)
	}
	for _, add := range adds {
		delete(need, add.Column)
	}
	values := slices.Concat(g.names(need), g.definitions(adds, need))
	return subquery(g.relation(n.Input, need).selecting(values))
}

func (g *generator) join(n *plan.Join, need columns) relation {
	fromRight := func(c *plan.Column) bool { return yields(n.Right, c) }
	if !n.Full && !slices.ContainsFunc(slices.Collect(maps.Keys(need)), fromRight) {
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
	if n.Total {
		kind = "\nJOIN "
	} else if n.Full {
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
