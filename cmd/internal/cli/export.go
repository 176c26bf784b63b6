package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/marks"
	"github.com/candor/candor/internal/render"
)

func (a *app) export(ctx context.Context, e *engine.Engine, f *pagedFlags, req query.Paged) error {
	a.format = cmp.Or(a.format, "csv")
	onTerminal, binary := f.output == "" && a.out.Width > 0, a.format == "parquet" || a.format == "arrow"
	switch {
	case !slices.Contains([]string{"csv", "jsonl", "parquet", "arrow"}, a.format):
		return badUsage("--all can't be written as %s", a.format).Fix("give --format csv, jsonl, parquet, arrow, xlsx or html")
	case f.size != 0:
		return badUsage("--all exports every row, and -n only some").Fix("give one of them")
	case binary && onTerminal:
		return badUsage("%s is not text", a.format).Fix("give --output FILE, or pipe it")
	}
	var bar *render.Progress
	if !onTerminal {
		bar = a.err.Progress()
	}
	to := engine.Export{Format: a.format, Raw: f.raw, Progress: func(share float64) { bar.Set(a.format, "exporting", share) }}
	var envelope *result.Envelope
	write := func() (err error) {
		if envelope, err = e.Export(ctx, req, to); err != nil {
			return err
		}
		return spareSources(e, envelope, f.output)
	}
	var err error
	if _, changes := req.(query.Changes); !binary && (a.format == "jsonl" || changes || onTerminal) {
		err = a.toOutput(f.output, func(out render.Screen) error {
			var text []byte
			lost := marks.New(req)
			to.Each = func(page *result.Page) error {
				text = a.appendRows(text[:0], page, len(page.Rows) == 0, f.raw)
				if a.format == "csv" {
					tallyCSV(lost, page, len(page.Rows) == 0, f.raw)
				}
				return writeText(out, text)
			}
			if err := write(); err != nil {
				return err
			}
			notify(envelope, lost)
			return nil
		})
	} else {
		err = a.toFile(f.output, func(temp string) error {
			to.Path = temp
			return write()
		})
	}
	if bar.Stop(); err == nil {
		a.err.Disclosure(envelope, f.asked(req))
	}
	return err
}

// tallyCSV counts what a page loses as CSV. The first has the header.
func tallyCSV(lost *marks.Tally, page *result.Page, first, raw bool) {
	if first && !raw {
		lost.EscapedHeader(render.FlatHeader(page))
	}
	for _, row := range page.Rows {
		lost.AddCSV(page, row, raw)
	}
}

func notify(to *result.Envelope, lost *marks.Tally) {
	for _, n := range lost.Notices() {
		to.Notify(n)
	}
}
