package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/usage"
	"github.com/candor/candor/internal/message"
)

// call is one request being answered.
type call struct {
	*Engine
	view *catalog.View
	now  time.Time
	// pinned, if not nil, stands for the store as it is now.
	pinned *reading
	// token is where this page starts: the caller's, or a new one at offset 0.
	token pager.Token
	entry usage.Call
	// joins names those of the request, once it has been planned.
	joins []string
}

// question is what every call needs to know of its request.
type question struct {
	tool, entity, pageToken string
	filter                  query.Filter
	// entries are the named results, whose filters are logged too.
	entries []query.Entry
	// asked is the request without the arguments that may change between its pages.
	asked any
	// unlimited lifts the time limit.
	unlimited bool
}

// answer runs work on one view of the store, within the time limit, and logs the call.
func answer[A any](ctx context.Context, e *Engine, q question, work func(context.Context, *call) (*A, error)) (a *A, err error) {
	e.idle.begin()
	defer e.idle.end()
	c := e.newCall(ctx)
	c.entry = usage.Call{Time: time.Now(), Tool: q.tool}
	defer func() { e.record(ctx, c.entry, err) }()
	if err := c.begin(pager.DigestOf(q.tool, q.asked), q.pageToken); err != nil {
		return nil, e.explain(err)
	}
	limited, timeout := ctx, time.Duration(c.view.Limits().QueryTimeout)
	if !q.unlimited {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	err = guarded(func() (err error) {
		a, err = work(limited, c)
		c.noteEntity(q, err == nil)
		return err
	})()
	switch {
	case err == nil:
		return a, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return nil, c.blameJoins(catalog.Errorf(catalog.Timeout, "The query was stopped after %s", timeout).
			Fix("narrow its filter, or raise limits.queryTimeout in candor.yaml"))
	}
	return nil, e.explain(c.expired(err))
}

// guarded turns a panic into an error, so that one request can't end a server.
func guarded(work func() error) func() error {
	return func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		return work()
	}
}

// View returns the store as the engine's role may see it now. Nothing is logged.
func (e *Engine) View() (*catalog.View, error) {
	c := &call{Engine: e}
	err := c.begin(pager.Digest{}, "")
	return c.view, err
}

func (c *call) begin(request pager.Digest, pageToken string) error {
	r, err := c.read()
	if err != nil {
		return err
	}
	history, config := r.history, r.config
	if err := cmp.Or(checkOperators(config), checkRowFilters(config), checkExcludes(config)); err != nil {
		return err
	}
	if c.generation.Swap(history.Generation) != history.Generation {
		c.reader.Forget(func(id string) bool { return !history.Has(id) })
	}

	c.token = pager.Token{Position: pager.Position{Generation: uint32(history.Generation), Request: request}}
	if pageToken != "" {
		if c.token, err = pager.ParseToken(pageToken); err != nil {
			return err
		}
	}
	if c.view, err = catalog.NewView(history, min(int64(c.token.Generation), history.Generation), config, c.role); err != nil {
		return err
	}
	policy := pager.DigestOf(c.view.Policy())
	switch {
	case pageToken == "":
		c.token.Policy = policy
	case c.token.Request != request:
		return unfitToken("This token belongs to a different request").
			Fix("%s the same arguments as before (only %s may change), or start again without it", message.Send, message.PageSize)
	case c.token.Policy != policy:
		return unfitToken("The role or its policy has changed since this token was issued")
	case int64(c.token.Generation) > history.Generation:
		return unfitToken("This token belongs to a different store")
	}
	return nil
}

// bind ties the call's token to what its plan reads and shows, or checks that a
// caller's token still is.
func (c *call) bind(in bind.Input, shown []string) error {
	ids := make([]string, len(in.Reads))
	for i, e := range in.Reads {
		ids[i] = e.Stamp.ID
	}
	snapshots, fields := pager.DigestOf(ids), pager.DigestOf(shown)
	if unseen := slices.DeleteFunc(slices.Clone(in.Unseen), func(texts map[string]string) bool { return texts == nil }); len(in.Definitions)+len(unseen) > 0 {
		fields = pager.DigestOf(shown, in.Definitions, unseen)
	}
	if in.Calendar != (query.Calendar{}) {
		fields = pager.DigestOf(fields, in.Calendar)
	}
	switch {
	case c.token.Offset == 0:
		c.token.Snapshots, c.token.Fields = snapshots, fields
	case c.token.Snapshots != snapshots:
		return errExpired()
	case c.token.Fields != fields:
		return unfitToken("What this role may see, or a definition or calendar setting that the request uses, has changed since this token was issued")
	}
	return nil
}

// expired reinterprets a later page's failure. The same request under the same
// policy once had an answer, so a name that is now unknown has been removed.
func (c *call) expired(err error) error {
	gone := []catalog.Code{catalog.UnknownEntity, catalog.UnknownField, catalog.UnknownSnapshot}
	if c.token.Offset > 0 && slices.Contains(gone, catalog.AsError(err).Code) {
		return errExpired()
	}
	return err
}

// unfitToken is the error for a token that Candor issued, but not for this call.
func unfitToken(fact string) *catalog.Error {
	return catalog.Errorf(catalog.InvalidPageToken, "%s", fact).Fix("start again without it").At("pageToken")
}

func errExpired() error {
	return catalog.Errorf(catalog.SnapshotExpired, "A snapshot that the earlier pages read has been removed").
		Fix("start again without %s", message.PageToken).At("pageToken")
}

// explain returns the error that a caller sees, and logs what that leaves out.
func (e *Engine) explain(err error) error {
	explained := catalog.AsError(err)
	if explained.Code == catalog.Internal {
		e.log.Error("request failed", "cause", duck.WithoutValues(explained.Unwrap()))
	}
	return explained
}
