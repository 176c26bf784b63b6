package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/pager"
)

// These serve a change to the configuration, which Options.Config lets a caller try. Neither is logged.

// KindOf tells whether a formula would define a field, a filter or a measure of an entity.
func (e *Engine) KindOf(ctx context.Context, entity, formula string) (kind catalog.DefinitionKind, err error) {
	err = e.unlogged(ctx, func(c *call) error {
		of, err := c.view.Entity(entity)
		if err == nil {
			kind, err = bind.KindOf(bind.Context{View: c.view, Now: c.now}, of, formula)
		}
		return err
	})
	return kind, err
}

// Misfits names each definition, exclude, view and question that does not bind, in words that do not
// depend on the cause or on its line. Unlike [Engine.CheckDefinitions], it runs no question.
func (e *Engine) Misfits(ctx context.Context) (names []string, err error) {
	note := func(err error, format string, args ...any) {
		if err != nil && catalog.AsError(err).Code != catalog.RedactedField {
			names = append(names, fmt.Sprintf(format, args...))
		}
	}
	err = e.unlogged(ctx, func(c *call) error {
		for _, name := range c.view.Names() {
			entity, err := c.view.Entity(name)
			if err != nil {
				continue // damage is the store's to report
			}
			if entity.Exclude != "" {
				_, _, err := c.scope(ctx, entity)
				note(err, "the exclude of %s", catalog.Quote(name))
			}
			for _, d := range c.defined(entity) {
				if !d.Usable() {
					note(d.Err, "the %s %s of %s", d.Kind, catalog.Quote(d.Name), catalog.Quote(name))
				}
			}
		}
		views, err := c.views(ctx)
		for _, v := range views {
			if v.err != nil {
				note(v.err, "the view %s", catalog.Quote(v.name))
			}
		}
		for _, q := range c.view.Questions() {
			_, req, err := savedRequest(q)
			note(c.trySaved(ctx, q, req, err, (*call).binds), "the question %s", catalog.Quote(q.Question))
		}
		return err
	})
	return names, err
}

func (e *Engine) unlogged(ctx context.Context, work func(*call) error) error {
	c := &call{Engine: e, now: time.Now()}
	err := guarded(func() error {
		if err := c.begin(pager.Digest{}, ""); err != nil {
			return err
		}
		return work(c)
	})()
	if err != nil {
		return cmp.Or(ctx.Err(), e.explain(err))
	}
	return ctx.Err()
}
