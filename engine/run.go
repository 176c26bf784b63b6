package engine

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/optimize"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/internal/message"
)

// planned plans a request, measuring first whatever it needs to know of the data.
func planned[P interface{ Reading() bind.Input }](ctx context.Context, c *call, build func(bind.Context) (P, error)) (P, error) {
	known, examined := bind.Facts{}, map[string]*catalog.Entity{}
	for {
		p, err := build(bind.Context{View: c.view, Known: known, Examined: examined, Now: c.token.Clock(c.now)})
		var in bind.Input
		if pending, ok := errors.AsType[*bind.Pending](err); ok {
			in = pending.Input
		} else if err != nil {
			return p, err
		} else {
			in = p.Reading()
		}
		c.joins = in.Joins
		switch {
		case len(in.Needs) > 0:
			err = c.measure(ctx, in, known)
		case len(in.Unexamined) > 0:
			err = c.examineAll(ctx, in.Unexamined, examined)
		default:
			return p, err
		}
		if err != nil {
			return p, err
		}
	}
}

// measure adds what a request needs to what is known.
func (c *call) measure(ctx context.Context, in bind.Input, known bind.Facts) error {
	pg, err := c.pager(in)
	if err != nil {
		return err
	}
	for _, need := range in.Needs {
		rows, err := pg.Recall(ctx, optimize.Select(need.Statement))
		if err != nil {
			return err
		}
		known[need.Key] = rows
		if need.Vetoes && disclose.Count(rows[0][0]) > 0 {
			break
		}
	}
	return nil
}

// examineAll adds the findings that a request lacks to those that are known.
func (c *call) examineAll(ctx context.Context, lacking []bind.Unexamined, examined map[string]*catalog.Entity) (err error) {
	for _, u := range lacking {
		if examined[u.Entity.Stamp.ID], err = c.examine(ctx, u.Entity, u.Fields, u.Rows); err != nil {
			return err
		}
	}
	return nil
}

// blameJoins names the joins and expansions of a request that was too much work.
func (c *call) blameJoins(err *catalog.Error) *catalog.Error {
	if len(c.joins) == 0 {
		return err
	}
	names := catalog.Quote(strings.Join(slices.Compact(slices.Sorted(slices.Values(c.joins))), ", "))
	return err.Fix("%s may make too many rows, so give it more keys or narrow what it reads in %s, or else %s", names, message.AnEntry, err.Parts.Remedy)
}

func recallCount(ctx context.Context, pg *pager.Pager, s ir.Select) (int64, error) {
	rows, err := pg.Recall(ctx, s)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(rows[0][0].Text, 10, 64)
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
		return table, c.translate(ctx, err, in.Snapshots)
	}
	return &pager.Pager{Held: &c.held, Run: run, Later: c.token.Offset > 0}, nil
}
