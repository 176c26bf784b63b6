package tabular

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
)

const (
	millisPerDay = 24 * 60 * 60 * 1000
	// longestSpan is the most days that a number shown as a time of day can be, and not be a date.
	longestSpan = 1000
)

// cell spells a value as its type and its number format say.
func (s *sheet) cell(value string, marked cellMarkup) cell {
	var format numberFormat
	if 0 <= marked.Style && marked.Style < len(s.formats) {
		format = s.formats[marked.Style]
	}
	value = strings.TrimSpace(value)
	if marked.Type != "" && marked.Type != "n" && marked.Type != "b" {
		return cell{text: []byte(value)}
	}
	switch serial, err := strconv.ParseFloat(value, 64); {
	case err != nil:
		return cell{text: []byte(value)}
	case marked.Type == "b":
		return cell{text: strconv.AppendBool(nil, serial != 0)}
	case format.digits > 0 && 0 <= serial && serial < math.Pow10(format.digits-1) && serial == math.Floor(serial):
		return cell{text: fmt.Appendf(nil, "%0*.0f", format.digits, serial)}
	case format.clock && 0 <= serial && serial < 1:
		return cell{text: []byte(clockText(serial)), unit: timeOfDay}
	case format.span || format.clock && serial < longestSpan:
		return cell{text: []byte(clockText(serial)), unit: elapsed}
	case (format.date || format.clock) && (serial >= 1 || s.book.about.Properties.From1904): // day 0 is no date
		return cell{text: []byte(s.date(serial))}
	case strings.ContainsAny(value, "Ee") || strings.Contains(value, ".") && len(value) > floatDigits:
		value = shownNumber(serial)
	}
	return cell{text: []byte(value), form: numeric, unit: s.currencies.number(format.currency)}
}

// shownNumber rounds a fraction to the 15 digits that a spreadsheet shows: it saves 0.1+0.2 as 0.30000000000000004.
func shownNumber(n float64) string {
	if n != math.Floor(n) {
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'e', floatDigits-1, 64), 64)
	}
	return catalog.FloatValue(n).Text
}

// clockText spells a number of days as hours, minutes and seconds.
func clockText(days float64) string {
	millis := int64(math.Round(math.Abs(days) * millisPerDay))
	clock := fmt.Sprintf("%02d:%02d:%02d.%03d", millis/3_600_000, millis/60_000%60, millis/1000%60, millis%1000)
	if days < 0 {
		clock = "-" + clock
	}
	return strings.TrimSuffix(clock, ".000")
}

// date spells a serial number, to the millisecond, which is all that a sheet keeps.
func (s *sheet) date(serial float64) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if s.book.about.Properties.From1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if serial < 61 { // Excel counts a 29 February 1900
		serial++
	}
	days := math.Floor(serial)
	t := epoch.AddDate(0, 0, int(days)).Add(time.Duration(math.Round((serial-days)*millisPerDay)) * time.Millisecond)
	return strings.TrimSuffix(catalog.TimeValue(catalog.Timestamp, t).Text, "T00:00:00")
}
