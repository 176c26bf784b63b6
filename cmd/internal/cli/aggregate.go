package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/result"
)

func (a *app) aggregate() *cobra.Command {
	var f groupFlags
	cmd := &cobra.Command{
		Use:   "aggregate ENTITY",
		Short: "Count, sum or average rows, by groups",
		Long: `Count, sum or average rows, by groups. Put NAME= before a key or a measure to name it.

Keys (--by):
  field  month:field  10:field (bins 10 wide)  0,10,50:field (bins from these edges)
  Grains: year quarter month week day hour minute fiscalYear fiscalQuarter
          monthOfYear dayOfWeek (1 is Monday) hourOfDay
  Or a formula: 'large=total > 100'

Measures (--measure):
  count  sum:field  p95:field
  Functions: count countDistinct sum avg min max median stddev
  Or a formula: 'basket=sum(quantity * unitPrice) / countDistinct(orderId)'

Values from measures (--derive):
  shareOfTotal:revenue (0 to 1)  percentChange:revenue (in percent)  rank:revenue
  runningSum:revenue  change:revenue
  Or a formula: 'each=round(revenue / count, 2)'
` + conditionsHelp + stagesHelp,
		Example: `  candor aggregate orders --by status
  candor aggregate orders --by month:orderedAt --measure revenue=sum:total --derive growth=percentChange:revenue
  candor aggregate orders --by customer.region --measure avg:rating --measure count --having 'count>100'
  candor aggregate orders --by 'year(orderedAt)' --measure "lost=sum(total where status = 'Cancelled') / sum(total)"
  candor aggregate order_lines --by product.name --measure sum:quantity --top 5 --subtotals
  candor aggregate orders --by customer.region --pivot status --subtotals
  candor aggregate orders --by customer.region --by customerId --measure sum:total --top '3 per customer.region'
  candor aggregate orders --by customerId --measure spent=sum:total --save spend
  candor aggregate orders --by week:orderedAt --by customer.region --chart --output weekly.png`,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			req, err := a.groupsRequest(ctx, e, &f, args)
			if err != nil {
				return err
			}
			if f.saves() {
				return a.save(ctx, e, &f.selectionFlags, req)
			}
			if f.wantsChart() {
				return a.chart(ctx, e, &f.pagedFlags, req)
			}
			return a.answer(ctx, e, &f.pagedFlags, req, func() (*result.Page, error) { return e.Aggregate(ctx, req) })
		}),
	}
	a.takesGroups(cmd, &f)
	a.takesChart(cmd, &f.chart)
	return cmd
}
