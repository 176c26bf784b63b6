// Package document writes answers as things to hand on: a web page, a workbook or Markdown.
// Each holds its answers' caveats, and nobody's text in it is ever markup or a formula.
package document

import (
	"cmp"
	"context"
	"errors"

	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/chart"
	"github.com/candor/candor/internal/render"
)

// Source answers requests, as an engine does.
type Source interface {
	chart.Source
	First(ctx context.Context, req query.Paged, n int) (*result.Page, error)
	Pin(context.Context) (context.Context, error)
}

// Question is a request, and how to present its answer.
type Question struct {
	Request query.Paged
	// Chart's Title, if any, is that of the whole answer.
	Chart chart.Options
	// Label, if not nil, names a condition by its path.
	Label func(path string) string
	// Doubts are warnings that the request may not be what its author meant.
	Doubts []string
}

// Answer is one section of a document.
type Answer struct {
	Question
	Page *result.Page
	// Drawing is nil if the result makes no chart.
	Drawing *chart.Chart
	// Failure, if not "", says why there is no page.
	Failure string
}

// Ask answers a question with up to some rows. A result that makes no chart is no error, unless an option is at fault.
func Ask(ctx context.Context, from Source, q Question, rows int) (*Answer, error) {
	ctx, err := from.Pin(ctx)
	if err != nil {
		return nil, err
	}
	page, err := from.First(ctx, q.Request, rows)
	if err != nil {
		return nil, err
	}
	a := &Answer{Question: q, Page: withinCells(page)}
	if len(page.Rows) == 0 || page.Changes != nil || a.isListing() {
		return a, nil
	}
	charted := q.Request
	if page.Truncated && rows < PageRows { // only these rows were asked for
		charted = chart.Sized(charted, rows)
	}
	if a.Drawing, err = chart.Ask(ctx, from, charted, q.Chart); err != nil && !errors.Is(err, chart.ErrNothing) {
		return nil, err
	}
	return a, nil
}

// Draw is like [Ask], but the chart is the point: it is an error if there is none, and rows bounds only the table.
func Draw(ctx context.Context, from Source, q Question, rows int) (*Answer, error) {
	ctx, err := from.Pin(ctx)
	if err != nil {
		return nil, err
	}
	drawing, err := chart.Ask(ctx, from, q.Request, q.Chart)
	if err != nil {
		return nil, err
	}
	whole, size := Unpaged(q.Request)
	page, err := from.First(ctx, whole, min(cmp.Or(size, rows), rows))
	if err != nil {
		return nil, err
	}
	return &Answer{Question: q, Page: withinCells(page), Drawing: drawing}, nil
}

// isListing reports rows of many fields, with no option to say what to draw: any choice among them would be a guess.
func (a *Answer) isListing() bool {
	const chartedFields = 3
	_, isRows := a.Request.(query.Rows)
	told := a.Chart.Kind+a.Chart.X+a.Chart.Series != "" || len(a.Chart.Y) > 0
	return isRows && !told && len(a.Page.Columns) > chartedFields
}

// Failed returns the section that stands for a question that has no answer.
func Failed(title, why string) *Answer {
	return &Answer{Question: Question{Chart: chart.Options{Title: title}}, Failure: why}
}

// Title is the one that was given, else the chart's, else one made from the request.
func (a *Answer) Title() string {
	title := a.Chart.Title
	if a.Drawing != nil {
		title = cmp.Or(title, a.Drawing.Title)
	}
	if title == "" && a.Page != nil {
		title = titleOf(a.Request, a.Page)
	}
	return render.Safe(title)
}

// Warnings are what the rows say, and the envelope does not.
func (a *Answer) Warnings() []string {
	return displayOf(a).warnings(&a.Page.Envelope)
}

// Unpaged takes the page size out of a request.
func Unpaged(req query.Paged) (whole query.Paged, size int) {
	switch req := req.(type) {
	case query.Rows:
		size, req.PageSize = req.PageSize, 0
		whole = req
	case query.Groups:
		size, req.PageSize = req.PageSize, 0
		whole = req
	case query.Changes:
		size, req.PageSize = req.PageSize, 0
		whole = req
	}
	return whole, size
}
