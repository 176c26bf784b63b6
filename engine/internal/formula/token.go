package formula

import (
	"slices"

	"github.com/candor/candor/catalog"
)

type tokenKind int

const (
	endToken tokenKind = iota
	// wordToken is one unquoted word: a name, a keyword or a function.
	wordToken
	// pathToken has a dot or a quoted step, so it can only be a name.
	pathToken
	numberToken
	textToken
	doubleQuotedToken
	symbolToken
	// faultToken is text that could not be read. It is reported when the parser
	// reaches it, so that the first mistake is the one told.
	faultToken
)

type token struct {
	kind tokenKind
	// text is the token's value, without quotes.
	text string
	// key is what the grammar matches: a word in lower case, or a symbol's usual spelling.
	key string
	// start and end count characters from 0.
	start, end int
	fault      *catalog.Error
}

func (t token) is(keys ...string) bool { return slices.Contains(keys, t.key) }

// touches reports whether no space separates a token from the next.
func (t token) touches(next token) bool { return t.end == next.start }

// isInfix reports whether a keyword stands between two values.
func isInfix(key string) bool {
	switch key {
	case "and", "or", "in", "is", "like", "ilike", "between", "when", "then", "else", "where", "per", "by":
		return true
	}
	return false
}

// isKeyword reports whether the grammar gives a word a meaning in some place where a
// name could stand. Such a word is still a name elsewhere, but is never a function.
func isKeyword(key string) bool {
	switch key {
	case "not", "case", "end", "asc", "desc", "distinct", "select", "order", "partition",
		"null", "true", "false", "current_date", "current_timestamp":
		return true
	}
	return isInfix(key)
}

// startsValue reports whether the token that far ahead begins a value, as opposed to
// carrying on after one. It tells whether the word before it is a keyword or a name.
func (p *parser) startsValue(ahead int) bool {
	// An infix keyword is itself a value just when no value follows it.
	inverted := false
	for p.carriesOn(ahead) {
		inverted = !inverted
		ahead++
	}
	t, next := p.peek(ahead), p.peek(ahead+1)
	starts := t.kind != endToken && t.kind != symbolToken
	switch {
	case t.is("("):
		starts = true
	case t.is("-", "+"):
		// Only spacing tells "by -total" from "by - total".
		starts = t.touches(next) && !p.peek(ahead-1).touches(t)
	case t.is("not"):
		starts = !next.is("in", "like", "ilike", "between")
	case t.is("asc", "desc") && inverted:
		starts = !next.is(")", ",", "nulls")
	}
	return starts != inverted
}

func (p *parser) carriesOn(ahead int) bool {
	t, next := p.peek(ahead), p.peek(ahead+1)
	spreadsheetCall := t.is("and", "or") && next.is("(") && t.touches(next)
	return isInfix(t.key) && !spreadsheetCall
}

// plainValueAt reports whether the token that far ahead is a constant or a name, and no keyword.
func (p *parser) plainValueAt(ahead int) bool {
	t := p.peek(ahead)
	return t.kind != endToken && t.kind != symbolToken && t.kind != faultToken && !isKeyword(t.key)
}
