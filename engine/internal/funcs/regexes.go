package funcs

import (
	"strconv"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/lazy"
)

func regexes() []Func {
	t := param("t", text)
	// Each sample has a group, so that it goes with every sample of a group or a replacement.
	re := param("re", constantText(`(a)`, `^(.)`, `(?i)([a-e]+)`, `(\d+)|\s`, `(b*)`, `([^a-z])$`))
	return []Func{{
		Name: "matches", Aliases: []string{"regexpMatches", "regexpLike", "regexpContains", "regexMatch"}, Params: []Param{t, re},
		Returns: catalog.Boolean,
		Doc:     "whether the regular expression (RE2, without `\\B`) matches anywhere in t, minding case unless it starts with `(?i)`",
		Example: "matches(region, '^E')", Gives: "true true false false",
		Nulls: NeverNull, Meaning: ir.Classifies, Operator: query.Like,
		Build: func(c *Call) ir.Expr {
			expression, _ := c.regex(1)
			return OrFalse(ir.Test("regexp_matches", c.Args[0], expression))
		},
	}, {
		Name: "regexExtract", Params: []Param{t, re, optional("group", wholeFrom(0, lastGroup, "0", "1"), "0")}, Returns: catalog.String,
		Doc:     "the first match, or that group of it; null if there is no match, and empty text if the group took no part in it",
		Example: "regexExtract(region, 'U(.)', 1)", Gives: `null null "S" "S"`,
		Fails: result.NotMatched, Build: regexExtract,
	}, {
		Name: "regexReplace", Params: []Param{t, re, param("replacement", constantText("", "-", `<\1>`, `\0\0`))}, Returns: catalog.String,
		Doc: "t with every match replaced, except an empty one just after another; in the replacement `\\0` is the match, `\\1` to `\\9` " +
			"its groups, `\\\\` a backslash and `\\$` a dollar; null if that could add over 65,536 bytes",
		Example: `regexReplace(region, '(.)(.)', '\2.\1')`, Gives: `"U.E" "U.E" "S.U" "S.U"`,
		Fails: result.TooLong, Build: regexReplace,
	}}
}

// lastGroup is the last group that DuckDB can refer to.
const lastGroup = 9

// replaceAll and extract apply the program's own regular expressions. extract gives empty text for no match.
func replaceAll(t ir.Expr, re, replacement ir.Word) ir.Expr {
	return ir.Apply("regexp_replace", ir.Text, t, re, replacement, ir.Word("g"))
}

func extract(t ir.Expr, re ir.Word, group ir.Int) ir.Expr {
	return ir.Apply("regexp_extract", ir.Text, t, re, group)
}

// regex returns an argument that is a regular expression, and the number of its groups.
func (c *Call) regex(i int) (expression ir.Const, groups int) {
	expression, groups, err := literal.Regex(c.constant(i))
	if err != nil {
		c.refuse(i, err)
	}
	return expression, groups
}

func noSuchGroup(group, groups int) error {
	return catalog.Errorf(catalog.InvalidValue, "The regular expression has no group %d: it has %d", group, groups).
		Fix("put the part that you want in ( ), or use group 0, the whole match")
}

func regexExtract(c *Call) ir.Expr {
	expression, groups := c.regex(1)
	if c.whole(2) > groups {
		return c.refuse(2, noSuchGroup(c.whole(2), groups))
	}
	found := ir.Apply("regexp_extract", ir.Text, c.Args[0], expression, ir.Int(c.whole(2)))
	return ir.Choose(ir.Test("regexp_matches", c.Args[0], expression), found)
}

func regexReplace(c *Call) ir.Expr {
	expression, groups := c.regex(1)
	r, err := readReplacement(c.constant(2), groups)
	if err != nil {
		return c.refuse(2, err)
	}
	with := func(t, replacement ir.Expr) ir.Expr {
		return ir.Apply("regexp_replace", ir.Text, t, expression, replacement, ir.Word("g"))
	}
	t := c.Args[0]
	c.certain = r.bytes == 0 && r.references <= 1
	if !c.certain {
		unmatched := bytesOf(with(t, ir.Word("")))
		matches := ir.Apply(ir.Subtract, ir.Integer, bytesOf(with(t, ir.Word("x"))), unmatched)
		matched := ir.Apply(ir.Subtract, ir.Integer, bytesOf(t), unmatched)
		added := ir.Apply(ir.Add, ir.Integer,
			ir.Apply(ir.Multiply, ir.Integer, matches, ir.Int(r.bytes)), ir.Apply(ir.Multiply, ir.Integer, matched, ir.Int(r.references-1)))
		t = unlessItGrows(t, ir.Int(r.bytes+r.references), added)
	}
	return with(t, literal.Text(r.text))
}

// replacement is what takes the place of a match.
type replacement struct {
	// text is as DuckDB takes it.
	text string
	// bytes counts what it writes as it is, and references the groups that it copies.
	bytes, references int
}

var replacementParts = lazy.Regexp(`(?s)\\.?|\$\{?[1-9]|.`)

func readReplacement(written string, groups int) (replacement, error) {
	var r replacement
	for _, part := range replacementParts().FindAllString(written, -1) {
		group, err := strconv.Atoi(part[len(part)-1:])
		numbered := err == nil && len(part) > 1
		switch {
		case numbered && part[0] == '$' && group <= groups:
			return r, catalog.Errorf(catalog.InvalidValue, "%s could be a group or text", catalog.Quote(part)).
				Fix(`write \%d for the group, or \$ for a dollar`, group)
		case part[0] != '\\':
			r.bytes += len(part)
		case numbered && group > groups:
			return r, noSuchGroup(group, groups)
		case numbered:
			r.references++
		case part == `\\`:
			r.bytes++
		case part == `\$`:
			part = "$"
			r.bytes++
		default:
			return r, catalog.Errorf(catalog.InvalidValue, `The replacement has a \ that escapes nothing`).
				Fix(`write \1 for a group, or \\ for a backslash`)
		}
		r.text += part
	}
	return r, nil
}
