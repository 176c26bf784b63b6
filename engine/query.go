package engine

import (
	"context"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/jsontree"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// Query returns a page of the records that match.
func (e *Engine) Query(ctx context.Context, req query.Rows) (*result.Page, error) {
	asked := req
	asked.PageSize, asked.PageToken = 0, ""
	return answer(ctx, e, []any{"query", asked}, req.PageToken, func(ctx context.Context, c *call) (*result.Page, error) {
		p, err := plan.Rows(c.view, req)
		if err != nil {
			return nil, err
		}
		return c.page(ctx, p)
	})
}

// page runs a plan, and wraps one page of its result in the envelope.
func (c *call) page(ctx context.Context, p *plan.Plan) (*result.Page, error) {
	page := &result.Page{Arrays: p.Arrays}
	var shown []string
	for _, o := range p.Outputs {
		page.Columns, shown = append(page.Columns, result.Column{Name: o.Name, Kind: p.Result.Kind(o.Value)}), append(shown, o.Name)
	}
	if err := c.bind(p.Reads, shown); err != nil {
		return nil, err
	}
	pg, err := c.pager(p.Reads...)
	if err != nil {
		return nil, err
	}
	var rows *pager.Rows
	total := p.Reads[0].Stamp.Rows
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		rows, err = pg.Fetch(ctx, p.Result, p.PageSize)
		return err
	})
	if p.Matched != nil {
		group.Go(func() error {
			counted, err := pg.Ask(ctx, *p.Matched)
			if err == nil {
				total, err = strconv.ParseInt(counted[0][0].Text, 10, 64)
			}
			return err
		})
	}
	err = group.Wait()
	if rows != nil {
		defer rows.Release()
	}
	if err != nil {
		return nil, err
	}
	budget := c.view.Limits().MaxResponseBytes
	page.Envelope = result.Envelope{
		Entity: p.Reads[0].Name, Paging: pager.Widest(total), ResultsFinal: true,
		Population: result.Population{EntityRows: p.Reads[0].Stamp.Rows, MatchedRows: total},
		Freshness:  c.freshness(p.Reads...), Coverage: []result.Coverage{}, Redacted: redacted(), Noticed: result.Noticed{Notices: []result.Notice{}},
	}
	if page.Applied, err = abridge(p.Applied, budget/4); err != nil {
		return nil, err
	}
	noticeNewer(&page.Noticed, p.Reads...)
	err = pager.Fill(page, budget, rows.Len, func(i int) result.Row {
		row := result.Row{Values: make([]catalog.Value, len(p.Outputs))}
		for j, o := range p.Outputs {
			row.Values[j] = rows.Value(i, o.Value).In(p.Zone)
		}
		return row
	})
	cut := result.ByPageSize
	if len(page.Rows) < rows.Len {
		cut = result.ByResponseBytes
	}
	page.Paging = pager.Place(c.token, total, len(page.Rows), cut)
	return page, err
}

// abridge returns a request as JSON with its long lists cut, and cut further if
// it would still crowd out the rows.
func abridge(applied any, room int) (text []byte, err error) {
	if text, err = result.Encode(applied); err != nil {
		return nil, err
	}
	tree, err := jsontree.Parse(text)
	for _, entries := range []int{catalog.ListLimit, 5, 1} {
		if text = tree.Abridge(entries, 40+8*entries).Append(nil); len(text) <= max(room, 1000) {
			break
		}
	}
	return text, err
}
