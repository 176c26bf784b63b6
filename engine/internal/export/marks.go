package export

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/marks"
)

// Disclose adds to the envelope what a plain table has no place for: its unfinished periods, the reasons
// for its nulls and, if escapes, its text that gets an apostrophe. It reads the result only if there can be any.
func (j Job) Disclose(ctx context.Context, lost plan.Marks, escapes bool) error {
	tally := marks.New(nil)
	var values []ir.Expr
	var aggregates []string
	var readers []func(catalog.Value)
	ask := func(value ir.Expr, aggregate func(column string) string, read func(catalog.Value)) {
		aggregates = append(aggregates, aggregate(fmt.Sprint("v", len(values)))+"::VARCHAR")
		values, readers = append(values, value), append(readers, read)
	}
	for _, period := range lost.Periods {
		ask(period.Holds, func(v string) string { return "count_if(" + v + ")" }, func(rows catalog.Value) {
			if disclose.Count(rows) > 0 {
				tally.Period(period.Key, period.From, period.Through)
			}
		})
	}
	for _, why := range lost.Reasons {
		ask(why.Expr, func(v string) string { return "to_json(histogram(" + v + "))" }, func(histogram catalog.Value) {
			var counts map[result.Reason]int64
			_ = json.Unmarshal([]byte(histogram.Text), &counts) // null has none
			for reason, rows := range counts {
				tally.Null(why.Name, reason, rows)
			}
		})
	}
	for _, column := range j.Flat {
		if !escapes {
			break
		}
		tally.EscapedHeader([]catalog.Value{{Kind: catalog.String, Text: column.Name}})
		if column.Expr.Type().Kind == catalog.String {
			ask(column.Expr, func(v string) string { return "count_if(" + runsAsFormula(v) + ")" }, func(cells catalog.Value) {
				tally.Escaped(column.Name, disclose.Count(cells))
			})
		}
	}
	if len(values) > 0 && j.Page.Total > 0 {
		if sorted, ok := j.Result.From.(*ir.Sort); ok { // counting needs no order
			j.Result.From = sorted.Input
		}
		from, params, err := j.whole(values)
		if err != nil {
			return err
		}
		table, err := j.DB.Query(ctx, "SELECT "+strings.Join(aggregates, ", ")+" FROM "+from, params...)
		if err != nil {
			return err
		}
		defer table.Release()
		for i, read := range readers {
			read(table.Value(0, i, catalog.String))
		}
	}
	for _, n := range tally.Notices() {
		j.Page.Notify(n)
	}
	return nil
}
