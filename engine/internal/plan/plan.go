// Package plan joins the compiler's phases. It lays a bound request out as the
// statements to run, and turns their rows into items. Like the phases, it holds no
// SQL and never touches data.
package plan

import (
	"iter"

	"github.com/candor/candor/catalog"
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
	// Tally, if not nil, yields one row for [Plan.Disclose]. It can run beside Statement.
	Tally          *ir.Select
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
	p := &Plan{Request: req, layout: layout{placed: map[ir.Expr]position{}}}
	d := disclose.Of(req.Query, req.Clock)
	p.judgeOrder()
	if req.Groups == nil {
		p.layOutRows()
	} else {
		p.layOutGroups(d.GroupCounts())
	}
	p.Statement = p.finish(p.Statement)
	if tally, more := d.Tally(); more || req.Filter != nil && p.matched == 0 {
		p.Tally = new(p.finish(tally))
	}
	return p, nil
}

// finish makes a statement ready to run.
func (p *Plan) finish(s ir.Select) ir.Select {
	s.Repeatable, s.Limited = p.Repeatable, true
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
		if p.Filter != nil && len(p.Followed) > 0 {
			p.matched = p.place(p.Matched)
		}
	case ir.Uses(p.Filter.Expr(), optimize.Collective(p.Query.Rows.Node)):
		p.total = p.place(rows.Column("total", ir.Over(ir.CountOf(nil))))
		p.matched = p.total
	}
	p.sort(rows.Node)
}

// layOutGroups applies having, and adds to each item what the envelope needs.
func (p *Plan) layOutGroups(counts []ir.Expr) {
	g := p.Query.Groups
	groups := ir.Builder{Node: g.Node}
	overAll := func(label string, aggregate ir.Expr) position {
		return p.place(groups.Column(label, ir.Over(aggregate)))
	}
	p.size = p.place(g.Size)
	switch {
	case p.Filter == nil || p.Matched != nil:
	case len(g.Keys) == 0:
		p.matched = p.size
	default:
		p.matched = overAll("matched", ir.Convert(ir.SumOf(g.Size, nil), ir.Integer))
	}
	for _, where := range counts {
		p.groupCounts = append(p.groupCounts, overAll("counted", ir.CountOf(where)))
	}
	groups.Node = ir.Filtered(groups.Node, g.Having.Expr())
	if len(g.Keys) > 0 {
		p.total = overAll("total", ir.CountOf(nil))
	} else {
		p.total = p.place(ir.Int(1))
	}
	p.placeOutputs()
	p.placeIdentity()
	p.sort(groups.Node)
}

// sort ends the order that was asked for with the rows' own, which makes it total, and so makes pages exact.
func (p *Plan) sort(rows ir.Node) {
	p.Statement.From = &ir.Sort{Input: rows, By: append(p.OrderBy, p.Result().Order...)}
}

// Answer is a plan, and what its result says about itself.
type Answer struct {
	*disclose.Disclosure
	plan *Plan
}

// Disclose starts the account of a result. tallied is the row of [Plan.Tally], and first any
// row of the result, or nil if it is empty. The answer is complete once the checks have been run.
func (p *Plan) Disclose(tallied []catalog.Value, first Values) (*Answer, iter.Seq[*disclose.Check]) {
	seen := disclose.Observed{Tally: tallied}
	if p.total > 0 {
		seen.Total = new(first.count(p.total))
	}
	noneDropped := p.Query.Groups == nil || p.Query.Groups.Having == nil
	if p.matched > 0 && (first != nil || noneDropped) {
		seen.Matched = new(first.count(p.matched))
	}
	for _, at := range p.groupCounts {
		if first != nil {
			seen.GroupCounts = append(seen.GroupCounts, first.at(at))
		}
	}
	a := &Answer{Disclosure: disclose.Of(p.Query, p.Clock), plan: p}
	return a, func(yield func(*disclose.Check) bool) {
		for check := range a.Checks(seen) {
			if check.Statement = p.finish(check.Statement); !yield(check) {
				return
			}
		}
	}
}
