package cli

import "github.com/spf13/cobra"

func (a *app) drop() *cobra.Command {
	cmd := &cobra.Command{
		Use: "drop ENTITY", Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeEntity, SuggestFor: []string{"rm", "remove", "delete"},
		Short:   "Remove an entity and all its snapshots; its source files stay",
		Example: "  candor drop orders",
		RunE: func(cmd *cobra.Command, args []string) error {
			s, names, err := a.openToChange(args)
			if err != nil {
				return err
			}
			removal, err := s.Drop(cmd.Context(), names[0])
			if err != nil {
				return err
			}
			return a.show(removal, func() { a.showRemoval(removal, "Removed") })
		},
	}
	a.takesFormat(cmd)
	return cmd
}
