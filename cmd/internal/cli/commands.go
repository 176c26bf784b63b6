package cli

import "github.com/spf13/cobra"

// Commands returns the tree of commands, to document and not to run.
func Commands() *cobra.Command { return new(app).root() }
