package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
	"github.com/candor/candor/internal/render"
)

const formatsKey = "formats"

// takesFormat gives a command its --format flag: table, json and any more.
func (a *app) takesFormat(cmd *cobra.Command, more ...string) {
	a.takesOnlyFormats(cmd, append([]string{"table", "json"}, more...)...)
}

func (a *app) takesOnlyFormats(cmd *cobra.Command, formats ...string) {
	cmd.Annotations = map[string]string{formatsKey: strings.Join(formats, ", ")}
	cmd.Flags().StringVar(&a.format, "format", "", "output `format`: "+cmd.Annotations[formatsKey])
	complete(cmd, "format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

func (a *app) checkFormat(cmd *cobra.Command) error {
	if formats := strings.Split(cmd.Annotations[formatsKey], ", "); a.format != "" && !slices.Contains(formats, a.format) {
		return badUsage("%s has no --format %s", cmd.CommandPath(), catalog.Quote(a.format)).
			Fix("%s", message.UseAllowed("formats")).Suggest(a.format, formats)
	}
	return nil
}

// show writes an answer as JSON if that was asked for, and otherwise has it written for a person.
func (a *app) show(answer any, forPeople func()) error {
	if a.format != "json" {
		forPeople()
		return nil
	}
	return writeJSON(a.out, answer)
}

func writeJSON(to render.Screen, answer any) error {
	text, err := result.Encode(answer)
	if err == nil {
		err = writeText(to, append(text, '\n'))
	}
	return err
}

// writeText writes lines of data as they are, unless it is to a terminal.
func writeText(to render.Screen, text []byte) (err error) {
	if to.Width == 0 {
		_, err = to.Write(text)
		return err
	}
	for line := range strings.Lines(string(text)) {
		_, err = fmt.Fprintln(to, render.Safe(strings.TrimSuffix(line, "\n")))
	}
	return err
}

// aside returns where remarks on the data go: under it on a terminal, and apart from it in a pipe.
func (a *app) aside() render.Screen {
	if a.out.Width > 0 {
		return a.out
	}
	return a.err
}

// table writes a table in the format that was asked for.
func (a *app) table(to render.Screen, t render.Table) {
	switch a.format {
	case "markdown":
		to.Markdown(t)
	case "vertical":
		to.Vertical(t)
	case "csv":
		for _, row := range append([][]string{t.Headers}, t.Rows...) {
			values := make([]catalog.Value, len(row))
			for i, text := range row {
				values[i] = catalog.Value{Kind: catalog.String, Text: text}
			}
			_ = writeText(to, result.AppendCSV(nil, values, false)) // the sticky writer reports it
		}
	default:
		a.aside().NoRoom(to.Table(t))
	}
}
