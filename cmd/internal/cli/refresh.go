package cli

import (
	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/ingest"
	"github.com/candor/candor/internal/render"
)

func (a *app) refresh() *cobra.Command {
	cmd := &cobra.Command{
		Use: "refresh [ENTITY...]", ValidArgsFunction: a.completeEntities,
		Short:   "Load again the sources that have changed",
		Long:    "Load again, in one commit and with their recorded options, the sources whose size or time has changed.\nIf one is missing or can't be read, its old snapshot stays, the others load, and the exit code is 1.",
		Example: "  candor refresh\n  candor refresh orders && candor diff orders",
		RunE: func(cmd *cobra.Command, args []string) error {
			s, names, err := a.openToChange(args)
			if err != nil {
				return err
			}
			bar := a.err.Progress()
			outcomes, err := ingest.Refresh(cmd.Context(), s.Dir(), names, bar.Set)
			if bar.Stop(); err != nil {
				return err
			}
			if err := a.reportLoad(cmd.Context(), outcomes); err != nil {
				return err
			}
			var failed int64
			for _, o := range outcomes {
				if o.Err != nil {
					failed++
				}
			}
			if failed > 0 {
				return catalog.Errorf(catalog.BadInput, "%s could not be loaded again", render.Count(failed, "source")).
					Fix("see the report for why")
			}
			if len(outcomes) == 0 && a.format != "json" {
				a.sayEmpty()
			}
			return nil
		},
	}
	a.takesFormat(cmd)
	return cmd
}
