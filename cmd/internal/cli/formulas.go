package cli

import (
	"regexp"
	"strings"
)

var (
	naming   = regexp.MustCompile(`(?s)^\s*([\pL_][\pL\pN_]*)\s*=([^=].*)$`)
	constant = regexp.MustCompile(`^('[^']*'|"[^"]*"|-?[\d.]+|true|false)$`)
	// shortForm matches [name=]how:what, which is no formula.
	shortForm = regexp.MustCompile(`^([^=:]*=)?[\w.,-]+:($|[^:])`)
	// formulaSigns are what neither a plain name nor a plain condition has.
	formulaSigns = regexp.MustCompile("(?i)[][()'\"`+*/|]|::|\\s(-|%|and|or|when)\\s")
)

// named reads [NAME=]FORMULA. status='Open' is a test of a field: nobody gives a field's name to a constant.
func (s syntax) named(text string) (name, formula string) {
	found := naming.FindStringSubmatch(text)
	if found == nil || s.known(found[1]) && constant.MatchString(strings.TrimSpace(found[2])) {
		return "", text
	}
	return found[1], strings.TrimSpace(found[2])
}

// splitFormulas splits a list at the commas that are outside all quotes and brackets.
func splitFormulas(text string) (entries []string) {
	closers := map[rune]rune{'\'': '\'', '"': '"', '`': '`', '[': ']'}
	var closer rune
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case closer != 0:
			if r == closer {
				closer = 0
			}
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == ',' && depth == 0:
			entries, start = append(entries, strings.TrimSpace(text[start:i])), i+1
		default:
			closer = closers[r]
		}
	}
	return append(entries, strings.TrimSpace(text[start:]))
}
