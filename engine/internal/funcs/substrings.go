package funcs

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

func substrings() []Func {
	t, n := param("t", text), param("n", sampled(number, "0", "1", "2", "5"))
	start := param("start", sampled(integer, "1", "2", "3", "9"))
	return []Func{{
		Name: "left", Params: []Param{t, n}, Returns: catalog.String,
		Doc:     "the first n characters; a constant n can't be negative, and any other that is counts as 0",
		Example: "left(region, 1)", Gives: `"E" "E" "U" "U"`,
		Build: func(c *Call) ir.Expr { return ir.Apply("left", ir.Text, c.Args[0], c.characters(1, 0)) },
	}, {
		Name: "right", Params: []Param{t, n}, Returns: catalog.String,
		Doc: "the last n characters, with n as for left", Example: "right(region, 1)", Gives: `"U" "U" "S" "S"`,
		Build: func(c *Call) ir.Expr { return ir.Apply("right", ir.Text, c.Args[0], c.characters(1, 0)) },
	}, {
		Name: "substring", Aliases: []string{"substr", "mid"}, Params: []Param{t, start, optional("n", n.Takes, "")}, Returns: catalog.String,
		Doc: "n characters, or else all, from start, where the first is 1; n is as for left; " +
			"a constant start can't be below 1, and any other that is counts as 1",
		Example: "substring('Candor', qty, 2)", Gives: `"an" "Ca" "do" null`,
		Build: func(c *Call) ir.Expr {
			args := []ir.Expr{c.Args[0], c.characters(1, 1)}
			if len(c.Args) > 2 {
				args = append(args, c.characters(2, 0))
			}
			return ir.Apply("substring", ir.Text, args...)
		},
	}, {
		Name: "position", Aliases: []string{"strpos", "instr"}, Params: []Param{t, param("part", text)}, Returns: catalog.Integer,
		Doc:     "where part first starts in t, from 1, minding case; 0 if it is absent, and 1 if it is empty",
		Example: "position(region, 'U')", Gives: "2 2 1 1",
		Build: func(c *Call) ir.Expr { return ir.Bounded(ir.Apply("strpos", ir.Integer, c.Args...), ir.RowDigits) },
	}, {
		Name: "splitPart", Params: []Param{t, param("separator", text), param("n", integer)}, Returns: catalog.String,
		Doc: "part n of t, where the first is 1 and the last -1; empty text if there is no such part; " +
			"an empty separator makes each character a part",
		Example: "splitPart('a-b-c', '-', qty)", Gives: `"b" "a" "" null`,
		Build: func(c *Call) ir.Expr {
			part := ir.Apply("split_part", ir.Text, c.Args[0], c.Args[1], clamped(c.Args[2], -longestText, longestText))
			return ir.Choose(ir.Present(c.Args...), part)
		},
	}}
}

// sampled takes what another does, and knows some constants that make sense.
func sampled(takes *Takes, samples ...string) *Takes {
	narrower := new(*takes)
	narrower.Samples = samples
	return narrower
}

// longestText is more characters than any text has.
const longestText = 1 << 30

// characters returns an argument that counts characters. A constant must be in range, and any other is brought into it.
func (c *Call) characters(i, least int) ir.Expr {
	n := c.Args[i]
	if _, written := n.(ir.Const); written {
		c.checkWhole(i, least, longestText)
		return ir.Int(c.whole(i))
	}
	if n.Type().Kind != catalog.Integer {
		return c.refuseType(i, "an integer")
	}
	return clamped(n, ir.Int(least), longestText)
}

func clamped(n ir.Expr, least, most ir.Int) ir.Expr {
	return ir.Choose(ir.Test(ir.Less, n, least), least, ir.Test(ir.Greater, n, most), most, n)
}
