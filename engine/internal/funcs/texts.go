package funcs

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/result"
)

func texts() []Func {
	t := param("t", text)
	measurable := &Takes{Needs: "a string or json", Accepts: kindOf(catalog.String, catalog.JSON), Like: ir.Text}
	return []Func{{
		Name: "lower", Aliases: []string{"lcase"}, Params: []Param{t}, Returns: catalog.String,
		Doc: "t in lower case", Example: "lower(region)", Gives: `"eu" "eu" "us" "us"`,
		Build: native(ir.Lower, ir.Text),
	}, {
		Name: "upper", Aliases: []string{"ucase"}, Params: []Param{t}, Returns: catalog.String,
		Doc: "t in upper case, one character for each, so ß becomes ẞ", Example: "upper('No. ' || qty)", Gives: `"NO. 2" "NO. 1" "NO. 4" null`,
		Build: native(ir.Upper, ir.Text),
	}, {
		Name: "fold", Params: []Param{t}, Returns: catalog.String,
		Doc: "t for sorting and matching as people do: in lower case, with no accents or other combining marks, ß ø ł đ as ss o l d, " +
			"trimmed, and with one space for each run of white space or NUL",
		Example: "fold(' Crème  BRÛLÉE ')", Gives: `"creme brulee"`,
		Build: func(c *Call) ir.Expr { return Fold(c.Args[0]) },
	}, {
		Name: "trim", Aliases: []string{"btrim"}, Params: []Param{t, optional("characters", text, "")}, Returns: catalog.String,
		Doc:     "t without Unicode's white space, or else without any of those characters, at either end",
		Example: "trim(region, 'ES')", Gives: `"U"`, Build: trimming("trim"),
	}, {
		Name: "trimLeft", Aliases: []string{"ltrim"}, Params: []Param{t, optional("characters", text, "")}, Returns: catalog.String,
		Doc: "as trim, at the start only", Example: "trimLeft('0070', '0')", Gives: `"70"`, Build: trimming("ltrim"),
	}, {
		Name: "trimRight", Aliases: []string{"rtrim"}, Params: []Param{t, optional("characters", text, "")}, Returns: catalog.String,
		Doc: "as trim, at the end only", Example: "trimRight('0070', '0')", Gives: `"007"`, Build: trimming("rtrim"),
	}, {
		Name: "length", Aliases: []string{"len", "charLength"}, Params: []Param{param("t", measurable)}, Returns: catalog.Integer,
		Doc:     "the number of characters (code points); of json, the number of a list's elements or an object's members, else null",
		Example: "length(region)", Gives: "2",
		Fails: result.OutOfDomain, Build: length,
	}, {
		Name: "reverse", Params: []Param{t}, Returns: catalog.String,
		Doc: "the characters of t from last to first", Example: "reverse(region)", Gives: `"UE" "UE" "SU" "SU"`,
		Build: func(c *Call) ir.Expr {
			// DuckDB's own reverse goes by graphemes, which no other function here counts.
			characters := ir.Apply("string_split", ir.JSON, c.Args[0], ir.Word(""))
			return ir.Apply("array_to_string", ir.Text, ir.Apply("list_reverse", ir.JSON, characters), ir.Word(""))
		},
	}, {
		Name: "translate", Params: []Param{t, param("from", text), param("to", text)}, Returns: catalog.String,
		Doc:     "t with each character of from changed to the one at its (first) place in to, or dropped if to is too short",
		Example: "translate(region, 'EUS', 'eu')", Gives: `"eu" "eu" "u" "u"`,
		Build: native("translate", ir.Text),
	}}
}

// native builds a function that DuckDB has just as it is wanted.
func native(fn ir.Fn, of catalog.Type) func(*Call) ir.Expr {
	return func(c *Call) ir.Expr { return ir.Apply(fn, of, c.Args...) }
}

// Unicode's white space, listed and as a class of a regular expression.
const (
	whiteSpace = "\t\n\v\f\r \u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
	spaceClass = `[\t-\r\x{85}\pZ]`
)

func trimming(fn ir.Fn) func(*Call) ir.Expr {
	return func(c *Call) ir.Expr {
		if len(c.Args) == 1 {
			return ir.Apply(fn, ir.Text, c.Args[0], literal.Text(whiteSpace))
		}
		return ir.Apply(fn, ir.Text, c.Args...)
	}
}

// Fold is the function fold.
func Fold(t ir.Expr) ir.Expr {
	// strip_accents stops at a NUL, and does not know the letters that have a stroke.
	bare := ir.Apply("strip_accents", ir.Text, replaceAll(Caseless(t), `\x00`, " "))
	bare = ir.Apply("translate", ir.Text, bare, ir.Word("øłđ"), ir.Word("old"))
	return ir.Apply("trim", ir.Text, replaceAll(bare, spaceClass+"+", " "), ir.Word(" "))
}

func length(c *Call) ir.Expr {
	if c.Values[0].Kind() == catalog.JSON {
		return ir.Bounded(jsonLength(c.Args[0]), ir.RowDigits)
	}
	c.certain = true
	return ir.Bounded(ir.Apply(ir.Length, ir.Integer, c.Args[0]), ir.RowDigits)
}
