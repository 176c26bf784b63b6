package sqlgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/engine/internal/ir"
)

// sharedResult is what a statement needs of a result that it reads.
type sharedResult struct {
	columns []ir.Expr
	uses    int
	// layers counts the most projections above any use.
	layers int
}

func resultName(s *ir.Shared) string {
	if s.Number < 0 {
		return fmt.Sprint("passing_", -s.Number)
	}
	return fmt.Sprint("result_", s.Number)
}

func (g *generator) use(n *ir.Use, need columns) relation {
	// A rewrite may have copied the node, so a result is known by its number.
	if g.results[n.Of.Number] == nil {
		g.results[n.Of.Number], g.shared = new(sharedResult), append(g.shared, n.Of)
	}
	result := g.results[n.Of.Number]
	result.uses++
	result.layers = max(result.layers, g.layers+1)
	g.scans++
	var values []string
	for _, c := range g.inOrder(need) {
		i := slices.Index(result.columns, n.Columns[c])
		if i < 0 {
			i, result.columns = len(result.columns), append(result.columns, n.Columns[c])
		}
		values = append(values, fmt.Sprintf("v%d AS %s", i, g.name(c)))
	}
	return oneLine(relation{from: resultName(n.Of)}.selecting(values))
}

// with defines the results that a statement has read, with just the columns that it
// needs. One that is read twice is materialized, so that both uses see the same rows.
func (g *generator) with() string {
	var definitions []string
	depths := depths{}
	for len(g.shared) > 0 {
		// A result is defined once all that read it have said what they need.
		last := slices.MaxFunc(g.shared, func(a, b *ir.Shared) int {
			return cmp.Or(cmp.Compare(depths.of(a), depths.of(b)), cmp.Compare(a.Number, b.Number))
		})
		g.shared = slices.DeleteFunc(g.shared, func(s *ir.Shared) bool { return s == last })
		result, need := g.results[last.Number], columns{}
		values := g.list(result.columns, need)
		for i := range values {
			values[i] += fmt.Sprint(" AS v", i)
		}
		how := " AS NOT MATERIALIZED "
		if result.uses > 1 {
			how = " AS MATERIALIZED "
		}
		g.layers = result.layers
		sql := g.relation(last.Input, need).selecting(values)
		if g.endsInBarrier(last, result.columns) {
			sql += "\nOFFSET 0"
		}
		definitions = slices.Insert(definitions, 0, resultName(last)+how+subquery(sql).from)
	}
	if definitions == nil {
		return ""
	}
	return "WITH " + strings.Join(definitions, ", ") + "\n"
}

// depths holds the length of the longest chain of results that each node reads.
type depths map[ir.Node]int

func (d depths) of(node ir.Node) int {
	depth, known := d[node]
	if known {
		return depth
	}
	for _, input := range node.Inputs() {
		depth = max(depth, d.of(input))
	}
	if _, shared := node.(*ir.Shared); shared {
		depth++
	}
	d[node] = depth
	return depth
}

func (g *generator) limit(n *ir.Limit, need columns) relation {
	names, order := g.names(need), ""
	if len(n.By) > 0 {
		order = "\nORDER BY " + g.order(n.By, need)
	}
	return subquery(fmt.Sprintf("%s%s\nLIMIT %d", g.relation(n.Input, need).selecting(names), order, n.N))
}

func (g *generator) union(n *ir.Union, need columns) relation {
	selects := make([]string, len(n.Members))
	for i, member := range n.Members {
		var values []ir.Definition
		for _, c := range g.inOrder(need) {
			values = append(values, ir.Definition{Column: c, Expr: n.Columns[c][i]})
		}
		selects[i] = g.defining(member, values)
	}
	return subquery(strings.Join(selects, "\nUNION ALL\n"))
}

// defining selects some values from a node.
func (g *generator) defining(from ir.Node, values []ir.Definition) string {
	need := columns{}
	list := g.definitions(values, need)
	return g.relation(from, need).selecting(list)
}

func (g *generator) recursion(n *ir.Recursion) relation {
	values := func(exprs []ir.Expr) []ir.Definition {
		defs := make([]ir.Definition, len(exprs))
		for i, e := range exprs {
			defs[i] = ir.Definition{Column: n.State.Columns[i], Expr: e}
		}
		return defs
	}
	before := map[int]int{}
	seed := g.defining(n.Seed, values(n.First))
	for number, result := range g.results {
		before[number] = result.uses
	}
	step := g.defining(n.Step, values(n.Next))
	for number, result := range g.results {
		if result.uses > before[number] {
			result.uses++ // the step reads it again and again
		}
	}
	name := g.stateName(n.State)
	return subquery(fmt.Sprintf("WITH RECURSIVE %s AS %s\nFROM %[1]s", name, subquery(seed+"\nUNION ALL\n"+step).from))
}

func (g *generator) stateName(s *ir.State) string { return "walk_" + g.name(s.Columns[0]) }

// rollup writes the keys of an aggregate that has subtotals, and the value of its level. Keys are named by their own columns.
func (g *generator) rollup(n *ir.Aggregate) (groupBy, level string) {
	var plain, units, marks []string
	rolled := map[*ir.Column]bool{}
	for _, unit := range n.Rollup {
		var names []string
		for _, key := range unit {
			names, rolled[key.Column] = append(names, g.name(key.Column)), true
		}
		units, marks = append(units, "("+strings.Join(names, ", ")+")"), append(marks, names[0])
	}
	for _, key := range n.Groups {
		if !rolled[key.Column] {
			plain = append(plain, g.name(key.Column))
		}
	}
	groupBy = strings.Join(append(plain, "ROLLUP ("+strings.Join(units, ", ")+")"), ", ")
	return groupBy, "CAST(bit_count(grouping(" + strings.Join(marks, ", ") + ")) AS BIGINT)"
}

func (g *generator) subtotals(n *ir.Aggregate, measures []ir.Definition) relation {
	need := columns{}
	var values []string
	for _, key := range n.Groups {
		values = append(values, g.expr(key.Column, need))
	}
	groupBy, level := g.rollup(n)
	values = append(append(values, level+" AS "+g.name(n.Level)), g.definitions(measures, need)...)
	return subquery(g.relation(&ir.Project{Input: n.Input, Adds: n.Groups}, need).selecting(values) + "\nGROUP BY " + groupBy)
}
