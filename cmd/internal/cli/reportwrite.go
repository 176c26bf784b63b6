package cli

import (
	"context"
	"io"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/chart"
	"github.com/candor/candor/internal/document"
	"github.com/candor/candor/internal/render"
)

func (r *report) write(ctx context.Context) error {
	err := r.toBinary(r.output, func(to io.Writer, folder string) error {
		if r.format == "xlsx" {
			return writeWorkbook(to, r.title, folder, func(book *document.Workbook) error { return r.fillSheets(ctx, book) })
		}
		answers, err := r.pages(ctx)
		switch {
		case err != nil:
			return err
		case r.format == "html":
			return document.WritePage(to, r.title, answers...)
		}
		return document.WriteMarkdown(to, r.title, answers...)
	})
	if err == nil && r.failed > 0 {
		return catalog.Errorf(catalog.BadConfig, "The report was written, but %d of its %s had no answer", r.failed, render.Count(int64(len(r.questions)), "question")).
			Fix("mend what is said above, and run it again")
	}
	return err
}

func (r *report) pages(ctx context.Context) (answers []*document.Answer, err error) {
	err = r.each(ctx, func(q document.Question, size int) (answered, error) {
		answer, told, err := pageOf(ctx, r.engine, q, size)
		if err == nil {
			answers = append(answers, answer)
		}
		return told, err
	}, func(title, why string) bool {
		answers = append(answers, document.Failed(title, why))
		return true
	})
	return answers, err
}

func (r *report) fillSheets(ctx context.Context, book *document.Workbook) error {
	halfWritten := false
	return r.each(ctx, func(q document.Question, size int) (answered, error) {
		sheet := book.Sheet(q)
		told, err := r.fill(ctx, r.engine, sheet, q, size)
		halfWritten = err != nil && sheet.Started()
		return told, err
	}, func(title, why string) bool {
		book.AddFailure(title, why)
		return !halfWritten
	})
}

// each has every question answered, or else excused. excuse reports whether the document can go on.
func (r *report) each(ctx context.Context, answer func(q document.Question, size int) (answered, error), excuse func(title, why string) bool) error {
	for _, saved := range r.questions {
		drawn := saved.Chart
		q := document.Question{Chart: chart.Options{Title: saved.Question, Kind: drawn.Kind, X: drawn.X, Y: drawn.Y, Series: drawn.Series}}
		told, err := answered{}, saved.Err
		if err == nil {
			var size int
			q.Request, size = document.Unpaged(saved.Request)
			told, err = answer(q, size)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			why := render.Failure(render.JSON, catalog.AsError(err))
			if !excuse(saved.Question, why) {
				return err
			}
			r.failed++
			r.err.Warn("%s was not answered. %s", catalog.Quote(saved.Question), why)
			continue
		}
		if err := spareSources(r.engine, told.envelope, r.output); err != nil {
			return err
		}
		if r.output != "" || r.out.Width == 0 { // a terminal has the report itself
			r.err.Heading("%s", saved.Question)
			r.tell(told, q)
		}
	}
	if r.withheld > 0 {
		why := "This role may not see " + render.Count(int64(r.withheld), "saved question") + " that the report would have."
		excuse("Withheld", why)
		r.err.Warn("%s", why)
	}
	return nil
}
