package bind

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

// scope is a relation's rows, and the names that can be used on them.
type scope struct {
	*binder
	*Frame
	// root is the relation itself, and steps are the paths that have been followed from it.
	root  *step
	steps []*step
}

// step is a relation that each row of a scope has at most one row of.
type step struct {
	*Relation
	// path leads here, and ends in a dot. It is "" for the scope's own relation.
	path string
	via  *relationship
	// total means that every row has a partner here.
	total bool
	// hazards are those of the keys on the way that lead to no row.
	hazards []*ir.Hazard
	values  map[*ir.Value]*ir.Value
}

func (b *binder) scopeOf(r *Relation, prefix string) *scope {
	frame := &Frame{Builder: ir.Builder{Node: r.Node}, Name: r.Name, Key: r.Key, Order: ir.Ascending(r.RowID), prefix: prefix}
	return &scope{binder: b, Frame: frame, root: &step{Relation: r, total: true}}
}

func (s *scope) env() env { return env{binder: s.binder, frame: s.Frame, level: s, reached: ir.Always} }

// taken lists the names that a new one must not repeat, the request's own first.
func (s *scope) taken() []string {
	return slices.Concat(ir.Names(s.defined), ir.Names(s.root.Fields), s.root.Withheld)
}

// everything lists what a request with no fields gets.
func (s *scope) everything() []*ir.Value { return slices.Concat(s.root.Fields, s.defined) }

func (s *scope) definedAs(name string) *ir.Value {
	if len(s.defined) == 0 {
		return nil
	}
	if i := catalog.Match(s.taken(), func(n string) string { return n }, name); i >= 0 && i < len(s.defined) {
		return s.defined[i]
	}
	return nil
}

func (s *scope) resolve(name string) (*ir.Value, error) {
	if v := s.definedAs(name); v != nil {
		return v, nil
	}
	v, err := s.follow(s.root, name)
	if err != nil {
		failure := *catalog.AsError(err)
		if failure.Code == catalog.UnknownField && failure.Allowed == nil {
			failure.Suggest(name, append(ir.Names(s.defined), s.root.choices()...))
		}
		return nil, &failure
	}
	return v, nil
}

func (s *scope) knows(name string) bool {
	if _, err := s.root.Field(name); err == nil || err.Code != catalog.UnknownField || s.definedAs(name) != nil {
		return true
	}
	for r, rest := firstStep(s.root.relationships(), name); r != nil && r.Err == nil; {
		if _, err := r.To.Field(rest); err == nil || err.Code != catalog.UnknownField {
			return true
		}
		var onward []*relationship
		for _, stored := range s.View.Relationships(r.To) {
			onward = append(onward, &relationship{Relationship: stored})
		}
		r, rest = firstStep(onward, rest)
	}
	return false
}

// follow resolves a field or a path, from the relation that a step leads to.
func (s *scope) follow(at *step, name string) (*ir.Value, error) {
	field, unknown := at.Field(name)
	switch {
	case unknown == nil:
		return at.value(field), nil
	case unknown.Code != catalog.UnknownField:
		return nil, unknown
	}
	r, rest := firstStep(at.relationships(), name)
	switch {
	case r == nil && at == s.root:
		return nil, s.noSuchPath(at, name, unknown)
	case r == nil:
		return nil, s.noSuchPath(at, name, unknown).Suggest(at.path+name, at.choices())
	case r.Err != nil:
		return nil, r.Err
	case r.ToMany:
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s leads to many rows, so it can't be in a path", catalog.Quote(r.Name)).
			Fix("sum them up with rollups, or ask of %s instead", catalog.Quote(r.To.Name))
	}
	next, err := s.stepBy(at, r)
	if err != nil {
		return nil, err
	}
	return s.follow(next, rest)
}

// noSuchPath says more than that a field is unknown, if its name starts with that of an entity which nothing leads to.
func (s *scope) noSuchPath(at *step, name string, unknown *catalog.Error) *catalog.Error {
	first, _, dotted := strings.Cut(name, ".")
	other, err := s.View.Name(first)
	leadsThere := func(r *relationship) bool { return r.To != nil && r.To.Name == other }
	if !dotted || err != nil || other == at.Name || slices.ContainsFunc(at.relationships(), leadsThere) {
		return unknown
	}
	return catalog.Errorf(catalog.UnknownField,
		"No relationship leads from %s to %s: none is declared in candor.yaml, and one is inferred only to a unique field that holds most of the values",
		catalog.Quote(at.Name), catalog.Quote(other))
}

// value returns one of the relation's fields as the scope's rows have it.
func (at *step) value(field *ir.Value) *ir.Value {
	if at.path == "" {
		return field
	}
	if at.values[field] == nil {
		v := ir.Partner(field, at.hazards)
		v.Name = at.path + field.Name
		if !at.total {
			v.Nullable, v.Why = true, at.unlessMissing(v.Why)
		}
		at.values[field] = v
	}
	return at.values[field]
}

// unlessMissing returns a reason for a null, which may be nil, or else that there is no partner.
func (at *step) unlessMissing(why ir.Expr) ir.Expr {
	cases := []ir.Expr{ir.Test(ir.IsNull, at.RowID), ir.Word(result.NoPartner)}
	if why != nil {
		cases = append(cases, why)
	}
	return ir.Choose(cases...)
}

// choices lists what might have been meant: a relation's fields, and those one step on.
func (at *step) choices() []string {
	var list []string
	for _, f := range at.Fields {
		list = append(list, at.path+f.Name)
	}
	for _, r := range at.relationships() {
		if r.Err != nil || r.ToMany {
			continue
		}
		for _, name := range r.To.FieldNames() {
			list = append(list, at.path+r.Name+"."+name)
		}
	}
	return list
}
