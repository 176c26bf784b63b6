package engine

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/jsontree"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/internal/traps"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// page runs a listing, and wraps one page of its result in the envelope.
//
// A sum of floats differs in its last digits from run to run, and so may an order
// by one. Adding in a fixed order mends that but is slow, so it is done only for
// later pages, and for a first page that ends in a near tie.
func (c *call) page(ctx context.Context, l *listing) (*result.Page, error) {
	pg, err := c.pager(l.Input)
	if err != nil {
		return nil, err
	}
	if l.outline != nil {
		l.result = l.outline.Statement
	}
	unstable := l.plan != nil && l.plan.OrderStability != plan.Stable
	if unstable && c.token.Offset > 0 {
		if err := c.resume(ctx, pg, l); err != nil {
			return nil, err
		}
	}
	if !l.needsEveryRow {
		pg.Room = c.view.Limits().MaxResponseBytes
	}
	watch, size := unstable && !c.token.Repeatable, l.size
	sorted := l.plan != nil && l.plan.Sorted()
	if sorted || watch { // the row after the page shows a tie
		size++
	}
	rows, tallied, err := fetch(ctx, pg, l, c.token.Offset, size)
	if err != nil {
		return nil, err
	}
	defer rows.Release()
	page, item, err := c.envelope(ctx, pg, l, tallied, rows.First())
	if err != nil {
		return nil, err
	}
	if l.outline != nil {
		filled, release, err := fillOutline(ctx, *pg, l.outline, rows, item)
		defer release()
		if err != nil {
			return nil, err
		}
		item = filled
	}
	total, available := page.Total, min(rows.Len, l.size)
	if available == 0 && c.token.Offset < total { // its token would lead nowhere
		return nil, fmt.Errorf("the result ends at %d of %d", c.token.Offset, total)
	}
	page.Paging, page.TiedWithNext = pager.Widest(total), sorted && rows.Len > 1
	budget, rowAt := c.view.Limits().MaxResponseBytes, func(i int) result.Row { return item(rows.At(i)) }
	if err := pager.Fill(page, budget, narrowTypes(page, budget/2, available, rowAt), rowAt); err != nil {
		return nil, err
	}
	returned, cut := len(page.Rows), result.ByPageSize
	if rows.Short && returned == rows.Len {
		l.needsEveryRow = true
		return c.page(ctx, l)
	}
	if returned < available {
		cut = result.ByResponseBytes
	}
	if watch && returned < rows.Len {
		if l.plan.NearTie(rows.At(returned-1), rows.At(returned)) {
			c.token.Repeatable, l.result.Repeatable = true, true
			return c.page(ctx, l)
		}
		c.token.Served = served(l.plan, rows, returned)
	}
	page.Paging = c.place(total, returned, cut)
	page.TiedWithNext = sorted && returned < rows.Len && l.plan.Tied(rows.At(returned-1), rows.At(returned))
	return page, nil
}

// resume moves to the repeatable order, having checked that it starts with the rows already served.
func (c *call) resume(ctx context.Context, pg *pager.Pager, l *listing) error {
	if l.result.Repeatable = true; c.token.Repeatable {
		return nil
	}
	rows, err := pg.Fetch(ctx, l.result, 0, int(min(c.token.Offset, int64(l.Reads[0].MaxPageSize))))
	if err != nil {
		return err
	}
	defer rows.Release()
	if c.token.Repeatable = true; served(l.plan, rows, rows.Len) != c.token.Served {
		return pager.BadToken("The order of this result hangs on the last digits of a float, and has changed; round that value with derive or compute, sort by the rounded one, and start again.")
	}
	return nil
}

// served digests which rows the first n are, in whatever order.
func served(p *plan.Plan, rows *pager.Rows, n int) pager.Digest {
	identities := make([][]string, n)
	for i := range identities {
		identities[i] = p.Identity(rows.At(i))
	}
	slices.SortFunc(identities, slices.Compare)
	return pager.DigestOf(identities)
}

