package cli

import (
	"context"
	"fmt"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/document"
	"github.com/candor/candor/internal/marks"
	"github.com/candor/candor/internal/render"
)

// answer does with a request whatever the flags ask. fetch gets one page of it.
func (a *app) answer(ctx context.Context, e *engine.Engine, f *pagedFlags, req query.Paged, fetch func() (*result.Page, error)) error {
	a.request = req
	if err := a.settleFormat(f.output); err != nil {
		return err
	}
	switch {
	case f.print:
		return writeJSON(a.out, req)
	case f.explain:
		return a.explainSQL(ctx, e, req)
	case a.format == "xlsx" || a.format == "html":
		return a.handOn(ctx, e, f, req)
	case f.all:
		return a.export(ctx, e, f, req)
	case a.format == "parquet" || a.format == "arrow":
		return badUsage("%s holds a whole result", a.format).Fix("add --all")
	}
	page, err := fetch()
	if err != nil {
		return err
	}
	if err := spareSources(e, &page.Envelope, f.output); err != nil {
		return err
	}
	if err := a.toOutput(f.output, func(to render.Screen) error { return a.writePage(to, req, page, f) }); err != nil {
		return err
	}
	if a.format == "csv" {
		lost := marks.New(req)
		tallyCSV(lost, page, true, f.raw)
		notify(&page.Envelope, lost)
	}
	if a.format != "json" {
		a.aside().Disclosure(&page.Envelope, f.asked(req))
	}
	return nil
}

func (a *app) writePage(to render.Screen, req query.Paged, page *result.Page, f *pagedFlags) error {
	switch a.format {
	case "json":
		return writeJSON(to, page)
	case "jsonl", "csv":
		return writeText(to, a.appendRows(nil, page, true, f.raw))
	}
	if len(page.Rows) > 0 {
		a.table(to, render.Tabulate(document.WithRowTotals(req, page), to.Width > 0))
	}
	return nil
}

func (a *app) appendRows(out []byte, page *result.Page, first, raw bool) []byte {
	if a.format == "csv" && first {
		out = result.AppendCSV(out, render.FlatHeader(page), raw)
	}
	for _, row := range page.Rows {
		if a.format == "csv" {
			out = result.AppendCSV(out, render.FlatRow(page, row), raw)
		} else {
			out = append(page.AppendRow(out, row), '\n')
		}
	}
	return out
}

func (a *app) explainSQL(ctx context.Context, e *engine.Engine, req query.Paged) error {
	explained, err := e.Explain(ctx, req)
	if err != nil {
		return err
	}
	return a.show(explained, func() {
		fmt.Fprintln(a.out, explained.SQL)
		for i, parameter := range explained.Parameters {
			fmt.Fprintf(a.out, "-- $%d = %q\n", i+1, parameter)
		}
	})
}
