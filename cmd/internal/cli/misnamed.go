package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

// warnOfMisnaming warns of limits on access that are under a misspelt name. Some commands
// put that in their own report, and others read no store.
func (a *app) warnOfMisnaming(cmd *cobra.Command) {
	for cmd.HasParent() && cmd.Parent().HasParent() {
		cmd = cmd.Parent()
	}
	if slices.Contains([]string{"check", "ingest", "refresh", "help", "completion", cobra.ShellCompRequestCmd}, cmd.Name()) {
		return
	}
	for _, warning := range a.misnamed() {
		a.err.Warn("%s", warning)
	}
}

// misnamed leaves any fault of the store for the command to report.
func (a *app) misnamed() []string {
	s, config, err := a.openStore()
	if err != nil || len(config.Entities)+len(config.Roles) == 0 {
		return nil
	}
	role, err := config.Role(a.role)
	if err != nil {
		return nil
	}
	history, err := s.History()
	if err != nil {
		return nil
	}
	return config.Misnamed(history, role)
}
