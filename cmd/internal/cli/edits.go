package cli

import (
	"github.com/spf13/cobra"

	"github.com/candor/candor/cmd/internal/meaning"
)

// What the commands that edit candor.yaml share.

// textFlag adds a flag that takes the user's own words.
func textFlag(cmd *cobra.Command, name, usage string) {
	cmd.Flags().String(name, "", usage)
	complete(cmd, name, cobra.NoFileCompletions)
}

// textOf returns a text flag's value, or nil if the command line does not have it.
func textOf(cmd *cobra.Command, flag string) *string {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return new(cmd.Flag(flag).Value.String())
}

func (a *app) showEdit(e meaning.Edit) {
	a.out.Line(map[meaning.Change]string{
		meaning.Added:     "Added the %s %s to %s, in %s",
		meaning.Replaced:  "Replaced the %s %s of %s, in %s",
		meaning.Unchanged: "The %s %s of %s is already so, in %s",
		meaning.Removed:   "Removed the %s %s from %s, in %s",
	}[e.Change], e.Kind, e.Name, e.Entity, e.File)
	for _, warning := range e.Warnings {
		a.out.Warn("%s", warning)
	}
}
