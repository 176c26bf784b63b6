package catalog

import (
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/candor/candor/internal/calendar"
)

// UnmarshalYAML reads a calendar and checks each setting. This form of the method keeps unknown keys an error.
func (c *Calendar) UnmarshalYAML(decode func(any) error) error {
	type settings struct {
		WeekStart       yaml.Node `yaml:"weekStart"`
		FiscalYearStart yaml.Node `yaml:"fiscalYearStart"`
		TimeZone        yaml.Node `yaml:"timeZone"`
	}
	var given settings
	if err := decode(&given); err != nil {
		return err
	}
	switch {
	case !readSetting(given.WeekStart, &c.WeekStart, func(name string) bool { _, ok := calendar.DaysAfterMonday(name); return ok }):
		return fmt.Errorf("line %d: calendar.weekStart must be the name of a day, such as monday or sunday", given.WeekStart.Line)
	case given.FiscalYearStart.ShortTag() == "!!float", !readSetting(given.FiscalYearStart, &c.FiscalYearStart, calendar.IsMonth):
		return fmt.Errorf("line %d: calendar.fiscalYearStart must be the number of a month, from 1 to 12", given.FiscalYearStart.Line)
	case !readSetting(given.TimeZone, &c.TimeZone, func(name string) bool { _, ok := calendar.Zone(name); return ok }):
		return fmt.Errorf("line %d: calendar.timeZone must be an IANA name, such as UTC or Europe/Paris", given.TimeZone.Line)
	}
	return nil
}

// readSetting reports whether a setting is absent or valid.
func readSetting[T any](node yaml.Node, into *T, valid func(T) bool) bool {
	return node.ShortTag() == "!!null" || node.Decode(into) == nil && valid(*into)
}
