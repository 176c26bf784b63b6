package engine

import (
	"context"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// First returns up to n rows from the start of a result, as one page that is free of the
// limits on a page's size and bytes. The time limit holds. The page has no token.
func (e *Engine) First(ctx context.Context, req query.Paged, n int) (*result.Page, error) {
	q := questionOf(req)
	if q.pageToken != "" {
		return nil, catalog.Errorf(catalog.InvalidRequest, "A document starts at the first row").Fix("leave out %s", message.PageToken).At("pageToken")
	}
	return answer(ctx, e, q, func(ctx context.Context, c *call) (*result.Page, error) {
		l, err := c.prepare(ctx, req)
		if err != nil {
			return nil, err
		}
		pg, err := c.pager(l.Input)
		if err != nil {
			return nil, err
		}
		rows, tallied, err := fetch(ctx, pg, l, 0, max(n, 0)+1) // the row after them shows a tie
		if err != nil {
			return nil, err
		}
		defer rows.Release()
		page, item, err := c.envelope(ctx, pg, l, tallied, rows.First())
		if err != nil {
			return nil, err
		}
		for i := range min(rows.Len, n) {
			page.Rows = append(page.Rows, item(rows.At(i)))
		}
		page.Paging = c.place(page.Total, len(page.Rows), result.ByPageSize)
		page.NextPageToken = nil
		page.TiedWithNext = l.plan != nil && l.plan.Sorted() && 0 < n && n < rows.Len && l.plan.Tied(rows.At(n-1), rows.At(n))
		return page, nil
	})
}
