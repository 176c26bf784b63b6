package engine

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/result"
)

// fillOutline looks up the fields of a page of changes. It returns the way to make
// items of the outline's rows, which lasts until release is called, even after an error.
func fillOutline(ctx context.Context, pg pager.Pager, o *plan.Outline, rows *pager.Rows, whole itemMaker) (item itemMaker, release func(), err error) {
	pg.Later = false // a lookup has no next page
	page := make([]plan.Values, rows.Len)
	for i := range page {
		page[i] = rows.At(i)
	}
	var fetched [2]*pager.Rows
	found := [2]map[string]plan.Values{{}, {}}
	group, ctx := errgroup.WithContext(ctx)
	for side := range found {
		lookup, ok := o.Lookup(side, page)
		if !ok {
			continue
		}
		group.Go(guarded(func() (err error) {
			if fetched[side], err = pg.Fetch(ctx, lookup, 0, rows.Len); err != nil {
				return err
			}
			for i := range fetched[side].Len {
				row := fetched[side].At(i)
				found[side][row(0).Text] = row
			}
			return nil
		}))
	}
	release = func() {
		for _, rows := range fetched {
			if rows != nil {
				rows.Release()
			}
		}
	}
	return func(row plan.Values) result.Row { return whole(o.Whole(row, found)) }, release, group.Wait()
}
