package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/search"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/engine/result"
)

// One scan reads at most this many fields, and more than one only within this many cells.
const scanFields, scanCells = 250, 500_000

// scannable is a text field whose values no profile holds.
type scannable struct {
	entity, name string
	// stored is nil for a named field, and for a field of a view.
	stored *catalog.Entity
	// rows counts those in scope, and distinct its values, or is rows if that is not known.
	rows, distinct int64
}

// batches groups fields into scans, the cheapest first, so that the time covers as many as it can.
func batches(fields []scannable) (all [][]scannable) {
	slices.SortStableFunc(fields, func(a, b scannable) int {
		return cmp.Or(cmp.Compare(a.rows, b.rows), cmp.Compare(a.entity, b.entity), cmp.Compare(a.distinct, b.distinct))
	})
	for len(fields) > 0 {
		first, n := fields[0], 1
		for n < min(len(fields), scanFields) && fields[n].entity == first.entity && fields[n].stored == first.stored && int64(n+1)*first.rows <= scanCells {
			n++
		}
		slices.SortFunc(fields[:n], func(a, b scannable) int { return cmp.Compare(a.name, b.name) })
		all, fields = append(all, fields[:n]), fields[n:]
	}
	return all
}

// scanPending runs as many scans as there is time for. The token records how many that
// was, and a later page runs just those, so that all pages are of one list.
func (s *searcher) scanPending(ctx context.Context) error {
	timed, later := ctx, s.token.Offset > 0
	if !later {
		var cancel context.CancelFunc
		limits := s.view.Limits()
		timed, cancel = context.WithTimeout(ctx, time.Duration(min(limits.SearchTime, limits.QueryTimeout/2)))
		defer cancel()
	}
	all, done := batches(s.pending), 0
	for ; done < len(all) && timed.Err() == nil && (!later || s.token.Served != pager.DigestOf(done)); done++ {
		batch := all[done]
		err := s.scan(timed, batch)
		if err != nil && timed.Err() != nil {
			break
		}
		if err != nil {
			if err := s.unreadable(ctx, err, batch[0].entity, namesOf(batch)); err != nil {
				return err
			}
		}
	}
	s.token.Served, s.shown = pager.DigestOf(done), append(s.shown, namesOf(s.pending)...)
	for _, batch := range all[done:] {
		s.omit(batch[0].entity, result.OutOfTime, namesOf(batch))
	}
	return ctx.Err()
}

func namesOf(batch []scannable) []string {
	names := make([]string, len(batch))
	for i, f := range batch {
		names[i] = f.name
	}
	return names
}

func (s *searcher) scan(ctx context.Context, batch []scannable) error {
	all, names, in, err := s.rowsOf(ctx, batch[0])
	if err != nil {
		return err
	}
	values := ir.Select{From: all.From}
	for _, f := range batch {
		values.Values = append(values.Values, all.Values[slices.Index(names, f.name)])
	}
	rows, err := sqlgen.Select(values)
	if err != nil {
		return err
	}
	pg, err := s.pager(in)
	if err != nil {
		return err
	}
	scan := search.Scan{Entity: batch[0].entity, Fields: namesOf(batch), Rows: rows, Run: pg.Run}
	hits, total, err := s.text.InRows(ctx, scan, s.token.Offset+int64(s.size))
	if err == nil && batch[0].stored == nil {
		err = s.relyOnPlan(ctx, scan.Entity, in)
	}
	if err != nil {
		return err
	}
	s.found(hits, total)
	s.searched.Fields += len(batch)
	return nil
}

// rowsOf plans the rows that hold a field, and names their values.
func (s *searcher) rowsOf(ctx context.Context, f scannable) (rows ir.Select, names []string, in bind.Input, err error) {
	if f.stored != nil {
		p, _, err := s.scope(ctx, f.stored)
		if err != nil {
			return rows, nil, in, err
		}
		return p.Rows, f.stored.FieldNames(), p.Input, nil
	}
	p, err := s.complete(ctx, f.entity, "")
	if err != nil {
		return rows, nil, in, err
	}
	return p.Rows, ir.Names(p.Fields), p.Input, nil
}
