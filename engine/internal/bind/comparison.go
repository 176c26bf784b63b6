package bind

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// side is one side of a comparison. value is nil for a constant that is written
// out, which has no type until it meets the other side.
type side struct {
	node  formula.Node
	value *ir.Value
}

func (e env) side(node formula.Node) (side, error) {
	if constant, written := node.(*formula.Constant); written {
		return side{node: node}, e.checkQuotes(constant)
	}
	v, err := e.operand(node)
	return side{node, v}, err
}

func (s side) constant() bool { return s.value == nil || s.value.Constant }

func (e env) comparison(n *formula.Comparison, negated bool) (*Predicate, error) {
	left, err := e.side(n.Left)
	if err != nil {
		return nil, err
	}
	if err := checkOperator(n, left.value); err != nil {
		return nil, err
	}
	right := make([]side, len(n.Right))
	for i, node := range n.Right {
		if right[i], err = e.side(node); err != nil {
			return nil, err
		}
		if !right[i].constant() {
			if err := checkOperator(n, right[i].value); err != nil {
				return nil, err
			}
		}
	}
	spec, _ := n.Operator.Spec()
	base := Condition{Node: n, Inherited: e.inherited(n), Operator: cmp.Or(spec.Negates, spec.Name), Negated: negated != (spec.Negates != "")}
	return e.compare(base, left, right)
}

// mirrored are the operators that compare two values, each with the one that says the same of them the other way round.
var mirrored = map[query.Operator]query.Operator{query.Eq: query.Eq, query.Lt: query.Gt, query.Lte: query.Gte, query.Gt: query.Lt, query.Gte: query.Lte}

// compare completes a condition that has its operator.
func (e env) compare(c Condition, left side, right []side) (p *Predicate, err error) {
	if mirror, ok := mirrored[c.Operator]; ok && left.constant() && (!right[0].constant() || left.value == nil && right[0].value != nil) {
		c.Operator, left, right = mirror, right[0], []side{left}
	}
	listed := c.Operator == query.In || c.Operator == query.Between
	if listed && slices.ContainsFunc(right, func(s side) bool { return !s.constant() }) {
		return e.compareEach(c, left, right)
	}
	c.Value = left.value
	if c.Value == nil {
		if c.Value, err = e.value(left.node); err != nil {
			return nil, err
		}
		if err := checkOperator(&formula.Comparison{Place: c.Node.At(), Operator: c.Operator}, c.Value); err != nil {
			return nil, err
		}
	}
	if c.Spans, err = e.spans(&c, right); err != nil {
		return nil, err
	}
	_, takesValue := mirrored[c.Operator]
	switch {
	case len(c.Spans) == len(right):
		c.Test, err = funcs.CompareConstants(e.clock, c.Operator, c.Value, c.Spans)
	case listed:
		return e.compareEach(c, left, right)
	case takesValue:
		c.Other = right[0].value
		c.Test, err = funcs.CompareValues(e.clock, c.Operator, c.Value, c.Other, !e.frame.ofPairs)
	default:
		err = catalog.Errorf(catalog.InvalidValue, "%s needs a constant pattern", c.Operator).Fix("write it out, or use contains(t, part)")
	}
	if err != nil {
		return nil, right[0].node.At().Blame(err)
	}
	e.recordComparison(&c)
	return leaf(&c), nil
}

// compareEach binds an in or a between as one comparison for each value.
func (e env) compareEach(c Condition, left side, right []side) (*Predicate, error) {
	p := &Predicate{Any: (c.Operator == query.In) != c.Negated}
	for i, other := range right {
		each := Condition{Node: c.Node, Operator: query.Eq, Negated: c.Negated}
		if c.Operator == query.Between {
			each.Operator = []query.Operator{query.Gte, query.Lte}[i]
		}
		term, err := e.compare(each, left, []side{other})
		if err != nil {
			return nil, err
		}
		p.Terms = append(p.Terms, term)
	}
	return p, nil
}

func (e env) recordComparison(c *Condition) {
	for _, v := range c.Values() {
		if c.Orders() {
			e.query.Compared = append(e.query.Compared, v)
		}
		if !e.frame.OfGroups {
			e.dated(v)
		}
	}
}

// spans reads the right side as constants of the left's type. It returns none if any part is not one.
func (e env) spans(c *Condition, right []side) ([]literal.Span, error) {
	of := c.Value.Expr.Type()
	var spans []literal.Span
	for _, s := range right {
		if written, ok := s.node.(*formula.Constant); ok {
			span, err := e.read(written, of, c.Orders())
			if err != nil {
				return nil, written.Blame(err)
			}
			spans = append(spans, span)
			continue
		}
		folded, ok := s.value.Expr.(ir.Const)
		alike := folded.Of.Kind == of.Kind || folded.Of.Kind == catalog.Date && of.Kind.Dated() || folded.Of.Kind.Exact() && of.Kind.Exact()
		span, err := e.clock.Read(folded.Text, of)
		if !ok || !alike || err != nil {
			return nil, nil //nolint:nilerr // it is compared as a value instead
		}
		spans = append(spans, span)
	}
	return spans, nil
}

// read reads a constant that is written out as a type, losing nothing.
func (b *binder) read(n *formula.Constant, of catalog.Type, ordered bool) (literal.Span, error) {
	if n.Form == formula.Null {
		return literal.Span{}, catalog.Errorf(catalog.InvalidValue, "A value is needed, and null matches nothing").Fix("to find nulls use %s", message.NullOperators)
	}
	if number, ok := literal.ParseNumber(n.Text); ok && n.Form == formula.JSONNumber && of.Kind == catalog.Integer {
		if number.Abs(number).Cmp(big.NewRat(catalog.MaxSafeInteger, 1)) > 0 {
			return literal.Span{}, catalog.Errorf(catalog.InvalidValue, "A bare number beyond ±(2^53−1) may have been rounded on its way here").Fix("%s it as a string", message.Send)
		}
	}
	span, err := b.clock.Read(n.Text, of)
	if ordered && of.Kind == catalog.Float && span.First.Value.Text == "NaN" {
		return span, catalog.Errorf(catalog.InvalidValue, "NaN is neither less nor more than anything").Fix("find it with eq")
	}
	return span, err
}
