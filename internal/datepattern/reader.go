package datepattern

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Reader reads the text that a pattern describes, as parseDate does.
type Reader struct {
	// Timed means that the pattern has a time of day.
	Timed bool
	codes []Code
	shape *regexp.Regexp
}

// NewReader refuses a pattern that can't be read. who names the reader in the error.
func NewReader(pattern, who string) (*Reader, error) {
	pattern = strings.Trim(pattern, " ")
	_, timed, err := ReadingShape(pattern, who)
	if err != nil {
		return nil, err
	}
	r, shape := &Reader{Timed: timed}, ""
	if r.codes, err = Split(pattern); err != nil {
		return nil, err
	}
	for _, code := range r.codes {
		shape += "(" + code.Reads + ")"
	}
	r.shape, err = regexp.Compile("^" + shape + "$")
	return r, err
}

// nameLayouts has the time package read the codes that are names.
var nameLayouts = map[string]string{"%b": "Jan", "%B": "January", "%a": "Mon", "%A": "Monday"}

// Read returns the time that all of the text spells, if it is one. A month or day that the pattern lacks is 1.
func (r *Reader) Read(text string) (time.Time, bool) {
	found := r.shape.FindStringSubmatch(text)
	if found == nil {
		return time.Time{}, false
	}
	y, m, d, hours, minutes, seconds, nanos := 0, 1, 1, 0, 0, 0, 0
	for i, code := range r.codes {
		piece := found[i+1]
		n, _ := strconv.Atoi(piece)
		switch code.Code {
		case "%Y":
			y = n
		case "%y":
			y = 1969 + (n+100-69)%100
		case "%m", "%-m":
			m = n
		case "%d", "%-d":
			d = n
		case "%b", "%B", "%a", "%A":
			named, err := time.Parse(nameLayouts[code.Code], piece)
			if err != nil {
				return time.Time{}, false
			}
			if code.sets == month {
				m = int(named.Month())
			}
		case "%H":
			hours = n
		case "%I":
			if n < 1 || n > 12 {
				return time.Time{}, false
			}
			hours += n % 12
		case "%p":
			if strings.EqualFold(piece, "pm") {
				hours += 12
			}
		case "%M":
			minutes = n
		case "%S":
			seconds = n
		case "%f":
			nanos, _ = strconv.Atoi((piece + "000000000")[:9])
		}
	}
	t := time.Date(y, time.Month(m), d, hours, minutes, seconds, nanos, time.UTC)
	return t, int(t.Month()) == m && t.Day() == d && hours < 24 && minutes < 60 && seconds < 60
}
