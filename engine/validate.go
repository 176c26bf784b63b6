package engine

import (
	"context"
	"time"

	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/query"
)

// Validate returns the error for which a request would be refused, or nil. It
// returns no data, and nothing is logged.
func (e *Engine) Validate(ctx context.Context, req query.Paged) error {
	c := e.newCall(ctx)
	if err := c.begin(pager.Digest{}, ""); err != nil {
		return err
	}
	// A relationship that no load has measured is measured now.
	ctx, cancel := context.WithTimeout(ctx, time.Duration(c.view.Limits().QueryTimeout))
	defer cancel()
	err := guarded(func() error {
		_, err := c.prepare(ctx, req)
		return err
	})()
	if err != nil {
		return e.explain(err)
	}
	return nil
}
