package render

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

var space = regexp.MustCompile(`\s`)

// Point shows a formula, or the part of it around a position, and marks that position. It counts from 1.
func (s Screen) Point(formula string, position int) {
	reach := 60
	if s.Width > 0 {
		reach = max(10, s.Width/2-4)
	}
	text := []rune(space.ReplaceAllString(formula, " "))
	at := min(position-1, len(text))
	before, after := Safe(string(text[:at])), Safe(string(text[at:]))
	if excess := ansi.StringWidth(before) - reach; excess > 0 {
		before = ansi.TruncateLeft(before, excess, "…")
	}
	fmt.Fprintf(s, "  %s%s\n  %s^\n", before, ansi.Truncate(after, reach, "…"), strings.Repeat(" ", ansi.StringWidth(before)))
}
