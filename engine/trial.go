package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// These try what a configuration says, which may be that of Options.Config. None is logged.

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

// CheckDefinitions binds each definition, exclude and view that the role may see, and runs each saved question.
func (e *Engine) CheckDefinitions(ctx context.Context) (*result.DefinitionCheck, error) {
	t, err := e.tryAll(ctx, (*call).runs)
	if err != nil {
		return nil, err
	}
	return &t.DefinitionCheck, nil
}

// Misfits names each definition, exclude, view and question that does not bind, in words that
// depend neither on the cause nor on its line. It runs no question.
func (e *Engine) Misfits(ctx context.Context) ([]string, error) {
	t, err := e.tryAll(ctx, (*call).binds)
	return t.misfits, err
}

// trial is the outcome of trying all that the role may see.
type trial struct {
	result.DefinitionCheck
	misfits []string
}

func (t *trial) note(count *int, failure *catalog.Error, format string, args ...any) {
	if failure != nil && failure.Code == catalog.RedactedField {
		return
	}
	if *count++; failure == nil {
		return
	}
	t.misfits = append(t.misfits, fmt.Sprintf(format, args...))
	if !slices.ContainsFunc(t.Problems, func(have *catalog.Error) bool { return have.Message == failure.Message }) {
		t.Problems = append(t.Problems, failure)
	}
}

func failureOf(err error) *catalog.Error {
	if err == nil {
		return nil
	}
	return catalog.AsError(err)
}

// tryAll binds all that is defined, and does something with each question's request.
func (e *Engine) tryAll(ctx context.Context, ask func(*call, context.Context, query.Paged) error) (*trial, error) {
	t := &trial{DefinitionCheck: result.DefinitionCheck{Problems: []*catalog.Error{}}}
	return t, e.unlogged(ctx, func(c *call) error {
		for _, name := range c.view.Names() {
			entity, err := c.view.Entity(name)
			if err != nil {
				continue // damage is the store's to report
			}
			if entity.Exclude != "" {
				_, _, err := c.scope(ctx, entity)
				t.note(&t.Definitions, failureOf(err), "the exclude of %s", catalog.Quote(name))
			}
			for _, d := range c.defined(entity) {
				t.note(&t.Definitions, d.Err, "the %s %s of %s", d.Kind, catalog.Quote(d.Name), catalog.Quote(name))
			}
		}
		views, err := c.views(ctx)
		for _, v := range views {
			t.note(&t.Views, v.err, "the view %s", catalog.Quote(v.name))
		}
		for _, q := range c.view.Questions() {
			_, req, err := savedRequest(q)
			t.note(&t.Questions, failureOf(c.trySaved(ctx, q, req, err, ask)), "the question %s", catalog.Quote(q.Question))
		}
		return err
	})
}

func (e *Engine) unlogged(ctx context.Context, work func(*call) error) error {
	c := e.newCall(ctx)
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
