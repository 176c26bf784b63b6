package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// listBatch is how many entities are looked at before seeing whether the page is full.
const listBatch = 64

// List says what entities there are. One that can't be read is listed with its error.
func (e *Engine) List(ctx context.Context, req query.List) (*result.List, error) {
	return answer(ctx, e, question{tool: ListTool, pageToken: req.PageToken}, func(ctx context.Context, c *call) (*result.List, error) {
		views, err := c.views(ctx)
		if err != nil {
			return nil, err
		}
		names := c.view.Names()
		for _, v := range views {
			names = append(names, v.name)
		}
		if err := c.bind(bind.Input{}, names); err != nil {
			return nil, errExpired()
		}
		total, names := int64(len(names)), names[min(c.token.Offset, int64(len(names))):]
		list := &result.List{Paging: pager.Widest(total), Restricted: c.view.Restricted(), Entities: []result.ListedEntity{}}
		room := c.view.Limits().MaxResponseBytes - pager.Size(list)
		fitting := pager.Fit(room, len(names), func(i int) int {
			if i == len(list.Entities) {
				batch, failure := c.listed(ctx, names[i:min(i+listBatch, len(names))], views)
				list.Entities, err = append(list.Entities, batch...), cmp.Or(err, failure)
			}
			return pager.Size(list.Entities[i])
		})
		if fitting == 0 && len(names) > 0 {
			// Only a description can be that long, and a page must advance.
			first := &list.Entities[0]
			first.Description, fitting = catalog.Shorten(first.Description, 40), 1
		}
		list.Entities = list.Entities[:fitting]
		list.Paging = c.place(total, fitting, result.ByResponseBytes)
		return list, err
	})
}

func (c *call) listed(ctx context.Context, names []string, views []savedView) ([]result.ListedEntity, error) {
	listed := make([]result.ListedEntity, len(names))
	var readable []*catalog.Entity
	for i, name := range names {
		if at := slices.IndexFunc(views, func(v savedView) bool { return v.name == name }); at >= 0 {
			var err error
			if listed[i], err = c.listedView(ctx, views[at]); err != nil {
				return listed, err
			}
			continue
		}
		listed[i] = result.ListedEntity{Name: name, Freshness: []result.Freshness{}}
		e, err := c.view.Entity(name)
		var rows int64
		if err == nil {
			rows, err = c.rowCount(ctx, e)
		}
		if err == nil {
			_, listed[i].ExcludedRows, err = c.excluded(ctx, e)
		}
		if err != nil {
			listed[i].Error = catalog.AsError(err)
			continue
		}
		listed[i].Description, listed[i].Rows, listed[i].FieldCount = e.Description, &rows, new(len(c.usable(e).Fields))
		listed[i].Restricted = e.RowFilter != nil
		readable = append(readable, e)
	}
	freshness, err := c.freshness(ctx, readable...)
	for i := range listed {
		if err == nil && listed[i].Error == nil && listed[i].Kind == "" {
			listed[i].Freshness, freshness = freshness[:1], freshness[1:]
		}
	}
	return listed, cmp.Or(ctx.Err(), err)
}
