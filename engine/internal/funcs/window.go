package funcs

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

// Window returns the value of a window function.
func (c *Call) Window(over Over) (*ir.Value, *Refusal) {
	c.over, c.counted = over, ir.AllOf(over.Where)
	e := c.build()
	if c.refusal != nil {
		return nil, c.refusal
	}
	inputs := c.Inputs()
	v := ir.Summarized(e, ir.AggregateUse{
		Summing: c.Summing, Inputs: inputs, Clauses: over.Clauses, Grain: over.Grain,
		AddsFloats: c.addsFloats, Neighbourly: c.Weighing == Unweighted && c.By == MustOrder,
	})
	v.Unit = c.Unit()
	if c.addsFloats {
		v.Stability = ir.Unstable
	}
	v.Nullable = c.fails() || c.counted != ir.Always || c.NullInputs() != ir.Never
	if v.Nullable {
		v.Why = c.why
	}
	v.Skipped = MostSkipped(slices.Concat([]*ir.Value{{Skipped: c.skipped}}, inputs, over.Clauses))
	return v, nil
}

// Trend is what a window makes of the steps before a row.
type Trend int

// The trends. Most functions have none.
const (
	// Differs is for a comparison with an earlier step, and Accumulates for a sum of all of them.
	Differs Trend = iota + 1
	Accumulates
)

// EarlierKey returns, after [Call.Window], the first sort key of the step that a row is compared with.
func (c *Call) EarlierKey() ir.Expr {
	along := *c
	along.Args = []ir.Expr{c.over.By[0].Expr}
	key, _ := along.neighbour(-c.whole(1))
	return key
}

// order returns the total order of a window's rows.
func (c *Call) order() []ir.SortKey { return slices.Concat(c.over.By, c.over.Ties) }

// among applies a window function to the rows that count, and gives null for the others.
func (c *Call) among(counted ir.Expr, w ir.Window) ir.Expr {
	w.Per = c.over.Per
	if counted == ir.Always {
		return &w
	}
	w.Per = append(slices.Clip(w.Per), OrFalse(counted))
	return ir.Bounded(ir.Choose(counted, &w), MostDigits([]ir.Expr{&w}))
}

// unlessLeftOut returns a reason for a null, or else that the row does not count.
func (c *Call) unlessLeftOut(why ir.Expr) ir.Expr {
	if c.counted == ir.Always {
		return why
	}
	return ir.Choose(c.counted, why, ir.Word(result.NotCounted))
}

// running applies an expression of aggregates to each row and all those before it.
func (c *Call) running(aggregate ir.Expr) ir.Expr {
	return ir.Rewrite(aggregate, func(e ir.Expr) ir.Expr {
		if r, ok := e.(*ir.Reduce); ok {
			return &ir.Window{Reduce: *r, Per: c.over.Per, By: c.order(), Frame: &ir.Frame{FromStart: true}}
		}
		return nil
	})
}

// within applies an expression of aggregates to the steps from first to last. A
// step is a calendar bucket, or else a row that counts.
func (c *Call) within(first, last int, aggregate ir.Expr) ir.Expr {
	return c.over.Column("earlier", ir.Rewrite(aggregate, func(e ir.Expr) ir.Expr {
		r, ok := e.(*ir.Reduce)
		if !ok {
			return nil
		}
		w := ir.Window{Reduce: *r, By: c.order(), Frame: &ir.Frame{First: first, Last: last}}
		if c.over.Step == nil {
			return c.among(c.counted, w)
		}
		// Null is no step of a calendar, and neither follows nor precedes one.
		w.By, w.Frame.ByValue = []ir.SortKey{{Expr: c.over.Step, Descending: c.over.By[0].Descending}}, true
		return ir.Bounded(ir.Choose(ir.Test(ir.NotNull, c.over.By[0].Expr), c.among(c.counted, w)), MostDigits([]ir.Expr{r}))
	}))
}

// neighbour returns the first argument some steps away, and whether there is such a step.
func (c *Call) neighbour(steps int) (value, exists ir.Expr) {
	x := c.Args[0]
	if c.over.Step != nil {
		value = c.within(steps, steps, c.likeArgument(ir.Aggregated(ir.First, x.Type(), nil, x)))
		return value, ir.Test(ir.Equal, c.within(steps, steps, ir.CountOf(nil)), ir.Int(1))
	}
	fn, passing := ir.Lead, ir.LeadPresent
	if steps < 0 {
		fn, passing, steps = ir.Lag, ir.LagPresent, -steps
	}
	at := func(fn ir.Fn, e ir.Expr) ir.Expr {
		return &ir.Window{Reduce: *ir.Aggregated(fn, e.Type(), nil, e, ir.Int(steps)), Per: c.over.Per, By: c.order()}
	}
	if c.counted == ir.Always {
		return c.over.Column("neighbour", c.likeArgument(at(fn, x))), c.over.Column("exists", at(fn, ir.Always))
	}
	// In a list of one, a null that counts is told from a row that does not.
	boxed := ir.Apply("list_value", catalog.Type{Kind: catalog.JSON}, x)
	found := at(passing, ir.Apply(ir.When, boxed.Type(), c.counted, boxed))
	value = c.likeArgument(ir.Apply("list_extract", x.Type(), found, ir.Int(1)))
	return c.over.Column("neighbour", value), c.over.Column("exists", ir.Test(ir.NotNull, found))
}
