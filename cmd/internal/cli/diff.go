package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

func (a *app) diff() *cobra.Command {
	var f pagedFlags
	var from, to string
	var key, change, fields []string
	var calendar query.Calendar
	cmd := &cobra.Command{
		Use:   "diff ENTITY",
		Short: "Show what changed between two snapshots",
		Example: `  candor diff orders
  candor diff orders --change changed --fields status
  candor diff orders --filter "status = 'Open' and total > 100"
  candor diff orders --from 2025-06-08 --key orderId --all --format jsonl`,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			req, err := given[query.Changes](a, f.requestFlags)
			if err := cmp.Or(err, nameEntity(&req.Entity, args)); err != nil {
				return err
			}
			words := syntaxFor(e, req.Entity)
			if err := f.narrow(words, &req.Filter); err != nil {
				return err
			}
			req.From, req.To, req.PageSize, req.PageToken = cmp.Or(from, req.From), cmp.Or(to, req.To), cmp.Or(f.size, req.PageSize), cmp.Or(f.pageToken, req.PageToken)
			req.Key, req.Change, req.Fields = append(req.Key, words.names(key)...), append(req.Change, change...), append(req.Fields, words.names(fields)...)
			req.Calendar = calendar.Or(req.Calendar)
			return a.answer(ctx, e, &f, req, func() (*result.Page, error) { return e.Compare(ctx, req) })
		}),
	}
	a.takesPaged(cmd, &f)
	a.takesFields(cmd, &fields, "compare only these `fields`")
	takesCalendar(cmd, &calendar)
	flags := cmd.Flags()
	flags.Lookup("all").Usage = "export every change, as csv or jsonl"
	flags.StringVar(&from, "from", "", "the earlier `snapshot`, by id or time (default: the one before --to)")
	flags.StringVar(&to, "to", "", "the later `snapshot` (default: the current one)")
	flags.StringArrayVar(&key, "key", nil, "the `fields` that identify a row (default: the entity's key)")
	flags.StringArrayVar(&f.filter, "filter", nil, "a `formula` that a row must meet, before or after; repeat it for more")
	flags.StringSliceVar(&change, "change", nil, "show only these `kinds`: added, removed, changed")
	complete(cmd, "filter", a.completing(offerFormula))
	complete(cmd, "key", a.completeFields)
	return cmd
}
