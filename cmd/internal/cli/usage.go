package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/usage"
	"github.com/candor/candor/internal/render"
)

func (a *app) usage() *cobra.Command {
	var days uint
	cmd := &cobra.Command{
		Use: "usage", Args: cobra.NoArgs,
		Short:   "Sum up the calls made of the store: errors, empty results and the slowest",
		Example: "  candor usage\n  candor usage --days 1 --format json",
		RunE: a.withEngine(func(_ context.Context, e *engine.Engine, _ []string) error {
			s, err := e.Usage(time.Now().AddDate(0, 0, -int(min(days, usage.KeepDays))))
			if err != nil {
				return err
			}
			return a.show(s, func() { a.showUsage(s) })
		}),
	}
	a.takesRole(cmd)
	a.takesFormat(cmd)
	cmd.Flags().UintVar(&days, "days", usage.KeepDays, "look back this many days")
	return cmd
}

func (a *app) showUsage(s *usage.Summary) {
	a.out.Heading("%s since %s: %s, %d empty", render.Count(int64(s.Calls), "call"), s.Since.Format(time.DateOnly), render.Count(int64(s.Errors), "error"), s.Empty)
	if s.Unreadable > 0 {
		a.out.Warn("%s of the log could not be read.", render.Count(int64(s.Unreadable), "line"))
	}
	if s.Calls == 0 {
		return
	}
	t := render.Table{Headers: []string{"entity", "tool", "calls", "errors", "empty"}, Numeric: []bool{2: true, 3: true, 4: true}}
	for _, g := range s.Groups {
		t.Rows = append(t.Rows, []string{g.Entity, g.Tool, fmt.Sprint(g.Calls), fmt.Sprint(g.Errors), fmt.Sprint(g.Empty)})
	}
	a.out.Table(t)
	a.out.Line("")
	a.out.Heading("The slowest")
	t = render.Table{Headers: []string{"ms", "when", "entity", "tool", "filter"}, Numeric: []bool{true}, Rigid: []bool{1: true}}
	for _, call := range s.Slowest {
		var filter []string
		for _, c := range call.Filter {
			filter = append(filter, c.Field+" "+c.Operator)
		}
		t.Rows = append(t.Rows, []string{fmt.Sprintf("%.0f", call.DurationMs), render.Stamp(call.Time), call.Entity, call.Tool, strings.Join(filter, ", ")})
	}
	a.out.Table(t)
}
