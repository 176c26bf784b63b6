package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

func (a *app) describe() *cobra.Command {
	var f requestFlags
	var fields []string
	var asOf string
	cmd := &cobra.Command{
		Use:     "describe ENTITY",
		Short:   "Show an entity's fields, with their nulls, ranges and common values",
		Example: "  candor describe orders\n  candor describe orders --fields status,total --as-of 2025-06-08",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			req, err := given[query.Describe](a, f)
			if err := cmp.Or(err, nameEntity(&req.Entity, args)); err != nil {
				return err
			}
			req.Fields, req.AsOf, req.PageToken = append(req.Fields, syntaxFor(e, req.Entity).names(fields)...), cmp.Or(asOf, req.AsOf), cmp.Or(f.pageToken, req.PageToken)
			if f.print {
				return writeJSON(a.out, req)
			}
			d, err := e.Describe(ctx, req)
			for err == nil && a.format != "json" && d.Truncated { // a person has no byte budget
				var next *result.Description
				req.PageToken = *d.NextPageToken
				if next, err = e.Describe(ctx, req); err == nil {
					d.Paging, d.Fields = next.Paging, append(d.Fields, next.Fields...)
				}
			}
			if err != nil {
				return err
			}
			return a.show(d, func() {
				about := a.out
				if a.format == "csv" || a.format == "markdown" {
					about = a.aside()
				}
				if about.Heading("%s: %s", d.Entity, render.Count(d.Rows, "row")); d.Description != "" {
					about.Line("%s", d.Description)
				}
				width := a.out.Width
				if a.format == "vertical" { // which has room for all
					width = 0
				}
				a.table(a.out, render.Fields(d, width))
				about.About(d)
			})
		}),
	}
	a.takesRequest(cmd, &f)
	a.takesFormat(cmd, "vertical", "csv", "markdown")
	a.takesFields(cmd, &fields, "describe only these `fields`")
	cmd.Flags().StringVar(&asOf, "as-of", "", "read the snapshot with this id, or the newest at this `time`")
	return cmd
}
