package chart

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/render"
)

// Number writes a number in brief, as 1.2M, with its unit if it has one.
func Number(value float64, unit string) string { return withUnit(brief(value), unit) }

// isSymbol reports whether a unit is short enough to stand by every number.
func isSymbol(unit string) bool {
	r, size := utf8.DecodeRuneInString(unit)
	return unit == "%" || size == len(unit) && unicode.Is(unicode.Sc, r)
}

func withUnit(number, unit string) string {
	switch {
	case unit == "" || unit == "%":
		return number + unit
	case !isSymbol(unit):
		return number + " " + unit
	case strings.HasPrefix(number, "-"):
		return "-" + unit + number[1:]
	}
	return unit + number
}

func significant(value float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', digits-1, 64), 64) // it was just written
	return rounded
}

// brief keeps three digits, or all of a whole number under 10,000.
func brief(value float64) string {
	if size := math.Abs(value); size >= 1000 && size < 9999.5 {
		return humanize.Commaf(math.Round(value))
	}
	value = significant(value, 3)
	return scaled(value, math.Abs(value))
}

// scaled writes a number in the thousands or millions that suit a size.
func scaled(value, size float64) string {
	switch {
	case value == 0:
		return "0"
	case size >= 1e15 || size < 1e-5:
		return strconv.FormatFloat(significant(value, 14), 'e', -1, 64)
	case size < 1e4:
		return humanize.Commaf(significant(value, 14))
	}
	thousands := min(4, int(math.Log10(size*(1+1e-12)))/3)
	return humanize.Commaf(significant(value/math.Pow10(3*thousands), 14)) + " KMBT"[thousands:thousands+1]
}

// full writes a value with all the digits that were stored, and a float with those that mean something.
func full(value float64, v catalog.Value) string {
	if v.Kind == catalog.Float || v.IsNull() {
		if size := math.Abs(value); size >= 100 && size < 1e15 {
			return humanize.Commaf(math.Round(value*100) / 100)
		}
		return scaled(significant(value, 4), math.Abs(value))
	}
	whole, fraction, hasFraction := strings.Cut(v.Text, ".")
	for i := len(whole) - 3; i > 0 && whole[i-1] != '-'; i -= 3 {
		whole = whole[:i] + "," + whole[i:]
	}
	if hasFraction {
		return whole + "." + fraction
	}
	return whole
}

// quarterOfYear is the grain of quarter(), which no request has by name.
const quarterOfYear query.Op = "quarterOfYear"

// Period writes the start of a time bucket as people name it, as Mar 2025. Any other value is written as it is.
func Period(start catalog.Value, grain query.Op) string {
	if at, ok := start.Time(); ok && start.Kind.Dated() {
		return period(at, grain)
	}
	n, err := strconv.Atoi(start.Text)
	switch {
	case err != nil:
	case grain == "monthOfYear" && n >= 1 && n <= 12:
		return time.Month(n).String()[:3]
	case grain == "dayOfWeek" && n >= 1 && n <= 7:
		return time.Weekday(n % 7).String()[:3]
	case grain == "hourOfDay":
		return fmt.Sprintf("%02d:00", n)
	case grain == quarterOfYear:
		return "Q" + start.Text
	}
	return start.Text
}

func period(at time.Time, grain query.Op) string {
	switch grain {
	case "year":
		return at.Format("2006")
	case "fiscalYear":
		if at.Month() == time.January {
			return at.Format("FY 2006")
		}
		return fmt.Sprintf("FY %d/%02d", at.Year(), (at.Year()+1)%100)
	case "quarter":
		return fmt.Sprintf("Q%d %d", (at.Month()+2)/3, at.Year())
	case "fiscalQuarter":
		return at.Format("Jan–") + at.AddDate(0, 2, 0).Format("Jan 2006")
	case "month":
		return at.Format("Jan 2006")
	case "week", "day":
		return at.Format("2 Jan 2006")
	case "hour", "minute":
		return at.Format("2 Jan 2006 15:04")
	}
	return strings.TrimSuffix(at.Format("2 Jan 2006 15:04:05.999"), " 00:00:00")
}

// clean spells out the characters that would control a terminal, reorder text, or that XML can't hold.
func clean(text string) string { return notXML.Replace(render.Safe(text)) }

var notXML = strings.NewReplacer("\uFFFE", `\ufffe`, "\uFFFF", `\uffff`)

// some lists the first few of some words.
func some(words []string) string {
	const shown = 6
	if len(words) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:shown], ", "), len(words)-shown)
	}
	return strings.Join(words, ", ")
}

// capital starts a sentence with a label, unless that is a name, which keeps its case.
func capital(label string) string {
	for _, words := range functionWords {
		if label == "count" || strings.HasPrefix(label, words+" ") {
			return strings.ToUpper(label[:1]) + label[1:]
		}
	}
	return label
}
