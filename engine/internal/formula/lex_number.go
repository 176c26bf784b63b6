package formula

import (
	"cmp"
	"strings"

	"github.com/candor/candor/catalog"
)

// dateShapes are dates that would otherwise pass for arithmetic. A 9 stands for any digit.
var dateShapes = []string{
	"9999-99-99", "9999-99-9", "9999-9-99", "9999-9-9", "9999-09", "99-99-9999",
	"9999/99/99", "9999/99/9", "9999/9/99", "9999/9/9", "99/99/9999", "99/9/9999", "9/99/9999", "9/9/9999",
}

// number reads a number, and spells it as JSON would.
func (l *lexer) number() token {
	start := l.at
	for _, shape := range dateShapes {
		if l.hasShape(shape) {
			return fault(unquotedDate(string(l.source[start : start+len(shape)])))
		}
	}
	text := cmp.Or(strings.TrimLeft(l.takeWhile(isDigit), "0"), "0")
	if l.peek(0) == '.' {
		l.at++
		text = strings.TrimSuffix(text+"."+l.takeWhile(isDigit), ".")
	}
	text += l.exponent()
	if rest := l.takeWhile(func(c rune) bool { return inWord(c) || c == '.' }); rest != "" {
		return fault(mismatch("a number", catalog.Quote(string(l.source[start:l.at]))).
			Fix("write a number as 1500, 1.5 or 1e6, a product with *, and a name as [2020 Sales]"))
	}
	return token{kind: numberToken, text: text}
}

func (l *lexer) exponent() string {
	if l.peek(0) != 'e' && l.peek(0) != 'E' {
		return ""
	}
	sign := ""
	if l.peek(1) == '+' || l.peek(1) == '-' {
		sign = string(l.peek(1))
	}
	if !isDigit(l.peek(1 + len(sign))) {
		return ""
	}
	l.at += 1 + len(sign)
	return "e" + sign + l.takeWhile(isDigit)
}

func (l *lexer) hasShape(shape string) bool {
	for i, want := range shape {
		matches := l.peek(i) == want || want == '9' && isDigit(l.peek(i))
		if !matches {
			return false
		}
	}
	after := l.peek(len(shape))
	return !isDigit(after) && after != '.'
}

func unquotedDate(date string) *catalog.Error {
	example := "2025-03-01"
	if strings.Index(date, "-") == len("2025") {
		// Only digits and dashes, so it is safe to repeat.
		example = date
	}
	return mismatch("a value", "the unquoted date "+catalog.Quote(date)).
		Fix("write it in quotes, as '%s', or put spaces around the signs if it is arithmetic", example)
}
