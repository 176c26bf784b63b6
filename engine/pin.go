package engine

import (
	"context"
	"time"

	"github.com/candor/candor/catalog"
)

// reading is the store as it was at one moment.
type reading struct {
	history *catalog.History
	config  *catalog.Config
	at      time.Time
}

type pinKey struct{ of *Engine }

// Pin returns a context under which every call reads the catalog, candor.yaml and the clock as they are now, so that
// several answers agree. An earlier pin stands. A snapshot that is replaced meanwhile lasts for the retention's grace period.
func (e *Engine) Pin(ctx context.Context) (context.Context, error) {
	r, err := e.newCall(ctx).read()
	if err != nil {
		return ctx, e.explain(err)
	}
	return context.WithValue(ctx, pinKey{e}, &r), nil
}

func (e *Engine) newCall(ctx context.Context) *call {
	if pinned, ok := ctx.Value(pinKey{e}).(*reading); ok {
		return &call{Engine: e, pinned: pinned, now: pinned.at}
	}
	return &call{Engine: e, now: time.Now()}
}

func (c *call) read() (r reading, err error) {
	if c.pinned != nil {
		return *c.pinned, nil
	}
	r = reading{config: c.config, at: c.now}
	if r.history, err = c.store.History(); err == nil && r.config == nil {
		r.config, err = c.store.Config()
	}
	return r, err
}
