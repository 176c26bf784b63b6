package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
)

// A measure, and a filter that stands as a condition, are written out in the place of their names.
// So they cost the same as if the request had spelled them, and draw the same notices.

// home is where the names of a formula that was written out are looked up.
type home struct {
	*scope
	at *step
	// unit is set on the whole of a measure that has one.
	unit string
}

func (h home) resolve(name string) (*ir.Value, error) {
	if h.sharesPath(name) {
		return h.follow(h.root, name)
	}
	return h.onOwnRows(h.at, func(own *scope) (*ir.Value, error) { return own.resolve(name) })
}

// sharesPath reports whether a name is a path that leads the request's rows where it leads the definition's.
// They then share one join, and a test of a partner's date is known to narrow that date.
func (h home) sharesPath(name string) bool {
	own := h.at.meanings.own.root
	if h.at != h.root || h.query.Multiplied || own.has(name) || own.definition(name) != nil {
		return false
	}
	theirs, rest := firstStep(own.ways(), name)
	ours, _ := firstStep(h.root.ways(), name)
	return rest != "" && theirs == ours
}

// locate finds the definition of some kind that a name means, and the step that has it. It returns nil if the name means anything else.
func (s *scope) locate(n *formula.Name, kind catalog.DefinitionKind) (*step, *catalog.Definition) {
	at, name := s.root, s.unaliased(n.Text)
	h, written := s.homes[n]
	if written {
		at, name = h.at, n.Text
	} else if !s.View.HasDefinitions() || s.definedAs(name) != nil {
		return nil, nil
	}
	for {
		if d := at.definition(name); d != nil && d.Kind == kind {
			return at, d
		}
		r, rest := firstStep(at.ways(), name)
		if written || rest == "" || r.Err != nil || r.toMany() || at.has(name) {
			return nil, nil
		}
		next, err := s.stepBy(at, r)
		if err != nil {
			return nil, nil // resolving the name will say so
		}
		at, name = next, rest
	}
}

// writeOut returns the formula of a definition, to stand in the place of a name.
func (s *scope) writeOut(n *formula.Name, at *step, d *catalog.Definition) (formula.Node, error) {
	if err := at.meanings.rely(*d); err != nil {
		return nil, n.Blame(err)
	}
	tree, err := formula.Parse(d.Formula.Text, n.Path)
	if err != nil {
		return nil, err
	}
	formula.Walk(tree, func(part formula.Node) { s.homes[part] = home{scope: s, at: at} })
	if len(s.homes) > maxParts {
		return nil, n.Blame(catalog.Errorf(catalog.LimitExceeded, "Written out, a request's definitions may have %d parts in all", maxParts).Fix("split the request"))
	}
	return tree, nil
}

// withMeasures writes out each measure that a formula names outside its aggregates. taken are the names that mean something else there.
func (s *scope) withMeasures(node formula.Node, taken []string) (formula.Node, error) {
	switch n := node.(type) {
	case *formula.Call:
		if f := funcs.Named(n.Name); f != nil && f.Group == funcs.Aggregates {
			return n, nil
		}
	case *formula.Name:
		if _, written := s.homes[n]; !written && slices.Contains(taken, n.Text) {
			return n, nil
		}
		at, d := s.locate(n, catalog.NamedMeasure)
		if d == nil {
			return n, nil
		}
		tree, err := s.writeOut(n, at, d)
		if err == nil {
			tree, err = s.withMeasures(tree, nil)
		}
		if err == nil && d.Unit != "" {
			s.homes[tree] = home{scope: s, at: at, unit: d.Unit}
		}
		return tree, err
	}
	return node, formula.ReplaceChildren(node, func(child formula.Node) (formula.Node, error) { return s.withMeasures(child, taken) })
}

// measureNamed returns the formula of the measure that a name means among rows, where it covers them all. It returns nil if there is none.
func (e env) measureNamed(n *formula.Name) (formula.Node, error) {
	s, ofRows := e.level.(*scope)
	if !ofRows || e.inside != nil || n.Position == 0 {
		return nil, nil
	}
	tree, err := s.withMeasures(n, nil)
	if tree == formula.Node(n) {
		return nil, err
	}
	return tree, err
}

// filterNamed returns the formula of the filter that a name means, or nil. One whose row may be
// missing, or that reads other rows where those may not be its entity's, is left to be bound as a value.
func (e env) filterNamed(n *formula.Name) (formula.Node, error) {
	s, ofRows := e.level.(*scope)
	if !ofRows {
		return nil, nil
	}
	at, d := s.locate(n, catalog.NamedFilter)
	if d == nil || !at.total {
		return nil, nil
	}
	if sameRows := s.filtersAll && at == s.root && e.inside == nil; !sameRows && s.try(at.meanings.view, at.meanings.entity, *d).collective {
		return nil, nil
	}
	return s.writeOut(n, at, d)
}

// borrow keeps an aggregate of a partner's measure to the rows that have a partner, and notes whose rows it means to count.
func (e env) borrow(c *collective) {
	h, written := e.homes[c.node]
	if !written || h.at == h.root && !e.query.Multiplied {
		return
	}
	c.counts = &ir.Grain{Label: cmp.Or(strings.TrimSuffix(h.at.path, "."), h.at.Name), Holder: h.at.Name, Keys: []*ir.Key{h.at.Key}}
	if h.at.total {
		return
	}
	found := ir.Scalar(ir.Present(h.at.Present), ir.ScalarUse{Meaning: ir.Classifies})
	found.Constant, found.Uniform = false, false
	terms := []*Predicate{leaf(&Condition{Node: c.node, Value: found, Test: found.Expr})}
	if c.where != nil {
		terms = append(terms, c.where)
	}
	c.where = &Predicate{Terms: terms}
}
