package chart

import (
	"context"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

func (a *asker) aggregate(ctx context.Context, req query.Groups, limit int) (*result.Page, error) {
	return gather(req.Paging, limit, func(paging query.Paging) (*result.Page, error) {
		req.Paging = paging
		return a.from.Aggregate(ctx, req)
	})
}

func (a *asker) groups(ctx context.Context, req query.Groups) (*Chart, error) {
	subtotals := req.Subtotals && req.PageToken == ""
	if subtotals { // the groups are the same without them
		req.Totals, req.Subtotals = true, false
	}
	page, err := a.aggregate(ctx, req, pageSize)
	if err == nil {
		err = a.findTotals(ctx, page)
	}
	if err != nil {
		return nil, err
	}
	c, err := build(page, req, a.opts, a.known)
	if err != nil {
		return nil, err
	}
	if req.PageToken == "" && len(page.Rows) != req.PageSize {
		if c, page, req, err = a.complete(ctx, c, page, req); err != nil {
			return nil, err
		}
	}
	if c.added && c.by != nil && a.clash(ctx, page, req, c.by) {
		a.known.sumsClash = true
		if c, err = build(page, req, a.opts, a.known); err != nil {
			return nil, err
		}
	}
	if subtotals {
		c.say(subtotalsLeftOut)
	}
	return c, nil
}

// complete gets the groups that the first page lacks, and has the engine gather the series that are too many.
func (a *asker) complete(ctx context.Context, c *Chart, page *result.Page, req query.Groups) (*Chart, *result.Page, query.Groups, error) {
	for whole := !page.Truncated; ; whole = true {
		limit := maxRows
		if req.Pivot != "" { // each of its cells is a group
			limit = max(pageSize, maxRows/len(page.Columns))
		}
		switch {
		case a.topped(c, &req):
		case whole:
			return c, page, req, nil
		case page.Total > int64(limit) && a.ranked(c, &req):
			limit = maxCategories
		}
		var err error
		if page, err = a.aggregate(ctx, req, limit); err == nil {
			c, err = build(page, req, a.opts, a.known)
		}
		if err != nil {
			return nil, nil, req, err
		}
	}
}

// topped gives the key of crowded series a top, if that leaves the other groups as they are. Only the engine can
// work out an average or a distinct count of the rest.
func (a *asker) topped(c *Chart, req *query.Groups) bool {
	if !c.crowded || c.kind == scatter || c.by.position < 0 || c.by.scale == temporal || len(req.Having) > 0 || len(req.Derive) > 0 ||
		slices.ContainsFunc(req.GroupBy, func(g query.Group) bool { return g.Top.N > 0 }) ||
		slices.ContainsFunc(req.Measures, func(m query.Measure) bool { return readsOtherGroups(m.Formula) }) {
		return false
	}
	req.GroupBy = slices.Clone(req.GroupBy)
	req.GroupBy[c.by.position].Top = query.Top{N: c.seriesLimit() - 1, By: c.panels[0].measures[0].name}
	a.known.topped = c.by.name
	return true
}

// ranked sorts categories that are too many to fetch, so that the largest come first.
func (a *asker) ranked(c *Chart, req *query.Groups) bool {
	if c.kind == scatter || len(req.GroupBy) > 1 || len(req.OrderBy) > 0 || c.x.scale != nominal || req.Pivot != "" {
		return false
	}
	req.OrderBy = []query.Order{{Field: c.panels[0].measures[0].name, Direction: query.Descending}}
	a.known.ranked = true
	return true
}

// clash reports whether the engine warns against adding up across a key, as for balances or several currencies.
func (a *asker) clash(ctx context.Context, page *result.Page, req query.Groups, across *column) bool {
	merged := query.Groups{Selection: req.Selection, Measures: req.Measures, Paging: query.Paging{PageSize: 1}}
	for i, key := range req.GroupBy {
		if !slices.ContainsFunc(across.members(), func(c *column) bool { return c.position == i }) {
			merged.GroupBy = append(merged.GroupBy, key)
		}
	}
	answer, err := a.from.Aggregate(ctx, merged)
	if err != nil { // a measure needs the key
		return true
	}
	return slices.ContainsFunc(slices.Concat(answer.Notices, page.Notices), warnsOfAdding)
}

func warnsOfAdding(n result.Notice) bool {
	return n.Code == result.NotAdditive || n.Code == catalog.MixedUnits
}
