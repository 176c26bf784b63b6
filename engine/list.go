package engine

import (
	"context"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// listBatch is how many entities are looked at before seeing whether the page is full.
const listBatch = 64

// List says what entities there are. One that can't be read is listed with its error.
func (e *Engine) List(ctx context.Context, req query.List) (*result.List, error) {
	return answer(ctx, e, "list", req.PageToken, func(_ context.Context, c *call) (*result.List, error) {
		names := c.view.Names()
		if err := c.bind(nil, names); err != nil {
			return nil, errExpired()
		}
		total, names := int64(len(names)), names[min(c.token.Offset, int64(len(names))):]
		list := &result.List{Paging: pager.Widest(total), Entities: []result.ListedEntity{}}
		room := c.view.Limits().MaxResponseBytes - pager.Size(list)
		fitting := pager.Fit(room, len(names), func(i int) int {
			if i == len(list.Entities) {
				list.Entities = append(list.Entities, c.listed(names[i:min(i+listBatch, len(names))])...)
			}
			return pager.Size(list.Entities[i])
		})
		if fitting == 0 && len(names) > 0 {
			// Only a description can be that long, and a page must advance.
			first := &list.Entities[0]
			first.Description, fitting = catalog.Shorten(first.Description, 40), 1
		}
		list.Entities = list.Entities[:fitting]
		list.Paging = pager.Place(c.token, total, fitting, result.ByResponseBytes)
		return list, nil
	})
}

func (c *call) listed(names []string) []result.ListedEntity {
	listed := make([]result.ListedEntity, len(names))
	var readable []*catalog.Entity
	for i, name := range names {
		listed[i] = result.ListedEntity{Name: name, Freshness: []result.Freshness{}}
		e, err := c.view.Entity(name)
		if err != nil {
			listed[i].Error = catalog.AsError(err)
			continue
		}
		listed[i].Description, listed[i].Rows, listed[i].FieldCount = e.Description, &e.Stamp.Rows, new(len(e.Fields))
		readable = append(readable, e)
	}
	freshness := c.freshness(readable...)
	for i := range listed {
		if listed[i].Error == nil {
			listed[i].Freshness, freshness = freshness[:1], freshness[1:]
		}
	}
	return listed
}
