package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
)

func (a *app) report() *cobra.Command {
	var output, title string
	cmd := &cobra.Command{
		Use:   "report [QUESTION...]",
		Short: "Answer the saved questions in one page, workbook or Markdown file",
		Long: `Answer the saved questions of candor.yaml in one document: all of them, or those that you name.
Any part of a question that tells it from the others will do as its name.

Every answer is of the data as it was when the report began. A question that fails is
said so in the document, which is still written, and the exit code is then 1.`,
		Example: `  candor report --output weekly.html
  candor report 'Revenue by month' --output revenue.xlsx`,
		ValidArgsFunction: a.completeQuestions,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			if err := a.settleFormat(output); err != nil {
				return err
			}
			if a.format = cmp.Or(a.format, "markdown"); !slices.Contains(reportFormats, a.format) {
				return badUsage("A report can't be written as %s", a.format).Fix("end --output in .html, .xlsx or .md")
			}
			ctx, err := e.Pin(ctx)
			if err := cmp.Or(a.needsFile(output), err); err != nil {
				return err
			}
			r := &report{app: a, engine: e, output: output, title: cmp.Or(title, titleOfFile(output))}
			if err := r.choose(ctx, args); err != nil {
				return err
			}
			return r.write(ctx)
		}),
	}
	a.takesRole(cmd)
	a.takesOnlyFormats(cmd, reportFormats...)
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `file`, which ends in .html, .xlsx or .md (default: Markdown on standard output)")
	cmd.Flags().StringVar(&title, "title", "", "the report's `title` (default: the file's name)")
	return cmd
}

var reportFormats = []string{"html", "xlsx", "markdown"}

func titleOfFile(path string) string {
	name := []rune(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if path == "" || len(name) == 0 {
		return "Report"
	}
	return strings.ToUpper(string(name[:1])) + string(name[1:])
}

func (a *app) completeQuestions(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if e, err := a.open(); err == nil {
		defer e.Close()
		saved, _, _ := e.Questions(cmd.Context()) // completion has nowhere to report a failure
		names = textsOf(saved)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func textsOf(questions []engine.SavedQuestion) (texts []string) {
	for _, q := range questions {
		texts = append(texts, q.Question)
	}
	return texts
}

// report is some saved questions on their way into a document.
type report struct {
	*app
	engine        *engine.Engine
	output, title string
	questions     []engine.SavedQuestion
	// withheld counts the further questions that the role may not see, and failed those that had no answer.
	withheld, failed int
}

// choose finds the questions that are named, or else takes all.
func (r *report) choose(ctx context.Context, names []string) error {
	saved, withheld, err := r.engine.Questions(ctx)
	switch {
	case err != nil:
		return err
	case len(saved) == 0 && withheld > 0:
		return catalog.Errorf(catalog.Forbidden, "Every saved question is withheld from this role").Fix("use a --role that may see them")
	case len(saved) == 0:
		return badUsage("There are no saved questions").Fix("add --save-question TITLE to a query or an aggregate")
	case len(names) == 0:
		r.questions, r.withheld = saved, withheld
	}
	for _, name := range names {
		found := questionsNamed(saved, name)
		switch {
		case len(found) == 0:
			return badUsage("This role sees no saved question %s", catalog.Quote(name)).Fix("name one that it does").Suggest(name, textsOf(saved))
		case slices.ContainsFunc(found, func(q engine.SavedQuestion) bool { return q.Question != found[0].Question }):
			failure := badUsage("%s is part of several saved questions", catalog.Quote(name)).Fix("give more of it")
			failure.Allowed = textsOf(found)
			return failure
		}
		r.questions = append(r.questions, found...)
	}
	return nil
}

// questionsNamed returns those that are the name, else those that are but for case, else those that hold it.
func questionsNamed(saved []engine.SavedQuestion, name string) (found []engine.SavedQuestion) {
	for _, matches := range []func(text string) bool{
		func(text string) bool { return text == name },
		func(text string) bool { return strings.EqualFold(text, name) },
		func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(name)) },
	} {
		if found = slices.DeleteFunc(slices.Clone(saved), func(q engine.SavedQuestion) bool { return !matches(q.Question) }); len(found) > 0 {
			break
		}
	}
	return found
}
