package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/engine/query"
)

// call is one request being answered.
type call struct {
	*Engine
	view *catalog.View
	now  time.Time
	// token is where this page starts: the caller's, or a new one at offset 0.
	token pager.Token
}

// answer runs work on one view of the store, within the time limit. asked is the
// request without the arguments that may change between its pages.
func answer[A any](ctx context.Context, e *Engine, asked any, pageToken string, work func(context.Context, *call) (*A, error)) (*A, error) {
	c, err := e.begin(pager.DigestOf(asked), pageToken)
	if err != nil {
		return nil, e.explain(err)
	}
	timeout := time.Duration(c.view.Limits().QueryTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	a, err := work(limited, c)
	switch {
	case err == nil:
		return a, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return nil, catalog.Errorf(catalog.Timeout, "The query was stopped after %s; narrow its filter, or raise limits.queryTimeout in candor.yaml.", timeout)
	}
	return nil, e.explain(c.expired(err))
}

func (e *Engine) begin(request pager.Digest, pageToken string) (*call, error) {
	history, err := e.store.History()
	if err != nil {
		return nil, err
	}
	config, err := e.store.Config()
	if err != nil {
		return nil, err
	}
	if err := checkOperators(config); err != nil {
		return nil, err
	}
	if e.generation.Swap(history.Generation) != history.Generation {
		e.reader.Forget(func(id string) bool { return !history.Has(id) })
	}

	c := &call{Engine: e, now: time.Now(), token: pager.Token{Generation: uint32(history.Generation), Request: request}}
	if pageToken != "" {
		if c.token, err = pager.ParseToken(pageToken); err != nil {
			return nil, err
		}
	}
	if c.view, err = catalog.NewView(history, min(int64(c.token.Generation), history.Generation), config); err != nil {
		return nil, err
	}
	policy := pager.DigestOf(c.view.Policy())
	switch {
	case pageToken == "":
		c.token.Policy = policy
	case c.token.Request != request:
		return nil, pager.BadToken("This token belongs to a different request; send the same arguments as before (only pageSize may change), or start again without it.")
	case c.token.Policy != policy:
		return nil, pager.BadToken("The role or its policy has changed since this token was issued; start again without it.")
	case int64(c.token.Generation) > history.Generation:
		return nil, pager.BadToken("This token belongs to a different store; start again without it.")
	}
	return c, nil
}

// checkOperators completes the check of a configuration: the operator table is
// above package catalog.
func checkOperators(config *catalog.Config) error {
	for _, entity := range slices.Sorted(maps.Keys(config.Entities)) {
		for _, name := range config.Entities[entity].Operators {
			if _, known := query.Operator(name).Spec(); !known {
				return catalog.Errorf(catalog.BadConfig, "In candor.yaml, an entity's operators include %s; use only the allowed ones.", catalog.Quote(name)).
					Suggest(name, query.OperatorNames(nil, catalog.Kinds()...))
			}
		}
	}
	return nil
}

// bind ties the call's token to what its plan reads and shows, or checks that a
// caller's token still is.
func (c *call) bind(reads []*catalog.Entity, shown []string) error {
	ids := make([]string, len(reads))
	for i, e := range reads {
		ids[i] = e.Stamp.ID
	}
	snapshots, fields := pager.DigestOf(ids), pager.DigestOf(shown)
	switch {
	case c.token.Offset == 0:
		c.token.Snapshots, c.token.Fields = snapshots, fields
	case c.token.Snapshots != snapshots:
		return errExpired()
	case c.token.Fields != fields:
		return pager.BadToken("What this role may see has changed since this token was issued; start again without it.")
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

func errExpired() error {
	return catalog.Errorf(catalog.SnapshotExpired, "A snapshot that the earlier pages read has been removed; start again without pageToken.").At("pageToken")
}

// explain returns the error that a caller sees, and logs what that leaves out.
func (e *Engine) explain(err error) error {
	explained := catalog.AsError(err)
	if explained.Code == catalog.Internal {
		e.log.Error("request failed", "cause", explained.Unwrap())
	}
	return explained
}

// pager returns a pager over the snapshots of some entities.
func (c *call) pager(reads ...*catalog.Entity) (*pager.Pager, error) {
	snaps := make([]*catalog.Snapshot, len(reads))
	for i, e := range reads {
		// An open file, or a held result, would outlive the loss of the data.
		if _, err := c.store.DataFile(e.Stamp); err != nil {
			return nil, err
		}
		snaps[i] = e.Stamp
	}
	run := func(ctx context.Context, s sqlgen.Statement) (table *duck.Table, err error) {
		c.statements.Add(1)
		err = c.reader.Use(ctx, c.view.Limits().Memory, snaps, func(db *duck.DB) (err error) {
			table, err = db.Query(ctx, s.SQL, s.Params...)
			return err
		})
		return table, c.translate(err, snaps)
	}
	return &pager.Pager{Held: &c.held, Run: run, Offset: c.token.Offset}, nil
}

// translate puts DuckDB's failures in Candor's words. Its own can quote cells.
func (c *call) translate(err error, snaps []*catalog.Snapshot) error {
	if _, explained := errors.AsType[*catalog.Error](err); explained || err == nil {
		return err
	}
	switch fault := duck.Classify(err); {
	case fault == duck.Overflow:
		return catalog.Errorf(catalog.LimitExceeded, "A value outgrew its type (exact numbers have %d digits); round or divide before adding or multiplying.", catalog.MaxDigits).Because(err)
	case fault == duck.OutOfMemory, fault == duck.Write, fault == duck.File && strings.Contains(err.Error(), "duckdb_temp_"):
		return catalog.Errorf(catalog.LimitExceeded, "The query fits neither in memory nor in the free disk space; narrow it, or raise limits.memory in candor.yaml.").Because(err)
	case fault == duck.File:
		named := slices.IndexFunc(snaps, func(s *catalog.Snapshot) bool { return strings.Contains(err.Error(), s.ID) })
		return c.store.UnreadableData(snaps[max(named, 0)])
	}
	return err
}
