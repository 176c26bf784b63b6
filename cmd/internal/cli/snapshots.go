package cli

import (
	"context"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/internal/render"
)

func (a *app) snapshots() *cobra.Command {
	cmd := &cobra.Command{
		Use: "snapshots ENTITY", Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeEntity,
		Short:   "List an entity's snapshots, newest first",
		Example: "  candor snapshots orders",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			history, err := e.Snapshots(ctx, args[0])
			if err != nil {
				return err
			}
			t := render.Table{Headers: []string{"snapshot", "as of", "loaded", "rows", ""}, Numeric: []bool{3: true}}
			for i, s := range history.Snapshots {
				row := []string{s.SnapshotID, render.Stamp(s.SnapshotAt), render.Null, render.Null, string(s.NullBecause["rows"])}
				if s.Rows != nil {
					row[2], row[3], row[4] = render.Stamp(s.IngestedAt), humanize.Comma(*s.Rows), map[int]string{0: "current"}[i]
				}
				t.Rows = append(t.Rows, row)
			}
			return a.show(history, func() { a.table(a.out, t) })
		}),
	}
	a.takesRole(cmd)
	a.takesFormat(cmd, "vertical")
	return cmd
}
