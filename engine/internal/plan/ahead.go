package plan

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/ir"
)

// What disclosure is sure to need is worked out with the result, in the cheapest of three ways:
// by the grouping that reads the rows anyway; by a summary of a named result's groups, joined to a
// statement that makes those groups anyway; or by a tally, which is a statement of its own.

// reading is some values that are found ahead for a query.
type reading struct {
	of *bind.Query
	// tally is the place of their statement in [Plan.Tallies], plus 1, or 0 for the result's own.
	tally int
	at    []position
	keep  keeper
}

// keeper puts values where disclosure will look for them.
type keeper func(*disclose.Observed, []catalog.Value)

func keepTotal(o *disclose.Observed, v []catalog.Value)   { o.Total = new(disclose.Count(v[0])) }
func keepMatched(o *disclose.Observed, v []catalog.Value) { o.Matched = new(disclose.Count(v[0])) }
func keepTally(o *disclose.Observed, v []catalog.Value)   { o.Tally = v }
func keepPassing(o *disclose.Observed, v []catalog.Value) { o.Passing = v }
func keepExcused(o *disclose.Observed, v []catalog.Value) { o.Excused = v }
func keepGroups(o *disclose.Observed, v []catalog.Value)  { o.Groups = v }
func keepTie(o *disclose.Observed, v []catalog.Value)     { o.Ties = append(o.Ties, v...) }

// groupTotal is some aggregates of a query's groups, before having.
type groupTotal struct {
	of     *bind.Query
	values []ir.Expr
	keep   keeper
}

// groupTotals returns what a query's groups can tell, of it and of the result that it reads, and marks that as found.
func (p *Plan) groupTotals(q *bind.Query, ahead disclose.Ahead) []groupTotal {
	g := q.Groups
	totals := []groupTotal{{q, ahead.Groups, keepGroups}}
	if q.Matched != nil { // topPer stands between the rows that match and the groups
		return totals
	}
	sum := func(count ir.Expr) ir.Expr {
		if q == p.Query && len(g.Keys) == 0 { // the one group is the result's one row
			return count
		}
		return ir.SumOfCounts(count, g.IsPlain())
	}
	size := []ir.Expr{sum(g.Size)}
	if from := q.From.Result; q.Selects() {
		totals, p.counted[q] = append(totals, groupTotal{q, size, keepMatched}), true
	} else if from != nil && from.Groups == nil && from.Matched == nil && from.Limit == 0 {
		totals, p.counted[from] = append(totals, groupTotal{from, size, keepMatched}), true
	}
	if g.CanMeasure() {
		var sums []ir.Expr
		for _, count := range ahead.Passing {
			sums = append(sums, sum(g.Measure(count)))
		}
		totals, p.passed[q] = append(totals, groupTotal{q, sums, keepPassing}), true
	}
	return totals
}

// groupStrays has the request's own grouping take in the rows that are excused too, as groups apart, and count them
// before those are dropped. It reports whether it could.
func (p *Plan) groupStrays(ahead disclose.Ahead) bool {
	if p.Groups == nil || p.Matched != nil || ahead.Loosened == nil || p.Groups.Plain() == nil {
		return false
	}
	plain := p.Groups.Plain()
	all := &ir.Aggregate{Input: ahead.Loosened, Groups: slices.Clone(plain.Groups), Measures: slices.Clone(plain.Measures)}
	passes := all.Group("passes", ir.Apply(ir.Coalesce, ir.Boolean, p.Filter.Expr(), ir.Never))[0]
	groups, r := ir.Builder{Node: all}, reading{of: p.Query, keep: keepExcused}
	for _, count := range ahead.Strays {
		r.at = append(r.at, p.place(groups.Column("counted", ir.Over(ir.SumOfCounts(all.Measure("n", count), nil)))))
	}
	p.readings = append(p.readings, r)
	p.Statement.From = ir.Transform(p.Statement.From, func(node ir.Node) ir.Node {
		if node == plain {
			return ir.Filtered(groups.Node, passes)
		}
		return node
	})
	return true
}

