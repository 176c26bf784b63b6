package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/engine/usage"
)

type clientKey struct{}

// WithClient names, for the usage log, the program on whose behalf calls are made.
func WithClient(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, clientKey{}, catalog.Shorten(name, 80))
}

// record logs a call that has ended. A log that can't be written fails nothing.
func (e *Engine) record(ctx context.Context, entry usage.Call, failure error) {
	if e.config != nil {
		return
	}
	if failure != nil && catalog.AsError(failure).Code == catalog.StoreTooNew {
		return // such a store is not ours to write in
	}
	entry.Client, _ = ctx.Value(clientKey{}).(string)
	entry.Role, entry.DurationMs = cmp.Or(e.role, catalog.DefaultRole), float64(time.Since(entry.Time).Microseconds())/1000
	if entry.Time = entry.Time.UTC().Truncate(time.Millisecond); failure != nil {
		if entry.Error = catalog.AsError(failure).Code; ctx.Err() != nil {
			entry.Error = "cancelled"
		}
	}
	if err := usage.Append(e.store.Dir(), entry); err != nil && !e.warned.Swap(true) {
		e.log.Warn("the usage log can't be written; queries go on without it", "cause", err)
	}
}

// noteEntity records what a call is about. It logs only names that the catalog
// knows: a caller may have put a value where a name belongs.
func (c *call) noteEntity(q question, accepted bool) {
	if accepted { // else a view may be one that the role does not see
		q.entity = c.view.Underlying(q.entity)
	}
	e, err := c.view.Entity(q.entity)
	if err != nil {
		return
	}
	c.entry.Entity, c.entry.Snapshot = e.Name, cmp.Or(c.entry.Snapshot, e.Stamp.ID)
	log := filterLog{view: c.view, entity: e, accepted: accepted}
	log.filter(q.filter)
	for i, entry := range q.entries {
		if log.entity, err = c.view.Entity(bind.RootEntity(entry.As, q.entries[:i+1])); err == nil {
			log.filter(entry.Filter)
		}
	}
	c.entry.Filter, c.entry.FilterCount = result.Bounded(log.conditions)
}

// place returns a page's paging, and records it.
func (c *call) place(total int64, returned int, cut result.Cut) result.Paging {
	c.entry.Total, c.entry.Returned = &total, new(int64(returned))
	return pager.Place(c.token, total, returned, cut)
}

// Usage sums up the log since a time. A role sees only the calls about entities
// that it sees whole, and its own.
func (e *Engine) Usage(since time.Time) (*usage.Summary, error) {
	view, err := e.View()
	if err != nil {
		return nil, err
	}
	role := cmp.Or(e.role, catalog.DefaultRole)
	return usage.Summarize(e.store.Dir(), since, func(call usage.Call) bool {
		entity, err := view.Entity(call.Entity)
		if err != nil {
			return call.Role == role || !view.Restricted()
		}
		return call.Role == role || entity.RowFilter == nil
	})
}
