// Package render writes answers for people. Text from the data never reaches a
// terminal with its control characters.
package render

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"github.com/candor/candor/catalog"
)

// Screen is somewhere to write.
type Screen struct {
	io.Writer
	// Width is 0 if it is not a terminal. Nothing is then cut or wrapped.
	Width  int
	Colour bool
	// Lasting means that it will be read later, when ages and page tokens mean nothing.
	Lasting bool
	// Unstored means that the answer is about files, of which no snapshot is kept.
	Unstored bool
	// remarks, if not nil, gathers the lines.
	remarks *[]Remark
}

// Safe spells out the characters that would control a terminal or reorder its text.
func Safe(text string) string {
	unsafe := func(r rune) bool {
		return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029'
	}
	if text = strings.ToValidUTF8(text, "\uFFFD"); !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if unsafe(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func (s Screen) styled(style ansi.Style, text string) string {
	if !s.Colour || style == nil || text == "" {
		return text
	}
	return style.Styled(text)
}

var (
	bold   = ansi.Style{}.Bold()
	faint  = ansi.Style{}.Faint()
	yellow = ansi.Style{}.ForegroundColor(ansi.Yellow)
)

// Line writes a line, wrapped to the screen.
func (s Screen) Line(format string, args ...any) { s.line(nil, "", fmt.Sprintf(format, args...)) }

// Heading writes a line that stands out.
func (s Screen) Heading(format string, args ...any) { s.line(bold, "", fmt.Sprintf(format, args...)) }

// Warn writes a line that must not be missed.
func (s Screen) Warn(format string, args ...any) { s.line(yellow, "! ", fmt.Sprintf(format, args...)) }

// Command writes something to type, on one line so that it can be copied.
func (s Screen) Command(format string, args ...any) {
	s.remark(Remedy, fmt.Sprintf(format, args...))
	fmt.Fprintln(s, "  "+s.styled(bold, Safe(fmt.Sprintf(format, args...))))
}

func (s Screen) line(style ansi.Style, mark, text string) {
	s.remark(toneOf(style), text)
	// Lines break only at spaces: a flag or a date must stay whole.
	line := mark
	for i, word := range strings.Split(Safe(text), " ") {
		if i > 0 && s.Width > 0 && ansi.StringWidth(line)+1+ansi.StringWidth(word) > s.Width {
			fmt.Fprintln(s, s.styled(style, line))
			line = "  "
		} else if i > 0 {
			line += " "
		}
		line += word
	}
	fmt.Fprintln(s, s.styled(style, line))
}

// Count writes a number and its noun, as in 1,250 rows.
func Count(n int64, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	case strings.HasSuffix(noun, "ty"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return humanize.Comma(n) + " " + noun
}

// Null is how a missing value is shown. Text that reads the same is quoted.
const Null = "null"

// Text shows a value so that null, empty text and the text "null" all differ.
func Text(v catalog.Value) string {
	switch {
	case v.IsNull():
		return Null
	case v.Kind == catalog.String && (v.Text == Null || v.Text == "" || v.Text == `""` || strings.TrimSpace(v.Text) != v.Text || standIn.MatchString(v.Text)):
		return `"` + v.Text + `"`
	}
	return v.Text
}
