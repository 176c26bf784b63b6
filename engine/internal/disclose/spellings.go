package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/traps"
	"github.com/candor/candor/engine/query"
)

func init() {
	register(rule{rank: 37, apply: spellingsTested})
	register(rule{rank: 38, once: true, apply: spellingsSplit})
}

// spellingsSplit says that rows are told apart by how they spell one value.
func spellingsSplit(s subject) []step {
	var steps []step
	for _, split := range s.Splits {
		for _, f := range split.Value.Flaws.Of(catalog.SpellingVariants) {
			if source := split.Value.Sources[0]; split.Value.Expr == source.Column && split.Rows == source.Rows {
				steps = append(steps, say(traps.Notice(f.Trap, traps.Bearing{By: split.By})))
				continue
			}
			statement := variants(ir.Filtered(split.Rows, f.When), split.Value.Expr, nil)
			steps = append(steps, ask{statement: statement, then: func(rows [][]catalog.Value) []step {
				if values, _ := readVariants(rows); values != nil {
					return []step{say(traps.Notice(f.Trap, traps.Bearing{By: split.By, Spellings: values}))}
				}
				return nil
			}})
		}
	}
	return steps
}

// spellingsTested says that a condition matches some spellings of a value and misses others, in rows where that matters.
func spellingsTested(s subject) []step {
	var steps []step
	for _, use := range s.Filters {
		for _, c := range use.Test.Conditions() {
			if c.Other != nil || c.Operator == query.IsNull || c.Orders() {
				continue
			}
			for _, f := range c.Value.Flaws.Of(catalog.SpellingVariants) {
				steps = append(steps, s.spellingTested(use, c, f)...)
			}
		}
	}
	return steps
}

func (s subject) spellingTested(use bind.FilterUse, c *bind.Condition, f ir.Flaw) []step {
	v := c.Value
	stored := len(v.Sources) == 1 && v.Sources[0].Fidelity == ir.Identical
	equals := c.Operator == query.Eq || c.Operator == query.In
	var listed []string // no list can stand in for a pattern, or for a test of what a formula made
	if equals && stored {
		for _, span := range c.Spans {
			listed = append(listed, span.First.Value.Text)
		}
	}
	tell := func(values [][]catalog.Frequency, missed []string) []step {
		if missed == nil {
			return nil
		}
		return s.swing(use, c, ir.AllOf(f.When, ir.Test(ir.In, v.Expr, &ir.Set{Texts: missed, Of: ir.Text})), func(int64) say {
			return say(traps.Notice(f.Trap, traps.Bearing{By: traps.Condition, Spellings: values, Listed: listed, Negated: c.Negated}))
		})
	}
	if listed != nil && !f.More {
		return tell(unlisted(f.Spellings, listed))
	}
	if use.Rows.Node == nil { // a join's on has no rows of its own
		return nil
	}
	matches := c.Test
	if c.Negated {
		matches = ir.Unless(matches)
	}
	statement := variants(ir.Filtered(use.Rows.Node, f.When), v.Expr, matches)
	return []step{ask{statement: statement, lasting: true, then: func(rows [][]catalog.Value) []step { return tell(readVariants(rows)) }}}
}

// unlisted returns the values of which a list has some spellings but not all, and the spellings that it lacks.
func unlisted(known [][]catalog.Frequency, list []string) (values [][]catalog.Frequency, missed []string) {
	listed := map[string]bool{}
	for _, text := range list {
		listed[text] = true
	}
	for _, spellings := range known {
		var lacks []string
		for _, spelling := range spellings {
			if !listed[spelling.Value] {
				lacks = append(lacks, spelling.Value)
			}
		}
		if lacks != nil && len(lacks) < len(spellings) {
			values, missed = append(values, spellings), append(missed, lacks...)
		}
	}
	return values, missed
}

// variants yields the spellings of each value that has several in some rows, the commonest first. If matches is
// not nil, it yields only the values of which that test takes some spellings and not others.
func variants(rows ir.Node, text, matches ir.Expr) ir.Select {
	const most = 1000
	distinct := &ir.Aggregate{Input: rows}
	spelling, n := distinct.Group("spelling", text)[0], distinct.Measure("n", ir.CountOf(nil))
	matched := distinct.Measure("matched", ir.Test(ir.Greater, ir.CountOf(matches), ir.Int(0)))
	spellings := ir.Builder{Node: distinct}
	value := spellings.Column("value", funcs.Fold(spelling))
	ofValue := func(label string, aggregate ir.Expr) ir.Expr {
		return spellings.Column(label, ir.Over(aggregate, value))
	}
	all, size := ofValue("spellings", ir.CountOf(nil)), ofValue("size", ir.SumOfCounts(n, nil))
	keep := ir.Test(ir.Greater, all, ir.Int(1))
	if matches != nil {
		some := ofValue("some", ir.CountOf(matched))
		keep = ir.AllOf(ir.Test(ir.Greater, some, ir.Int(0)), ir.Test(ir.Less, some, all))
	}
	order := []ir.SortKey{{Expr: size, Descending: true}, {Expr: value}, {Expr: n, Descending: true}, {Expr: spelling}}
	return ir.Select{From: &ir.Sort{Input: ir.Filtered(spellings.Node, keep), By: order}, Values: []ir.Expr{value, spelling, n, matched}, Limit: most}
}

// readVariants reads the rows of [variants].
func readVariants(rows [][]catalog.Value) (values [][]catalog.Frequency, missed []string) {
	for i, row := range rows {
		if i == 0 || row[0] != rows[i-1][0] {
			values = append(values, nil)
		}
		values[len(values)-1] = append(values[len(values)-1], catalog.Frequency{Value: row[1].Text, Count: Count(row[2])})
		if row[3].Text != "true" {
			missed = append(missed, row[1].Text)
		}
	}
	return values, missed
}
