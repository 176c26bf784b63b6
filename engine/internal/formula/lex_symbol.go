package formula

import "github.com/candor/candor/catalog"

// symbols maps each spelling to the one that the grammar knows.
var symbols = map[string]string{
	"(": "(", ")": ")", ",": ",", "::": "::",
	"+": "+", "-": "-", "*": "*", "/": "/", "%": "%", "||": "||", "&&": "and",
	"=": "=", "==": "=", "!=": "!=", "<>": "!=", "≠": "!=",
	"<": "<", "<=": "<=", "≤": "<=", ">": ">", ">=": ">=", "≥": ">=",
}

const (
	fixQuotes  = "use straight quotes, as in 'text'"
	fixPower   = "write power(x, y)"
	fixMatches = "write matches(text, 'pattern'), or not matches(…)"
	fixBracket = "put a name that has such a character in brackets, as in [Cost $], and text in quotes"
)

// foreignSymbols gives the spelling here of what other languages write with a symbol.
var foreignSymbols = map[string]string{
	"‘": fixQuotes, "’": fixQuotes, "“": fixQuotes, "”": fixQuotes, "„": fixQuotes,
	"^": fixPower, "**": fixPower,
	"~": fixMatches, "!~": fixMatches, "=~": fixMatches,
	"&":   "join texts with || or concat(a, b), and conditions with and",
	"|":   "join conditions with or, and texts with ||",
	"!":   "write not, as in not late",
	"//":  "write floor(a / b) to divide into whole numbers, and leave out any comment",
	"--":  "leave out the comment, or write a - (-b) to subtract a negative",
	"/*":  "leave out the comment",
	";":   "write one formula with no semicolon, and separate arguments with commas",
	"?":   "write if(condition, a, b) or coalesce(a, b)",
	"->":  "write get(json, 'a.b')",
	"=>":  "write >= to compare, and give arguments in order, without names",
	"=<":  "write <=",
	"===": "write =",
	"!==": "write !=",
	"<=>": "write =, which holds for two nulls",
	"{":   "write a list as (1, 2), and a name as [Order Date]",
	".":   "write a path with no spaces, as in customer.region, and a function as upper(name)",
	"−":   "write a plain minus, -",
	"–":   "write a plain minus, -",
	"×":   "write *",
	"÷":   "write /",
}

// symbol reads the longest symbol that is known.
func (l *lexer) symbol() token {
	if l.subtractsNegative() {
		l.at++
		return token{kind: symbolToken, key: "-"}
	}
	for length := min(3, len(l.source)-l.at); length > 0; length-- {
		text := string(l.source[l.at : l.at+length])
		if key, known := symbols[text]; known {
			l.at += length
			return token{kind: symbolToken, key: key}
		}
		if remedy, known := foreignSymbols[text]; known {
			return strangeSymbol(text, remedy)
		}
	}
	return strangeSymbol(string(l.peek(0)), fixBracket)
}

// subtractsNegative recognises a--1. Any other -- could be a comment.
func (l *lexer) subtractsNegative() bool {
	before := l.peek(-1)
	afterValue := inWord(before) || before == ')' || before == ']' || before == '`'
	number := isDigit(l.peek(2)) || l.peek(2) == '.' && isDigit(l.peek(3))
	return afterValue && l.peek(0) == '-' && l.peek(1) == '-' && number
}

func strangeSymbol(text, remedy string) token {
	return fault(mismatch("a value or an operator", catalog.Quote(text)).Fix("%s", remedy))
}
