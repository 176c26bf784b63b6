package engine

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

func (n *naive) noMatch(e *expectation, items []*record) {
	var failed rowTest
	switch {
	case len(n.matched) == 0:
		failed = n.filter
	case n.having.test != nil && len(items) == 0:
		failed = n.having
	default:
		return
	}
	notice := result.Notice{Code: result.NoMatch}
	for _, c := range leaves(failed.test) {
		matches := len(n.passing(failed.in, failed.rows, c))
		notice.Conditions = append(notice.Conditions, result.ConditionCount{Path: c.At().Path, Matches: int64(matches)})
	}
	e.require(factOf(notice))
}

func (n *naive) valueNotFound(e *expectation) {
	ofHaving := n.having.conditions()
	for _, u := range n.uses {
		c, ok := u.node.(*formula.Comparison)
		if !ok || slices.Contains(ofHaving, c) || !slices.Contains([]query.Operator{"eq", "ne", "in", "notIn"}, c.Operator) || u.in.kindOf(c.Left) != catalog.String {
			continue
		}
		field := column{u.in, nameOf(c.Left)}
		for _, right := range c.Right {
			text, constant := textOf(right)
			if !constant || field.name == "" || slices.Contains(n.inScope(field), any(text)) {
				continue
			}
			fact := factOf(result.Notice{Code: result.ValueNotFound, Field: field.String(), Value: &text})
			if field.reworksOnePath() || u.in.entity == "" {
				e.allow(fact) // it may occur in a row to which no path leads, or that is in no group
			} else {
				e.require(fact)
			}
		}
	}
}

// holdsBut works out a test for a row, letting it past the conditions that are excused.
func (n *naive) holdsBut(t rowTest, r *record, excused func(condition formula.Node) bool) bool {
	return satisfied(inPairs(t.test), func(condition formula.Node) bool {
		return excused(condition) || n.holds(cursor{in: t.in, row: r}, condition)
	})
}

func (n *naive) unmatchedRows(e *expectation) {
	for _, t := range n.rowTests() {
		rollup := t.in.prefix != ""
		if !rollup && (t.in != n.filter.in || t.test != n.filter.test) {
			continue
		}
		t.rows = t.in.rows
		for _, c := range n.named() {
			switch {
			case c.in == t.in:
				for _, fact := range n.orphans(t, c.steps()) {
					e.require(fact)
				}
			case rollup && c.in.prefix == t.in.prefix: // rollups of one relationship may share their paths
				e.allow(n.orphans(t, c.steps())...)
			}
		}
	}
}

// named lists the columns that the request uses or defines on rows.
func (n *naive) named() (columns []column) {
	for _, u := range n.uses {
		if name := nameOf(u.node); name != "" {
			columns = append(columns, column{u.in, name})
		}
	}
	for name := range n.filter.in.defined {
		columns = append(columns, column{n.filter.in, name})
	}
	return columns
}

// orphans counts, for each step of a path, the rows that pass the other conditions and have a key but no partner.
func (n *naive) orphans(t rowTest, steps []string) (facts []string) {
	for i, step := range steps {
		path := steps[:i+1]
		onPath := func(condition formula.Node) bool {
			return slices.ContainsFunc(t.in.inputs(condition), func(c column) bool {
				return len(c.steps()) > i && slices.Equal(c.steps()[:i+1], path)
			})
		}
		orphans := those(t.rows, func(r *record) bool {
			from := n.partner(r, steps[:i])
			hasKey := from != nil && from.cells[foreignKeys[step]].value != nil
			return hasKey && n.partner(r, path) == nil && n.holdsBut(t, r, onPath)
		})
		if len(orphans) > 0 {
			relationship := t.in.prefix + strings.Join(path, ".")
			facts = append(facts, factOf(result.Notice{Code: result.UnmatchedRows, Relationship: relationship, Rows: int64(len(orphans))}))
		}
	}
	return facts
}

func (n *naive) comparedAsText(e *expectation) {
	ordered := slices.Clone(n.sorts)
	for _, u := range n.uses {
		for _, operand := range orderedBy(u.node) {
			ordered = append(ordered, use{u.in, operand})
		}
		if call, ok := u.node.(*formula.Call); ok {
			for i, arg := range call.Args {
				if takesAt(call, i).Orders {
					ordered = append(ordered, use{u.in, arg})
				}
			}
			for _, by := range call.By {
				ordered = append(ordered, use{u.in, by.Node})
			}
		}
	}
	for _, u := range ordered {
		for _, c := range u.in.textsBehind(u.node) {
			// A field with no values raises no doubt at ingest.
			if _, field := c.home(); field == doubtfulField && len(n.inScope(c)) > 0 {
				e.require(factAbout(result.ComparedAsText, c))
			}
		}
	}
}
