package cli

import (
	"regexp"
	"strings"
)

var (
	comma    = regexp.MustCompile(`,`)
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
func splitFormulas(text string) []string { return splitAt(text, comma) }
