// Package pager cuts results into pages. It fetches rows as Arrow record
// batches, holds what it read ahead, keeps a response within its byte budget,
// and issues the tokens that lead from one page to the next.
package pager

import (
	"context"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// A caller who asks for a second page usually wants more, so from then on the
// pager reads ahead: this many pages, cells or bytes, whichever is least.
const (
	aheadPages = 24
	aheadCells = 200_000
	aheadBytes = 8 << 20
)

// spareRoom is how many responses' worth of large rows are fetched for one, since rows vary.
const spareRoom = 4

// Pager fetches what one response needs.
type Pager struct {
	Held *Held
	// Run runs a statement. The pager releases the table.
	Run func(context.Context, sqlgen.Statement) (*duck.Table, error)
	// Later means that the page is not the first, which is always computed afresh.
	Later bool
	// Room, if not 0, is the bytes of a response. A later page may then be short of rows that are unlikely to fit.
	Room int
}

// Rows is a page's worth of a result, or all that is left of it.
type Rows struct {
	window *window
	result ir.Select
	offset int64
	// Len is the number of rows.
	Len int
	// Short means that there are fewer than were asked for, though more follow.
	Short bool
}

// At returns the page's row i.
func (r *Rows) At(i int) plan.Values {
	row := int(r.offset-r.window.start) + i
	return func(position int) catalog.Value { return r.window.table.Value(row, position, r.result.Kind(position)) }
}

// First returns the first row, or nil if there are none.
func (r *Rows) First() plan.Values {
	if r.Len == 0 {
		return nil
	}
	return r.At(0)
}

// Release lets go of the rows.
func (r *Rows) Release() { r.window.table.Release() }

// Fetch returns up to size rows of a result, from an offset.
func (p *Pager) Fetch(ctx context.Context, result ir.Select, offset int64, size int) (*Rows, error) {
	if size == 0 {
		return &Rows{window: &window{table: new(duck.Table)}}, nil
	}
	fetch := result
	fetch.Offset, fetch.Limit = offset, int64(size)
	k, err := keyOf(result)
	if err != nil {
		return nil, err
	}
	needed := size
	if rowBytes := p.Held.rowBytes(k); p.Later && rowBytes > 0 { // until some rows have been seen, they may be of any size
		if p.Room > 0 {
			needed = min(size, 2+spareRoom*p.Room/rowBytes)
		}
		fetch.Limit = int64(max(needed, min(size*aheadPages, aheadCells/len(result.Values), aheadBytes/rowBytes)))
	}
	w, err := p.window(ctx, k, fetch, offset+int64(needed), p.Later)
	if err != nil {
		return nil, err
	}
	left := w.start + int64(w.table.Rows()) - offset
	return &Rows{window: w, result: result, offset: offset, Len: int(max(0, min(left, int64(size)))), Short: left < int64(size) && !w.last}, nil
}

// Ask returns the whole of a small result that describes this request's, such as
// its total. Later pages reuse what the first one found.
func (p *Pager) Ask(ctx context.Context, s ir.Select) ([][]catalog.Value, error) {
	return p.whole(ctx, s, p.Later)
}

// Recall returns the whole of a small result that describes snapshots, and is
// worth reusing across requests.
func (p *Pager) Recall(ctx context.Context, s ir.Select) ([][]catalog.Value, error) {
	return p.whole(ctx, s, true)
}

func (p *Pager) whole(ctx context.Context, s ir.Select, reuse bool) ([][]catalog.Value, error) {
	k, err := keyOf(s)
	if err != nil {
		return nil, err
	}
	w, err := p.window(ctx, k, s, 0, reuse)
	if err != nil {
		return nil, err
	}
	defer w.table.Release()
	rows := make([][]catalog.Value, w.table.Rows())
	for i := range rows {
		for position := range s.Values {
			rows[i] = append(rows[i], w.table.Value(i, position, s.Kind(position)))
		}
	}
	return rows, nil
}

// window returns rows of a result from fetch's offset up to end: held ones if it
// may reuse them, else those of fetch.
func (p *Pager) window(ctx context.Context, k key, fetch ir.Select, end int64, reuse bool) (*window, error) {
	if reuse {
		if w := p.Held.get(k, fetch.Offset, end); w != nil {
			return w, nil
		}
	}
	statement, err := sqlgen.Select(fetch)
	if err != nil {
		return nil, err
	}
	table, err := p.Run(ctx, statement)
	if err != nil {
		return nil, err
	}
	w := &window{key: k, table: table, start: fetch.Offset, last: fetch.Limit == 0 || int64(table.Rows()) < fetch.Limit}
	p.Held.put(w)
	return w, nil
}
