package cli

import (
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/calendar"
)

// takesCalendar adds the flags that override the calendar of candor.yaml.
func takesCalendar(cmd *cobra.Command, c *query.Calendar) {
	flags := cmd.Flags()
	flags.StringVar(&c.TimeZone, "time-zone", "", "the IANA `zone` for timestamps with offsets (default: as configured, else UTC)")
	flags.StringVar(&c.WeekStart, "week-start", "", "the `day` on which a week starts (default: as configured, else monday)")
	flags.Func("fiscal-year-start", "the `month` in which the fiscal year starts (default: as configured, else 1)", func(text string) (err error) {
		c.FiscalYearStart, err = monthNamed(text)
		return err
	})
	complete(cmd, "week-start", cobra.FixedCompletions(calendar.Weekdays(), cobra.ShellCompDirectiveNoFileComp))
}

// monthNamed reads a month by its number or its name.
func monthNamed(text string) (int, error) {
	if n, err := strconv.Atoi(text); err == nil && calendar.IsMonth(n) {
		return n, nil
	}
	for _, layout := range []string{"January", "Jan"} {
		if t, err := time.Parse(layout, text); err == nil {
			return int(t.Month()), nil
		}
	}
	return 0, errors.New("give a month, as 1 to 12 or by name")
}
