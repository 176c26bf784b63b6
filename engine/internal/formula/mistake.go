package formula

import (
	"cmp"
	"strings"

	"github.com/candor/candor/catalog"
)

const (
	theEnd = "the end of the formula"

	fixSubquery = "name the inner request in with, then test x in result.field or join to it"
	fixClauses  = "put where, per and by inside the call, with no comma before them, as in sum(x where c per k by d)"
	fixCase     = "write case when c then a else b end, or if(c, a, b)"
	fixInterval = "write dateAdd(t, 3, 'day'), with a whole number of one unit from year to second"
	fixOrder    = "order inside a call, as in rank(by total desc), or with the request's orderBy"
)

// strayWords gives the spelling here of what a word after a value usually means.
var strayWords = map[string]string{
	"where": fixClauses, "per": fixClauses, "by": fixClauses, "partition": fixClauses,
	"over": fixClauses, "filter": fixClauses,
	"when": fixCase, "then": fixCase, "else": fixCase,
	"asc": fixOrder, "desc": fixOrder, "order": fixOrder,
	"regexp": fixMatches, "rlike": fixMatches, "similar": fixMatches, "glob": fixMatches, "matches": fixMatches,
	"as":         `leave it out, and put the name in the "as" beside the formula`,
	"from":       "separate arguments with commas, and name the entity in the request",
	"group":      "put the keys in the request's groupBy, or write sum(x per key)",
	"limit":      "put the limit in the request",
	"escape":     `leave it out: in a pattern, \ escapes % and _`,
	"contains":   "write contains(text, 'part')",
	"startswith": "write startsWith(text, 'part')",
	"endswith":   "write endsWith(text, 'part')",
	"mod":        "write a % b",
	"div":        "write toInteger(a / b)",
	"xor":        "write (a) != (b)",
	"isnull":     "write is null",
	"notnull":    "write is not null",
	"at":         "set the request's timeZone",
	"collate":    "write fold(text) to ignore case and accents",
	"separator":  "write joinText(x, ', ')",
	"ignore":     "leave it out: aggregates, first and last pass over nulls",
}

func mismatch(expected, found string) *catalog.Error {
	return catalog.Errorf(catalog.InvalidRequest, "Expected %s, found %s", expected, found)
}

// refuse fails at a token.
func (p *parser) refuse(t token, expected, remedy string) Node {
	if t.kind == faultToken {
		return p.fail(p.place(t), t.fault)
	}
	found := theEnd
	if t.kind != endToken {
		found = p.quote(t, t)
	}
	return p.fail(p.place(t), mismatch(expected, found).Fix("%s", remedy))
}

// quote repeats the formula from one token to another.
func (p *parser) quote(first, last token) string {
	return catalog.Quote(string(p.source[first.start:last.end]))
}

// unexpected fails at a token that cannot follow the value before it, and guesses what was meant.
func (p *parser) unexpected(expected string) {
	t, before := p.peek(0), p.peek(-1)
	afterWord := p.nameAt == p.at-1 && before.kind == wordToken
	remedy := strayWords[t.key]
	switch {
	case afterWord && before.is("end") && p.openCases > 0:
		p.misplacedKeyword(before)
	case afterWord && isKeyword(before.key) && !before.is("order", "end") && p.startsValue(0):
		p.misplacedKeyword(before)
	case afterWord && before.is("if") && p.startsValue(0):
		p.refuse(t, `"(" after if`, fixCase)
	case afterWord && before.is("both", "leading", "trailing") && (t.is("from") || t.kind == textToken):
		p.refuse(before, "a value", "write trim(text), or regexReplace(text, '^x+', '') for anything else")
	case afterWord && t.kind == wordToken && (remedy == "" || !p.startsValue(1)) && !t.is("asc", "desc", "isnull"):
		p.twoNames(before, expected)
	default:
		p.refuse(t, expected, cmp.Or(remedy, p.generalRemedy(t)))
	}
}

func (p *parser) generalRemedy(t token) string {
	switch {
	case p.openCases > 0 && (t.kind == endToken || t.is(")", ",")):
		return fixCase
	case t.kind == endToken:
		return "complete the formula, and close each parenthesis"
	case p.peek(-1).kind == textToken && strings.HasSuffix(p.peek(-1).text, `\`):
		return "write a quote inside text twice, as in 'it''s': a backslash escapes nothing"
	case t.is(")"):
		return "give each parenthesis its partner, and complete what stands inside"
	case t.is(","):
		return "write one value here, a number without commas, and a list only after in"
	case t.is("(") && p.peek(-1).kind == pathToken:
		return "call a function by its bare name, as in upper(customer.name)"
	}
	return "put an operator between two values, a name with spaces in [brackets], and text in 'quotes'"
}

func (p *parser) twoNames(first token, expected string) {
	last := p.peek(0)
	for i := 1; p.peek(i).kind == wordToken && !isKeyword(p.peek(i).key); i++ {
		last = p.peek(i)
	}
	bracketed := catalog.Quote("[" + string(p.source[first.start:last.end]) + "]")
	p.refuse(p.peek(0), expected, "put a name with spaces in brackets, as "+bracketed+", and text in 'quotes'")
}

// misplacedKeyword fails at a keyword that stands where a value should.
func (p *parser) misplacedKeyword(t token) Node {
	remedy := "put a value before it"
	switch {
	case t.is("where") && p.levels == 0:
		remedy = "write the condition alone"
	case t.is("where", "per", "by", "partition", "order"):
		remedy = fixClauses
	case t.is("distinct"):
		remedy = "write count(distinct x), or list the distinct values with groupBy"
	}
	return p.fail(p.place(t), mismatch("a value", "the keyword "+p.quote(t, t)).
		Fix("%s, or put a field's whole name in brackets, as %s", remedy, catalog.Quote("["+t.text+"]")))
}
