// Package sqlgen turns plans into SQL and its parameters.
//
// No text from a request becomes SQL text. Values are bound parameters. Tables
// and stored columns are named by id and position, and every other column by a
// number and a label cut down to plain letters, so nothing needs quoting.
package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/engine/internal/ir"
)

// Statement is SQL and the text of its parameters $1, $2 and so on.
type Statement struct {
	SQL    string
	Params []string
}

// Select generates a statement that reads only the columns, and makes only the
// joins, that its values need.
func Select(s ir.Select) (Statement, error) {
	g := &generator{numbers: map[*ir.Column]int{}, positions: map[string]int{}, results: map[int]*sharedResult{}, repeatable: s.Repeatable}
	g.size = size{limited: s.Limited, inlined: map[*ir.Column]int{}}
	g.outerJoin = hasOuterJoin(s.From)
	sql := g.statement(s)
	sql = g.with() + sql
	if g.exceeded() {
		return Statement{}, tooComplex()
	}
	return Statement{SQL: sql, Params: g.params}, nil
}

func (g *generator) statement(s ir.Select) string {
	need := columns{}
	values := g.list(s.Values, need)
	input, order, limit := s.From, "", ""
	sort, sorted := input.(*ir.Sort)
	if sorted {
		input = sort.Input
	}
	if sorted && len(sort.By) > 0 && !inSourceOrder(sort) {
		order = "\nORDER BY " + g.order(sort.By, need)
	}
	if s.Limit > 0 && s.Late != nil {
		key := s.Late.RowID
		picked := subquery(g.statement(ir.Select{From: s.From, Values: []ir.Expr{key}, Limit: s.Limit, Offset: s.Offset}))
		rows := g.relation(s.Late.Rows, need)
		rows.where = append(rows.where, g.name(key)+" IN "+picked.from)
		return rows.selecting(values) + order
	}
	if s.Limit > 0 {
		limit = fmt.Sprintf("\nLIMIT %d", s.Limit)
	}
	if s.Offset > 0 {
		limit += fmt.Sprintf(" OFFSET %d", s.Offset)
	}
	return g.relation(input, need).selecting(values) + order + limit
}

// inSourceOrder reports whether a sort asks for the order that DuckDB keeps anyway:
// that of a table whose rows are only tested and added to, one at a time.
func inSourceOrder(sort *ir.Sort) bool {
	for node := sort.Input; ; {
		switch n := node.(type) {
		case *ir.Scan:
			return len(sort.By) == 1 && sort.By[0] == ir.SortKey{Expr: n.RowID}
		case *ir.Filter:
			if node = n.Input; !rowByRow(n.Keep) {
				return false
			}
		case *ir.Project:
			if node = n.Input; slices.ContainsFunc(n.Adds, func(d ir.Definition) bool { return !rowByRow(d.Expr) }) {
				return false
			}
		default:
			return false
		}
	}
}

func rowByRow(expr ir.Expr) bool {
	switch e := expr.(type) {
	case *ir.Call:
		return !slices.ContainsFunc(e.Args, func(arg ir.Expr) bool { return !rowByRow(arg) })
	case *ir.Set:
		return len(e.Texts) < 5 // DuckDB may make a longer one a join
	default:
		_, window := e.(*ir.Window)
		return !window
	}
}

type generator struct {
	numbers               map[*ir.Column]int
	params                []string
	positions             map[string]int
	repeatable, outerJoin bool
	// results are those that have been read, by their numbers, and shared those of them that are yet to be defined.
	results map[int]*sharedResult
	shared  []*ir.Shared
	size
}

// columns is a set of the columns that something needs from its input.
type columns map[*ir.Column]bool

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

func oneLine(sql string) relation {
	return relation{from: "(" + strings.ReplaceAll(sql, "\n", " ") + ")"}
}

func subquery(sql string) relation {
	if len(sql) > maxIndented {
		return relation{from: "(\n" + sql + "\n)"}
	}
	return relation{from: "(\n  " + strings.ReplaceAll(sql, "\n", "\n  ") + "\n)"}
}
