package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/cmd/internal/meaning"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/chart"
	"github.com/candor/candor/internal/render"
	"github.com/candor/candor/internal/shell"
)

// saveFlags keep a request in candor.yaml, in place of answering it.
type saveFlags struct {
	view, question string
	cmd            *cobra.Command
}

func (a *app) takesSave(cmd *cobra.Command, f *saveFlags) {
	f.cmd = cmd
	onceVar(cmd, &f.view, "save", "keep the request as a view of this `name`, to be used as an entity")
	onceVar(cmd, &f.question, "save-question", "keep the request under this `title`, with its chart's flags, for candor report")
	textFlag(cmd, "description", "with --save, `text` that says what the view holds")
	complete(cmd, "save", cobra.NoFileCompletions)
	complete(cmd, "save-question", cobra.NoFileCompletions)
}

// saves reports whether the request is to be kept. Flags that only show it go first.
func (f *selectionFlags) saves() bool {
	return (f.save.view+f.save.question != "" || f.save.cmd.Flags().Changed("description")) && !f.print && !f.explain
}

func (f saveFlags) check(format string) error {
	flag := "--save"
	switch {
	case f.view != "" && f.question != "":
		return badUsage("--save and --save-question were both given").Fix("save the view, and then a question of it")
	case f.view == "" && f.cmd.Flags().Changed("description"):
		return badUsage("--description is that of a view").Fix("add --save NAME, or leave it out")
	case f.view == "":
		flag = "--save-question"
	}
	refused := []string{"output", "all", "title", "page-token", "format"}
	if f.view != "" {
		refused = append(refused, "chart", "kind", "x", "y", "series")
	}
	for _, other := range refused {
		if f.cmd.Flags().Changed(other) && (other != "format" || !slices.Contains([]string{"table", "json"}, format)) {
			return badUsage("%s keeps the request and gives no answer, so it takes no --%s", flag, other).Fix("save it first, and then ask for it")
		}
	}
	return nil
}

// save keeps a request that the role could ask.
func (a *app) save(ctx context.Context, e *engine.Engine, f *selectionFlags, req query.Paged) error {
	a.request = req
	if err := f.save.check(a.format); err != nil {
		return err
	}
	if a.openFile != nil {
		return badUsage("A request that is kept can read only the store, and this one reads a file").Fix("load it with candor ingest, then ask about its entity")
	}
	if len(a.typed.doubts) > 0 { // no later answer would carry them
		return badUsage("Nothing was saved, since a condition may not mean what it seems to").Fix("write it as the warning says")
	}
	entry := entryOf(req)
	if f.save.view != "" {
		req = withoutPageSize(req) // a limit may be larger than any page
	}
	if err := e.Validate(ctx, req); err != nil {
		return err
	}
	drawn := f.chart.options
	if f.wantsChart() {
		if _, err := chart.Ask(ctx, e, req, drawn); err != nil && !errors.Is(err, chart.ErrNothing) {
			return err
		}
	}
	s, _, err := a.openStore()
	if err != nil {
		return err
	}
	var saved *meaning.Saved
	if f.save.view == "" {
		saved, err = meaning.SaveQuestion(ctx, s, f.save.question, entry, catalog.QuestionChart{Kind: drawn.Kind, X: drawn.X, Y: drawn.Y, Series: drawn.Series})
	} else if entry, err = asView(entry, f.stages.union != nil); err == nil {
		saved, err = meaning.SaveView(ctx, s, f.save.view, textOf(f.save.cmd, "description"), entry)
	}
	if err != nil {
		return err
	}
	return a.show(saved, func() {
		a.showSaved(saved)
		if entry.Limit > 0 {
			a.out.Line("It keeps only its first %s, as -n asked.", render.Count(int64(entry.Limit), "row"))
		}
		a.out.Line("See it with")
		a.out.Command("%s", f.save.commandFor(saved.Name))
	})
}

// commandFor spells the command that shows what was saved, in the same store and role.
func (f saveFlags) commandFor(name string) string {
	words := []string{"candor", "query", name}
	if f.view == "" {
		words[1] = "report"
	}
	for _, flag := range []string{"store", "role"} {
		if value := textOf(f.cmd, flag); value != nil {
			words = append(words, "--"+flag, *value)
		}
	}
	return shell.Words(words...)
}

// entryOf returns a request in the form that holds either kind.
func entryOf(req query.Paged) (entry query.Entry) {
	switch req := req.(type) {
	case query.Rows:
		entry.Selection, entry.Fields, entry.Paging = req.Selection, req.Fields, req.Paging
	case query.Groups:
		if entry.Groups = req; len(req.GroupBy)+len(req.Measures) == 0 { // it would be taken for a request for rows
			entry.Measures = []query.Measure{{Function: "count"}}
		}
	}
	return entry
}

func withoutPageSize(req query.Paged) query.Paged {
	switch req := req.(type) {
	case query.Rows:
		req.PageSize = min(req.PageSize, 1)
		return req
	case query.Groups:
		req.PageSize = min(req.PageSize, 1)
		return req
	}
	return req
}

// asView gives an entry a limit in place of pages, and makes the union of --union its own.
func asView(entry query.Entry, united bool) (query.Entry, error) {
	entry.Limit, entry.PageSize, entry.Shape = entry.PageSize, 0, ""
	if united && len(entry.With) == 1 {
		entry.Union, entry.Label = entry.With[0].Union, entry.With[0].Label
		entry.Entity, entry.With = "", nil
	}
	switch {
	case entry.With != nil:
		return entry, badUsage("--save can't keep a request that has with").Fix("save each of its entries as a view, or use --save-question")
	case entry.Totals && !entry.Subtotals:
		return entry, badUsage("--save keeps rows, and --totals adds none").Fix("use --subtotals, or give --totals when you ask of the view")
	}
	return entry, nil
}

func (a *app) showSaved(s *meaning.Saved) {
	a.out.Line(map[meaning.Change]string{
		meaning.Added:     "Saved the %s %s, in %s",
		meaning.Replaced:  "Replaced the %s %s, in %s",
		meaning.Unchanged: "The %s %s is already so, in %s",
		meaning.Removed:   "Removed the %s %s, from %s",
	}[s.Change], s.Kind, shell.Words(s.Name), s.File)
	if s.Previous != "" {
		a.out.Line("It was:")
	}
	for line := range strings.Lines(s.Previous) {
		a.out.Command("%s", strings.TrimRight(line, "\r\n"))
	}
	for _, warning := range s.Warnings {
		a.out.Warn("%s", warning)
	}
}
