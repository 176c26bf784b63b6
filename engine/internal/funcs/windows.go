package funcs

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

func windows() []Func {
	steps := wholeFrom(1, query.MaxFilledGroups, "1", "2", "3")
	x, back := param("x", number), optional("n", steps, "1")
	return []Func{{
		Name: "previous", Aliases: []string{"lag"}, Params: []Param{param("x", anything), back}, By: MustOrder,
		Doc: "x, n steps back", Example: "previous(price per region by day)", Gives: "null 5 null 3",
		Summing: ir.Picks, Fails: result.NoPrevious, Build: func(c *Call) ir.Expr { return c.shifted(-c.whole(1)) },
	}, {
		Name: "next", Aliases: []string{"lead"}, Params: []Param{param("x", anything), back}, By: MustOrder,
		Doc: "x, n steps ahead", Example: "next(price by day)", Gives: "8 3 6 null",
		Summing: ir.Picks, Fails: result.NoNext, Build: func(c *Call) ir.Expr { return c.shifted(c.whole(1)) },
	}, {
		Name: "change", Params: []Param{x, back}, By: MustOrder,
		Doc: "x minus its value n steps back", Example: "change(price by day)", Gives: "null 3 -5 3",
		Fails: result.NoPrevious, Trend: Differs,
		Build: func(c *Call) ir.Expr { return combine(ir.Subtract, c.Args[0], c.shifted(-c.whole(1))) },
	}, {
		Name: "percentChange", Params: []Param{x, back}, Returns: catalog.Float, By: MustOrder,
		Doc: "that change in percent of the size of the earlier value: 25 is +25%", Example: "percentChange(price by day)", Gives: "null 60 -62.5 100",
		Fails: result.NoPrevious, Trend: Differs, Build: percentChange,
	}, {
		Name: "runningSum", Aliases: []string{"cumSum"}, Params: []Param{x}, By: MustOrder,
		Doc: "the sum so far, passing over nulls", Example: "runningSum(qty by day)", Gives: "2 3 7 7",
		Weighing: Summed, Trend: Accumulates,
		Build: func(c *Call) ir.Expr {
			c.addsFloats = c.Args[0].Type() == ir.Float
			return c.soFar(ir.SumOf(c.Args[0], c.counted))
		},
	}, {
		Name: "runningMin", Params: []Param{param("x", ordered)}, By: MustOrder,
		Doc: "the least so far", Example: "runningMin(price by day)", Gives: "5 5 3 3",
		Summing: ir.Picks, Build: func(c *Call) ir.Expr { return c.soFar(c.likeArgument(c.reduce(ir.Min, c.Args[0].Type(), c.Args[0]))) },
	}, {
		Name: "runningMax", Params: []Param{param("x", ordered)}, By: MustOrder,
		Doc: "the greatest so far", Example: "runningMax(price by day)", Gives: "5 8 8 8",
		Summing: ir.Picks, Build: func(c *Call) ir.Expr { return c.soFar(c.likeArgument(c.reduce(ir.Max, c.Args[0].Type(), c.Args[0]))) },
	}, {
		Name: "movingAvg", Params: []Param{x, param("n", steps)}, Returns: catalog.Float, By: MustOrder,
		Doc: "the mean of the last n steps; null without n values", Example: "movingAvg(price, 2 by day)", Gives: "null 6.5 5.5 4.5",
		Weighing: Central, Fails: result.TooFewValues,
		Build: func(c *Call) ir.Expr { return c.moving(ir.Aggregated(ir.Avg, ir.Float, nil, c.Args[0])) },
	}, {
		Name: "movingSum", Params: []Param{x, param("n", steps)}, By: MustOrder,
		Doc: "the sum of the last n steps; null without n values", Example: "movingSum(qty, 2 by day)", Gives: "null 3 5 null",
		Weighing: Summed, Fails: result.TooFewValues,
		Build: func(c *Call) ir.Expr { return c.moving(ir.SumOf(c.Args[0], nil)) },
	}, {
		Name: "shareOfTotal", Params: []Param{x}, Returns: catalog.Float,
		Doc: "x as a part of the sum, from 0 to 1", Example: "shareOfTotal(qty per region)", Gives: "0.6666666666666666 0.3333333333333333 1 null",
		Weighing: Summed, Fails: result.DivisionByZero, Build: shareOfTotal,
	}}
}

