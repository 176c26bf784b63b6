package bind

import (
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
)

// membership binds x in result.field. A null is in nothing, so it is "not in" everything.
func (e env) membership(n *formula.Membership, negated bool) (*Predicate, error) {
	if err := e.checkInPair(n, nil); err != nil {
		return nil, err
	}
	x, err := e.operand(n.Left)
	if err != nil {
		return nil, err
	}
	if h, written := e.homes[n]; written {
		defer e.seal(h.at.meanings.view)()
	}
	rows, field, err := e.listedIn(n.Of)
	if err != nil {
		return nil, err
	}
	asked := &formula.Comparison{Place: n.Place, Operator: query.In}
	if n.Negated {
		asked.Operator = query.NotIn
	}
	for _, v := range []*ir.Value{x, field} {
		if err := checkOperator(asked, v); err != nil {
			return nil, err
		}
	}
	own, theirs, err := funcs.JoinKeys(e.clock, x, field)
	if err != nil {
		return nil, n.Blame(err)
	}
	e.zoned = e.zoned || x.Kind() != field.Kind() && (x.Kind() == catalog.TimestampTZ || field.Kind() == catalog.TimestampTZ)
	values := &ir.Aggregate{Input: rows.Node}
	member := values.Group("member", theirs)[0]
	e.frame.Node = &ir.Join{Kind: ir.Optional, Left: e.frame.Node, Right: values, On: ir.Test(ir.Equal, own, member)}
	e.query.Filters = append(e.query.Filters, FilterUse{Role: Joined, Rows: rows.Frame})
	e.query.Repeatable = e.query.Repeatable || !stable(x, field)

	found := ir.Scalar(ir.Test(ir.NotNull, member), ir.ScalarUse{Meaning: ir.Classifies, Inputs: []*ir.Value{x}})
	e.frame.label(found, e.textOf(n))
	return leaf(&Condition{Node: n, Negated: negated != n.Negated, Value: found, Test: found.Expr}), nil
}

// listedIn reads the result or entity that a name starts with, and resolves the rest of the name there.
func (b *binder) listedIn(name *formula.Name) (*scope, *ir.Value, error) {
	first, _, dotted := strings.Cut(name.Text, ".")
	if !dotted {
		return nil, nil, name.Blame(catalog.Errorf(catalog.InvalidRequest, "in needs a list or another entity's field, and %s is neither", catalog.Quote(name.Text)).
			Fix("write in (a, b), or in result.field; to look in a json list, use has(list, value)"))
	}
	from, err := b.source(first, name.Path)
	end := len(first)
	for longer := strings.LastIndexByte(name.Text, '.'); err != nil && longer > len(first); longer = strings.LastIndexByte(name.Text[:longer], '.') {
		if found, failure := b.source(name.Text[:longer], name.Path); failure == nil {
			from, end, err = found, longer, nil
		}
	}
	if err != nil {
		return nil, nil, name.Blame(err)
	}
	r, err := b.openJoined(from, from.name()+".")
	if err != nil {
		return nil, nil, name.Blame(err)
	}
	rows := b.scopeOf(r, from.name()+".")
	field, err := rows.env().value(&formula.Name{Place: name.Place, Text: name.Text[end+1:]})
	return rows, field, err
}
