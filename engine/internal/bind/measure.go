package bind

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// measure is a formula whose aggregates cover a group's rows, or a row's related ones.
// The aggregates are bound first, on those rows, and the rest once they have columns.
type measure struct {
	tree       formula.Node
	aggregates []*collective
	// applied is the request's, with its name and the catalog's spellings.
	applied query.Measure
}

// measure binds the aggregates of a measure or a rollup. prefix starts the default name of a structured one.
func (s *scope) measure(req query.Measure, path string, role Role, prefix string, taken []string) (m *measure, err error) {
	m = &measure{applied: req}
	if req.Formula == "" {
		err = m.lower(s, path, prefix, taken)
	} else if m.tree, err = parse(req.Formula, path, req.Function != "" || req.Field != "" || !(query.Filter{All: req.Where}).IsZero()); err == nil {
		m.applied.As, err = nameFormula(req.As, req.Formula, m.tree, path, taken)
	}
	if err == nil {
		m.tree, err = s.withMeasures(m.tree, taken)
	}
	if err != nil {
		return nil, err
	}
	e := s.env()
	e.root, e.as = m.tree, m.applied.As
	if err := m.gather(e, m.tree, role); err != nil {
		return nil, err
	}
	m.applied.Where = s.understoodAll(req.Where, path+".where")
	return m, nil
}

// lower gives a structured measure its formula and its name.
func (m *measure) lower(s *scope, path, prefix string, taken []string) error {
	req := &m.applied
	call, err := lowerMeasure(*req, path, path+".field")
	if err = cmp.Or(needsFormula(req.Function == "", path), err); err != nil {
		return err
	}
	name := string(req.Function)
	if len(call.Args) > 0 {
		field, err := s.env().value(call.Args[0])
		if err != nil {
			return err
		}
		req.Field, name = field.Name, name+"_"+field.Name
	}
	if prefix == "" {
		name = catalog.Shorten(name, maxNameBytes/4)
	}
	if req.Function != "percentile" {
		req.Fraction = query.Literal{}
	}
	m.tree, req.As = call, cmp.Or(req.As, prefix+name)
	return checkAs(req.As, path, taken)
}

// gather binds each outermost aggregate of a formula.
func (m *measure) gather(e env, node formula.Node, role Role) error {
	if n, ok := node.(*formula.Call); ok {
		f, err := function(n)
		if err != nil {
			return err
		}
		if f.Group == funcs.Aggregates {
			return m.add(e, f, n, role)
		}
	}
	for _, child := range formula.Children(node) {
		if err := m.gather(e, child, role); err != nil {
			return err
		}
	}
	return nil
}

func (m *measure) add(e env, f *funcs.Func, n *formula.Call, role Role) error {
	if slices.ContainsFunc(m.aggregates, func(have *collective) bool { return have.node == n }) {
		return nil // a case repeats its subject
	}
	if n.Per != nil {
		return n.Per[0].At().Blame(catalog.Errorf(catalog.InvalidRequest, "An aggregate here covers its own group or related rows, so it takes no per").
			Fix("to cover several groups put it in %s, and to cover other rows put it in %s", message.Derive, message.Compute))
	}
	c, err := e.collective(f, n, role)
	m.aggregates = append(m.aggregates, c)
	return err
}

// summed is a measure whose aggregates have columns.
type summed struct {
	*measure
	given map[formula.Node]*ir.Value
	// skipped, if not nil, counts the rows that any of several aggregates passed over.
	skipped ir.Expr
}

// sum gives the aggregates their columns. cover says what each one covers, for the rows of a frame.
func (m *measure) sum(in *Frame, cover func(*collective) funcs.Over) (s summed, err error) {
	s = summed{measure: m, given: map[formula.Node]*ir.Value{}}
	var passedOver []ir.Expr
	for _, c := range m.aggregates {
		over := cover(c)
		if s.given[c.node], err = c.aggregate(over, in); err != nil {
			return s, err
		}
		if nulls := c.NullInputs(); nulls != ir.Never {
			passedOver = append(passedOver, ir.AllOf(over.Where, nulls))
		}
	}
	if len(passedOver) > 1 {
		s.skipped = cover(m.aggregates[0]).Count(ir.AnyOf(passedOver...))
	}
	return s, nil
}

// define binds the rest of the formula, and names its value.
func (s summed) define(e env) error {
	e.given = s.given
	v, err := e.define(s.tree, s.applied.As)
	if err == nil && s.skipped != nil {
		v.Skipped = e.frame.Column("skipped", s.skipped)
	}
	return err
}
