// Package calendar reads the settings of a calendar, the same in candor.yaml as in a request.
package calendar

import (
	"slices"
	"strings"
	"time"
)

// Weekdays names the days that a week may start on, from Monday.
func Weekdays() []string {
	return []string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
}

// DaysAfterMonday places a day in the week. Its name may be in any case.
func DaysAfterMonday(name string) (days int, ok bool) {
	days = slices.Index(Weekdays(), strings.ToLower(name))
	return days, days >= 0
}

// IsMonth reports whether a number is that of a month.
func IsMonth(n int) bool { return int(time.January) <= n && n <= int(time.December) }
