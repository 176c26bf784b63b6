package bind

import (
	"slices"

	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
)

// Predicate is a bound filter: a condition, or all or any of its terms. It keeps
// that shape so that disclosure can ask what would have passed but for one part.
// A not has been moved down to the conditions. A nil Predicate passes every row.
type Predicate struct {
	Condition *Condition
	Terms     []*Predicate
	Any       bool
}

// Condition is one bound test.
type Condition struct {
	// Node is how it was written.
	Node formula.Node
	// Operator negates no other. It is "" if Value is itself the test.
	Operator query.Operator
	// Negated means that it passes exactly the rows that the operator does not.
	Negated bool
	// Value is tested against Other, or else against Spans.
	Value, Other *ir.Value
	Spans        []literal.Span
	// Test is true of the rows that pass.
	Test ir.Expr
	// Inherited means that it was written for an entity, and is applied to a result made from that.
	Inherited bool
}

// Written returns the condition as a formula, with any not that was moved down to it.
func (c *Condition) Written() formula.Node {
	negative := false
	switch n := c.Node.(type) {
	case *formula.Comparison:
		spec, _ := n.Operator.Spec()
		negative = spec.Negates != ""
	case *formula.Membership:
		negative = n.Negated
	}
	if c.Negated != negative {
		return &formula.Not{Term: c.Node}
	}
	return c.Node
}

// Orders reports whether the condition is an ordering comparison.
func (c *Condition) Orders() bool {
	return slices.Contains([]query.Operator{query.Lt, query.Lte, query.Gt, query.Gte, query.Between}, c.Operator)
}

// Values lists what the condition tests.
func (c *Condition) Values() []*ir.Value {
	if c.Other != nil {
		return []*ir.Value{c.Value, c.Other}
	}
	return []*ir.Value{c.Value}
}

// Expr returns the test that the predicate makes.
func (p *Predicate) Expr() ir.Expr { return p.With(func(c *Condition) ir.Expr { return c.Test }) }

// With returns the predicate's test, with each condition's replaced.
func (p *Predicate) With(testOf func(*Condition) ir.Expr) ir.Expr {
	if p == nil {
		return ir.Always
	}
	if p.Condition != nil {
		return testOf(p.Condition)
	}
	tests := make([]ir.Expr, len(p.Terms))
	for i, term := range p.Terms {
		tests[i] = term.With(testOf)
	}
	if p.Any {
		return ir.AnyOf(tests...)
	}
	return ir.AllOf(tests...)
}

// Conditions lists the predicate's conditions, in the request's order.
func (p *Predicate) Conditions() []*Condition {
	if p == nil {
		return nil
	}
	if p.Condition != nil {
		return []*Condition{p.Condition}
	}
	var all []*Condition
	for _, term := range p.Terms {
		all = append(all, term.Conditions()...)
	}
	return all
}

// Values lists what the conditions test.
func (p *Predicate) Values() []*ir.Value {
	var values []*ir.Value
	for _, c := range p.Conditions() {
		values = append(values, c.Values()...)
	}
	return values
}

// Stable reports whether the same rows pass in whatever order floats were added.
func (p *Predicate) Stable() bool { return stable(p.Values()...) }

func stable(values ...*ir.Value) bool {
	return !slices.ContainsFunc(values, func(v *ir.Value) bool { return v.Stability != ir.Stable })
}

// Requires reports whether no row can pass without passing a condition.
func (p *Predicate) Requires(c *Condition) bool {
	if p == nil || p.Any && len(p.Terms) > 1 {
		return false
	}
	return p.Condition == c || slices.ContainsFunc(p.Terms, func(term *Predicate) bool { return term.Requires(c) })
}

// fixed lists the values that are the same in all the rows that pass.
func (p *Predicate) fixed() []*ir.Key {
	var keys []*ir.Key
	for _, c := range p.Conditions() {
		equals := c.Operator == query.Eq || c.Operator == query.In
		if equals && !c.Negated && len(c.Spans) == 1 && c.Spans[0].Single() && p.Requires(c) {
			keys = append(keys, c.Value.Identity)
		}
	}
	return keys
}

// NullEffect is what the nulls of one value do to a predicate, being neither less nor more than anything.
type NullEffect struct {
	Value *ir.Value
	// Conditions are the ordering comparisons of the value.
	Conditions []*Condition
	// LeftOut is true of the rows that fail only for a null, and LetIn of those that
	// pass only because a comparison with one is negated. Either may be [ir.Never].
	LeftOut, LetIn ir.Expr
}

// NullEffects returns one for each value in an ordering comparison that can be null.
func (p *Predicate) NullEffects() []NullEffect {
	var effects []NullEffect
	for _, c := range p.Conditions() {
		for _, v := range c.Values() {
			if !c.Orders() || !v.Nullable {
				continue
			}
			i := slices.IndexFunc(effects, func(have NullEffect) bool { return have.Value.Label == v.Label })
			if i < 0 {
				i, effects = len(effects), append(effects, NullEffect{Value: v})
			}
			effects[i].Conditions = append(effects[i].Conditions, c)
		}
	}
	for i := range effects {
		effects[i].workOut(p)
	}
	return effects
}

func (n *NullEffect) workOut(p *Predicate) {
	n.LeftOut, n.LetIn = ir.Never, ir.Never
	if !slices.ContainsFunc(n.Conditions, func(c *Condition) bool { return c.Negated || !p.Requires(c) }) { // no null passes
		n.LeftOut = ir.AllOf(ir.Test(ir.IsNull, n.Value.Expr), p.With(func(c *Condition) ir.Expr {
			if slices.Contains(n.Conditions, c) {
				return ir.Always
			}
			return c.Test
		}))
		return
	}
	if slices.ContainsFunc(n.Conditions, func(c *Condition) bool { return !c.Negated }) {
		excused := p.With(func(c *Condition) ir.Expr {
			if !c.Negated && slices.Contains(n.Conditions, c) {
				return ir.AnyOf(c.Test, ir.Test(ir.IsNull, n.Value.Expr))
			}
			return c.Test
		})
		n.LeftOut = ir.AllOf(excused, ir.Unless(p.Expr()))
	}
	if slices.ContainsFunc(n.Conditions, func(c *Condition) bool { return c.Negated }) {
		doubted := p.With(func(c *Condition) ir.Expr {
			if c.Negated && slices.Contains(n.Conditions, c) {
				return ir.AllOf(c.Test, ir.Present(n.Value.Expr))
			}
			return c.Test
		})
		n.LetIn = ir.AllOf(p.Expr(), ir.Unless(doubted))
	}
}