// tallyRows adds the tallies for what is still to be counted of a query's rows.
func (p *Plan) tallyRows(q *bind.Query, ahead disclose.Ahead) {
	unmatched := q.Selects() && !p.counted[q]
	switch {
	case len(ahead.Passing) > 0 && !p.passed[q], unmatched && (ahead.Excused == nil || !ir.OneScan(q.Rows.Node)):
		p.addTally(q, ahead.Tally, keepTally)
		return
	case unmatched: // two scans that DuckDB can narrow are quicker than one that it can't
		p.addTally(q, ir.Summary(ir.Filtered(q.Rows.Node, q.Filter.Expr()), ir.CountOf(nil)), keepMatched)
	}
	if ahead.Excused != nil {
		p.addTally(q, *ahead.Excused, keepExcused)
	}
}

func (p *Plan) addTally(q *bind.Query, s ir.Select, keep keeper) {
	s.Repeatable = q.Repeatable
	p.Tallies = append(p.Tallies, s)
	r := reading{of: q, tally: len(p.Tallies), keep: keep}
	for i := range s.Values {
		r.at = append(r.at, position(i+1))
	}
	p.readings = append(p.readings, r)
}

// countStages finds ahead what each named result needs. A later one may count an earlier one's rows.
func (p *Plan) countStages() {
	carrier := p.carrier()
	for _, q := range slices.Backward(p.Stages) {
		ahead := disclose.Of(q).Ahead()
		if p.summarizes(q) {
			kept := groupTotal{q, []ir.Expr{ir.CountOf(q.Groups.Having.Expr())}, keepTotal}
			p.summarize(carrier, q.Groups.Node, append(p.groupTotals(q, ahead), kept))
			p.carryTies(carrier, q, ahead)
		}
		p.tallyRows(q, ahead)
	}
}

// summarizes reports whether the request's statements would see the same groups as a named result's own.
func (p *Plan) summarizes(q *bind.Query) bool {
	return q.Groups != nil && (p.Repeatable || !q.Repeatable)
}

// carrier chooses the statement that the summaries are joined to. A page of an entity's rows
// would no longer be fetched late, so its tally carries them.
func (p *Plan) carrier() int {
	if p.CountsItself() || p.From.Entity == nil && len(p.Tallies) == 0 {
		return 0
	}
	if len(p.Tallies) == 0 && slices.ContainsFunc(p.Stages, p.summarizes) {
		p.Tallies = []ir.Select{{From: ir.OneRow(), Repeatable: p.Repeatable}}
	}
	return 1
}

func (p *Plan) summarize(carrier int, groups ir.Node, totals []groupTotal) {
	var values []ir.Expr
	for _, t := range totals {
		values = append(values, t.values...)
	}
	at := p.carry(carrier, ir.Summary(groups, values...))
	for _, t := range totals {
		p.readings, at = append(p.readings, reading{t.of, carrier, at[:len(t.values)], t.keep}), at[len(t.values):]
	}
}

func (p *Plan) carryTies(carrier int, q *bind.Query, ahead disclose.Ahead) {
	for _, ties := range ahead.Ties {
		p.readings = append(p.readings, reading{q, carrier, p.carry(carrier, ties), keepTie})
	}
}

// carry joins the one row of a summary to each row of a statement.
func (p *Plan) carry(carrier int, summary ir.Select) (at []position) {
	s := &p.Statement
	if carrier > 0 {
		s = &p.Tallies[carrier-1]
	}
	s.From = &ir.Join{Kind: ir.Certain, Left: s.From, Right: summary.From, On: ir.Always}
	for _, value := range summary.Values {
		at = append(at, position(s.Add(value)+1))
	}
	return at
}

// observed gathers what was found ahead for a query. An empty result has no row to carry anything.
func (p *Plan) observed(q *bind.Query, tallied [][]catalog.Value, first Values) disclose.Observed {
	var seen disclose.Observed
	for _, r := range p.readings {
		row := first
		if r.tally > 0 {
			row = func(i int) catalog.Value { return tallied[r.tally-1][i] }
		}
		if r.of != q || row == nil {
			continue
		}
		var values []catalog.Value
		for _, at := range r.at {
			values = append(values, row.at(at))
		}
		r.keep(&seen, values)
	}
	return seen
}
