package bind

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// bothSides are the names of a join's on: a row's own, and its partner's after the join's name.
type bothSides struct {
	own    *scope
	theirs *partners
}

func (b bothSides) side(name string) (*scope, string) {
	prefix := b.theirs.via.Name + "."
	if len(name) > len(prefix) && strings.EqualFold(name[:len(prefix)], prefix) && !b.own.root.has(name) {
		return b.theirs.scope, name[len(prefix):]
	}
	return b.own, name
}

func (b bothSides) resolve(name string) (*ir.Value, error) {
	side, rest := b.side(name)
	return side.resolve(rest)
}

func (b bothSides) knows(name string) bool {
	side, rest := b.side(name)
	return side.knows(rest)
}

// bindOn binds a join's further condition. It is one expression of both sides, since a pair has no columns of its own.
func (s *scope) bindOn(j *join, p *partners) error {
	if j.On == "" {
		return nil
	}
	tree, err := formula.Parse(j.On, j.path+".on")
	if err != nil {
		return err
	}
	pair := &Frame{Name: j.As, ofPairs: true}
	test, err := env{binder: s.binder, frame: pair, level: bothSides{s, p}, reached: ir.Always}.predicate(tree)
	if err != nil {
		return err
	}
	p.on, p.onValues = test.Expr(), test.Values()

	// What can be told of one side alone is told of that side's rows.
	hazards := pair.Hazards
	for _, effect := range test.NullEffects() {
		testsNull := func(c *Condition) bool { return c.Operator == query.IsNull && c.Value.Label == effect.Value.Label }
		if !slices.ContainsFunc(test.Conditions(), testsNull) {
			hazards = append(hazards, &ir.Hazard{Kind: ir.NullCompared, Label: effect.Value.Label, When: ir.Test(ir.IsNull, effect.Value.Expr)})
		}
	}
	for _, side := range []*Frame{s.Frame, p.Frame} {
		for _, h := range hazards {
			if ir.ReadsOnly(h.When, side.Node) {
				side.Hazards = append(side.Hazards, h)
			}
		}
	}
	s.query.Filters = append(s.query.Filters, FilterUse{Role: InValue, Rows: pair, Test: test})
	return nil
}

// largestInPair bounds an expression of a join's on, which can't be broken into columns.
const largestInPair = 2000

// checkInPair refuses what a join's on can't hold. The value may be nil, for something that reads other rows.
func (e env) checkInPair(node formula.Node, v *ir.Value) error {
	switch {
	case !e.frame.ofPairs:
		return nil
	case v == nil:
		return node.At().Blame(catalog.Errorf(catalog.InvalidRequest, "A join's on sees one row and one partner, and this reads others").
			Fix("work it out in %s, or test it in %s", message.AnEntry, message.Filter))
	case ir.LargerThan(v.Expr, largestInPair):
		return node.At().Blame(catalog.Errorf(catalog.LimitExceeded, "This is too much for a join's on").Fix("work parts of it out in %s", message.AnEntry))
	}
	return nil
}
