package cli

import (
	"github.com/spf13/cobra"

	"github.com/candor/candor/cmd/internal/meaning"
)

func (a *app) undefine() *cobra.Command {
	cmd := &cobra.Command{
		Use: "undefine ENTITY NAME | VIEW | QUESTION", Args: cobra.RangeArgs(1, 2), ValidArgsFunction: a.completeDefined, SuggestFor: []string{"unlink"},
		Short:   "Remove what define, link or --save has named, unless something else needs it",
		Example: "  candor undefine orders revenue\n  candor undefine spend",
		RunE: func(cmd *cobra.Command, args []string) error {
			s, _, err := a.openStore()
			if err != nil {
				return err
			}
			if len(args) == 1 {
				saved, err := meaning.Unsave(cmd.Context(), s, args[0])
				if err != nil {
					return err
				}
				return a.show(saved, func() { a.showSaved(saved) })
			}
			removed, err := meaning.Undefine(cmd.Context(), s, args[0], args[1])
			if err != nil {
				return err
			}
			return a.show(removed, func() {
				if a.showEdit(removed.Edit); removed.Formula != "" {
					a.out.Line("  was: %s", removed.Formula)
				}
			})
		},
	}
	a.takesFormat(cmd)
	return cmd
}
