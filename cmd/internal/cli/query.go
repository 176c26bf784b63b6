package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// rowFlags are those of query.
type rowFlags struct {
	selectionFlags
	fields []string
	top    string
}

func (a *app) query() *cobra.Command {
	var f rowFlags
	cmd := &cobra.Command{
		Use:   "query ENTITY",
		Short: "Show the rows that match",
		Long:  "Show the rows that match. A field may be a path, such as customer.region.\n" + conditionsHelp + stagesHelp,
		Example: `  candor query orders --where status=Open --where 'total>=100' --sort=-total -n 10
  candor query orders --compute 'days=daysBetween(orderedAt, shippedOn)' --filter 'days > 4 or rating = 1'
  candor query orders --fields orderId,total,customer.region --format csv
  candor query customers --rollup 'spent=sum(total) of orders' --top '3 per region by spent'
  candor query orders --where 'orderedAt>=2025-01-01' --all --output 2025.parquet`,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			req, err := a.rowsRequest(ctx, e, &f, args)
			if err != nil {
				return err
			}
			if f.saves() {
				return a.save(ctx, e, &f.selectionFlags, req)
			}
			if f.wantsChart() {
				return a.chart(ctx, e, &f.pagedFlags, req)
			}
			return a.answer(ctx, e, &f.pagedFlags, req, func() (*result.Page, error) { return e.Query(ctx, req) })
		}),
	}
	a.takesSelection(cmd, &f.selectionFlags)
	a.takesFields(cmd, &f.fields, "show only these `fields`, in this order")
	onceVar(cmd, &f.top, "top", "keep the `N` largest rows and their ties: 'N [per FIELD] by FIELD [asc] [no-ties]'")
	a.takesChart(cmd, &f.chart)
	complete(cmd, "sort", a.completeFields)
	complete(cmd, "top", a.completeFields)
	return cmd
}

// rowsRequest builds the request that the command line spells.
func (a *app) rowsRequest(ctx context.Context, e *engine.Engine, f *rowFlags, args []string) (query.Rows, error) {
	req, err := given[query.Rows](a, f.requestFlags)
	if err != nil {
		return req, err
	}
	words, err := f.apply(e, args, &req.Selection, &req.Paging)
	if err != nil {
		return req, err
	}
	a.doubtWhere(ctx, e, words, f.where, req.Selection)
	req.Fields = append(req.Fields, words.names(f.fields)...)
	if f.top != "" {
		err = words.topRows(f.top, &req)
	}
	return req, err
}

func (a *app) takesFields(cmd *cobra.Command, fields *[]string, usage string) {
	cmd.Flags().StringArrayVarP(fields, "fields", "f", nil, usage)
	complete(cmd, "fields", a.completeFields)
}
