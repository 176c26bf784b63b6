package funcs

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

// mostAdded bounds the bytes that one call adds to a text, so that no short formula can fill the memory.
// A guard goes on an argument rather than around the call, which DuckDB works out first if it is constant.
const (
	mostAdded     = 1 << 16
	longestPadded = 10_000
)

// growing is the functions that make text longer.
func growing() []Func {
	values := []Param{param("a", anything), param("b", anything)}
	padding := []Param{param("t", anything), param("n", sampled(integer, "0", "1", "4", "7")), optional("fill", text, "")}
	return []Func{{
		Name: "append", Params: values, Repeats: RepeatsLast, Returns: catalog.String,
		Doc:     "`a || b`: each as toText writes it, joined; null if any is, or if that adds over 65,536 bytes to the longest",
		Example: "region || '-' || qty", Gives: `"EU-2" "EU-1" "US-4" null`,
		Fails: result.TooLong,
		Build: func(c *Call) ir.Expr { return ir.Choose(ir.Present(c.Args...), c.joined()) },
	}, {
		Name: "concat", Params: values, Repeats: RepeatsLast, Returns: catalog.String,
		Doc: "as append, but a null counts as empty text", Example: "concat(region, '-', qty)", Gives: `"EU-2" "EU-1" "US-4" "US-"`,
		Nulls: NeverNull, Fails: result.TooLong,
		Build: func(c *Call) ir.Expr {
			c.why = ir.Word(result.TooLong)
			return c.joined()
		},
	}, {
		Name: "replace", Aliases: []string{"substitute"}, Params: []Param{param("t", text), param("from", text), param("to", text)},
		Returns: catalog.String,
		Doc:     "t with every from changed to to, from the left and minding case; t if from is empty; null if that adds over 65,536 bytes",
		Example: "replace(region, 'U', 'u.')", Gives: `"Eu." "Eu." "u.S" "u.S"`,
		Fails: result.TooLong, Build: replace,
	}, {
		Name: "padLeft", Aliases: []string{"lpad"}, Params: padding, Returns: catalog.String,
		Doc: "t, as toText writes it, made n characters long: cut to its first n, or else after as much of fill (a space), repeated, " +
			"as it takes; an empty fill adds nothing; n is as for left, and past 10,000 the result is null",
		Example: "padLeft(qty, 3, '0')", Gives: `"002" "001" "004" null`,
		Fails: result.TooLong, Build: pad("lpad"),
	}, {
		Name: "padRight", Aliases: []string{"rpad"}, Params: padding, Returns: catalog.String,
		Doc: "as padLeft, with the fill after t", Example: "padRight(region, 5, '.-')", Gives: `"EU.-." "EU.-." "US.-." "US.-."`,
		Fails: result.TooLong, Build: pad("rpad"),
	}}
}

func bytesOf(t ir.Expr) ir.Expr { return ir.Apply("strlen", ir.Integer, t) }

// joined joins the arguments that are not null.
func (c *Call) joined() ir.Expr {
	var parts, sizes []ir.Expr
	unbounded, written := 0, 0
	for i, v := range c.Values {
		parts = append(parts, c.spelled(i))
		sizes = append(sizes, ir.Apply(ir.Coalesce, ir.Integer, bytesOf(parts[i]), ir.Int(0)))
		_, constant := v.Expr.(ir.Const)
		switch kind := v.Kind(); {
		case !constant && (kind == catalog.String || kind == catalog.JSON || kind == catalog.Binary):
			unbounded++
		default:
			written += max(len(c.constant(i)), longestSpelling)
		}
	}
	whole := ir.Apply("concat", ir.Text, parts...)
	c.certain = unbounded <= 1 && written <= mostAdded
	if c.certain {
		return whole
	}
	added := ir.Apply(ir.Subtract, ir.Integer, total(sizes), ir.Apply(ir.Greatest, ir.Integer, sizes...))
	return ir.Choose(ir.Test(ir.AtMost, added, ir.Int(mostAdded)), whole)
}

// total adds by halves, since DuckDB bounds the depth of an expression.
func total(terms []ir.Expr) ir.Expr {
	if len(terms) == 1 {
		return terms[0]
	}
	half := len(terms) / 2
	return ir.Apply(ir.Add, ir.Integer, total(terms[:half]), total(terms[half:]))
}

// unlessItGrows returns t, or null if a call would add too much to it. added is
// worked out only where t is too long to be safe at perByte for each of its bytes.
func unlessItGrows(t, perByte, added ir.Expr) ir.Expr {
	worst := ir.Apply(ir.Multiply, ir.Integer, ir.Apply(ir.Add, ir.Integer, bytesOf(t), ir.Int(1)), perByte)
	return ir.Choose(ir.Test(ir.AtMost, worst, ir.Int(mostAdded)), t, ir.Test(ir.AtMost, added, ir.Int(mostAdded)), t)
}

func replace(c *Call) ir.Expr {
	t, from, to := c.Args[0], c.Args[1], c.Args[2]
	_, written := to.(ir.Const)
	c.certain = written && len(c.constant(2)) <= len(c.constant(1))
	if !c.certain {
		removed := ir.Apply(ir.Subtract, ir.Integer, bytesOf(t), bytesOf(ir.Apply(ir.Replace, ir.Text, t, from, ir.Word(""))))
		times := ir.Apply(ir.Quotient, ir.Integer, removed, ir.Apply(ir.Greatest, ir.Integer, bytesOf(from), ir.Int(1)))
		gain := ir.Apply(ir.Subtract, ir.Integer, bytesOf(to), bytesOf(from))
		t = unlessItGrows(t, gain, ir.Apply(ir.Multiply, ir.Integer, times, gain))
	}
	return ir.Apply(ir.Replace, ir.Text, t, from, to)
}

func pad(fn ir.Fn) func(*Call) ir.Expr {
	return func(c *Call) ir.Expr {
		if _, written := c.Args[1].(ir.Const); written {
			c.checkWhole(1, 0, longestPadded)
			c.certain = true
		}
		t, n := c.spelled(0), c.characters(1, 0)
		if !c.certain {
			n = ir.Choose(ir.Test(ir.AtMost, n, ir.Int(longestPadded)), n)
		}
		var fill ir.Expr = ir.Word(" ")
		if len(c.Args) > 2 {
			fill = c.Args[2]
		}
		// DuckDB fails on an empty fill.
		padded := ir.Apply(fn, ir.Text, t, ir.Apply(ir.Int32, ir.Integer, n), ir.Apply("nullif", ir.Text, fill, ir.Word("")))
		return ir.Choose(ir.Test(ir.Equal, fill, ir.Word("")), ir.Apply("left", ir.Text, t, n), padded)
	}
}
