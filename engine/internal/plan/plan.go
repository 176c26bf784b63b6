// Package plan joins the compiler's phases. It lays a bound request out as the
// statements to run, and turns their rows into items. Like the phases, it holds no
// SQL and never touches data.
package plan

import (
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/optimize"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// Plan is the statements that answer a request for rows or groups.
type Plan struct {
	*bind.Request
	// Statement yields the whole result, in its one order.
	Statement ir.Select
	// Tallies each yield one row for [Plan.Disclose]. They can run beside Statement.
	Tallies        []ir.Select
	OrderStability OrderStability

	Columns         []result.Column
	Notes, Skipping []string

	layout
}

// Rows plans a request for rows.
func Rows(ctx bind.Context, req query.Rows) (*Plan, error) { return layOut(bind.Rows(ctx, req)) }

// Groups plans a request for aggregates.
func Groups(ctx bind.Context, req query.Groups) (*Plan, error) {
	return layOut(bind.Aggregates(ctx, req))
}

func layOut(req *bind.Request, err error) (*Plan, error) {
	if err != nil {
		return nil, err
	}
	p := &Plan{Request: req, layout: layout{placed: map[ir.Expr]position{}, counted: map[*bind.Query]bool{}, passed: map[*bind.Query]bool{}}}
	ahead := disclose.Of(req.Query).Ahead()
	p.judgeOrder()
	if req.Groups == nil {
		p.layOutRows()
	} else {
		p.layOutGroups(ahead)
	}
	p.placeSortKeys()
	if p.groupStrays(ahead) {
		ahead.Excused = nil
	}
	p.tallyRows(req.Query, ahead)
	p.countStages()
	p.Statement.From = &ir.Sort{Input: p.Statement.From, By: p.Order()}
	p.Statement = finish(req.Query, p.Statement)
	for i, tally := range p.Tallies {
		tally.Limited = true
		p.Tallies[i] = optimize.Select(tally)
	}
	return p, nil
}

// finish makes a statement of a query ready to run.
func finish(q *bind.Query, s ir.Select) ir.Select {
	s.Repeatable, s.Limited = q.Repeatable, true
	return optimize.Select(s)
}

// layOutRows chooses how to count. A count of its own is the quickest, unless it
// would have to work the same aggregates or ranks out again.
func (p *Plan) layOutRows() {
	p.placeOutputs()
	if p.OrderStability != Stable || len(p.Outputs) == 0 {
		p.placeIdentity()
	}
	rows := ir.Builder{Node: p.Selected}
	switch {
	case p.Matched != nil:
		p.total = p.place(rows.Column("total", ir.Over(ir.CountOf(nil))))
		if p.Selects() && len(p.Followed) > 0 {
			p.matched = p.place(p.Matched)
		}
	case ir.Uses(p.Filter.Expr(), optimize.Collective(p.Rows.Node)):
		p.total = p.place(rows.Column("total", ir.Over(ir.CountOf(nil))))
		p.matched = p.total
	}
	p.Statement.From, p.counted[p.Query] = rows.Node, p.matched > 0
}

// layOutGroups applies having, and adds to each item what the envelope needs.
func (p *Plan) layOutGroups(ahead disclose.Ahead) {
	g := p.Groups
	totals := p.groupTotals(p.Query, ahead)
	groups := ir.Builder{Node: g.Node}
	overAll := func(label string, aggregate ir.Expr) position {
		return p.place(groups.Column(label, ir.Over(aggregate)))
	}
	p.size = p.place(g.Size)
	for _, t := range totals {
		r := reading{of: t.of, keep: t.keep}
		for _, value := range t.values {
			r.at = append(r.at, overAll("counted", value))
		}
		p.readings = append(p.readings, r)
	}
	groups.Node = ir.Filtered(groups.Node, g.Having.Expr())
	if len(g.Keys) > 0 {
		p.total = overAll("total", ir.CountOf(nil))
	} else {
		p.total = p.place(ir.Int(1))
	}
	p.placeOutputs()
	p.placeMarks()
	p.placeIdentity()
	p.Statement.From = groups.Node
	p.carryTies(0, p.Query, ahead)
}
