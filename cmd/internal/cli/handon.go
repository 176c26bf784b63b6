package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/document"
	"github.com/candor/candor/internal/render"
)

// handOn writes one answer as a page or a workbook: the whole of it, or as much as -n asks for.
func (a *app) handOn(ctx context.Context, e *engine.Engine, f *pagedFlags, req query.Paged) error {
	switch {
	case f.all && f.size != 0:
		return badUsage("--all exports every row, and -n only some").Fix("give one of them")
	case f.size < 0 || f.size > document.PageRows:
		return badUsage("-n takes 1 to %d rows for a document", document.PageRows).Fix("leave it out for the whole result")
	}
	if err := a.needsFile(f.output); err != nil {
		return err
	}
	q := document.Question{Chart: f.chart.options, Label: f.label, Doubts: a.typed.doubts}
	q.Request, _ = document.Unpaged(req)
	var told answered
	err := a.toBinary(f.output, func(to io.Writer, folder string) (err error) {
		if a.format == "html" {
			var answer *document.Answer
			if answer, told, err = pageOf(ctx, e, q, f.size); err == nil {
				err = document.WritePage(to, "", answer)
			}
		} else {
			err = writeWorkbook(to, "", folder, func(book *document.Workbook) (err error) {
				told, err = a.fill(ctx, e, book.Sheet(q), q, f.size)
				return err
			})
		}
		if err != nil {
			return err
		}
		return spareSources(e, told.envelope, f.output)
	})
	if err == nil {
		a.tell(told, q)
	}
	return err
}

func (a *app) needsFile(output string) error {
	if output == "" && a.out.Width > 0 && a.format != "markdown" {
		return badUsage("%s is not for a terminal", a.format).Fix("give --output FILE, or pipe it")
	}
	return nil
}

// answered is what to tell the person who made a document, as it tells its reader.
type answered struct {
	envelope *result.Envelope
	warnings []string
}

func (a *app) tell(told answered, q document.Question) {
	a.err.Disclosure(told.envelope, render.AskedBy(q.Request, q.Label))
	for _, warning := range told.warnings {
		a.err.Warn("%s", warning)
	}
}

// pageOf answers a question for a page or for Markdown. A size of 0 means as many rows as those show.
func pageOf(ctx context.Context, e *engine.Engine, q document.Question, size int) (*document.Answer, answered, error) {
	rows := document.PageRows
	if size > 0 {
		rows = min(size, rows)
	}
	answer, err := document.Ask(ctx, e, q, rows)
	if err != nil {
		return nil, answered{}, err
	}
	told := answered{&answer.Page.Envelope, answer.Warnings()}
	if answer.Page.Truncated && answer.Page.Returned != size {
		told.warnings = append(told.warnings, fmt.Sprintf("A page shows %s or %s at most; an --output that ends in .xlsx holds more.",
			render.Count(document.PageRows, "row"), render.Count(document.PageCells, "cell")))
	}
	return answer, told, nil
}

func writeWorkbook(to io.Writer, title, scratch string, fill func(*document.Workbook) error) error {
	book, err := document.NewWorkbook(title, scratch)
	if err != nil {
		return err
	}
	defer book.Close()
	if err := fill(book); err != nil {
		return err
	}
	return book.Write(to)
}

// fill answers a question into a sheet. A size of 0 means every row.
func (a *app) fill(ctx context.Context, e *engine.Engine, sheet *document.Sheet, q document.Question, size int) (told answered, err error) {
	if size > 0 {
		var page *result.Page
		if page, err = e.First(ctx, q.Request, size); err == nil {
			told.envelope, err = &page.Envelope, sheet.Add(page)
		}
	} else {
		bar := a.err.Progress()
		told.envelope, err = e.Export(ctx, q.Request, engine.Export{Each: sheet.Add, Progress: func(share float64) { bar.Set("xlsx", "exporting", share) }})
		bar.Stop()
	}
	if err == nil {
		told.warnings, err = sheet.Finish()
	}
	return told, err
}
