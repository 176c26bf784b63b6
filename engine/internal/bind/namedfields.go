package bind

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/traps"
)

// meanings are the definitions of one relation. Each is bound at its first use, on the
// relation's own rows, so it means the same whatever a request adds, joins or names.
type meanings struct {
	entity *catalog.Entity
	view   *catalog.View
	own    *scope
	// rows is what all others read. It adds nothing, and its input grows with own.
	rows   *ir.Project
	values map[string]*ir.Value
}

// withMeanings gives a relation the definitions of an entity that has its fields.
func (b *binder) withMeanings(r *Relation, view *catalog.View, e *catalog.Entity, prefix string) {
	if len(e.Definitions) == 0 {
		return
	}
	r.meanings = &meanings{entity: e, view: view, rows: &ir.Project{Input: r.Node}, values: map[string]*ir.Value{}}
	r.meanings.own, r.Node = b.scopeOf(new(*r), prefix), r.meanings.rows
}

// definition returns the one that a name means, or nil. A field of that name comes first.
func (r *Relation) definition(name string) *catalog.Definition {
	if r.meanings == nil {
		return nil
	}
	d := r.meanings.entity.Definition(name)
	if d == nil || r.has(name) {
		return nil
	}
	return d
}

// definedNames lists those of some kinds.
func (r *Relation) definedNames(kinds ...catalog.DefinitionKind) (names []string) {
	if r.meanings != nil {
		for _, d := range r.meanings.entity.Definitions {
			if slices.Contains(kinds, d.Kind) {
				names = append(names, d.Name)
			}
		}
	}
	return names
}

// rely checks that a definition can be used, and records that it is.
func (m *meanings) rely(d catalog.Definition) error {
	if tried := m.own.try(m.view, m.entity, d); !tried.Usable() {
		return new(*tried.Err)
	}
	m.own.relyOn(m.entity, d.Name, d.Formula.Text)
	return nil
}

// value binds a named field or filter.
func (m *meanings) value(d catalog.Definition) (*ir.Value, error) {
	if v := m.values[d.Name]; v != nil {
		return v, nil
	}
	tree, err := formula.Parse(d.Formula.Text, "definitions."+d.Name)
	if err != nil {
		return nil, err
	}
	v, err := m.own.env().define(tree, d.Name)
	if err != nil {
		return nil, err
	}
	m.own.defined, m.rows.Input = nil, m.own.Node // its name is found through the entity, like the others
	v.Unit, m.values[d.Name] = cmp.Or(d.Unit, v.Unit), v
	own := traps.Stored{Fields: m.own.root.Fields, Key: m.own.Key}
	own.Declare(m.own.examined(m.entity), m.own.prefix, v, d.Amount)
	return v, nil
}

// onOwnRows binds something on the rows of a step's relation, and returns it as the scope's rows have it.
func (s *scope) onOwnRows(at *step, bind func(own *scope) (*ir.Value, error)) (*ir.Value, error) {
	m, q := at.meanings, s.query
	if m.own == s {
		return bind(s)
	}
	hazards, filters := len(m.own.Hazards), len(q.Filters)
	defer s.seal(m.view)()
	v, err := bind(m.own)
	if err != nil {
		return nil, err
	}
	m.rows.Input = m.own.Node
	// What can go wrong is counted among the rows that use the value, and not among all.
	for _, h := range m.own.Hazards[hazards:] {
		if !at.total {
			h.When = ir.AllOf(h.When, ir.Present(at.Present))
		}
		s.Hazards = append(s.Hazards, h)
	}
	for i := filters; i < len(q.Filters); i++ {
		if use := &q.Filters[i]; use.Rows == m.own.Frame && use.Role == InValue {
			use.Rows = s.Frame
		}
	}
	return at.value(v), nil
}

// seal hides the request's named results, and reads through a view, until what it returns is called.
func (b *binder) seal(view *catalog.View) (unseal func()) {
	was, before := b.sealed, b.View
	b.sealed, b.View = true, view
	return func() { b.sealed, b.View = was, before }
}

// named returns the value of a step's definition.
func (s *scope) named(at *step, d catalog.Definition) (*ir.Value, error) {
	if err := at.meanings.rely(d); err != nil {
		return nil, err
	}
	if d.Kind == catalog.NamedMeasure {
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s is a measure, which already sums rows up", catalog.Quote(d.Name)).
			Fix("give it by itself as the formula of a measure or a rollup")
	}
	return s.onOwnRows(at, func(*scope) (*ir.Value, error) { return at.meanings.value(d) })
}

// namedFields binds those of a step that can be used. With onlyCollective it leaves out any that
// a later query can work out from the row alone, and takes in the filters that it can't.
func (s *scope) namedFields(at *step, onlyCollective bool) (fields []*ir.Value, err error) {
	m := at.meanings
	if m == nil {
		return nil, nil
	}
	for _, d := range m.entity.Definitions {
		if d.Kind == catalog.NamedMeasure || d.Kind == catalog.NamedFilter && !onlyCollective || (at.Result != nil || at.turned != nil) && at.whole().has(d.Name) {
			continue
		}
		switch tried := s.try(m.view, m.entity, d); {
		case tried.Usable() && (tried.collective || !onlyCollective):
			v, err := s.named(at, d)
			if err != nil {
				return nil, err
			}
			fields = append(fields, v)
		case !tried.Usable() && tried.Err.Code == catalog.Internal: // it waits for needs
			return nil, tried.Err
		case !tried.Usable() && !tried.Hidden() && s.query.Name == "":
			s.input.Broken = append(s.input.Broken, tried)
		}
	}
	return fields, nil
}

// withheldFields names the named fields of a relation that the role may not see.
func (b *binder) withheldFields(r *Relation) (names []string) {
	for _, name := range r.definedNames(catalog.NamedField) {
		if m := r.meanings; !slices.Contains(r.Withheld, name) && b.try(m.view, m.entity, *m.entity.Definition(name)).Hidden() {
			names = append(names, name)
		}
	}
	return names
}

// complete returns a step's relation with its named fields among the others.
func (s *scope) complete(at *step) (*Relation, error) {
	named, err := s.namedFields(at, false)
	whole := *at.Relation
	whole.Fields, whole.Withheld = slices.Concat(whole.Fields, named), slices.Concat(whole.Withheld, s.withheldFields(at.Relation))
	return &whole, err
}

// withNamed returns the scope's relation with the named fields that some names mean among the others.
func (s *scope) withNamed(names []string) *Relation {
	whole := *s.root.Relation
	for _, name := range names {
		if d := whole.definition(name); d != nil {
			if v, err := s.named(s.root, *d); err == nil { // else it is refused by its name
				whole.Fields = append(slices.Clip(whole.Fields), v)
			}
		}
	}
	return &whole
}

// inherited reports whether part of a formula is a definition's, and is applied to a result that has only some of the entity's rows.
func (e env) inherited(node formula.Node) bool {
	if h, written := e.homes[node]; written {
		return h.at.Result != nil
	}
	s, ofRows := e.level.(*scope)
	return ofRows && s.root.Result != nil && s.root.meanings != nil && s.root.meanings.own == s
}

// completed is complete for a relation that has no scope of its own.
func (b *binder) completed(r *Relation) (*Relation, error) {
	s := b.scopeOf(r, "")
	if r.meanings != nil {
		b.query.Filters = append(b.query.Filters, FilterUse{Role: Joined, Rows: s.Frame})
	}
	return s.complete(s.root)
}
