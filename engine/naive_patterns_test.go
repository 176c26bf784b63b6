package engine

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
)

var (
	patternCode = regexp.MustCompile(`%-?.`)
	// layouts are the codes of a date pattern that package time knows.
	layouts = map[string]string{
		"%Y": "2006", "%y": "06", "%m": "01", "%-m": "1", "%b": "Jan", "%B": "January", "%d": "02", "%-d": "2", "%a": "Mon", "%A": "Monday",
		"%H": "15", "%I": "03", "%p": "PM", "%M": "04", "%S": "05", "%j": "002", "%%": "%",
	}
	// lenientLayouts read a number without its leading zero.
	lenientLayouts = map[string]string{"%m": "1", "%d": "2", "%I": "3", "%M": "4", "%S": "5"}
)

func formatDate(t time.Time, pattern string) string {
	year, week := t.ISOWeek()
	others := map[string]string{
		"%f": fmt.Sprintf("%06d", t.Nanosecond()/1000), "%u": fmt.Sprint(1 + daysSinceMonday(t)), "%V": fmt.Sprintf("%02d", week), "%G": fmt.Sprintf("%04d", year),
	}
	return patternCode.ReplaceAllStringFunc(pattern, func(code string) string { return cmp.Or(others[code], t.Format(layouts[code])) })
}

func kindOfParsed(_ []catalog.Kind, words []string) catalog.Kind {
	if pattern := words[len(words)-1]; strings.Contains(pattern, "%H") || strings.Contains(pattern, "%I") {
		return catalog.Timestamp
	}
	return catalog.Date
}

func parseDate(text, pattern string) any {
	layout := patternCode.ReplaceAllStringFunc(pattern, func(code string) string { return cmp.Or(lenientLayouts[code], layouts[code]) })
	t, err := time.Parse(layout, strings.TrimSpace(text))
	return converted(err == nil && inTheYears(t), moment{t, kindOfParsed(nil, []string{pattern})})
}
