package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/candor/candor/cmd/internal/configschema"
)

func (a *app) config() *cobra.Command {
	cmd := &cobra.Command{
		Use: "config", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		Short:   "Help an editor with candor.yaml",
		Example: "  candor config schema",
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(&cobra.Command{
		Use: "schema", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		Short: "Print a JSON Schema of candor.yaml",
		Long: `Print a JSON Schema of candor.yaml. Save it beside that file, and start the file with
  # yaml-language-server: $schema=candor.schema.json`,
		Example: `  candor config schema > "$CANDOR_STORE/candor.schema.json"`,
		RunE: func(*cobra.Command, []string) error {
			schema, err := configschema.New()
			if err != nil {
				return err
			}
			text, err := json.MarshalIndent(schema, "", "  ")
			if err != nil {
				return err
			}
			return writeText(a.out, append(text, '\n'))
		},
	})
	return cmd
}
