package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

func (a *app) query() *cobra.Command {
	var f selectionFlags
	var fields []string
	cmd := &cobra.Command{
		Use:   "query ENTITY",
		Short: "Show the rows that match",
		Long:  "Show the rows that match. A field may be a path, such as customer.region.\n" + conditionsHelp,
		Example: `  candor query orders --where status=Open --where 'total>=100' --sort=-total -n 10
  candor query orders --compute 'days=daysBetween(orderedAt, shippedOn)' --filter 'days > 4 or rating = 1'
  candor query orders --fields orderId,total,customer.region --format csv
  candor query orders --where 'orderedAt>=2025-01-01' --all --output 2025.parquet`,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			req, err := given[query.Rows](a, f.requestFlags)
			if err != nil {
				return err
			}
			words, err := f.apply(e, args, &req.Selection, &req.Paging)
			if err != nil {
				return err
			}
			req.Fields = append(req.Fields, words.names(fields)...)
			return a.answer(ctx, e, &f.pagedFlags, req, func() (*result.Page, error) { return e.Query(ctx, req) })
		}),
	}
	a.takesSelection(cmd, &f)
	a.takesFields(cmd, &fields, "show only these `fields`, in this order")
	return cmd
}

func (a *app) takesFields(cmd *cobra.Command, fields *[]string, usage string) {
	cmd.Flags().StringArrayVarP(fields, "fields", "f", nil, usage)
	complete(cmd, "fields", a.completeFields)
}
