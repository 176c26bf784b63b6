package render

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// appliedCalendar is what a request, or an entry of its with, says of the calendar that it used.
type appliedCalendar struct {
	As       string
	TimeZone string
	Calendar query.Calendar
	With     []appliedCalendar
}

// calendar writes the settings that shaped an answer and that a reader would not assume.
func (s Screen) calendar(e *result.Envelope) {
	var applied appliedCalendar
	_ = json.Unmarshal(e.Applied, &applied) // an abridged list ends in text, which is passed over
	if words := applied.words(); words != "" {
		s.line(faint, "", "calendar: "+words)
	}
	for _, entry := range applied.With {
		if words := entry.words(); words != "" {
			s.line(faint, "", "calendar of "+entry.As+": "+words)
		}
	}
}

func (a appliedCalendar) words() string {
	var words []string
	c, isEntry := a.Calendar.Or(query.Calendar{TimeZone: a.TimeZone}), a.As != ""
	if c.WeekStart != "" && (c.WeekStart != "monday" || isEntry) {
		words = append(words, "weeks start on "+strings.ToUpper(c.WeekStart[:1])+c.WeekStart[1:])
	}
	if c.FiscalYearStart != 0 {
		words = append(words, "fiscal years start in "+time.Month(c.FiscalYearStart).String())
	}
	if c.TimeZone != "" && (c.TimeZone != "UTC" || isEntry) {
		words = append(words, "times are in "+c.TimeZone)
	}
	return strings.Join(words, ", ")
}
