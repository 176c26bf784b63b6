package funcs

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
)

func searches() []Func {
	entry := func(op query.Operator, doc, example, gives string) Func {
		return Func{
			Name: string(op), Params: []Param{param("t", text), param("part", text)}, Returns: catalog.Boolean,
			Doc: doc, Example: example, Gives: gives, Nulls: NeverNull, Meaning: ir.Classifies, Operator: op,
			Build: func(c *Call) ir.Expr { return OrFalse(search(op, c.Args[0], c.Args[1])) },
		}
	}
	return []Func{
		entry(query.Contains, "whether t holds part, ignoring case", "contains(region, 'e')", "true true false false"),
		entry(query.StartsWith, "whether t starts with part, ignoring case", "startsWith(region, 'u')", "false false true true"),
		entry(query.EndsWith, "whether t ends with part, ignoring case", "endsWith(region, 'u')", "true true false false"),
	}
}

// OrFalse returns a test as a value that is never null.
func OrFalse(test ir.Expr) ir.Expr { return ir.Apply(ir.Coalesce, ir.Boolean, test, ir.Never) }

func search(op query.Operator, t, part ir.Expr) ir.Expr {
	fns := map[query.Operator]ir.Fn{query.Contains: ir.Contains, query.StartsWith: ir.StartsWith, query.EndsWith: ir.EndsWith}
	return ir.Test(fns[op], Caseless(t), Caseless(part))
}

// Caseless returns text in one case. Lower case alone is not enough, since some
// letters have two small forms, as σ and ς are both Σ. Plain ASCII skips that work.
func Caseless(t ir.Expr) ir.Expr {
	ascii := ir.Test(ir.Equal, ir.Apply("strlen", ir.Integer, t), ir.Apply(ir.Length, ir.Integer, t))
	folded := ir.Apply(ir.Replace, ir.Text, ir.Apply(ir.Lower, ir.Text, ir.Apply(ir.Upper, ir.Text, t)), ir.Word("ß"), ir.Word("ss"))
	return ir.Choose(ascii, ir.Apply(ir.Lower, ir.Text, t), folded)
}

// CaselessText does to text what [Caseless] does.
func CaselessText(t string) string {
	return strings.ReplaceAll(strings.ToLower(strings.ToUpper(t)), "ß", "ss")
}

const maxPattern = 1000

// like uses DuckDB's LIKE only for patterns that it matches in linear time. With
// _ or an escape it backtracks, and can't be interrupted.
func like(x ir.Expr, pattern string) (ir.Expr, error) {
	if utf8.RuneCountInString(pattern) > maxPattern {
		return nil, catalog.Errorf(catalog.LimitExceeded, "A pattern may have %d characters", maxPattern).Fix("shorten it")
	}
	if !strings.ContainsAny(pattern, `_\`) {
		return ir.Test(ir.Wildcard, x, ir.Const{Text: pattern, Of: ir.Text}), nil
	}
	expression, escaped := "(?s)", false
	for _, r := range pattern {
		switch {
		case escaped || !strings.ContainsRune(`%_\`, r):
			expression += regexp.QuoteMeta(string(r))
		case r == '%':
			expression += ".*"
		case r == '_':
			expression += "."
		}
		escaped = !escaped && r == '\\'
	}
	if escaped {
		return nil, catalog.Errorf(catalog.InvalidValue, `The pattern ends in a \ that escapes nothing`).Fix(`write \\ for a backslash`)
	}
	return ir.Test(ir.Matches, x, ir.Const{Text: expression, Of: ir.Text}), nil
}
