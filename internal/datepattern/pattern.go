// Package datepattern holds the % codes that formatDate, parseDate and --date-format share.
package datepattern

import (
	"regexp"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
)

// Code is a % code of a date pattern.
type Code struct {
	Code, Doc string
	// Reads is a regular expression for the text that parseDate takes for it, or "" if it is only written.
	Reads string
	// sets is the part of a time that it gives when it is read.
	sets part
}

const (
	twoDigits = `\d\d?`
	shortName = `[A-Za-z]{3}`
	longName  = `[A-Za-z]{3,9}`
)

// part is a part of a time.
type part string

const (
	year       part = "year"
	month      part = "month"
	day        part = "day"
	hour       part = "hour"
	minute     part = "minute"
	second     part = "second"
	fraction   part = "fraction of a second"
	halfOfADay part = "half of the day"
)

// Codes are all the codes that a pattern may have.
var Codes = []Code{
	{"%Y", "the year, in four digits", `(?:[1-9]\d{3}|0[1-9]\d\d|00[1-9]\d|000[1-9])`, year},
	{"%y", "the year, in two digits; read as 1969 to 2068", `\d\d`, year},
	{"%m", "the month, 01 to 12", twoDigits, month},
	{"%-m", "the month, 1 to 12", twoDigits, month},
	{"%b", "Jan to Dec", shortName, month},
	{"%B", "January to December", longName, month},
	{"%d", "the day, 01 to 31", twoDigits, day},
	{"%-d", "the day, 1 to 31", twoDigits, day},
	{"%a", "Mon to Sun; when read, not checked against the date", shortName, ""},
	{"%A", "Monday to Sunday; likewise", longName, ""},
	{"%H", "the hour, 00 to 23", twoDigits, hour},
	{"%I", "the hour, 01 to 12", twoDigits, hour},
	{"%p", "AM or PM", `[AaPp][Mm]`, halfOfADay},
	{"%M", "the minute, 00 to 59", twoDigits, minute},
	{"%S", "the second, 00 to 59", twoDigits, second},
	{"%f", "the fraction of a second, in six digits; read from one to six", `\d{1,6}`, fraction},
	{"%j", "the day of the year, 001 to 366", "", ""},
	{"%u", "the day of the week, Monday 1 to Sunday 7", "", ""},
	{"%V", "the ISO week, 01 to 53", "", ""},
	{"%G", "the year of the ISO week", "", ""},
	{"%%", "a percent sign", "%", ""},
}

const longestPattern = 200

var (
	patternPiece = regexp.MustCompile(`(?s)%-?.?|[^%]+`)
	// lettersAsCodes respells the patterns of spreadsheets, Java and to_char. Minutes are told from months by their colon.
	lettersAsCodes = strings.NewReplacer(
		"yyyy", "%Y", "yy", "%y", "month", "%B", "mmmm", "%B", "mmm", "%b", "mon", "%b", ":mm", ":%M", "mm", "%m", "mi", "%M",
		"dddd", "%A", "ddd", "%a", "day", "%A", "dd", "%d", "dy", "%a", "hh24", "%H", "hh12", "%I", "hh", "%H", "ss", "%S",
		"m/", "%-m/", "d/", "%-d/",
	)
)

// Split returns a pattern's codes, and the text between them as codes with no Doc.
func Split(pattern string) ([]Code, error) {
	if len(pattern) > longestPattern {
		return nil, catalog.Errorf(catalog.InvalidValue, "A date pattern may have %d characters", longestPattern).Fix("shorten it")
	}
	var pieces []Code
	coded := false
	for _, piece := range patternPiece.FindAllString(pattern, -1) {
		i := slices.IndexFunc(Codes, func(d Code) bool { return d.Code == piece })
		switch {
		case i >= 0:
			pieces, coded = append(pieces, Codes[i]), coded || piece != "%%"
		case piece[0] == '%':
			return nil, badPattern("%s is no code of a date pattern", catalog.Quote(piece)).Fix("write one like %s", "'%Y-%m-%d %H:%M:%S'")
		default:
			pieces = append(pieces, Code{Code: piece, Reads: regexp.QuoteMeta(piece)})
		}
	}
	if !coded {
		return nil, badPattern("The date pattern %s has no %s code", catalog.Quote(pattern), "%").Fix("write '%s'", respelled(pattern))
	}
	return pieces, nil
}

// respelled returns the codes that a pattern of letters means, or else a common pattern.
func respelled(pattern string) string {
	codes := strings.ReplaceAll(lettersAsCodes.Replace(strings.ToLower(pattern)), "%dt%H", "%dT%H")
	if !strings.Contains(codes, "%") || strings.ContainsAny(pattern, "%'") {
		return "%Y-%m-%d"
	}
	return codes
}

func badPattern(format string, args ...any) *catalog.Error {
	err := catalog.Errorf(catalog.InvalidValue, format, args...)
	for _, d := range Codes {
		err.Allowed = append(err.Allowed, d.Code)
	}
	return err
}

// ReadingShape returns a regular expression for the text that a pattern reads, and whether that has a time of day.
// who names the reader in an error.
func ReadingShape(pattern, who string) (shape string, timed bool, err error) {
	pieces, err := Split(pattern)
	if err != nil {
		return "", false, err
	}
	setBy := map[part]string{}
	for _, piece := range pieces {
		switch {
		case piece.Reads == "":
			return "", false, unreadablePattern(who, "can't read "+piece.Code)
		case piece.sets != "" && setBy[piece.sets] != "":
			return "", false, unreadablePattern(who, "would read the "+string(piece.sets)+" twice")
		}
		setBy[piece.sets] = piece.Code
		shape += piece.Reads
	}
	switch {
	case setBy[year] == "":
		return "", false, unreadablePattern(who, "needs a year in its pattern")
	case setBy[hour] == "" && setBy[minute]+setBy[second]+setBy[fraction] != "":
		return "", false, unreadablePattern(who, "has part of a time of day but no hour: %m is the month, and %M the minute")
	case (setBy[hour] == "%I") != (setBy[halfOfADay] != ""):
		return "", false, unreadablePattern(who, "needs %I and %p together")
	}
	return shape, setBy[hour] != "", nil
}

func unreadablePattern(who, why string) error {
	return catalog.Errorf(catalog.InvalidValue, "%s %s", who, why).Fix("write a pattern like %s", "'%d/%m/%Y' or '%d %b %Y %I:%M %p'")
}
