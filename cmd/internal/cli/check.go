package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

type checkReport struct {
	*store.Report
	// Rebuilt means that catalog.json was. Lost lists the folders that could not be part of it.
	Rebuilt     bool                    `json:"rebuilt"`
	Lost        []string                `json:"lost,omitempty"`
	Warnings    []string                `json:"warnings,omitempty"`
	Definitions *result.DefinitionCheck `json:"config,omitempty"`
	// Findings is set by --data.
	Findings []*result.Findings `json:"data,omitzero"`
}

func (a *app) check() *cobra.Command {
	var repair, data bool
	cmd := &cobra.Command{
		Use: "check", Args: cobra.NoArgs,
		Short:   "Verify the store's files and definitions, and with --data what its rows mean",
		Example: "  candor check\n  candor check --data\n  candor check --repair",
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			s, config, err := a.openStore()
			if err != nil {
				return err
			}
			role, err := config.Role(a.role)
			if err != nil {
				return err
			}
			var r checkReport
			if repair {
				if r.Rebuilt, r.Lost, err = s.Repair(cmd.Context()); err != nil {
					return err
				}
			}
			r.Report, err = s.Check(cmd.Context(), func(entity string) bool {
				return role.Entities == nil || slices.ContainsFunc(role.Entities, func(name string) bool { return strings.EqualFold(name, entity) })
			})
			if err != nil {
				return err
			}
			if role.Entities == nil {
				r.Warnings = unheeded(s, config)
			} else {
				r.Warnings = a.misnamed()
			}
			return a.reportCheck(cmd.Context(), r, data)
		},
	}
	a.takesRole(cmd)
	a.takesFormat(cmd)
	cmd.Flags().BoolVar(&repair, "repair", false, "rebuild a lost or damaged catalog.json from the snapshots")
	cmd.Flags().BoolVar(&data, "data", false, "also list what could mislead in each entity, and exit 1 if any of it is not expected")
	return cmd
}

func (a *app) reportCheck(ctx context.Context, r checkReport, data bool) (err error) {
	var failure *catalog.Error
	if data {
		if failure, err = a.checkData(ctx, &r); err != nil {
			return err
		}
	}
	if r.Definitions, err = a.checkDefinitions(ctx); err != nil && len(r.Problems) == 0 {
		return err
	} else if err == nil && len(r.Definitions.Problems) > 0 {
		failure = catalog.Errorf(catalog.BadConfig, "The check found %s in candor.yaml", render.Count(int64(len(r.Definitions.Problems)), "fault")).
			Fix("mend each, as all else is served without it")
	}
	if len(r.Problems) > 0 {
		failure = catalog.Errorf(catalog.StoreDamaged, "The check found %s. %s", render.Count(int64(len(r.Problems)), "damaged snapshot"), r.Problems[0].Parts)
	}
	if err := a.show(r, func() { a.showCheck(r) }); err != nil || failure == nil {
		return err
	}
	return failure
}

func (a *app) checkDefinitions(ctx context.Context) (*result.DefinitionCheck, error) {
	e, err := a.openEngine()
	if err != nil {
		return nil, err
	}
	defer e.Close()
	return e.CheckDefinitions(ctx)
}

func (a *app) showCheck(r checkReport) {
	if r.Rebuilt {
		a.out.Line("Rebuilt catalog.json.")
	}
	for _, dir := range r.Lost {
		a.out.Warn("A snapshot's manifest can't be read, so it was set aside in %s; its entity may be missing or older than it was.", dir)
	}
	for _, problem := range r.Problems {
		a.out.Warn("%s", worded(problem))
	}
	for _, warning := range r.Warnings {
		a.out.Warn("%s", warning)
	}
	if r.Snapshots == 0 {
		defer a.sayEmpty()
	}
	a.out.Line("Checked %s: %d damaged.", render.Count(int64(r.Snapshots), "snapshot"), len(r.Problems))
	if d := r.Definitions; d != nil && d.Definitions+d.Views+d.Questions > 0 {
		for _, problem := range d.Problems {
			a.out.Warn("%s", worded(problem))
		}
		count := func(n int, noun string) string { return render.Count(int64(n), noun) }
		a.out.Line("Checked %s, %s and %s: %s.", count(d.Definitions, "definition"), count(d.Views, "view"), count(d.Questions, "question"), count(len(d.Problems), "fault"))
	}
	if r.Findings != nil {
		a.showAllFindings(r.Findings)
	}
}
