package engine

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/duck"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/internal/profile"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// What a manifest says of an entity counts all its rows. Under a row filter, the
// same things are measured here on the rows in scope.

func (c *call) scope(ctx context.Context, e *catalog.Entity) (*plan.Scoped, *pager.Pager, error) {
	s, err := planned(ctx, c, func(given bind.Context) (*plan.Scoped, error) { return plan.Scope(given, e) })
	if err != nil {
		return nil, nil, err
	}
	pg, err := c.pager(s.Input)
	return s, pg, err
}

func (c *call) rowCount(ctx context.Context, e *catalog.Entity) (int64, error) {
	if !e.Narrowed() {
		return e.Stamp.Rows, nil
	}
	s, pg, err := c.scope(ctx, e)
	if err != nil {
		return 0, err
	}
	return recallCount(ctx, pg, s.Count)
}

// timeSpan returns the ends of an entity's timeField.
func (c *call) timeSpan(ctx context.Context, e *catalog.Entity) (from, through *catalog.Value, err error) {
	if f := e.TimeField; !e.Narrowed() {
		return new(valueOf(f.Type.Kind, f.Profile.Min)), new(valueOf(f.Type.Kind, f.Profile.Max)), nil
	}
	s, pg, err := c.scope(ctx, e)
	if err != nil {
		return nil, nil, err
	}
	ends, err := pg.Recall(ctx, s.Span)
	if err != nil {
		return nil, nil, err
	}
	return &ends[0][0], &ends[0][1], nil
}

// maxScopedProfiles bounds the profiles that an engine remembers.
const maxScopedProfiles = 64

// scopedProfiles remembers profiles by the statement that yields their rows.
type scopedProfiles struct {
	mu    sync.Mutex
	known map[string][]*catalog.Profile
}

func (p *scopedProfiles) get(key string) []*catalog.Profile {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.known[key]
}

func (p *scopedProfiles) put(key string, profiles []*catalog.Profile) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.known == nil || len(p.known) == maxScopedProfiles {
		p.known = map[string][]*catalog.Profile{}
	}
	p.known[key] = profiles
}

// profiled returns an entity with its count of rows, and a profile of every field.
func (c *call) profiled(ctx context.Context, e *catalog.Entity) (*catalog.Entity, error) {
	if !e.Narrowed() {
		return e, nil
	}
	s, pg, err := c.scope(ctx, e)
	if err != nil {
		return nil, err
	}
	measured := *e
	measured.Stamp, measured.Fields = new(*e.Stamp), nil
	if measured.Stamp.Rows, err = recallCount(ctx, pg, s.Count); err != nil || len(e.Fields) == 0 {
		return &measured, err
	}
	rows, err := sqlgen.Select(s.Rows)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprintf("%q", rows)
	profiles := c.profiles.get(key)
	if profiles == nil {
		columns, aliases := make([]profile.Column, len(e.Fields)), make([]string, len(e.Fields))
		for i, f := range e.Fields {
			aliases[i] = sqlgen.StoredColumn(i)
			columns[i] = profile.Column{SQL: aliases[i], Type: f.Type}
		}
		source := profile.Source{From: "(" + rows.SQL + ") AS scoped(" + strings.Join(aliases, ", ") + ")", Query: func(ctx context.Context, sql string) (*duck.Table, error) {
			return pg.Run(ctx, sqlgen.Statement{SQL: sql, Params: rows.Params})
		}}
		if _, profiles, err = profile.Measure(ctx, source, columns); err != nil {
			return nil, err
		}
		c.profiles.put(key, profiles)
	}
	for i, f := range e.Fields {
		measured.Fields = append(measured.Fields, new(*f))
		measured.Fields[i].Profile = profiles[i]
	}
	return &measured, nil
}
