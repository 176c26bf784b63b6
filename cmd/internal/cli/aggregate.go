package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

func (a *app) aggregate() *cobra.Command {
	var f selectionFlags
	var g groupFlags
	var fillGaps, draw bool
	cmd := &cobra.Command{
		Use:   "aggregate ENTITY",
		Short: "Count, sum or average rows, by groups",
		Long: `Count, sum or average rows, by groups. Put NAME= before a key or a measure to name it.

Keys (--by):
  field  month:field  10:field (bins 10 wide)  0,10,50:field (bins from these edges)
  Grains: year quarter month week day hour minute fiscalYear fiscalQuarter
          monthOfYear dayOfWeek hourOfDay
  Or a formula: 'large=total > 100'

Measures (--measure):
  count  sum:field  p95:field
  Functions: count countDistinct sum avg min max median stddev
  Or a formula: 'basket=sum(quantity * unitPrice) / countDistinct(orderId)'
` + conditionsHelp,
		Example: `  candor aggregate orders --by status
  candor aggregate orders --by month:orderedAt --measure revenue=sum:total --derive growth=percentChange:revenue
  candor aggregate orders --by customer.region --measure avg:rating --measure count --having 'count>100'
  candor aggregate orders --by 'year(orderedAt)' --measure "lost=sum(total where status = 'Cancelled') / sum(total)"
  candor aggregate orders --by week:orderedAt --by customer.region --chart --output weekly.png`,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			req, err := given[query.Groups](a, f.requestFlags)
			if err != nil {
				return err
			}
			words, err := f.apply(e, args, &req.Selection, &req.Paging)
			if err != nil {
				return err
			}
			req.FillGaps = req.FillGaps || fillGaps
			if err := g.apply(reader{words, binder(ctx, e)}, f.having, &req); err != nil {
				return err
			}
			if (draw || pictureFormat(f.output) != "") && !f.print && !f.explain {
				return a.chart(ctx, e, &f.pagedFlags, req)
			}
			return a.answer(ctx, e, &f.pagedFlags, req, func() (*result.Page, error) { return e.Aggregate(ctx, req) })
		}),
	}
	a.takesSelection(cmd, &f)
	flags := cmd.Flags()
	flags.StringArrayVarP(&g.by, "by", "b", nil, "group by this `key`; repeat it for more")
	flags.StringArrayVarP(&g.measures, "measure", "m", nil, "a `measure` of each group; repeat it for more (default count)")
	flags.StringArrayVar(&g.derive, "derive", nil, "a value from measures, as `name=formula` or name=op:arg,arg")
	flags.StringArrayVar(&g.per, "per", nil, "work out shares, ranks and changes apart for each value of these `keys`")
	flags.StringArrayVar(&f.having, "having", nil, "a `condition` or formula that groups must meet")
	flags.BoolVar(&fillGaps, "fill-gaps", false, "add the empty periods or bins")
	flags.BoolVar(&draw, "chart", false, "draw the first measure; with --output x.svg or x.png, as a picture")
	complete(cmd, "by", a.completeFields)
	complete(cmd, "measure", a.completeMeasures)
	return cmd
}
