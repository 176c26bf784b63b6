package engine

import (
	"context"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/query"
)

// SavedQuestion is a question of candor.yaml.
type SavedQuestion struct {
	Question string
	// Request is nil, and Err says why, if it does not bind.
	Request query.Paged
	Err     error
}

// Questions returns the saved questions in their order, and counts those that are withheld from the role. Nothing is logged.
func (e *Engine) Questions(ctx context.Context) (saved []SavedQuestion, withheld int, err error) {
	c := &call{Engine: e, now: e.clock()}
	if err := c.begin(pager.Digest{}, ""); err != nil {
		return nil, 0, e.explain(err)
	}
	for _, q := range c.view.Questions() {
		_, req, undecoded := savedRequest(q)
		err := guarded(func() error { return c.trySaved(ctx, q, req, undecoded, (*call).binds) })()
		switch {
		case ctx.Err() != nil:
			return nil, 0, ctx.Err()
		case err == nil:
			saved = append(saved, SavedQuestion{Question: q.Question, Request: req})
		case catalog.AsError(err).Code == catalog.RedactedField:
			withheld++
		default:
			saved = append(saved, SavedQuestion{Question: q.Question, Err: e.explain(err)})
		}
	}
	return saved, withheld, nil
}

// reading is the store as it was at one moment.
type reading struct {
	history *catalog.History
	config  *catalog.Config
	at      time.Time
}

// Pin makes every later call read the catalog, candor.yaml and the clock as they are now, so that
// several answers agree. A snapshot that is replaced meanwhile lasts for the retention's grace period.
func (e *Engine) Pin() error {
	r, err := e.read()
	if err != nil {
		return e.explain(err)
	}
	e.pinned.Store(&r)
	return nil
}

func (e *Engine) read() (r reading, err error) {
	if pinned := e.pinned.Load(); pinned != nil {
		return *pinned, nil
	}
	r = reading{config: e.config, at: time.Now()}
	if r.history, err = e.store.History(); err == nil && r.config == nil {
		r.config, err = e.store.Config()
	}
	return r, err
}

// clock is the time that today() and the ages of snapshots go by.
func (e *Engine) clock() time.Time {
	if pinned := e.pinned.Load(); pinned != nil {
		return pinned.at
	}
	return time.Now()
}
