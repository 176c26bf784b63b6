package bind

import (
	"fmt"
	"maps"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// Defined is a definition, and whether a role can use it on a snapshot.
type Defined struct {
	catalog.Definition
	// Err is of the code RedactedField if it reads what the role may not see. Else it says why it does not bind.
	Err  *catalog.Error
	Type catalog.Type
	// collective means that it reads other rows.
	collective bool
}

// Usable reports whether the role may see the definition, and it binds.
func (d Defined) Usable() bool { return d.Err == nil }

// Hidden reports whether the role may know no more of it than its name.
func (d Defined) Hidden() bool { return d.Err != nil && d.Err.Code == catalog.RedactedField }

// Definitions tries each of an entity's.
func Definitions(ctx Context, e *catalog.Entity) []Defined {
	b := newBinder(ctx)
	all := make([]Defined, len(e.Definitions))
	for i, d := range e.Definitions {
		all[i] = b.try(ctx.View, e, d)
	}
	return all
}

// KindOf tells what a formula would define on an entity. One with an aggregate is a measure, unless it needs each row's own values too.
func KindOf(ctx Context, e *catalog.Entity, text string) (catalog.DefinitionKind, error) {
	s, err := newBinder(ctx).bench(ctx.View, e)
	if err != nil {
		return "", err
	}
	tree, err := formula.Parse(text, "formula")
	if err != nil {
		return "", err
	}
	if _, err := s.tryMeasure(catalog.Definition{Name: "measure", Formula: catalog.Formula{Text: text}}); err == nil {
		return catalog.NamedMeasure, nil
	}
	v, err := s.env().value(tree)
	switch {
	case err != nil:
		return "", err
	case v.Kind() == catalog.Boolean:
		return catalog.NamedFilter, nil
	}
	return catalog.NamedField, nil
}

// trials are what all the binders of one request share.
type trials struct {
	tried   map[trialKey]*Defined
	benches map[trialKey]*scope
	// views are those that are being bound, and shared counts all the results that have been.
	views  []string
	shared int
	// trying counts the definitions that are being tried.
	trying int
}

// trialKey names a definition, or with no name an entity. A row filter sees them all unbound.
type trialKey struct {
	snapshot, name string
	unbound        bool
}

// aside returns a binder whose work is no part of the request.
func (b *binder) aside(view *catalog.View) *binder {
	other := newBinder(Context{View: view, Known: b.Known, Now: b.Now})
	other.trials, other.filtering = b.trials, b.filtering
	return other
}

// bench returns an entity's rows, on which to try its definitions.
func (b *binder) bench(view *catalog.View, e *catalog.Entity) (*scope, error) {
	key := trialKey{snapshot: e.Stamp.ID, unbound: b.filtering != ""}
	if b.benches[key] == nil {
		other := b.aside(view)
		other.query.use = -1
		r, err := other.scan(view, e, "")
		if err != nil {
			return nil, err
		}
		other.query.From, b.benches[key] = r, other.scopeOf(r, "")
	}
	return b.benches[key], nil
}

// try binds a definition by itself, so that a fault in it is never blamed on a request, and spoils nothing else.
func (b *binder) try(view *catalog.View, e *catalog.Entity, d catalog.Definition) Defined {
	key := trialKey{e.Stamp.ID, d.Name, b.filtering != ""}
	if known := b.tried[key]; known != nil {
		return *known
	}
	cycle := catalog.Errorf(catalog.BadConfig, "In candor.yaml, line %d, the %s %s of %s is defined in terms of itself",
		d.Formula.Line, d.Kind, catalog.Quote(d.Name), catalog.Quote(e.Name)).Fix("%s the cycle", message.OwnerMustMend)
	b.tried[key] = &Defined{Definition: d, Err: cycle}
	b.trying++
	defer func() { b.trying-- }()
	tried := &Defined{Definition: d}
	s, err := b.bench(view, e)
	if err == nil {
		var v *ir.Value
		if v, err = s.tryDefinition(d); err == nil {
			tried.Type, tried.collective = v.Expr.Type(), v.Collective
		}
	}
	if err != nil {
		what := fmt.Sprintf("the %s %s of %s", d.Kind, catalog.Quote(d.Name), catalog.Quote(e.Name))
		if tried.Err = b.misfit(view, Written{What: what, Text: d.Formula.Text, Line: d.Formula.Line, Subject: e.Name}, err); tried.Hidden() {
			tried.Err = withheld(e, d.Name)
		}
	}
	if tried.Err == nil || tried.Err.Message != cycle.Message {
		b.forget(cycle)
	}
	b.tried[key] = tried
	return *tried
}

func withheld(e *catalog.Entity, name string) *catalog.Error {
	return catalog.Errorf(catalog.RedactedField, "%s of %s exists but is withheld from this role", catalog.Quote(name), catalog.Quote(e.Name)).Fix("%s", message.DoWithout)
}

func (s *scope) tryDefinition(d catalog.Definition) (*ir.Value, error) {
	defer func(spent budget, homes map[formula.Node]home) { s.spent, s.homes = spent, homes }(s.spent, s.homes)
	s.spent, s.homes = budget{}, map[formula.Node]home{}
	switch {
	case d.Withheld:
		return nil, withheld(s.root.Entity, d.Name)
	case s.root.has(d.Name):
		return nil, nameTaken(d.Name).Fix("choose another name")
	case d.Kind == catalog.NamedMeasure:
		return s.tryMeasure(d)
	}
	v, err := s.root.meanings.value(d)
	if err == nil && d.Kind == catalog.NamedFilter && v.Kind() != catalog.Boolean {
		return nil, catalog.Errorf(catalog.InvalidRequest, "A filter is a condition, but this is of type %s", v.Kind()).Fix("compare it with something, or put it under fields")
	}
	return v, err
}

func (s *scope) tryMeasure(d catalog.Definition) (*ir.Value, error) {
	g := &grouping{rows: &selection{scope: s, row: s.Key}, onTrial: true}
	if _, err := g.gather([]query.Measure{{As: d.Name, Formula: d.Formula.Text}}); err != nil {
		return nil, err
	}
	if g.measures[0].aggregates == nil {
		return nil, catalog.Errorf(catalog.InvalidRequest, "A measure sums rows up, and this has no aggregate").Fix("put it inside one, such as sum, or put it under fields")
	}
	_, sums, err := g.aggregate(s.Node, nil, false)
	if err == nil {
		err = g.defineAll(sums)
	}
	if err != nil {
		return nil, err
	}
	return g.defined[0], nil
}

// forget drops the failures that blame a cycle which has turned out to be none. A view
// tries all the named fields of what it reads, and some of those may wait for the view.
func (t *trials) forget(cycle *catalog.Error) {
	maps.DeleteFunc(t.tried, func(_ trialKey, d *Defined) bool { return d.Err != nil && d.Err.Message == cycle.Message })
}
