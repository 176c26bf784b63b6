package funcs

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

// Apply returns the value of a scalar function. reached is true of the rows for
// which the value is needed, and a hazard that it raises strikes only those.
func (c *Call) Apply(reached ir.Expr) (*ir.Value, *ir.Hazard, *Refusal) {
	e := c.build()
	if c.refusal != nil {
		return nil, nil, c.refusal
	}
	use := ir.ScalarUse{Meaning: c.Meaning, Reversible: c.reversible, Move: c.move}
	for i, v := range c.Values {
		if c.takes(i) == Condition {
			use.Conditions = append(use.Conditions, v)
		} else {
			use.Inputs = append(use.Inputs, v)
		}
	}
	var hazard *ir.Hazard
	if c.Fails == result.NotConvertible && !c.certain {
		failed := ir.AllOf(reached, ir.Present(c.Args...), ir.Test(ir.IsNull, e))
		hazard = &ir.Hazard{Kind: ir.NotConverted, Label: c.Values[0].Label, Target: string(e.Type().Kind), When: failed}
		use.Raises = []*ir.Hazard{hazard}
	}
	e = c.folded(e)
	if _, known := e.(ir.Const); known {
		c.certain = true
	}
	v := ir.Scalar(e, use)
	v.Unit = c.Unit()
	if c.axis != nil {
		v.Axis = c.axis
	}
	v.Nullable = c.nullable(use.Inputs)
	if v.Nullable {
		v.Why = c.reason()
	}
	v.Skipped = MostSkipped(c.Values)
	return v, hazard, nil
}

func (c *Call) fails() bool { return c.Fails != "" && !c.certain }

func (c *Call) nullable(inputs []*ir.Value) bool {
	switch {
	case c.fails():
		return true
	case c.Nulls == NeverNull:
		return false
	case c.Nulls == NullIfAll:
		return !slices.ContainsFunc(inputs, func(v *ir.Value) bool { return !v.Nullable })
	}
	return slices.ContainsFunc(inputs, func(v *ir.Value) bool { return v.Nullable })
}

// reasonOf returns why an argument is null. One that has a name of its own has no reason here.
func reasonOf(v *ir.Value) ir.Expr {
	if v.Why == nil {
		return ir.Word(result.NullInput)
	}
	return v.Why
}

// reason returns why the result is null: for the reason of its first null argument, or else its own.
func (c *Call) reason() ir.Expr {
	if c.why != nil {
		return c.why
	}
	nullInput := ir.Word(result.NullInput)
	var cases []ir.Expr
	if c.fails() {
		cases = append(cases, ir.Present(c.Args...), ir.Word(c.Fails))
	}
	for _, v := range c.Values {
		if v.Nullable {
			cases = append(cases, ir.Test(ir.IsNull, v.Expr), reasonOf(v))
		}
	}
	for len(cases) > 0 && cases[len(cases)-1] == nullInput {
		cases = cases[:len(cases)-2]
	}
	if len(cases) == 0 {
		return nullInput
	}
	return ir.Choose(append(cases, nullInput)...)
}

// MostSkipped returns the most nulls that any of some values passed over, or nil if none can have.
func MostSkipped(values []*ir.Value) ir.Expr {
	var counts []ir.Expr
	for _, v := range values {
		if v.Skipped != nil {
			counts = append(counts, v.Skipped)
		}
	}
	switch len(counts) {
	case 0:
		return nil
	case 1:
		return counts[0]
	}
	return ir.Apply(ir.Greatest, ir.Integer, counts...)
}

// folded returns a constant time that was moved as a constant, so that a condition
// on it, such as one on 30 days before today, knows the period that it asks for.
func (c *Call) folded(e ir.Expr) ir.Expr {
	if c.move == nil {
		return e
	}
	i := slices.IndexFunc(c.Values, func(v *ir.Value) bool { return v.Kind().Dated() })
	at, ok := catalog.Value{Kind: c.Values[i].Kind(), Text: c.constant(i)}.Time()
	if !ok {
		return e
	}
	moved := &ir.Value{Expr: e}
	moved.Time = &ir.Time{Line: &ir.Timeline{Of: c.Values[i]}, Moves: []ir.Move{*c.move}}
	if year := c.Clock.Follow(moved.Time, at).Year(); year < 1000 || year > 9999 || e.Type().Nanos {
		return e
	}
	return ir.Const{Text: c.Clock.ValueAt(moved, at).Text, Of: e.Type()}
}
