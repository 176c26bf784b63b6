package tabular

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/lazy"
)

// unit is what a sheet's number format says that a cell counts: nothing, time, or a currency.
type unit uint16

const (
	elapsed unit = iota + 1
	timeOfDay
	firstCurrency
)

// currencies lists the signs of a source's currencies, from firstCurrency on.
type currencies []string

func (u *currencies) number(sign string) unit {
	if sign == "" {
		return 0
	}
	if !slices.Contains(*u, sign) {
		*u = append(*u, sign)
	}
	return firstCurrency + unit(slices.Index(*u, sign))
}

// shown is what number formats say of a column, and its values do not.
type shown struct {
	currency string
	// otherCurrency is the first amount in a second currency.
	otherCurrency, spans tally
	// serials counts the numbers that could be dates, under a name for dates.
	serials   int64
	dateNamed bool
}

var dateName = lazy.Regexp(`(^| )(date|dates|datetime|timestamp|day|dob|birthdate|birthday|deadline|expiry|fecha|tarih|дата|\pL*datum|\pL*dato)( |$)|` +
	`(^| )(created|updated|modified|joined|hired|shipped|ordered|born|expires|month|when)$|ed (at|on)$|^(start|end|data)$|日付|日期|날짜`)

// The numbers that are taken for dates run from 1927 to 2099.
const firstSerial, lastSerial = 10_000, 73_050

// seeFormats takes in what a row's number formats mean, and respells the cells whose columns call for it.
func (s *sheet) seeFormats(p *pass, cells []cell, at place) {
	for i, v := range cells {
		if v.form != numeric && v.unit == 0 {
			continue
		}
		c := p.column(i)
		if c.shown == nil {
			c.shown = &shown{dateNamed: dateName().MatchString(strings.Join(catalog.Words(c.name), " "))}
		}
		switch {
		case c.isNull(v):
		case v.unit == timeOfDay && !c.forced.Numeric():
		case v.unit == timeOfDay, v.unit == elapsed && c.forced.Numeric():
			cells[i] = cell{text: []byte(shownNumber(hoursIn(string(v.text)))), form: numeric}
			fallthrough
		case v.unit == elapsed:
			c.shown.spans.add(at)
		case v.unit >= firstCurrency:
			cells[i] = c.seeAmount(v, (*s.currencies)[v.unit-firstCurrency], at, p.rereading)
		case c.forced.Dated() || c.shown.dateNamed:
			if serial, _ := strconv.ParseFloat(string(v.text), 64); firstSerial <= serial && serial <= lastSerial {
				if c.shown.serials++; c.forced.Dated() {
					cells[i] = cell{text: []byte(s.date(serial))}
				}
			}
		}
	}
}

// seeAmount notes an amount's currency. Among others that differ, it is written with its sign.
func (c *column) seeAmount(v cell, sign string, at place, rereading bool) cell {
	switch {
	case c.shown.currency == "":
		c.shown.currency = sign
	case !rereading && sign != c.shown.currency:
		c.shown.otherCurrency.add(at)
	}
	if rereading && c.mixesCurrencies() && !c.forced.Numeric() {
		v.text = slices.Concat([]byte(sign), v.text)
	}
	return v
}

// mixesCurrencies reports whether the formats of a column's amounts differ, from each other or from a sign in its text.
func (c *column) mixesCurrencies() bool {
	typed := c.styles[0].unit
	return c.shown.otherCurrency.count > 0 || c.shown.currency != "" && typed != "" && typed != c.shown.currency && sameCurrency[typed] != c.shown.currency
}

// hoursIn reads what clockText wrote.
func hoursIn(clock string) float64 {
	span, err := time.ParseDuration(strings.Replace(strings.Replace(clock, ":", "h", 1), ":", "m", 1) + "s")
	if err != nil { // past 292 years
		return math.NaN()
	}
	return span.Hours()
}

// heedFormats amends the verdict on a column's values by what its number formats say.
func (c *column) heedFormats(v verdict, in setting) verdict {
	switch s := c.shown; {
	case s == nil:
	case s.spans.count > 0 && c.forced.Numeric():
		return v.assuming(assumed.DurationUnit, "holds elapsed times, which were read as numbers of hours", c.typeFlag(catalog.String))
	case c.forced != "":
	case s.spans.count > 0:
		return inDoubt(c.typeFlag(catalog.Float), "holds elapsed times, the first on %s, which as numbers would count hours", in.where(s.spans.first))
	case s.otherCurrency.count > 0:
		return inDoubt(c.typeFlag(catalog.Decimal), "holds amounts in more than one currency, the second from %s", in.where(s.otherCurrency.first))
	case c.mixesCurrencies():
		return inDoubt(c.typeFlag(catalog.Decimal), "holds amounts in more than one unit")
	case v.typ.Kind.Numeric() && 10*s.serials >= 9*c.classes[numbers].count:
		kind := catalog.Date
		if v.typ.Kind != catalog.Integer {
			kind = catalog.Timestamp
		}
		return v.assuming(assumed.DateSerials, "was read as numbers, though they may be dates that have lost their format", c.typeFlag(kind))
	}
	return v
}
