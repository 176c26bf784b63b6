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

// Source gives the first rows of a result, as an engine does.
type Source interface {
	First(ctx context.Context, req query.Paged, n int) (*result.Page, error)
}

// Question is a request, and how to present its answer.
type Question struct {
	Request query.Paged
	// Chart's Title, if any, is that of the whole answer.
	Chart chart.Options
	// PlainListing leaves rows of many fields uncharted, unless the options say what to draw: any choice among them would be a guess.
	PlainListing bool
	// Label, if not nil, names a condition by its path.
	Label func(path string) string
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
	page, err := from.First(ctx, q.Request, rows)
	if err != nil {
		return nil, err
	}
	a := &Answer{Question: q, Page: withinCells(page)}
	if a.isListing() {
		return a, nil
	}
	if page.Changes != nil {
		return a, nil
	}
	if engine, ok := from.(chart.Source); ok { // it can gather the rest of an average, and tell what adds up
		a.Drawing, err = chart.Beside(ctx, engine, page, rows >= PageRows, q.Request, q.Chart)
	} else {
		a.Drawing, err = chart.FromPage(page, q.Request, q.Chart)
	}
	if err != nil && !errors.Is(err, chart.ErrNothing) {
		return nil, err
	}
	return a, nil
}

func (a *Answer) isListing() bool {
	const chartedFields = 3
	_, isRows := a.Request.(query.Rows)
	told := a.Chart.Kind+a.Chart.X+a.Chart.Series != "" || len(a.Chart.Y) > 0
	return a.PlainListing && isRows && !told && len(a.Page.Columns) > chartedFields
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
