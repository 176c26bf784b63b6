package chart

import (
	"cmp"
	"context"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// Source answers requests, as an engine does.
type Source interface {
	Query(context.Context, query.Rows) (*result.Page, error)
	Aggregate(context.Context, query.Groups) (*result.Page, error)
	Findings(ctx context.Context, entity string) (*result.Findings, error)
}

// Ask charts the answer to a query.Rows or a query.Groups. It gathers as many rows as can be drawn, or the
// request's page size. The chart's envelope has no token, since the request may have been changed to suit it.
func Ask(ctx context.Context, from Source, req query.Paged, opts Options) (*Chart, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	a := &asker{from: from, opts: opts}
	var c *Chart
	var err error
	switch req := req.(type) {
	case query.Rows:
		c, err = a.rows(ctx, req)
	case query.Groups:
		c, err = a.groups(ctx, req)
	default:
		err = nothing("A chart draws rows or groups.")
	}
	if err != nil {
		return nil, err
	}
	c.Envelope.NextPageToken = nil
	return c, nil
}

// Sized returns a request whose chart has no more than some rows.
func Sized(req query.Paged, size int) query.Paged {
	switch req := req.(type) {
	case query.Rows:
		req.PageSize = size
		return req
	case query.Groups:
		req.PageSize = size
		return req
	}
	return req
}

type asker struct {
	from  Source
	opts  Options
	known knowledge
}

const pageSize = 500

// gather joins the pages of an answer until it has limit rows.
func gather(paging query.Paging, limit int, fetch func(query.Paging) (*result.Page, error)) (*result.Page, error) {
	if paging.PageToken != "" { // it holds only for the request as it stands
		return fetch(paging)
	}
	limit = min(cmp.Or(paging.PageSize, limit), limit)
	paging.PageSize, paging.Shape = min(limit, pageSize), query.Arrays
	page, err := fetch(paging)
	if err != nil && catalog.AsError(err).Path == "pageSize" && paging.PageSize > 0 { // the entity's pages are smaller
		paging.PageSize = 0
		page, err = fetch(paging)
	}
	if err != nil {
		return nil, err
	}
	for page.Truncated && len(page.Rows) < limit {
		paging.PageToken = *page.NextPageToken
		next, err := fetch(paging)
		if err != nil {
			return nil, err
		}
		page.Rows = append(page.Rows, next.Rows...)
		page.Paging, page.TiedWithNext = next.Paging, next.TiedWithNext
	}
	if len(page.Rows) > limit {
		cut := result.ByPageSize
		page.Rows, page.Truncated, page.TruncatedBy, page.TiedWithNext = page.Rows[:limit], true, &cut, false
	}
	page.Offset, page.Returned = 0, len(page.Rows)
	return page, nil
}

// findTotals looks up which rows hold totals. An answer that shows each under its own label has no notice of them.
func (a *asker) findTotals(ctx context.Context, page *result.Page) error {
	if !slices.ContainsFunc(page.Columns, func(c result.Column) bool { return c.Kind == catalog.String }) {
		return nil
	}
	for _, read := range page.Freshness {
		found, err := a.from.Findings(ctx, read.Entity)
		if err != nil {
			return err
		}
		for _, finding := range found.Findings {
			if finding.Code == result.TotalRows {
				a.known.totals = append(a.known.totals, finding)
			}
		}
	}
	return nil
}

func (a *asker) rows(ctx context.Context, req query.Rows) (*Chart, error) {
	fetch := func(paging query.Paging) (*result.Page, error) {
		asked := req
		asked.Paging = paging
		return a.from.Query(ctx, asked)
	}
	page, err := gather(req.Paging, pageSize, fetch)
	if err == nil {
		err = a.findTotals(ctx, page)
	}
	if err != nil {
		return nil, err
	}
	if len(page.Stages) > 0 && len(req.Fields) > 0 && req.PageToken == "" && !slices.Contains(req.Fields, levelField) {
		// Only that field tells a named result's subtotals from its groups. One that has none refuses it.
		fields := req.Fields
		req.Fields = append(slices.Clip(fields), levelField)
		if levelled, err := gather(req.Paging, pageSize, fetch); err == nil {
			page = levelled
		} else {
			req.Fields = fields
		}
	}
	complete, fieldsNamed := !page.Truncated || len(page.Rows) == req.PageSize, len(req.Fields) == 0 && len(a.opts.Y) > 0
	if req.PageToken != "" || complete && !fieldsNamed {
		return build(page, req, a.opts, a.known)
	}
	// The rows are fetched again without the fields that won't be drawn, which fill pages fast and bring notices of their own.
	r, err := assign(read(page, req, a.opts, a.known), a.opts)
	if err != nil {
		return nil, err
	}
	original := req
	if len(req.Fields) == 0 && !slices.ContainsFunc(page.Columns, func(c result.Column) bool { return c.Name == levelField }) {
		req.Fields = r.fields()
	}
	if page, err = gather(req.Paging, maxRows, fetch); err != nil {
		return nil, err
	}
	c, err := build(page, original, a.opts, a.known)
	if err == nil && len(original.Fields) == 0 && len(r.unused) > 0 && len(req.Fields) > 0 {
		c.say("Not drawn: %s.", some(names(r.unused)))
	}
	return c, err
}
