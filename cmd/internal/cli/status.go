package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

// entityStatus is check_source's answer or, for a role that may not probe, only its freshness.
type entityStatus struct {
	Entity string `json:"entity"`
	*result.SourceCheck
	Freshness []result.Freshness `json:"freshness"`
	Error     *catalog.Error     `json:"error,omitempty"`
}

func (a *app) status() *cobra.Command {
	var f requestFlags
	cmd := &cobra.Command{
		Use:     "status [ENTITY]",
		Short:   "Show how old each snapshot is, and whether its source has changed",
		Long:    "Show how old each snapshot is, and whether its source files have changed, by their size and time.\nA role that may probe, such as owner, also compares their contents.",
		Example: "  candor status\n  candor status orders --role owner",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			req, err := given[query.CheckSource](a, f)
			if err := cmp.Or(err, nameEntity(&req.Entity, args)); err != nil {
				return err
			}
			if f.print {
				return writeJSON(a.out, req)
			}
			all, err := statuses(ctx, e, req.Entity)
			if err != nil {
				return err
			}
			if req.Entity == "" {
				return a.show(map[string][]entityStatus{"entities": all}, func() { a.showStatuses(all) })
			}
			if all[0].Error != nil {
				return all[0].Error
			}
			return a.show(all[0], func() { a.showStatuses(all) })
		}),
	}
	a.takesRequest(cmd, &f)
	a.takesFormat(cmd, "vertical")
	return cmd
}

func statuses(ctx context.Context, e *engine.Engine, only string) ([]entityStatus, error) {
	view, err := e.View()
	if err == nil && only != "" {
		only, err = view.Name(only)
	}
	if err != nil {
		return nil, err
	}
	listed := []result.ListedEntity{{Name: only}}
	if only == "" || !view.MayProbe() {
		list, err := entities(ctx, e, query.List{}, true)
		if err != nil {
			return nil, err
		}
		listed = list.Entities
	}
	all := []entityStatus{}
	for _, entity := range listed {
		if only != "" && entity.Name != only {
			continue
		}
		s := entityStatus{Entity: entity.Name, Freshness: entity.Freshness, Error: entity.Error}
		if view.MayProbe() && s.Error == nil {
			if s.SourceCheck, err = e.CheckSource(ctx, query.CheckSource{Entity: entity.Name}); err != nil {
				s.Error = catalog.AsError(err)
			} else {
				s.Freshness = s.SourceCheck.Freshness
			}
		}
		all = append(all, s)
	}
	if only != "" && len(all) == 0 {
		return nil, catalog.Errorf(catalog.UnknownEntity, "%s has just been dropped", catalog.Quote(only)).
			Fix("load it again with candor ingest")
	}
	return all, ctx.Err()
}

func (a *app) showStatuses(all []entityStatus) {
	if len(all) == 0 {
		a.sayEmpty()
		return
	}
	t, probed := render.Table{Headers: []string{"entity", "as of", "age", "staleness", "source", "content"}}, false
	for _, s := range all {
		if s.Error != nil {
			defer a.aside().Warn("%s: %s", s.Entity, worded(s.Error))
			continue
		}
		f, content := s.Freshness[0], "not read"
		if s.SourceCheck != nil {
			content, probed = s.Content, true
		}
		t.Rows = append(t.Rows, []string{s.Entity, f.SnapshotAt.Format(time.DateOnly), strings.TrimSuffix(render.Age(f), " old"), string(f.Staleness), string(f.Source), content})
	}
	if a.table(a.out, t); !probed {
		a.aside().Line("Sources were judged by size and time alone; --role owner compares their contents.")
	}
	a.aside().Line("An unchanged file may still be an old export.")
}
