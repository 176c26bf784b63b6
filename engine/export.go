package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/export"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// Export says where a whole result goes.
type Export struct {
	// Format is csv, parquet or arrow, to be written at Path.
	Format, Path string
	// Raw leaves CSV text unescaped where a spreadsheet would run it as a formula.
	Raw bool
	// Each, if not nil, is given the items in turn, and nothing is written.
	Each func(*result.Page) error
	// Progress, if not nil, is told the share that is done.
	Progress func(share float64)
}

// Export delivers a request's whole result, under the role's policy but free of
// page, byte and time limits. It returns the result's envelope, whose notices then
// also say what the file has no place for.
func (e *Engine) Export(ctx context.Context, req query.Paged, to Export) (*result.Envelope, error) {
	q := questionOf(req)
	if q.unlimited = true; q.pageToken != "" {
		return nil, catalog.Errorf(catalog.InvalidRequest, "A whole result has no pages").Fix("leave out %s", message.PageToken).At("pageToken")
	}
	// The receiver's own failure, such as a closed pipe, is no failure of the call.
	var refused error
	if each := to.Each; each != nil {
		to.Each = func(page *result.Page) error { refused = each(page); return refused }
	}
	envelope, err := answer(ctx, e, q, func(ctx context.Context, c *call) (*result.Envelope, error) {
		l, err := c.prepare(ctx, req)
		if err != nil {
			return nil, err
		}
		if l.plan == nil && to.Each == nil {
			return nil, catalog.Errorf(catalog.InvalidRequest, "Changes are not a flat table").Fix("export them as jsonl or csv")
		}
		pg, err := c.pager(l.Input)
		if err != nil {
			return nil, err
		}
		rows, tallied, err := fetch(ctx, pg, l, 0, l.rowsForEnvelope())
		if err != nil {
			return nil, err
		}
		defer rows.Release()
		page, item, err := c.envelope(ctx, pg, l, tallied, rows.First())
		if err != nil {
			return nil, err
		}
		page.Paging = c.place(page.Total, int(page.Total), "")
		_ = c.reader.Close() // two databases at once would double the memory limit

		job := export.Job{Result: l.result, Page: page, Item: item, Progress: to.Progress}
		if l.plan != nil {
			job.Flat, job.Zone = l.plan.Flat(), l.plan.Clock.Zone
		}
		if err := c.deliver(ctx, l, job, to); err != nil && refused == nil {
			return nil, err
		}
		return &page.Envelope, nil
	})
	return envelope, cmp.Or(refused, err)
}

// rowsForEnvelope is 0 if the envelope needs no row of the result.
func (l *listing) rowsForEnvelope() int {
	if l.plan != nil && l.plan.CountsItself() {
		return 1
	}
	return 0
}

// deliver runs a job in a database of its own: the reader's can write nothing.
func (c *call) deliver(ctx context.Context, l *listing, job export.Job, to Export) error {
	dir, cleanUp, err := duck.Scratch(c.store)
	if err != nil {
		return err
	}
	defer func() { _ = cleanUp() }() // gc takes what is left
	db, err := duck.Open(ctx, duck.Settings{Scratch: dir, Memory: c.view.Limits().Memory, Columns: len(l.result.Values)})
	if err != nil {
		return err
	}
	defer db.Close()
	for _, snap := range l.Snapshots {
		path, err := c.store.DataFile(snap)
		if err == nil {
			err = db.Attach(ctx, snap.ID, path)
		}
		if err != nil {
			return cmp.Or(duck.Verify(ctx, c.store, snap), c.translate(ctx, err, nil))
		}
	}
	job.DB, job.Spool = db, filepath.Join(dir, "result.duckdb")
	if to.Each == nil {
		job.Name(to.Format)
		if err := job.Disclose(ctx, l.marks(), to.Format == "csv" && !to.Raw); err != nil {
			return c.translate(ctx, err, l.Snapshots)
		}
	}
	switch {
	case to.Each != nil:
		err = job.Each(ctx, to.Each)
	case to.Format == "csv":
		err = job.CSV(ctx, to.Path, to.Raw)
	case to.Format == "parquet":
		err = job.Parquet(ctx, to.Path)
	case to.Format == "arrow":
		err = job.Arrow(ctx, to.Path)
	default:
		return catalog.Errorf(catalog.InvalidRequest, "%s is not a format to export", catalog.Quote(to.Format)).
			Fix("use csv, parquet or arrow")
	}
	if _, own := errors.AsType[*os.PathError](err); own || duck.Classify(err) == duck.Write && !duck.InScratch(err, dir) {
		return catalog.Errorf(catalog.Internal, "The export could not be written").
			Fix("check the free space and permissions where it goes, then try again").Because(err)
	}
	return c.translate(ctx, err, l.Snapshots)
}

// Explain returns the SQL that yields a request's first page, and its parameters.
// It is refused where that would show a row filter.
func (e *Engine) Explain(ctx context.Context, req query.Paged) (*result.Explanation, error) {
	q := questionOf(req)
	q.tool = "explain"
	return answer(ctx, e, q, func(ctx context.Context, c *call) (*result.Explanation, error) {
		l, err := c.prepare(ctx, req)
		if err != nil {
			return nil, err
		}
		if l.Restricted() {
			return nil, catalog.Errorf(catalog.Forbidden, "The SQL would show this role's row filter").
				Fix("explain the request under a role that has none")
		}
		l.result.Limit = int64(l.size)
		s, err := sqlgen.Select(l.result)
		return &result.Explanation{SQL: s.SQL, Parameters: append([]string{}, s.Params...)}, err
	})
}
