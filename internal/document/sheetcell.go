package document

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/lazy"
)

// change is a way in which a value had to be altered to fit a workbook. Its text is what is said of such cells.
type change string

const (
	longNumber     change = "Numbers of over 15 digits are stored as text, as Excel would round them, so its sums leave them out"
	notFinite      change = "NaN, infinities and numbers out of Excel's range are stored as text, so its sums leave them out"
	earlyDate      change = "Dates before March 1900 or after 9999 are stored as text, as Excel has no such dates"
	fineTime       change = "Times are cut to the millisecond, which is as fine as Excel goes"
	longCell       change = "Text is cut to the 32,767 characters that a cell holds, and ends in …"
	controlSpelled change = `Control characters that a workbook can't hold are spelled out, as \u0001`
)

// stored is a value as a workbook takes it.
type stored struct {
	value   any // at the edge of excelize
	format  string
	changes []change
}

func asText(text string, changes ...change) stored {
	if strings.ContainsFunc(text, illegalInXML) {
		var spelled strings.Builder
		for _, r := range text {
			if illegalInXML(r) {
				fmt.Fprintf(&spelled, `\u%04x`, r)
			} else {
				spelled.WriteRune(r)
			}
		}
		text, changes = spelled.String(), append(changes, controlSpelled)
	}
	if len(text) > excelize.TotalCellChars {
		if units := utf16.Encode([]rune(text)); len(units) > excelize.TotalCellChars {
			text = strings.TrimSuffix(string(utf16.Decode(units[:excelize.TotalCellChars-1])), "\uFFFD") + "…"
			changes = append(changes, longCell)
		}
	}
	s := stored{value: text, changes: changes}
	if strings.IndexAny(text, "=+-@") == 0 { // so that it stays text when someone edits the cell
		s.format = "@"
	}
	// Excel reads _x0041_ as A. excelize escapes one of those, but not two that share an underscore, so they go in separate runs.
	if strings.Contains(text, "_x") && sharedEscape().MatchString(text) {
		var runs []excelize.RichTextRun
		for part := range strings.SplitAfterSeq(text, "_") {
			runs = append(runs, excelize.RichTextRun{Text: part})
		}
		s.value = runs
	}
	return s
}

var sharedEscape = lazy.Regexp(`_x[[:xdigit:]]{4}_x[[:xdigit:]]{4}_`)

func illegalInXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

// store converts a value. places is how many decimals a float shows, or -1 for all.
func store(v catalog.Value, c column, places int, zone *time.Location) stored {
	switch {
	case v.IsNull():
		return stored{}
	case v.Kind == catalog.Boolean:
		return stored{value: v.Text == "true"}
	case v.Kind.Numeric():
		return storeNumber(v, c, places)
	case v.Kind.Dated() || v.Kind == catalog.Time:
		return storeTime(v, c, zone)
	}
	return asText(v.Text)
}

func storeNumber(v catalog.Value, c column, places int) stored {
	f, err := strconv.ParseFloat(v.Text, 64)
	size := math.Abs(f)
	if err != nil || !(size < 1e308) || size != 0 && size < 2.3e-308 {
		return asText(v.Text, notFinite)
	}
	if v.Kind.Exact() {
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(v.Text, "-"), ".")
		if len(strings.TrimLeft(whole+strings.TrimRight(fraction, "0"), "0")) > catalog.MaxSafeDigits {
			return asText(v.Text, longNumber)
		}
		places = max(places, len(fraction))
	}
	if c.share {
		size *= 100
	}
	if places >= 0 {
		places = placesToShow(size, places)
	}
	if places < 0 || places > 30 || size >= 1e15 { // Excel shows 30 decimals at most
		return stored{value: f}
	}
	format := "0"
	if c.amount {
		format = "#,##0"
	}
	if places > 0 {
		format += "." + strings.Repeat("0", places)
	}
	switch {
	case c.share:
		format += "%"
	case c.points:
		format += `"%"`
	}
	return stored{value: f, format: format}
}

// Excel counts days from dayZero, but rightly only from firstDay: it takes 1900 for a leap year.
var dayZero, firstDay = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC), time.Date(1900, 3, 1, 0, 0, 0, 0, time.UTC)

func storeTime(v catalog.Value, c column, zone *time.Location) stored {
	const day = 24 * 60 * 60
	t, ok := v.Time()
	if v.Kind == catalog.TimestampTZ {
		t = t.In(zone)
	}
	_, offset := t.Zone()
	seconds := t.Unix() + int64(offset)
	s := stored{format: "yyyy-mm-dd hh:mm:ss"}
	switch {
	case v.Kind == catalog.Time && !ok: // the end of the day
		return asText(v.Text)
	case v.Kind == catalog.Time:
		s.format, seconds = "hh:mm:ss", dayZero.Unix()+int64(t.Hour()*3600+t.Minute()*60+t.Second())
	case !ok || seconds < firstDay.Unix() || t.Year() > 9999:
		return asText(v.Text, earlyDate)
	case c.grain == "month":
		s.format = "mmm yyyy"
	case v.Kind == catalog.Date:
		s.format = "yyyy-mm-dd"
	}
	milliseconds := t.Nanosecond() / 1e6
	if milliseconds > 0 {
		s.format += ".000"
	}
	if t.Nanosecond()%1e6 != 0 {
		s.changes = []change{fineTime}
	}
	s.value = (float64(seconds-dayZero.Unix()) + float64(milliseconds)/1000) / day
	return s
}
