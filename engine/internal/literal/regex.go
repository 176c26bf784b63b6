package literal

import (
	"errors"
	"regexp/syntax"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// largestRegex bounds the ranges of characters in an expression, once its repeats are written out. DuckDB
// refuses one about twenty times as large, but takes seconds to compile those, and can't be interrupted.
const largestRegex = 15_000

// Regex reads a regular expression, and counts its groups. DuckDB's RE2 is older than Go's, and lacks some
// spellings and classes, so it is given the expression as Go prints it: with classes listed, and no names.
func Regex(text string) (expression ir.Const, groups int, err error) {
	re, err := syntax.Parse(text, syntax.Perl)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return Text(""), 0, catalog.Errorf(catalog.InvalidValue, "The regular expression is wrong at %s: %s", catalog.Quote(fault.Expr), fault.Code).
			Fix(`write it for RE2, which has no lookaround or backreferences, with \ before a sign that stands for itself`)
	}
	if err != nil {
		return Text(""), 0, err
	}
	splitsCharacters := false
	walkRegex(re, func(part *syntax.Regexp) {
		part.Name = ""
		splitsCharacters = splitsCharacters || part.Op == syntax.OpNoWordBoundary
	})
	switch {
	case splitsCharacters: // DuckDB finds it between the bytes of one character
		return Text(""), 0, catalog.Errorf(catalog.InvalidValue, `A regular expression can't have \B`).Fix(`match the character beside it, as with \w`)
	case regexSize(re) > largestRegex:
		return Text(""), 0, catalog.Errorf(catalog.InvalidValue, "The regular expression is too large once its repeats are written out").
			Fix("use + or * in place of a count in { }")
	}
	return Text(re.String()), re.MaxCap(), nil
}

func walkRegex(re *syntax.Regexp, visit func(*syntax.Regexp)) {
	visit(re)
	for _, sub := range re.Sub {
		walkRegex(sub, visit)
	}
}

func regexSize(re *syntax.Regexp) int {
	size := max(len(re.Rune), 1)
	if re.Op == syntax.OpCharClass {
		size = len(re.Rune)/2 + 1
	}
	for _, sub := range re.Sub {
		size += regexSize(sub)
	}
	if re.Op == syntax.OpRepeat {
		size *= max(re.Min, re.Max, 1)
	}
	return size
}
