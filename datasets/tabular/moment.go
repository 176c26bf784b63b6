package tabular

import (
	"bytes"
	"strings"
	"time"

	"github.com/candor/candor/datasets"
)

// moment is a value read as a date, a time of day, or both.
type moment struct {
	// parts are the date's numbers as written. order is set if the spelling settles it.
	parts [3]int
	order datasets.DateOrder
	// shortYear means that the year has two digits.
	shortYear bool

	hasDate, hasClock, hasZone bool
	clock, offset              time.Duration
	// plain means that it is ISO 8601, with seconds and no offset but zero.
	plain bool
}

// cursor steps through a value's text.
type cursor []byte

func (c *cursor) number(fewest, most int) (value, digits int, ok bool) {
	text := *c
	for ; digits < len(text) && digits < most && isDigit(text[digits]); digits++ {
		value = value*10 + int(text[digits]-'0')
	}
	*c = text[digits:]
	return value, digits, digits >= fewest
}

// take consumes the next byte if it is one of those given, and returns it or 0.
func (c *cursor) take(oneOf string) byte {
	if text := *c; len(text) > 0 && strings.IndexByte(oneOf, text[0]) >= 0 {
		*c = text[1:]
		return text[0]
	}
	return 0
}

func (c *cursor) word(words ...string) int {
	for i, word := range words {
		if len(*c) >= len(word) && bytes.EqualFold((*c)[:len(word)], []byte(word)) {
			*c = (*c)[len(word):]
			return i
		}
	}
	return -1
}

var (
	monthNames = strings.Fields("january february march april may june july august september october november december " +
		"jan feb mar apr may jun jul aug sep oct nov dec")
	dayNames = strings.Fields("monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun")
)

func (c *cursor) month() (int, bool) {
	i := c.word(monthNames...)
	if i%12 == 8 {
		c.take("t") // Sept
	}
	c.take(".")
	return i%12 + 1, i >= 0
}

func (m *moment) read(text []byte) bool {
	*m = moment{}
	if len(text) < 4 || len(text) > 64 {
		return false
	}
	c := cursor(text)
	if text[1] == ':' || text[2] == ':' {
		m.plain = true
		return m.readClock(&c) && len(c) == 0 && m.clock%time.Microsecond == 0
	}
	if m.hasDate = m.readDate(&c); !m.hasDate || len(c) == 0 {
		return m.hasDate
	}
	m.plain = m.plain && (c[0] == ' ' || c[0] == 'T')
	c.take(",")
	before := " T"
	if m.order == datasets.DMY { // as in a web server's log: 28/Feb/2025:23:10:05
		before = " T:"
	}
	return c.take(before) != 0 && m.readClock(&c) && (len(c) == 0 || m.readZone(&c) && len(c) == 0)
}

func (m *moment) readDate(c *cursor) bool {
	first, firstDigits, numbered := c.number(1, 4)
	if !numbered { // Jan 5, 2025, perhaps after a weekday
		if c.word(dayNames...) >= 0 {
			c.take(",")
			return c.take(" ") != 0 && m.readDate(c)
		}
		month, named := c.month()
		c.take(" -")
		day, _, ok := c.number(1, 2)
		c.word("st", "nd", "rd", "th")
		c.take(",")
		m.parts, m.order = [3]int{month, day}, datasets.MDY
		return named && ok && c.take(" -") != 0 && m.readYear(c)
	}
	if firstDigits <= 2 && len(*c) > 0 && (*c)[0] > '9' {
		c.word("st", "nd", "rd", "th")
	}
	mark := string(rune(c.take("-/. ")))
	second, secondDigits, numbered := c.number(1, 2)
	if !numbered { // 5 Jan 2025, 05-Jan-25, 05JAN2025 or 2025-Jan-05
		c.take(" ")
		if second, numbered = c.month(); !numbered {
			return false
		}
		c.take(",")
		c.take("-/ ")
		m.order = datasets.DMY
	} else if mark == " " || c.take(mark) == 0 {
		return false
	}
	m.parts = [3]int{first, second}
	if firstDigits <= 2 {
		return m.readYear(c)
	}
	day, dayDigits, ok := c.number(1, 2)
	padded := secondDigits == 2 && dayDigits == 2
	m.parts[2], m.order, m.plain = day, datasets.YMD, mark == "-" && padded
	return ok && firstDigits == 4 && (mark != "." || padded) // 2024.1.3 is a version
}

func (m *moment) readYear(c *cursor) bool {
	year, digits, _ := c.number(2, 4)
	m.parts[2], m.shortYear = year, digits == 2
	return digits == 2 || digits == 4 && year >= 1000
}

func (m *moment) readClock(c *cursor) bool {
	hour, hourDigits, ok := c.number(1, 2)
	if !ok || c.take(":") == 0 {
		return false
	}
	minute, _, ok := c.number(2, 2)
	second, nanos, hasSeconds := 0, 0, ok && c.take(":") != 0
	if hasSeconds {
		second, _, ok = c.number(2, 2)
		if mark := c.take(".,"); ok && mark != 0 {
			var digits int
			m.plain = m.plain && mark == '.'
			for nanos, digits, ok = c.number(1, 9); digits < 9; digits++ {
				nanos *= 10
			}
		}
	}
	m.plain = m.plain && hasSeconds && hourDigits == 2
	if len(*c) > 1 {
		if half := c.word("am", "pm", " am", " pm", "\u202Fam", "\u202Fpm"); half >= 0 {
			ok, hour, m.plain = ok && 1 <= hour && hour <= 12, hour%12+half%2*12, false
		}
	}
	m.hasClock, m.clock = true, time.Duration((hour*60+minute)*60+second)*time.Second+time.Duration(nanos)
	return ok && hour < 24 && minute < 60 && second < 60
}

func (m *moment) readZone(c *cursor) bool {
	m.hasZone, m.plain = true, m.plain && (string(*c) == "Z" || string(*c) == "+00" || string(*c) == "+00:00")
	c.take(" ")
	if c.word("Z", "UTC", "GMT") >= 0 && len(*c) == 0 {
		return true
	}
	sign := c.take("+-")
	hours, _, ok := c.number(2, 2)
	minutes := 0
	if ok && len(*c) > 0 {
		c.take(":")
		minutes, _, ok = c.number(2, 2)
	}
	if m.offset = time.Duration(hours*60+minutes) * time.Minute; sign == '-' {
		m.offset = -m.offset
	}
	return ok && sign != 0 && hours < 24 && minutes < 60
}

// centuryPivot is the first two-digit year that is read as 19xx, as in POSIX.
const centuryPivot = 69

// date returns the date that the numbers make in an order, if they make one.
func (m *moment) date(order datasets.DateOrder) (year, month, day int, ok bool) {
	if m.order != "" {
		order = m.order
	} else if order == datasets.YMD && !m.shortYear {
		return 0, 0, 0, false
	}
	switch order {
	case datasets.DMY:
		day, month, year = m.parts[0], m.parts[1], m.parts[2]
	case datasets.MDY:
		month, day, year = m.parts[0], m.parts[1], m.parts[2]
	default:
		year, month, day = m.parts[0], m.parts[1], m.parts[2]
	}
	if m.shortYear {
		year = 1900 + centuryPivot + (year+100-centuryPivot)%100
	}
	ok = year > 0 && 1 <= month && month <= 12 && day > 0 && (day <= 28 || day <= time.Date(year, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day())
	return year, month, day, ok
}

// time returns the moment, in UTC if it has an offset.
func (m *moment) time(order datasets.DateOrder) time.Time {
	year, month, day, _ := m.date(order)
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Add(m.clock - m.offset)
}
