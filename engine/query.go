package engine

import (
	"context"
	"fmt"
	"iter"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// Query returns a page of the records that match.
func (e *Engine) Query(ctx context.Context, req query.Rows) (*result.Page, error) {
	return e.paged(ctx, req)
}

// Aggregate returns a page of groups.
func (e *Engine) Aggregate(ctx context.Context, req query.Groups) (*result.Page, error) {
	return e.paged(ctx, req)
}

// Compare returns a page of the changes between two snapshots.
func (e *Engine) Compare(ctx context.Context, req query.Changes) (*result.Page, error) {
	return e.paged(ctx, req)
}

func (e *Engine) paged(ctx context.Context, req query.Paged) (*result.Page, error) {
	return answer(ctx, e, questionOf(req), func(ctx context.Context, c *call) (*result.Page, error) {
		l, err := c.prepare(ctx, req)
		if err != nil {
			return nil, err
		}
		return c.page(ctx, l)
	})
}

func questionOf(req query.Paged) (q question) {
	switch req := req.(type) {
	case query.Rows:
		q = question{tool: QueryTool, entity: bind.RootEntity(req.Entity, req.With), entries: req.With, filter: req.Filter, pageToken: req.PageToken}
		req.PageSize, req.PageToken = 0, ""
		q.asked = req
	case query.Groups:
		q = question{tool: AggregateTool, entity: bind.RootEntity(req.Entity, req.With), entries: req.With, filter: req.Filter, pageToken: req.PageToken}
		req.PageSize, req.PageToken = 0, ""
		q.asked = req
	case query.Changes:
		q = question{tool: CompareTool, entity: req.Entity, filter: req.Filter, pageToken: req.PageToken}
		req.PageSize, req.PageToken = 0, ""
		q.asked = req
	}
	return q
}

// listing is a planned request for something that comes in pages.
type listing struct {
	bind.Input
	result  ir.Select
	tallies []ir.Select
	size    int
	// plan is nil for a comparison.
	plan *plan.Plan
	// outline, if not nil, stands for result in a page.
	outline *plan.Outline
	// needsEveryRow means that more rows fit the page than their size had suggested.
	needsEveryRow bool
	// blank is a page with its columns, and applied the request as understood.
	blank   result.Page
	applied any
	// marks, once the envelope is complete, finds the notes that a plain table leaves out.
	marks func() plan.Marks
	// disclose completes an envelope, and returns the way to make items.
	disclose func(to *result.Envelope, run checker, tallied [][]catalog.Value, first plan.Values) (itemMaker, error)
}

// checker runs the checks of a disclosure.
type checker func(iter.Seq[*disclose.Check]) error

// itemMaker turns a row of a result into an item.
type itemMaker func(plan.Values) result.Row

func (c *call) prepare(ctx context.Context, req query.Paged) (l *listing, err error) {
	switch req := req.(type) {
	case query.Rows:
		l, err = listingOf(planned(ctx, c, func(given bind.Context) (*plan.Plan, error) { return plan.Rows(given, req) }))
	case query.Groups:
		l, err = listingOf(planned(ctx, c, func(given bind.Context) (*plan.Plan, error) { return plan.Groups(given, req) }))
	case query.Changes:
		l, err = c.comparison(ctx, req)
	default:
		err = fmt.Errorf("no plan for %T", req)
	}
	if err != nil {
		return nil, err
	}
	c.entry.PageSize, c.entry.Snapshot = l.size, l.Reads[0].Stamp.ID
	shown := l.blank.Names()
	for _, column := range l.blank.Types {
		shown = append(shown, column.Name)
	}
	if l.ReadsNow {
		c.token.FixClock(c.now)
	}
	return l, c.bind(l.Input, shown)
}

func listingOf(p *plan.Plan, err error) (*listing, error) {
	if err != nil {
		return nil, err
	}
	l := &listing{Input: p.Input, result: p.Statement, tallies: p.Tallies, size: p.PageSize, plan: p, applied: p.Applied}
	l.blank = result.Page{Columns: p.Columns, Notes: p.Notes, Skipping: p.Skipping, Arrays: p.Arrays}
	l.disclose = func(to *result.Envelope, run checker, tallied [][]catalog.Value, first plan.Values) (itemMaker, error) {
		d, checks := p.Disclose(tallied, first)
		err := run(checks)
		l.marks = d.Marks
		to.Total, to.Population, to.Coverage, to.ResultsFinal = d.Total, d.Population, d.Coverage, !d.Incomplete
		to.Population.Restricted, to.Stages, to.Totals = p.Restricted(), d.Stages, d.Totals
		to.Entity, to.Redacted = p.From.Name, redacted(p.Withheld)
		for _, n := range d.Notices {
			to.Notify(n)
		}
		for _, e := range p.Reads {
			noticeNewer(&to.Noticed, p.ReadIn(e), e)
		}
		return d.Item, err
	}
	return l, nil
}
