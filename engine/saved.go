package engine

import (
	"context"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/query"
)

// SavedQuestion is a question of candor.yaml.
type SavedQuestion struct {
	Question string
	// Request is nil, and Err says why, if it does not bind.
	Request query.Paged
	Err     error
	Chart   catalog.QuestionChart
}

// Questions returns the saved questions in their order, and counts those that are withheld from the role. Nothing is logged.
func (e *Engine) Questions(ctx context.Context) (saved []SavedQuestion, withheld int, err error) {
	c := e.newCall(ctx)
	if err := c.begin(pager.Digest{}, ""); err != nil {
		return nil, 0, e.explain(err)
	}
	for _, q := range c.view.Questions() {
		_, req, undecoded := savedRequest(q)
		err := guarded(func() error { return c.trySaved(ctx, q, req, undecoded, (*call).binds) })()
		switch {
		case ctx.Err() != nil:
			return nil, 0, ctx.Err()
		case err == nil:
			saved = append(saved, SavedQuestion{Question: q.Question, Request: req, Chart: q.Chart})
		case catalog.AsError(err).Code == catalog.RedactedField:
			withheld++
		default:
			saved = append(saved, SavedQuestion{Question: q.Question, Err: e.explain(err)})
		}
	}
	return saved, withheld, nil
}
