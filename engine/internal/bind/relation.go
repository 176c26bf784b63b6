package bind

import (
	"errors"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// Relation is one use of something that rows can be read from: an entity, a named
// result or a union. Each use has columns of its own.
type Relation struct {
	Name string
	// Entity is set if these are an entity's rows in the caller's scope, and Result if they are a query's.
	Entity *catalog.Entity
	Result *Query
	// Root is the entity whose limits on pages apply, and SnapshotAt the time that the rows are as of.
	Root       *catalog.Entity
	SnapshotAt time.Time

	Node   ir.Node
	Fields []*ir.Value
	// Withheld names the fields that the role may not see.
	Withheld []string
	// RowID numbers the rows in source order, and Key stands for it.
	RowID *ir.Column
	Key   *ir.Key
	// Present is never null, and may be cheaper than RowID.
	Present ir.Expr
	// Level, if the rows include subtotals, counts the keys that each rolls up.
	Level *ir.Value
	// Flaws are what findings may do to whole rows.
	Flaws ir.Flaws

	// meanings is nil if no definition applies.
	meanings *meanings
	// unique lists, for a result, sets of fields of which no two rows share all the values, nulls aside.
	unique [][]*ir.Value
	// relationships lists the ways to other rows.
	relationships func() []*relationship
}

// Field returns the field that a request's name means.
func (r *Relation) Field(name string) (*ir.Value, *catalog.Error) {
	if i := slices.IndexFunc(r.Fields, func(v *ir.Value) bool { return v.Name == name }); i >= 0 {
		return r.Fields[i], nil
	}
	if v := renamed(r.Fields, name); v != nil {
		return v, nil
	}
	if r.Entity != nil {
		name = r.Entity.NewName(name)
	}
	named := catalog.Entity{Name: r.Name, Redacted: r.Withheld}
	for i, v := range r.Fields {
		named.Fields = append(named.Fields, &catalog.Field{Name: v.Name, Index: i})
	}
	f, err := named.Field(name)
	if err != nil {
		return nil, err
	}
	return r.Fields[f.Index], nil
}

// renamed returns the stored field that a name means by its old one, or nil.
func renamed(values []*ir.Value, name string) *ir.Value {
	for _, v := range values {
		if len(v.Sources) == 1 && v.Sources[0].Field.Name == v.Name && v.Name != name && v.Sources[0].Field.StoredName() == name {
			return v
		}
	}
	return nil
}

// uniqueKeys lists sets of fields of which no two rows share all the values, nulls aside.
func (r *Relation) uniqueKeys() [][]*ir.Value {
	keys := slices.Clip(r.unique)
	for _, v := range r.Fields {
		if v.Profile != nil && v.Profile.Unique {
			keys = append(keys, []*ir.Value{v})
		}
	}
	return keys
}

// has reports whether a name means a field, though it be withheld.
func (r *Relation) has(name string) bool {
	_, err := r.Field(name)
	return err == nil || err.Code != catalog.UnknownField
}

// source is an entity as one view has it, or else a named result.
type source struct {
	entity *catalog.Entity
	view   *catalog.View
	result *named
}

func (s source) name() string {
	if s.result != nil {
		return s.result.Name
	}
	return s.entity.Name
}

// entries lists the request's own results, as far as they can be named.
func (b *binder) entries() (results []*named, names []string) {
	for _, r := range b.results {
		if r.savedAs == "" && !b.sealed {
			results, names = append(results, r), append(names, r.Name)
		}
	}
	return results, names
}

// source finds the result, the entity or the view that a name means.
func (b *binder) source(name, path string) (source, error) {
	results, names := b.entries()
	if i := catalog.Match(names, func(n string) string { return n }, name); i >= 0 {
		return source{result: results[i]}, nil
	}
	e, err := b.View.Entity(name)
	if err == nil {
		return source{entity: e, view: b.View}, nil
	}
	if saved := b.View.SavedView(name); saved != "" {
		r, err := b.savedView(saved)
		if _, waiting := errors.AsType[*Pending](err); err == nil || waiting {
			return source{result: r}, err
		}
		if failure := catalog.AsError(err); failure.Code != catalog.RedactedField || b.sealed { // else it does not exist for the role
			return source{}, failure.At(path)
		}
	}
	failure := *catalog.AsError(err)
	if failure.Path == "entity" {
		failure.Path = path
	}
	if failure.Allowed != nil && failure.Path == path {
		failure.Allowed = catalog.Nearest(name, slices.Concat(names, b.View.Names(), b.viewNames()))
	}
	return source{}, &failure
}

// open reads a source. prefix starts the label of each field.
func (b *binder) open(s source, prefix string) (*Relation, error) {
	if s.result != nil {
		return b.use(s.result, prefix), nil
	}
	return b.scan(s.view, s.entity, prefix)
}

// peek opens a source only to see its names, or returns nil. The request does not thereby read it.
func (b *binder) peek(s source) *Relation {
	r, _ := b.aside(b.View).open(s, "")
	return r
}
