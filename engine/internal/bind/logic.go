package bind

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
)

// maxBranches bounds the conditions inside a request's values. Each may cost a count for its nulls.
const maxBranches = 500

// filter binds the filter of a request or a role. An absent one gives nil.
func (e env) filter(f query.Filter) (*Predicate, error) {
	tree, err := lowerFilter(f, "filter", 0)
	if err != nil {
		return nil, err
	}
	return e.predicate(tree)
}

// predicate binds a formula that picks rows. A nil one gives nil.
func (e env) predicate(node formula.Node) (*Predicate, error) {
	if node == nil {
		return nil, nil
	}
	p, err := e.logic(node, false)
	if err != nil {
		return nil, err
	}
	for _, c := range p.Conditions() {
		if e.spent.conditions++; e.spent.conditions > query.MaxConditions {
			err := catalog.Errorf(catalog.LimitExceeded, "A request may have %d conditions", query.MaxConditions).Fix("use in for many values of one field")
			return nil, c.Node.At().Blame(err)
		}
	}
	return p, nil
}

// truth binds a condition as a value, which is never null.
func (e env) truth(node formula.Node) (*ir.Value, error) {
	p, err := e.logic(node, false)
	if err != nil {
		return nil, err
	}
	if e.spent.branches += len(p.Conditions()); e.spent.branches > maxBranches {
		err := catalog.Errorf(catalog.LimitExceeded, "A request's values may hold %d conditions", maxBranches).Fix("use in for many values of one field")
		return nil, node.At().Blame(err)
	}
	e.query.Filters = append(e.query.Filters, FilterUse{Role: InValue, Rows: e.frame, Test: p})
	use := ir.ScalarUse{Meaning: ir.Classifies, Inputs: p.Values()}
	for _, effect := range p.NullEffects() {
		when := ir.AllOf(e.reached, ir.AnyOf(effect.LeftOut, effect.LetIn))
		use.Raises = append(use.Raises, &ir.Hazard{Kind: ir.NullCompared, Label: effect.Value.Label, When: when})
	}
	e.frame.Hazards = append(e.frame.Hazards, use.Raises...)
	test := p.Expr()
	if slices.ContainsFunc(use.Inputs, func(v *ir.Value) bool { return v.Nullable }) {
		test = funcs.OrFalse(test)
	}
	v := ir.Scalar(test, use)
	v.Skipped = funcs.MostSkipped(use.Inputs)
	return v, nil
}

// logic binds a condition, or its complement if negated.
func (e env) logic(node formula.Node, negated bool) (*Predicate, error) {
	if g, ok := e.level.(*grouping); ok && g.writtenAs(node, e.given == nil) != nil {
		return e.flag(node, negated)
	}
	switch n := node.(type) {
	case *formula.Name:
		if tree, err := e.filterNamed(n); err != nil {
			return nil, err
		} else if tree != nil {
			return e.logic(tree, negated)
		}
	case *formula.Not:
		return e.logic(n.Term, !negated)
	case *formula.Comparison:
		return e.comparison(n, negated)
	case *formula.Membership:
		return e.membership(n, negated)
	case *formula.Logic:
		p := &Predicate{Any: n.Any != negated}
		for _, term := range n.Terms {
			bound, err := e.logic(term, negated)
			if err != nil {
				return nil, err
			}
			p.Terms = append(p.Terms, bound)
			e.reached = e.afterTerm(n, bound, negated)
		}
		return p, nil
	}
	return e.flag(node, negated)
}

// afterTerm returns the rows for which the next term of an and, or an or, can still matter.
func (e env) afterTerm(n *formula.Logic, term *Predicate, negated bool) ir.Expr {
	if n.Position == 0 || term.doubtful() {
		return e.reached
	}
	undecided := term.Expr()
	if n.Any != negated {
		undecided = ir.Unless(undecided)
	}
	if ir.LargerThan(e.reached, largeExpr) {
		return e.reached // counting too many is the safe side
	}
	return ir.AllOf(e.reached, undecided)
}

// doubtful reports whether a hazard can strike what the predicate tests.
func (p *Predicate) doubtful() bool {
	byRow := func(h *ir.Hazard) bool { return h.Kind != ir.Struck }
	return slices.ContainsFunc(p.Values(), func(v *ir.Value) bool { return slices.ContainsFunc(v.Hazards, byRow) })
}

// flag binds a value that stands as a condition by itself. One that is stored is thereby tested with eq.
func (e env) flag(node formula.Node, negated bool) (*Predicate, error) {
	v, err := e.operand(node)
	if err != nil {
		return nil, err
	}
	if _, null := v.Expr.(ir.Null); null {
		v.Expr = ir.Null(ir.Boolean)
	}
	if v.Kind() != catalog.Boolean {
		return nil, node.At().Blame(catalog.Errorf(catalog.InvalidRequest, "A condition is needed here, but %s is of type %s", catalog.Quote(v.Name), v.Kind()).
			Fix("compare it with something, or test it with is not null"))
	}
	stored := slices.ContainsFunc(v.Sources, func(s ir.Source) bool { return s.Fidelity != ir.Derived })
	if stored && !permits(v, query.Eq) {
		return nil, node.At().Blame(notOffered(v, query.Eq, query.OperatorNames(v.Operators(), v.Kind())))
	}
	return leaf(&Condition{Node: node, Negated: negated, Value: v, Test: v.Expr}), nil
}

// leaf returns a condition as a predicate, having negated its test if need be. The
// complement keeps exactly the rows that the test drops. Where nothing is null,
// plain negation says the same and leaves DuckDB more to optimize.
func leaf(c *Condition) *Predicate {
	_, constant := c.Test.(ir.Bool)
	switch {
	case !c.Negated:
	case c.Operator == query.IsNull:
		c.Test = ir.Test(ir.NotNull, c.Value.Expr)
	case constant || c.Value.Nullable || c.Other != nil:
		c.Test = ir.Unless(c.Test)
	default:
		c.Test = ir.Test(ir.Not, c.Test)
	}
	return &Predicate{Condition: c}
}
