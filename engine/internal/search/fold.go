package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/candor/candor/engine/internal/funcs"
)

// fold does to text what the language's fold does.
func fold(text string) string {
	if plain(text) {
		return strings.ToLower(text)
	}
	bare := strings.Map(func(r rune) rune {
		switch {
		case r == 0:
			return ' '
		case r == 'ø':
			return 'o'
		case r == 'ł':
			return 'l'
		case r == 'đ':
			return 'd'
		case unicode.IsMark(r):
			return -1
		}
		return r
	}, norm.NFD.String(funcs.CaselessText(text)))
	return strings.Join(strings.Fields(norm.NFC.String(bare)), " ")
}

// plain reports whether text is printable ASCII, with single spaces between its words.
func plain(text string) bool {
	for i := range len(text) {
		c := text[i]
		if c < ' ' || c >= utf8.RuneSelf || c == ' ' && (i == 0 || i == len(text)-1 || text[i-1] == ' ') {
			return false
		}
	}
	return true
}
