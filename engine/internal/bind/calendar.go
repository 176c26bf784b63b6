package bind

import (
	"cmp"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/calendar"
	"github.com/candor/candor/internal/message"
)

// dating is the calendar in force, and which of its settings shape the answer.
type dating struct {
	clock *literal.Clock
	// given is what the request says of it. The rest is as configured.
	given                 query.Calendar
	weekly, fiscal, zoned bool
}

// ClockOf returns the clock of a request's calendar, with what that leaves out as configured.
func ClockOf(view *catalog.View, given query.Calendar) (*literal.Clock, error) {
	c := given.Or(query.Calendar(view.Calendar()))
	days, ok := calendar.DaysAfterMonday(cmp.Or(c.WeekStart, "monday"))
	if !ok {
		return nil, catalog.Errorf(catalog.InvalidValue, "%s is not a day of the week", catalog.Quote(c.WeekStart)).
			Fix("%s", message.UseAllowed("days")).At("calendar.weekStart").Suggest(c.WeekStart, calendar.Weekdays())
	}
	month := cmp.Or(c.FiscalYearStart, 1)
	if !calendar.IsMonth(month) {
		return nil, catalog.Errorf(catalog.InvalidValue, "There is no month %d", month).
			Fix("%s the month in which the fiscal year starts, from 1 to 12", message.Send).At("calendar.fiscalYearStart")
	}
	clock, err := literal.ClockNamed(c.TimeZone)
	if err != nil {
		return nil, catalog.AsError(err).At("calendar.timeZone")
	}
	clock.WeekOffset, clock.FiscalOffset = days, month-1
	return clock, nil
}

// adopt puts a calendar over the one in force, and a time zone over both. With neither, the clock stays the same one.
func (b *binder) adopt(own query.Calendar, timeZone string) error {
	if own == (query.Calendar{}) && timeZone == "" {
		return nil
	}
	given := own.Or(b.given)
	clock, err := ClockOf(b.View, given)
	if err != nil {
		return err
	}
	if timeZone != "" {
		named, err := literal.ClockNamed(timeZone)
		if err != nil {
			return err
		}
		clock.Zone, given.TimeZone = named.Zone, timeZone
	}
	b.dating, b.query.Clock = dating{clock: clock, given: given}, clock
	return nil
}

// bucketed records that times were taken to the start of a unit.
func (d *dating) bucketed(unit ir.Unit) {
	d.weekly, d.fiscal = d.weekly || unit == ir.Week, d.fiscal || unit.Fiscal()
}

// readsTime records that some text, which may be a time with no offset, is read in the time zone.
func (d *dating) readsTime(when string) {
	here, _, _ := catalog.ParseTime(when, d.clock.Zone)
	inUTC, _, _ := catalog.ParseTime(when, time.UTC)
	d.zoned = d.zoned || !here.Equal(inUTC)
}

// written records that values are written out, which a timestamptz is in the time zone.
func (d *dating) written(values ...*ir.Value) {
	d.zoned = d.zoned || d.clock.Zone != time.UTC && slices.ContainsFunc(values, func(v *ir.Value) bool { return v.Kind() == catalog.TimestampTZ })
}

// usedCalendar returns the settings that have shaped the answer.
func (d *dating) usedCalendar() (c query.Calendar) {
	if d.weekly {
		c.WeekStart = calendar.Weekdays()[d.clock.WeekOffset]
	}
	if d.fiscal {
		c.FiscalYearStart = d.clock.FiscalOffset + 1
	}
	if d.zoned {
		c.TimeZone = d.clock.Zone.String()
	}
	return c
}

// usedOfConfig returns those of them that candor.yaml changed from their defaults.
func (d *dating) usedOfConfig() query.Calendar {
	c := d.usedCalendar()
	if d.given.WeekStart != "" || d.clock.WeekOffset == 0 {
		c.WeekStart = ""
	}
	if d.given.FiscalYearStart != 0 || d.clock.FiscalOffset == 0 {
		c.FiscalYearStart = 0
	}
	if d.given.TimeZone != "" || d.clock.Zone == time.UTC {
		c.TimeZone = ""
	}
	return c
}

// state records some settings in a request as understood.
func state(used query.Calendar, applied *query.Selection) {
	applied.TimeZone = cmp.Or(used.TimeZone, applied.TimeZone)
	applied.Calendar = query.Calendar{WeekStart: used.WeekStart, FiscalYearStart: used.FiscalYearStart}
}

// leaveCalendar returns from an entry's calendar to the one around it. The entry
// states the settings that it gave and used, and the request those that it inherited.
func (b *binder) leaveCalendar(outer dating, own query.Calendar, applied *query.Selection) {
	used := b.usedCalendar()
	if own.WeekStart == "" {
		outer.weekly, used.WeekStart = outer.weekly || b.weekly, ""
	}
	if own.FiscalYearStart == 0 {
		outer.fiscal, used.FiscalYearStart = outer.fiscal || b.fiscal, 0
	}
	if own.TimeZone == "" {
		outer.zoned, used.TimeZone = outer.zoned || b.zoned, ""
	}
	state(used, applied)
	b.dating = outer
}
