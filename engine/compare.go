package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func (c *call) comparison(ctx context.Context, req query.Changes) (*listing, error) {
	from, to, err := c.ends(ctx, req)
	if err != nil {
		return nil, err
	}
	if len(req.Key) == 0 {
		if _, err := bind.Changes(bind.Context{View: c.view}, from, to, query.Changes{Fields: req.Fields, Filter: req.Filter, PageSize: req.PageSize, Calendar: req.Calendar}); err != nil {
			return nil, err // before DuckDB is asked for the key
		}
		if req.Key, err = c.defaultKey(ctx, from, to); err != nil {
			return nil, err
		}
	}
	p, err := planned(ctx, c, func(given bind.Context) (*plan.Comparison, error) { return plan.Changes(given, from, to, req) })
	if err != nil {
		return nil, err
	}
	pg, err := c.pager(p.Input)
	if err != nil {
		return nil, err
	}
	for _, repeats := range p.Repeats {
		if n, err := recallCount(ctx, pg, repeats); err != nil {
			return nil, err
		} else if n > 0 {
			return nil, catalog.Errorf(catalog.InvalidRequest, "The key (%s) repeats in one of the snapshots, so rows can't be paired", catalog.Shorten(strings.Join(p.Applied.Key, ", "), 200)).
				Fix("%s a %s with more fields", message.Send, message.Key).At("key")
		}
	}
	l := &listing{Input: p.Input, result: p.Statement, tallies: []ir.Select{p.Counts}, size: p.Applied.PageSize, applied: p.Applied, blank: result.Page{Columns: p.Columns(), Types: p.Types}}
	l.outline = p.Outline
	l.disclose = func(env *result.Envelope, run checker, tallied [][]catalog.Value, _ plan.Values) (itemMaker, error) {
		changes := new(result.Changes)
		changes.SchemaChanges, changes.SchemaChangesCount = result.Bounded(p.SchemaChanges)
		changes.NotCompared, changes.NotComparedCount = result.Bounded(p.NotCompared)
		changes.Counts, env.Total = p.Count(tallied[0])
		n := changes.Counts
		rows := n.Added + n.Unchanged
		if n.Changed != nil {
			rows += *n.Changed
		}
		empty := rows+n.Removed == 0
		if p.Filtered() {
			d, checks := p.Disclose()
			if err := run(checks); err != nil {
				return nil, err
			}
			for _, notice := range d.Notices {
				env.Notify(notice)
			}
			if rows, err = c.rowCount(ctx, to); err != nil {
				return nil, err
			}
			env.Coverage, empty = d.Coverage, empty && rows == 0
		}
		env.Changes, env.Population = changes, result.Population{EntityRows: rows, MatchedRows: env.Total, Restricted: p.Restricted()}
		if empty {
			env.Notify(disclose.EmptyEntity(to))
		}
		noticeNewer(&env.Noticed, "", to)
		return p.Item, nil
	}
	return l, nil
}

// ends finds the two snapshots to compare.
func (c *call) ends(ctx context.Context, req query.Changes) (from, to *catalog.Entity, err error) {
	if to, err = c.stored(ctx, req.Entity, "snapshots"); err != nil {
		return nil, nil, err
	}
	clock, err := bind.ClockOf(c.view, req.Calendar)
	if err != nil {
		return nil, nil, err
	}
	find := func(when, path string) (*catalog.Entity, error) {
		entry, _, err := c.view.Find(to.Name, when, clock.Zone)
		if err != nil {
			return nil, catalog.AsError(err).At(path)
		}
		return c.view.Snapshot(entry)
	}
	if req.To != "" {
		if to, err = find(req.To, "to"); err != nil {
			return nil, nil, err
		}
	}
	if req.From != "" {
		from, err = find(req.From, "from")
		return from, to, err
	}
	kept := c.view.Snapshots(to.Name)
	earlier := kept[slices.IndexFunc(kept, func(e catalog.Entry) bool { return e.ID == to.Stamp.ID })+1:]
	if len(earlier) == 0 {
		return nil, nil, catalog.Errorf(catalog.UnknownSnapshot, "No earlier snapshot of %s is kept, so what changed is not known", catalog.Quote(to.Name)).
			Fix("a comparison needs a second load").At("entity")
	}
	from, err = c.view.Snapshot(earlier[0])
	return from, to, err
}

// defaultKey returns the declared key if it can be seen, else the entity's own if
// that identifies the earlier rows too.
func (c *call) defaultKey(ctx context.Context, from, to *catalog.Entity) (key []string, err error) {
	if len(to.DeclaredKey) > 0 {
		if slices.ContainsFunc(to.DeclaredKey, func(name string) bool { _, err := to.Field(name); return err != nil }) {
			return nil, nil
		}
		return to.DeclaredKey, nil
	}
	if from, err = c.profiled(ctx, from); err != nil {
		return nil, err
	}
	if to, err = c.profiled(ctx, to); err != nil {
		return nil, err
	}
	fields, _ := to.Key()
	if to.Stamp.Rows == 0 {
		fields, _ = from.Key()
	}
	for _, f := range fields {
		if !slices.ContainsFunc([]*catalog.Entity{from, to}, func(e *catalog.Entity) bool {
			same, err := e.Field(f.Name)
			return err != nil || same.Name != f.Name || !same.Profile.Identifies()
		}) {
			key = append(key, f.Name)
		}
	}
	return key, nil
}
