package cli

import (
	"maps"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/candor/candor/cmd/internal/meaning"
	"github.com/candor/candor/internal/render"
	"github.com/candor/candor/internal/shell"
)

func (a *app) link() *cobra.Command {
	cmd := &cobra.Command{
		Use: "link ENTITY.FIELD ENTITY.FIELD", Args: cobra.ExactArgs(2), ValidArgsFunction: a.completeEnds, SuggestFor: []string{"join", "relate"},
		Short: "Declare that each row of one entity has at most one partner in another",
		Example: `  candor link orders.customerId customers.id
  candor link staff.managerId staff.id --as manager --inverse reports
  candor link returns.orderId,line order_lines.orderId,line`,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, _, err := a.openStore()
			if err != nil {
				return err
			}
			linked, err := meaning.Link(cmd.Context(), s, meaning.Linking{From: args[0], To: args[1], As: textOf(cmd, "as"), Inverse: textOf(cmd, "inverse")})
			if err != nil {
				return err
			}
			return a.show(linked, func() { a.showLinked(linked) })
		},
	}
	textFlag(cmd, "as", "the relationship's `name` (default: the one it has, else the second entity's)")
	textFlag(cmd, "inverse", "the `name` of the way back, or '' for none (default: the one it has, else the first entity's)")
	a.takesFormat(cmd)
	return cmd
}

func (a *app) showLinked(l *meaning.Linked) {
	a.showEdit(l.Edit)
	own := slices.Sorted(maps.Keys(l.Keys))
	if a.out.Line("A path such as %s.%s follows it.", l.Name, l.Keys[own[0]]); l.Inverse != "" {
		a.out.Line("The way back from %s is %s, for rollups and expand.", l.To, l.Inverse)
	}
	a.out.Line("Partners found for %s of %s in %s.", humanize.Comma(l.Matched), render.Count(l.Rows, "row"), l.Entity)
	if l.Excluded > 0 {
		a.out.Line("Its exclude leaves out another %s.", render.Count(l.Excluded, "row"))
	}
	if l.Keyless > 0 {
		a.out.Line("The key is null in %s.", render.Count(l.Keyless, "row"))
	}
	switch {
	case l.Unmatched > 0 && l.Matched == 0:
		a.out.Warn("No key of %s is in %s. If these are the wrong fields:", l.Entity, l.To)
		a.out.Command("candor undefine %s", shell.Words(l.Entity, l.Name))
	case l.Unmatched > 0:
		a.out.Warn("%s lacks the key of %s, for which a path gives nulls. To see them:", l.To, render.Count(l.Unmatched, "row"))
		args := []string{"query", l.Entity, "--where", l.Name + "." + l.Keys[own[0]] + " is null"}
		for _, key := range own {
			args = append(args, "--where", key+" is not null")
		}
		a.out.Command("candor %s", shell.Words(args...))
	}
}
