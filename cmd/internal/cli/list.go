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

func (a *app) list() *cobra.Command {
	var f requestFlags
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Args: cobra.NoArgs,
		Short:   "List the entities",
		Example: "  candor list\n  candor list --format json",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			req, err := given[query.List](a, f)
			if err != nil {
				return err
			}
			if req.PageToken = cmp.Or(f.pageToken, req.PageToken); f.print {
				return writeJSON(a.out, req)
			}
			list, err := entities(ctx, e, req, a.format != "json")
			if err != nil {
				return err
			}
			return a.show(list, func() {
				if len(list.Entities) > 0 {
					a.table(a.out, render.Entities(list.Entities))
				}
				a.listRemarks(list)
			})
		}),
	}
	a.takesRequest(cmd, &f)
	a.takesFormat(cmd, "vertical", "csv", "markdown")
	return cmd
}

// entities gets a page of the list, or all its pages.
func entities(ctx context.Context, e *engine.Engine, req query.List, all bool) (*result.List, error) {
	list, err := e.List(ctx, req)
	for err == nil && all && list.Truncated {
		var next *result.List
		if next, err = e.List(ctx, query.List{PageToken: *list.NextPageToken}); err == nil {
			list.Paging, list.Entities = next.Paging, append(list.Entities, next.Entities...)
		}
	}
	return list, err
}

func (a *app) listRemarks(list *result.List) {
	s := a.aside()
	for _, e := range list.Entities {
		if e.Error != nil {
			s.Warn("%s", worded(e.Error))
			continue
		}
		if s.OutOfDate(e.Freshness[0]); e.Restricted {
			s.Warn("This role sees only some rows of %s.", e.Name)
		}
	}
	if list.Restricted {
		s.Warn("This role does not see every entity.")
	} else if list.Total == 0 {
		a.sayEmpty()
	}
}

func (a *app) sayEmpty() {
	dir, _ := a.storeDir() // it has just been opened
	a.aside().Line("The store is empty (%s). Load a file, or try the sample:", dir)
	a.aside().Command("candor ingest FILE")
	a.aside().Command("candor demo")
}
