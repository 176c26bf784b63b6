package bind

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/internal/message"
)

// scope is a relation's rows, and the names that can be used on them.
type scope struct {
	*binder
	*Frame
	// root is the relation itself, and steps are the paths that have been followed from it.
	root  *step
	steps []*step
	// expansions are those of the steps that multiplied the rows.
	expansions []*step
	// unlisted are the defined values that a request gets only by naming them.
	unlisted []*ir.Value
	// alias, if the rows are a relationship's, is its name, which may be put before theirs.
	alias string
	// filtersAll means that the filter is being bound, on just the rows that the entity has.
	filtersAll bool
}

func (b *binder) scopeOf(r *Relation, prefix string) *scope {
	frame := &Frame{Builder: ir.Builder{Node: r.Node}, Name: r.Name, Key: r.Key, Order: ir.Ascending(r.RowID), Level: r.Level, Flaws: r.Flaws, prefix: prefix}
	return &scope{binder: b, Frame: frame, root: &step{Relation: r, total: true}}
}

func (s *scope) env() env { return env{binder: s.binder, frame: s.Frame, level: s, reached: ir.Always} }

// taken lists the names that a new one must not repeat, the request's own first.
func (s *scope) taken() []string {
	return slices.Concat(ir.Names(s.defined), ir.Names(s.root.Fields), s.root.Withheld, s.root.definedNames(catalog.NamedField))
}

// everything lists what a request with no fields gets. If it is passedOn, the named fields that a later query can work out are left to that.
func (s *scope) everything(passedOn bool) ([]*ir.Value, error) {
	named, err := s.namedFields(s.root, passedOn)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(s.root.Fields, named)
	for _, at := range s.expansions {
		if named, err = s.namedFields(at, false); err != nil {
			return nil, err
		}
		for _, field := range at.Fields {
			all = s.unlessTaken(all, at.value(field))
		}
		all = s.unlessTaken(all, named...)
	}
	return append(all, without(s.defined, s.unlisted)...), nil
}

func (s *scope) unlessTaken(all []*ir.Value, more ...*ir.Value) []*ir.Value {
	for _, v := range more {
		if !slices.Contains(s.taken(), v.Name) {
			all = append(all, v)
		}
	}
	return all
}

// withheld names the fields that would be among those, but for the role.
func (s *scope) withheld() []string {
	names := slices.Concat(s.root.Withheld, s.withheldFields(s.root.Relation))
	for _, at := range s.expansions {
		for _, name := range at.Withheld {
			names = append(names, at.path+name)
		}
	}
	return names
}

func (s *scope) definedAs(name string) *ir.Value {
	inJoin := s.root.Relation == s.root.turned // where a field that was unpivoted still has its name
	if len(s.defined) == 0 || inJoin && slices.Contains(ir.Names(s.root.Fields), name) {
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
	name = s.unaliased(name)
	v, err := s.follow(s.root, name)
	if err != nil {
		failure := new(*catalog.AsError(err))
		if failure.Code == catalog.UnknownField && failure.Allowed == nil {
			failure = failure.Suggest(name, append(ir.Names(s.defined), s.choices(s.root)...))
		}
		return nil, failure
	}
	return v, nil
}

func (s *scope) unaliased(name string) string {
	if rest, aliased := strings.CutPrefix(name, s.alias+"."); aliased && s.alias != "" && !s.knows(name) {
		return rest
	}
	return name
}

func (s *scope) knows(name string) bool {
	if s.root.has(name) || s.definedAs(name) != nil || s.root.definition(name) != nil {
		return true
	}
	for r, rest := firstStep(s.root.ways(), name); r != nil && r.Err == nil; {
		to := s.peek(r.to)
		if to == nil || to.has(rest) || to.definition(rest) != nil {
			return true
		}
		r, rest = firstStep(to.relationships(), rest)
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
	case at.definition(name) != nil:
		return s.named(at, *at.definition(name))
	}
	r, rest := firstStep(at.ways(), name)
	switch {
	case r == nil && at == s.root:
		return nil, s.noSuchPath(at, name, unknown)
	case r == nil:
		return nil, s.noSuchPath(at, name, unknown).Suggest(at.path+name, s.choices(at))
	case r.Err != nil:
		return nil, r.Err
	case r.toMany():
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s leads to many rows, so it can't be in a path", catalog.Quote(r.Name)).
			Fix("sum them up with %s, get a row for each with %s, or ask of %s instead", message.Rollups, message.Expand, catalog.Quote(r.to.name()))
	}
	next, err := s.stepBy(at, r)
	if err != nil {
		return nil, err
	}
	return s.follow(next, rest)
}

// noSuchPath says more than that a field is unknown, if its name starts with that of an entity or a result which nothing leads to.
func (s *scope) noSuchPath(at *step, name string, unknown *catalog.Error) *catalog.Error {
	first, _, dotted := strings.Cut(name, ".")
	if !dotted {
		return unknown
	}
	other, err := s.source(first, "")
	if err != nil || other.name() == at.Name {
		return unknown
	}
	leadsThere := func(r *relationship) bool { return r.Err == nil && r.to.name() == other.name() }
	switch {
	case slices.ContainsFunc(at.ways(), leadsThere):
		return unknown
	case other.result != nil || at.Entity == nil:
		return catalog.Errorf(catalog.UnknownField, "No relationship leads from %s to %s", catalog.Quote(at.Name), catalog.Quote(other.name())).
			Fix("define one %s, as in %s, which needs no keys for a result of one row", message.InJoins, message.SampleJoin(other.name()))
	}
	return catalog.Errorf(catalog.UnknownField,
		"No relationship leads from %s to %s: none is declared in candor.yaml, and one is inferred only to a unique field that holds most of the values",
		catalog.Quote(at.Name), catalog.Quote(other.name())).Fix("define one %s, or %s", message.InJoins, message.Link)
}

// choices lists what might have been meant: a relation's fields, and those one step on.
func (s *scope) choices(at *step) []string {
	var list []string
	for _, f := range at.Fields {
		list = append(list, at.path+f.Name)
	}
	for _, name := range at.definedNames(catalog.NamedField, catalog.NamedFilter, catalog.NamedMeasure) {
		list = append(list, at.path+name)
	}
	for _, r := range at.ways() {
		if r.Err != nil || r.toMany() {
			continue
		}
		if to := s.peek(r.to); to != nil {
			for _, f := range to.Fields {
				list = append(list, at.path+r.Name+"."+f.Name)
			}
		}
	}
	return list
}