// fetch gets a page's rows and the listing's tallies side by side.
func fetch(ctx context.Context, pg *pager.Pager, l *listing, offset int64, size int) (rows *pager.Rows, tallied [][]catalog.Value, err error) {
	group, ctx := errgroup.WithContext(ctx)
	tallied = make([][]catalog.Value, len(l.tallies))
	for i, tally := range l.tallies {
		group.Go(guarded(func() error {
			all, err := pg.Ask(ctx, tally)
			if err == nil {
				tallied[i] = all[0]
			}
			return err
		}))
	}
	group.Go(guarded(func() (err error) {
		rows, err = pg.Fetch(ctx, l.result, offset, size)
		return err
	}))
	if err = group.Wait(); err != nil && rows != nil {
		rows.Release()
	}
	return rows, tallied, err
}

// envelope returns a page with all that it says about itself but its paging.
func (c *call) envelope(ctx context.Context, pg *pager.Pager, l *listing, tallied [][]catalog.Value, first plan.Values) (*result.Page, itemMaker, error) {
	page, budget := l.blank, c.view.Limits().MaxResponseBytes
	page.Envelope = result.Envelope{Entity: l.Reads[0].Name, ResultsFinal: true, Coverage: []result.Coverage{}, Redacted: redacted(l.Reads[0].Redacted), Noticed: result.Noticed{Notices: []result.Notice{}}}
	run := func(checks iter.Seq[*disclose.Check]) error { return runChecks(ctx, pg, checks) }
	item, err := l.disclose(&page.Envelope, run, tallied, first)
	if err != nil {
		return nil, nil, err
	}
	l.noticeLoads(&page.Noticed)
	c.noticeReading(&page.Noticed, l.Input)
	noticeMeaning(&page.Noticed, l.Relied)
	texts, excluded, err := definitions(ctx, pg, l.Input)
	if err != nil {
		return nil, nil, err
	}
	page.Definitions, page.DefinitionsCount = abridged(texts, budget/4)
	if l.plan == nil || l.plan.From.Entity != nil {
		page.Population.ExcludedRows = excluded[l.Reads[0].Stamp.ID]
	}
	if l.plan != nil {
		page.FieldNotes, page.Units = fieldNotes(l.plan.Request, budget/8), unitsOf(l.plan.Outputs)
	}
	page.ResultsFinal = page.ResultsFinal && !slices.ContainsFunc(page.Notices, result.Notice.Incomplete)
	if page.Freshness, err = c.freshness(ctx, l.Reads...); err != nil {
		return nil, nil, err
	}
	page.Applied, err = abridge(l.applied, budget/4)
	return &page, item, err
}

// noticeLoads says what may be missing from each snapshot that is read.
func (l *listing) noticeLoads(to *result.Noticed) {
	for _, e := range l.Reads {
		for _, n := range loadNotices(e) {
			if l.plan != nil {
				n.In = l.plan.ReadIn(e)
			}
			to.Notify(n)
		}
	}
}

func loadNotices(e *catalog.Entity) (notices []result.Notice) {
	for _, n := range e.Notices {
		if n.Code == catalog.RowsRejected {
			notices = append(notices, rowsRejected(e, n))
		}
	}
	for _, found := range e.SizeFindings() {
		if !e.Expects(found) {
			notices = append(notices, traps.Describe(e, found))
		}
	}
	return notices
}

func rowsRejected(e *catalog.Entity, n catalog.Notice) result.Notice {
	return result.Notice{
		Code: n.Code, Entity: e.Name, Rows: n.Rows,
		Parts: message.Fact("Some rows of %s could not be read when it was loaded, and are missing from this answer", catalog.Quote(e.Name)).
			Fix("treat it as incomplete"),
	}
}

func redacted(names []string) (r result.Redacted) {
	r.RedactedFields, r.RedactedFieldsCount = result.Bounded(names)
	return r
}

// abridge returns a request as JSON with its long lists cut, and cut further if
// it would still crowd out the rows.
func abridge(applied any, room int) (text []byte, err error) {
	if text, err = result.Encode(applied); err != nil {
		return nil, err
	}
	tree, err := jsontree.Parse(text)
	for _, entries := range []int{catalog.ListLimit, 5, 1} {
		if text = tree.Abridge(entries, 40+8*entries).Append(nil); len(text) <= max(room, 1000) {
			break
		}
	}
	return text, err
}
