package tabular

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/internal/datepattern"
	"github.com/candor/candor/internal/shell"
)

// givenTime is a spelling of times that a flag gives a column. Each value is respelled as ISO 8601 before it is judged.
type givenTime struct {
	read   func(text []byte) (time.Time, bool)
	layout string
	// what is the kind of value that is expected, and remedy what to do about another.
	what, remedy string
}

const isoLayout = "2006-01-02T15:04:05.999999999"

// heedTimeFlags applies --date-format, or an epoch's --type. The options have been checked.
func (c *column) heedTimeFlags() {
	if c.forced == datasets.Epoch || c.forced == datasets.EpochMillis {
		digits, what, other := 9, "seconds", datasets.EpochMillis
		if c.forced == datasets.EpochMillis {
			digits, what, other = 6, "milliseconds", datasets.Epoch
		}
		c.forced, c.given = catalog.TimestampTZ, &givenTime{
			read:   func(text []byte) (time.Time, bool) { return readEpoch(text, digits) },
			layout: isoLayout + "Z", what: "a number of " + what + " since 1970", remedy: "try " + c.typeFlag(other),
		}
	}
	pattern := c.opts.DateFormatOf(c.name)
	if pattern == "" {
		return
	}
	if r, err := datepattern.NewReader(pattern, ""); err == nil {
		kind := catalog.Date
		if r.Timed {
			kind = catalog.Timestamp
		}
		c.forced, c.given = cmp.Or(c.forced, kind), &givenTime{
			read:   func(text []byte) (time.Time, bool) { return r.Read(string(text)) },
			layout: isoLayout, what: "a date in the pattern " + catalog.Quote(pattern), remedy: "change --date-format",
		}
	}
}

// readEpoch reads a count of units that are 10^digits nanoseconds, if it falls in the years 1 to 9999.
func readEpoch(text []byte, digits int) (time.Time, bool) {
	var n number
	if !n.read(text, '.', true) && !n.read(text, ',', true) || n.special || n.unit != "" {
		return time.Time{}, false
	}
	plain := string(n.digits)
	if n.exponent {
		plain = strconv.FormatFloat(n.value, 'f', -1, 64)
	}
	plain, negative := strings.CutPrefix(plain, "-")
	whole, fraction, _ := strings.Cut(plain, ".")
	if fraction = strings.TrimRight(fraction, "0"); len(fraction) > digits || len(whole) > 16 {
		return time.Time{}, false
	}
	all := "000000000" + whole + fraction + strings.Repeat("0", digits-len(fraction))
	seconds, _ := strconv.ParseInt("0"+all[:len(all)-9], 10, 64)
	nanos, _ := strconv.ParseInt(all[len(all)-9:], 10, 64)
	if negative {
		seconds, nanos = -seconds, -nanos
	}
	t := time.Unix(seconds, nanos).UTC()
	return t, 1 <= t.Year() && t.Year() <= 9999
}

// respellTime reports false if a cell is neither missing nor spelled as given. A sheet's own dates need no pattern.
func (c *column) respellTime(v *cell, inSheet bool) bool {
	text := bytes.TrimSpace(v.text)
	if c.isNull(*v) || len(text) == 0 || isMarker(text) {
		return true
	}
	t, ok := c.given.read(text)
	if ok {
		*v = cell{text: t.AppendFormat(nil, c.given.layout)}
	}
	return ok || inSheet && c.moment.read(text) && c.moment.plain
}

func (c *column) nullFlag() string { return shell.Words("--null-in", c.name+"=TEXT") }

func (c *column) patternFlag() string { return shell.Words("--date-format", c.name+"=PATTERN") }

// misfit says what is wrong with a value that the column's flags do not admit, and what to do.
func (c *column) misfit() (fault, remedy string) {
	what, remedy := "of type "+string(c.forced), "mend it"
	if c.given != nil {
		what, remedy = c.given.what, c.given.remedy
	} else if c.forced.Dated() {
		remedy = fmt.Sprintf("give %s, or %s for a count of seconds", c.patternFlag(), c.typeFlag(datasets.Epoch))
	}
	return fmt.Sprintf("has a value of %s that is not %s", catalog.Quote(c.name), what), remedy + ", name it with " + c.nullFlag()
}