// shifted returns the first argument some steps away.
func (c *Call) shifted(steps int) ir.Expr {
	value, exists := c.neighbour(steps)
	c.why = c.whyNoNeighbour(exists, ir.Word(result.NullInput))
	return value
}

func (c *Call) whyNoNeighbour(exists, otherwise ir.Expr) ir.Expr {
	var none ir.Expr = ir.Word(c.Fails)
	if c.over.FilteredOut != nil {
		none = ir.Choose(c.over.FilteredOut(c.whole(1)), ir.Word(result.PreviousFilteredOut), none)
	}
	why := ir.Choose(exists, otherwise, none)
	if c.over.Step != nil {
		return c.unlessLeftOut(why)
	}
	return why
}

func percentChange(c *Call) ir.Expr {
	x := c.Args[0]
	earlier, exists := c.neighbour(-c.whole(1))
	c.why = c.whyNoNeighbour(exists, ir.Choose(ir.Present(x, earlier), ir.Word(result.DivisionByZero), ir.Word(result.NullInput)))
	change := ir.Convert(combine(ir.Subtract, x, earlier), ir.Float)
	return unsignedZero(quotient(ir.Apply(ir.Multiply, ir.Float, change, ir.Int(100)), absolute(earlier)))
}

// soFar returns a running aggregate. A null of a group has its own reason, but one of a row is counted here.
func (c *Call) soFar(aggregate ir.Expr) ir.Expr {
	c.why = ir.Word(result.AllNull)
	if c.counted != ir.Always {
		none := ir.Test(ir.Equal, c.over.Column("n", c.running(ir.CountOf(c.counted))), ir.Int(0))
		c.why = ir.Choose(none, ir.Word(result.NoRows), c.why)
	}
	if nulls := c.NullInputs(); nulls != ir.Never && !c.over.OfGroups {
		c.skipped = c.over.Column("skipped", c.running(ir.CountOf(ir.AllOf(c.counted, nulls))))
	}
	return c.over.Column("running", c.running(aggregate))
}

func (c *Call) moving(aggregate ir.Expr) ir.Expr {
	x, n := c.Args[0], c.whole(1)
	c.why = c.unlessLeftOut(ir.Word(result.TooFewValues))
	full := ir.Test(ir.Equal, c.within(1-n, 0, ir.Aggregated(ir.Count, ir.Integer, nil, x)), ir.Int(n))
	value := c.within(1-n, 0, aggregate)
	return ir.Bounded(ir.Choose(full, value), MostDigits([]ir.Expr{value}))
}

func shareOfTotal(c *Call) ir.Expr {
	x := c.Args[0]
	if c.over.OfGroups && (c.Values[0].Level || c.Values[0].Constant) {
		return c.refuse(0, catalog.Errorf(catalog.InvalidRequest,
			"shareOfTotal needs a count or a sum, and %s is neither, so its groups don't add up to a whole.", catalog.Quote(c.Values[0].Name)))
	}
	c.why = c.unlessLeftOut(ir.Choose(ir.Present(x), ir.Word(result.DivisionByZero), ir.Word(result.NullInput)))
	share := unsignedZero(quotient(x, c.over.Column("sum", ir.Over(ir.SumOf(x, c.counted), c.over.Per...))))
	c.addsFloats = x.Type() == ir.Float && !c.over.OfGroups
	if c.counted == ir.Always {
		return share
	}
	return ir.Choose(c.counted, share)
}
