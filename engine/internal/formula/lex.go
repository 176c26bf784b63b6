package formula

import (
	"strings"
	"unicode"

	"github.com/candor/candor/catalog"
)

type lexer struct {
	source []rune
	at     int
}

// lex splits a formula into tokens. The last is the end, or the first fault.
func lex(source []rune) []token {
	l := lexer{source: source}
	var tokens []token
	for {
		l.takeWhile(unicode.IsSpace)
		start := l.at
		t := l.token()
		t.start, t.end = start, l.at
		tokens = append(tokens, t)
		if t.kind == endToken || t.kind == faultToken {
			return tokens
		}
	}
}

func (l *lexer) token() token {
	switch c := l.peek(0); {
	case l.at == len(l.source):
		return token{kind: endToken}
	case isDigit(c), c == '.' && isDigit(l.peek(1)):
		return l.number()
	case c == '\'':
		text, err := l.quoted()
		if err != nil {
			return fault(err)
		}
		return token{kind: textToken, text: text}
	case startsWord(c), opensName(c):
		return l.name()
	}
	return l.symbol()
}

// name reads a word or a whole path, or text in double quotes that no dot follows.
func (l *lexer) name() token {
	first := l.peek(0)
	var steps []string
	for {
		step, err := l.step()
		if err != nil {
			return fault(err)
		}
		steps = append(steps, step)
		if l.peek(0) != '.' {
			break
		}
		l.at++
	}
	text := strings.Join(steps, ".")
	switch {
	case len(steps) == 1 && first == '"':
		return token{kind: doubleQuotedToken, text: text}
	case len(steps) == 1 && startsWord(first):
		return token{kind: wordToken, text: text, key: strings.ToLower(text)}
	case text == "":
		return fault(mismatch("a name", "an empty one").Fix("write a field's name inside, as in [Order Date]"))
	}
	return token{kind: pathToken, text: text}
}

func (l *lexer) step() (string, *catalog.Error) {
	if opensName(l.peek(0)) {
		return l.quoted()
	}
	if word := l.takeWhile(inWord); word != "" {
		return word, nil
	}
	found := theEnd
	if l.at < len(l.source) {
		found = catalog.Quote(string(l.peek(0)))
	}
	return "", mismatch("a name after the dot", found).Fix("write a path as customer.region or customer.[Post Code]")
}

// quoted reads up to the closing mark, which stands for itself when doubled.
func (l *lexer) quoted() (string, *catalog.Error) {
	closer := l.peek(0)
	if closer == '[' {
		closer = ']'
	}
	var text strings.Builder
	for l.at++; l.at < len(l.source); l.at++ {
		if l.peek(0) == closer {
			l.at++
			if l.peek(0) != closer {
				return text.String(), nil
			}
		}
		text.WriteRune(l.peek(0))
	}
	return "", mismatch("a closing "+string(closer), theEnd).
		Fix("close it, and write any %c inside it twice: a backslash escapes nothing", closer)
}

// peek returns the character that far ahead, or 0 outside the formula.
func (l *lexer) peek(ahead int) rune {
	if i := l.at + ahead; i >= 0 && i < len(l.source) {
		return l.source[i]
	}
	return 0
}

func (l *lexer) takeWhile(wanted func(rune) bool) string {
	start := l.at
	for l.at < len(l.source) && wanted(l.source[l.at]) {
		l.at++
	}
	return string(l.source[start:l.at])
}

func fault(err *catalog.Error) token { return token{kind: faultToken, fault: err} }

func isDigit(c rune) bool    { return '0' <= c && c <= '9' }
func opensName(c rune) bool  { return c == '[' || c == '`' || c == '"' }
func startsWord(c rune) bool { return c == '_' || unicode.IsLetter(c) }

// inWord admits marks, since many scripts write their vowels and accents with them.
func inWord(c rune) bool { return startsWord(c) || unicode.IsDigit(c) || unicode.IsMark(c) }
