package plan

import (
	"iter"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

// Answer is a plan, and what its result says about itself and about each stage.
type Answer struct {
	*disclose.Disclosure
	Stages []result.Stage
	// Totals is an item with each measure over all the rows, if that was asked for.
	Totals []byte
	plan   *Plan
}

// Disclose starts the account of a result. tallied holds the row of each of [Plan.Tallies], and first any
// row of the result, or nil if it is empty. The answer is complete once the checks have been run.
func (p *Plan) Disclose(tallied [][]catalog.Value, first Values) (*Answer, iter.Seq[*disclose.Check]) {
	a := &Answer{Disclosure: disclose.Of(p.Query), plan: p}
	return a, func(yield func(*disclose.Check) bool) {
		seen := p.ownObserved(tallied, first)
		seen.Totals = map[*bind.Query]int64{}
		var earlier []result.Notice
		for _, stage := range p.Stages {
			d, ofStage := disclose.Of(stage), p.observed(stage, tallied, first)
			if ofStage.Totals = seen.Totals; !runAll(stage, d.Checks(ofStage), yield) {
				return
			}
			seen.Totals[stage] = d.Total
			a.Stages = append(a.Stages, result.Stage{
				As: stage.Name, EntityRows: d.Population.EntityRows, MatchedRows: d.Population.MatchedRows, DroppedRows: d.Population.DroppedRows, Total: d.Total,
			})
			earlier, a.Incomplete = append(earlier, d.Notices...), a.Incomplete || d.Incomplete
			a.Cover(d.Coverage...)
		}
		if !runAll(p.Query, a.Checks(seen), yield) {
			return
		}
		a.Notices = slices.Concat(a.Notices, earlier)
		if p.Totals != nil {
			a.total(yield)
		}
	}
}

// runAll makes each of a query's checks ready, and yields it. It reports whether all were taken.
func runAll(q *bind.Query, checks iter.Seq[*disclose.Check], yield func(*disclose.Check) bool) bool {
	for check := range checks {
		check.Statement = finish(q, check.Statement)
		if !yield(check) {
			return false
		}
	}
	return true
}

// ownObserved adds to what was found ahead for the request itself its total, which an empty result shows too.
func (p *Plan) ownObserved(tallied [][]catalog.Value, first Values) disclose.Observed {
	seen := p.observed(p.Query, tallied, first)
	if p.total > 0 {
		seen.Total = new(first.count(p.total))
	}
	switch {
	case p.matched > 0:
		seen.Matched = new(first.count(p.matched))
	case first == nil && p.counted[p.Query] && p.Groups.Having == nil:
		seen.Matched = new(int64(0))
	}
	return seen
}

// total works out the totals, as the one item of a result of their own.
func (a *Answer) total(yield func(*disclose.Check) bool) {
	t := a.plan.Totals
	one := &Plan{Request: &bind.Request{Query: &bind.Query{Outputs: t.Outputs, Clock: a.plan.Clock, Groups: new(bind.Groups)}}}
	one.placed = map[ir.Expr]position{}
	one.Groups.Frame = new(bind.Frame)
	one.placeOutputs()
	one.size, one.Statement.From = one.place(t.Size), t.Node
	check := &disclose.Check{Statement: finish(a.plan.Query, one.Statement)}
	if yield(check) {
		page := result.Page{Columns: one.Columns, Notes: one.Notes}
		a.Totals = page.AppendRow(nil, (&Answer{plan: one}).Item(func(i int) catalog.Value { return check.Rows[0][i] }))
	}
}
