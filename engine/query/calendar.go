package query

import "cmp"

// Calendar says where weeks, fiscal years and days begin. What it leaves out comes from candor.yaml.
type Calendar struct {
	// WeekStart is the name of a day, such as sunday. The default is monday.
	WeekStart string `json:"weekStart,omitempty"`
	// FiscalYearStart is a month, from 1 to 12. The default is 1.
	FiscalYearStart int `json:"fiscalYearStart,omitempty"`
	// TimeZone is an IANA name. The default is UTC. [Selection.TimeZone] goes before it.
	TimeZone string `json:"timeZone,omitempty"`
}

// Or returns the calendar with another's settings in place of those that it leaves out.
func (c Calendar) Or(other Calendar) Calendar {
	return Calendar{cmp.Or(c.WeekStart, other.WeekStart), cmp.Or(c.FiscalYearStart, other.FiscalYearStart), cmp.Or(c.TimeZone, other.TimeZone)}
}
