package cli

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/cmd/internal/meaning"
	"github.com/candor/candor/internal/lazy"
)

// definition matches NAME = FORMULA. As in a formula, a name that is not a word is in brackets or backticks.
var definition = lazy.Regexp("(?s)^\\s*(?:([\\pL_][\\pL\\pM\\pN_]*)|\\[([^]]+)\\]|`([^`]+)`)\\s*=\\s*([^=\\s].*)$")

func (a *app) define() *cobra.Command {
	cmd := &cobra.Command{
		Use: "define ENTITY 'NAME = FORMULA'", Args: cobra.ExactArgs(2), ValidArgsFunction: a.completeDefinition,
		Short: "Name a field, a filter or a measure, for every request to use",
		Long: `Name a field, a filter or a measure, for every request to use. A formula that sums rows up
is a measure, a condition is a filter, and any other is a field. Defining a name again
replaces its formula, and keeps its description and unit unless they are given.`,
		Example: `  candor define orders "real = status != 'Cancelled'"
  candor define orders 'revenue = sum(total where real)' --unit EUR --description 'Includes tax'
  candor define orders '[Days to ship] = daysBetween(orderedAt, shippedOn)'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			found := definition().FindStringSubmatch(args[1])
			if found == nil || !utf8.ValidString(args[1]) {
				return badUsage("%s is not a definition", catalog.Quote(args[1])).Fix("write NAME = FORMULA, with [brackets] around a name that is not one word")
			}
			s, _, err := a.openStore()
			if err != nil {
				return err
			}
			a.formula = strings.TrimSpace(found[4])
			defined, err := meaning.Define(cmd.Context(), s, meaning.Defining{
				Entity: args[0], Name: cmp.Or(found[1:4]...), Formula: a.formula, Description: textOf(cmd, "description"), Unit: textOf(cmd, "unit"),
			})
			if err != nil {
				return err
			}
			return a.show(defined, func() { a.showDefined(defined) })
		},
	}
	textFlag(cmd, "description", "`text` that says what it means")
	textFlag(cmd, "unit", "the `unit` of its values, such as EUR")
	a.takesFormat(cmd)
	return cmd
}

func (a *app) showDefined(d *meaning.Defined) {
	a.showEdit(d.Edit)
	a.out.Line("  %s = %s", d.Name, d.Formula)
	if d.Previous != "" && d.Previous != d.Formula {
		a.out.Line("  was: %s", d.Previous)
	}
	if d.Description != "" {
		a.out.Line("  description: %s", d.Description)
	}
	if d.Unit != "" {
		a.out.Line("  unit: %s", d.Unit)
	}
}
