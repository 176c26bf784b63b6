package funcs

import (
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

func choices() []Func {
	orderedAlike := new(*ordered)
	orderedAlike.Alike = true
	equatableAlike := new(*alike)
	equatableAlike.Needs, equatableAlike.Accepts = "a value that can be compared", equatable
	return []Func{{
		Name: "if", Aliases: []string{"iif", "iff"}, Params: []Param{param("condition", Condition), param("value", alike)}, Repeats: RepeatsPairs,
		Doc:     "the value of the first condition that holds, else the last argument, else null",
		Example: "if(price < 4, 'low', price < 7, 'middle', 'high')", Gives: `"middle" "high" "low" "middle"`,
		Meaning: ir.Selects, Fails: result.NoBranch, Build: choose,
	}, {
		Name: "coalesce", Aliases: []string{"ifNull", "nvl"}, Params: []Param{param("a", alike), param("b", alike)}, Repeats: RepeatsLast,
		Doc: "the first that is not null", Example: "coalesce(qty, 0)", Gives: "2 1 4 0",
		Meaning: ir.Selects, Nulls: NullIfAll, Build: selecting(ir.Coalesce),
	}, {
		Name: "nullIf", Params: []Param{param("a", equatableAlike), param("b", equatableAlike)},
		Doc: "null where a equals b, else a", Example: "nullIf(qty, 1)", Gives: "2 null 4 null",
		Meaning: ir.Selects, Fails: result.NoBranch, Operator: query.Eq,
		Build: func(c *Call) ir.Expr {
			c.why = ir.Choose(ir.Test(ir.IsNull, c.Args[0]), reasonOf(c.Values[0]), ir.Word(result.NoBranch))
			return selecting("nullif")(c)
		},
	}, {
		Name: "least", Params: []Param{param("a", orderedAlike), param("b", orderedAlike)}, Repeats: RepeatsLast,
		Doc: "the least, passing over nulls", Example: "least(qty, 3)", Gives: "2 1 3 3",
		Meaning: ir.Selects, Nulls: NullIfAll, Build: selecting("least"),
	}, {
		Name: "greatest", Params: []Param{param("a", orderedAlike), param("b", orderedAlike)}, Repeats: RepeatsLast,
		Doc: "the greatest, passing over nulls", Example: "greatest(qty, 3)", Gives: "3 3 4 3",
		Meaning: ir.Selects, Nulls: NullIfAll, Build: selecting(ir.Greatest),
	}}
}

// selecting builds a function whose result is one of its arguments.
func selecting(fn ir.Fn) func(*Call) ir.Expr {
	return func(c *Call) ir.Expr {
		return ir.Bounded(ir.Apply(fn, c.Args[0].Type(), c.Args...), MostDigits(c.Args))
	}
}

func choose(c *Call) ir.Expr {
	reasons := make([]ir.Expr, len(c.Args))
	for i, v := range c.Values {
		_, null := v.Expr.(ir.Null)
		switch {
		case c.takes(i) == Condition:
			reasons[i] = v.Expr
		case null:
			reasons[i] = ir.Word(result.NoBranch)
		default:
			reasons[i] = reasonOf(v)
		}
	}
	c.certain = len(c.Args)%2 == 1
	if !c.certain {
		reasons = append(reasons, ir.Word(result.NoBranch))
	}
	c.why = ir.Choose(reasons...)
	return ir.Bounded(ir.Choose(c.Args...), MostDigits(c.Args))
}
