package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/render"
)

func (a *app) search() *cobra.Command {
	var f requestFlags
	var entity string
	var size int
	cmd := &cobra.Command{
		Use:     "search TEXT",
		Short:   "Find a name or a value, ignoring case and accents and forgiving a typo",
		Example: "  candor search canceled\n  candor search new york --entity customers",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			req, err := given[query.Search](a, f)
			if err != nil {
				return err
			}
			req.Text, req.Entity = cmp.Or(strings.Join(args, " "), req.Text), cmp.Or(entity, req.Entity)
			req.PageSize, req.PageToken = cmp.Or(size, req.PageSize), cmp.Or(f.pageToken, req.PageToken)
			if f.print {
				return writeJSON(a.out, req)
			}
			found, err := e.Search(ctx, req)
			if err != nil {
				return err
			}
			return a.show(found, func() {
				if len(found.Matches) > 0 || a.format == "csv" {
					a.table(a.out, render.Matches(found.Matches, a.format == "csv"))
				}
				a.aside().Searched(found)
			})
		}),
	}
	a.takesRequest(cmd, &f)
	a.takesFormat(cmd, "vertical", "csv", "markdown")
	cmd.Args, cmd.ValidArgsFunction = cobra.ArbitraryArgs, cobra.NoFileCompletions
	cmd.Flags().StringVarP(&entity, "entity", "e", "", "look only in this `entity`")
	cmd.Flags().IntVarP(&size, "page-size", "n", 0, "show this many (default 20)")
	complete(cmd, "entity", a.completeEntities)
	return cmd
}
