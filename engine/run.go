package engine

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/engine/query"
)

// planned plans a request, measuring first any relationship that it needs measured.
// The request has passed every other check by then.
func planned[P interface{ Uses() plan.Input }](ctx context.Context, c *call, build func(plan.Facts) (P, error)) (P, error) {
	p, err := build(nil)
	if err != nil || len(p.Uses().Needs) == 0 {
		return p, err
	}
	pg, err := c.pager(p.Uses())
	if err != nil {
		return p, err
	}
	known := plan.Facts{}
	for _, need := range p.Uses().Needs {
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
		known[need.Key] = catalog.LinkFacts{Unique: repeats == 0, Orphans: orphans}
	}
	return build(known)
}

func recallCount(ctx context.Context, pg *pager.Pager, s plan.Select) (int64, error) {
	rows, err := pg.Recall(ctx, s)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(rows[0][0].Text, 10, 64)
}

// prober lets a plan's disclosure ask through a pager.
type prober struct {
	ctx   context.Context
	pager *pager.Pager
}

func (p prober) Ask(s plan.Select) ([][]catalog.Value, error)    { return p.pager.Ask(p.ctx, s) }
func (p prober) Recall(s plan.Select) ([][]catalog.Value, error) { return p.pager.Recall(p.ctx, s) }

// pager returns a pager over what a plan reads.
func (c *call) pager(in plan.Input) (*pager.Pager, error) {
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
	case strings.HasSuffix(err.Error(), plan.TooManyBuckets):
		return catalog.Errorf(catalog.LimitExceeded, "With its gaps filled the result would have more than %d groups; use a coarser grain or a narrower filter.", query.MaxFilledGroups).At("fillGaps")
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
