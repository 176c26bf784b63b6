package engine

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/engine/query"
)

// planned plans a request, measuring first any relationship that it needs measured.
// The request has passed every other check by then.
func planned[P interface{ Reading() bind.Input }](ctx context.Context, c *call, build func(bind.Context) (P, error)) (P, error) {
	given := bind.Context{View: c.view, Known: bind.Facts{}, Now: c.token.Clock(c.now)}
	p, err := build(given)
	if err != nil || len(p.Reading().Needs) == 0 {
		return p, err
	}
	pg, err := c.pager(p.Reading())
	if err != nil {
		return p, err
	}
	for _, need := range p.Reading().Needs {
		var repeats, orphans int64
		if need.Repeats != nil {
			repeats, err = recallCount(ctx, pg, *need.Repeats)
		}
		if err == nil && repeats == 0 {
			orphans, err = recallCount(ctx, pg, need.Orphans)
		}
		if err != nil {
			return p, err
		}
		given.Known[need.Key] = catalog.LinkFacts{Unique: repeats == 0, Orphans: orphans}
	}
	return build(given)
}

func recallCount(ctx context.Context, pg *pager.Pager, s ir.Select) (int64, error) {
	rows, err := pg.Recall(ctx, s)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(rows[0][0].Text, 10, 64)
}

// runChecks runs the statements that disclosure needs.
func runChecks(ctx context.Context, pg *pager.Pager, checks iter.Seq[*disclose.Check]) (err error) {
	for check := range checks {
		run := pg.Ask
		if check.Lasting {
			run = pg.Recall
		}
		if check.Rows, err = run(ctx, check.Statement); err != nil {
			return err
		}
	}
	return nil
}

// pager returns a pager over what a plan reads.
func (c *call) pager(in bind.Input) (*pager.Pager, error) {
	for _, snap := range in.Snapshots {
		// An open file, or a held result, would outlive the loss of the data.
		if _, err := c.store.DataFile(snap); err != nil {
			return nil, err
		}
	}
	run := func(ctx context.Context, s sqlgen.Statement) (table *duck.Table, err error) {
		c.statements.Add(1)
		err = c.reader.Use(ctx, c.view.Limits().Memory, in.Snapshots, func(db *duck.DB) (err error) {
			table, err = db.Query(ctx, s.SQL, s.Params...)
			return err
		})
		return table, c.translate(err, in.Snapshots)
	}
	return &pager.Pager{Held: &c.held, Run: run, Later: c.token.Offset > 0}, nil
}

// translate puts DuckDB's failures in Candor's words. Its own can quote cells.
func (c *call) translate(err error, snaps []*catalog.Snapshot) error {
	if _, explained := errors.AsType[*catalog.Error](err); explained || err == nil {
		return err
	}
	switch fault := duck.Classify(err); {
	case strings.HasSuffix(err.Error(), bind.TooManyBuckets):
		return catalog.Errorf(catalog.LimitExceeded, "With its gaps filled the result would have more than %d groups", query.MaxFilledGroups).
			Fix("use a coarser grain or a narrower filter").At("fillGaps")
	case fault == duck.Overflow:
		return catalog.Errorf(catalog.LimitExceeded, "A value outgrew its type (exact numbers have %d digits)", catalog.MaxDigits).
			Fix("round or divide before adding or multiplying").Because(err)
	case fault == duck.OutOfMemory, fault == duck.Write, fault == duck.File && strings.Contains(err.Error(), "duckdb_temp_"):
		return catalog.Errorf(catalog.LimitExceeded, "The query fits neither in memory nor in the free disk space").
			Fix("narrow it, or raise limits.memory in candor.yaml").Because(err)
	case fault == duck.File:
		named := slices.IndexFunc(snaps, func(s *catalog.Snapshot) bool { return strings.Contains(err.Error(), s.ID) })
		return c.store.UnreadableData(snaps[max(named, 0)])
	}
	return err
}
