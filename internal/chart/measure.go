package chart

import (
	"strings"
	"sync"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// boldWidth is how much wider bold text is, at most.
const boldWidth = 1.1

// advances holds the widths in ems of Latin, Greek and Cyrillic letters and punctuation. The built-in font has those
// of Arial and Helvetica, so a layout is the same on every machine, and fits what a browser draws.
var advances = sync.OnceValue(func() []float64 {
	face, widths := builtIn(false), make([]float64, 0x2100)
	for r := range widths {
		if glyph, ok := face.NominalGlyph(rune(r)); ok {
			widths[r] = float64(face.HorizontalAdvance(glyph)) / float64(face.Upem())
		}
	}
	return widths
})

// advance is a character's width in ems. For other scripts it is an estimate.
func advance(r rune) float64 {
	switch known := advances(); {
	case int(r) < len(known) && known[r] > 0:
		return known[r]
	case unicode.In(r, unicode.Mn, unicode.Cf):
		return 0
	case unicode.Is(unicode.So, r):
		return 1.25
	case ansi.StringWidth(string(r)) > 1:
		return 1
	case unicode.Is(unicode.Arabic, r):
		return 0.55
	}
	return 0.7
}

func widthOf(text string, size float64) (width float64) {
	for _, r := range text {
		width += advance(r) * size
	}
	return width
}

func widest(texts []string) (width float64) {
	for _, text := range texts {
		width = max(width, labelWidth(text))
	}
	return width
}

// fitting returns the length of the longest start of some text that fits, which is at least one character.
func fitting(text string, size, room float64) int {
	for i, r := range text {
		width := advance(r) * size
		if room -= width; room < -0.01 && i > 0 && width > 0 {
			return i
		}
	}
	return len(text)
}

// shorten cuts the middle out of text that does not fit, since long names often differ only at the end.
func shorten(text string, size, room float64) string {
	if widthOf(text, size) <= room+0.01 {
		return text
	}
	room -= widthOf("…", size)
	head, runes := text[:fitting(text, size, room*0.6)], []rune(text)
	room -= widthOf(head, size)
	from := len(runes)
	for from > 0 && advance(runes[from-1])*size <= room {
		from--
		room -= advance(runes[from]) * size
	}
	return head + "…" + strings.TrimLeftFunc(string(runes[from:]), unicode.IsMark)
}

// wrap breaks text into lines, at spaces where it can.
func wrap(text string, size, room float64) (lines []string) {
	for text != "" {
		cut := fitting(text, size, room)
		if space := strings.LastIndex(text[:min(cut+1, len(text))], " "); cut < len(text) && space > 0 {
			cut = space
		}
		lines, text = append(lines, text[:cut]), strings.TrimLeft(text[cut:], " ")
	}
	return lines
}

// twoLines wraps text, and shortens what the second line has no room for.
func twoLines(text string, size, room float64) []string {
	lines := wrap(text, size, room)
	if len(lines) <= 2 {
		return lines
	}
	return []string{lines[0], shorten(strings.TrimLeft(text[len(lines[0]):], " "), size, room)}
}
