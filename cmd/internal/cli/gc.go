package cli

import (
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/internal/render"
)

func (a *app) gc() *cobra.Command {
	var dryRun, cache bool
	cmd := &cobra.Command{
		Use: "gc", Args: cobra.NoArgs,
		Short:   "Remove old snapshots, and what interrupted commands left behind",
		Long:    "Remove the snapshots that retention in candor.yaml does not keep, and what interrupted commands left behind.\nA current snapshot, or one within its grace period, always stays.",
		Example: "  candor gc --dry-run\n  candor gc\n  candor gc --cache",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cache {
				return a.emptyCache(cmd.Context(), dryRun)
			}
			s, config, err := a.openStore()
			if err != nil {
				return err
			}
			removal, err := s.Collect(cmd.Context(), config.Retention, dryRun)
			if err != nil {
				return err
			}
			return a.show(removal, func() {
				if a.showRemoval(removal, map[bool]string{false: "Removed", true: "Would remove"}[dryRun]); len(removal.Snapshots)+len(removal.Debris)+removal.InUse == 0 {
					a.out.Line("Nothing to remove.")
				}
			})
		},
	}
	a.takesFormat(cmd)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only say what would be removed")
	cmd.Flags().BoolVar(&cache, "cache", false, "empty the cache of files that were asked about, and leave the store alone")
	return cmd
}

func (a *app) showRemoval(r *store.Removal, verb string) {
	for _, s := range r.Snapshots {
		a.out.Line("%s snapshot %s of %s, as of %s", verb, s.SnapshotID, s.Entity, render.Stamp(s.SnapshotAt))
	}
	for _, path := range r.Debris {
		a.out.Line("%s %s, left by an interrupted command", verb, path)
	}
	if r.InUse > 0 {
		a.out.Line("Some files stay on disk while another program has them open; candor gc removes them later.")
	}
	if r.Bytes > 0 {
		a.out.Line("%s %s in all", verb, humanize.Bytes(uint64(r.Bytes)))
	}
}
