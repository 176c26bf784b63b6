package funcs

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

func texts() []Func {
	measurable := &Takes{Needs: "a string", Accepts: kindOf(catalog.String), Like: ir.Text}
	return []Func{{
		Name: "lower", Params: []Param{param("t", text)}, Returns: catalog.String,
		Doc: "t in lower case", Example: "lower(region)", Gives: `"eu" "eu" "us" "us"`,
		Build: native(ir.Lower, ir.Text),
	}, {
		Name: "length", Aliases: []string{"len", "charLength"}, Params: []Param{param("t", measurable)}, Returns: catalog.Integer,
		Doc: "the number of characters", Example: "length(region)", Gives: "2 2 2 2",
		Build: func(c *Call) ir.Expr { return ir.Bounded(ir.Apply(ir.Length, ir.Integer, c.Args[0]), ir.RowDigits) },
	}, {
		Name: "left", Params: []Param{param("t", text), param("n", number)}, Returns: catalog.String,
		Doc: "the first n characters", Example: "left(region, 1)", Gives: `"E" "E" "U" "U"`,
		Build: func(c *Call) ir.Expr { return ir.Apply("left", ir.Text, c.Args[0], c.characters(1)) },
	}}
}

// native builds a function that DuckDB has just as it is wanted.
func native(fn ir.Fn, of catalog.Type) func(*Call) ir.Expr {
	return func(c *Call) ir.Expr { return ir.Apply(fn, of, c.Args...) }
}

// longestText is more characters than any text has.
const longestText = 1 << 30

// characters returns an argument that counts characters. A constant must be in range, and any other is brought into it.
func (c *Call) characters(i int) ir.Expr {
	n := c.Args[i]
	if _, written := n.(ir.Const); written {
		c.checkWhole(i, 0, longestText)
		return ir.Int(c.whole(i))
	}
	if n.Type().Kind != catalog.Integer {
		return c.refuseType(i, "an integer")
	}
	return ir.Choose(ir.Test(ir.Less, n, ir.Int(0)), ir.Int(0), ir.Test(ir.Greater, n, ir.Int(longestText)), ir.Int(longestText), n)
}
