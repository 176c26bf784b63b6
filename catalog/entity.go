package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// Entity is one snapshot of a table, as a view lets it be seen.
type Entity struct {
	Name        string
	Description string
	// Stamp is the manifest without its fields and notices, which are below.
	Stamp *Snapshot
	// NewerSnapshot is the id of the current snapshot, if this is not it.
	NewerSnapshot string

	Fields  []*Field
	Notices []Notice
	// DeclaredKey is the key that the configuration names now.
	DeclaredKey []string

	// Operators, if not nil, are the only ones allowed on the fields.
	Operators       []string
	DefaultPageSize int
	MaxPageSize     int
}

// Field is a field that may be seen.
type Field struct {
	Name        string
	Description string
	Type        Type
	// Index is the field's position in the snapshot.
	Index   int
	Profile *Profile
}

func newEntity(snap *Snapshot, currentID string, c *Config) *Entity {
	conf := c.Entity(snap.Entity)
	stamp := *snap
	stamp.Fields, stamp.Notices = nil, nil
	e := &Entity{
		Name:        snap.Entity,
		Description: cmp.Or(conf.Description, snap.Description),
		Stamp:       &stamp,
		Notices:     snap.Notices,
		DeclaredKey: conf.Key,
		Operators:   conf.Operators,
		MaxPageSize: cmp.Or(conf.MaxPageSize, c.Limits.MaxPageSize),
	}
	e.DefaultPageSize = min(c.Limits.DefaultPageSize, e.MaxPageSize)
	if currentID != snap.ID {
		e.NewerSnapshot = currentID
	}
	for i, stored := range snap.Fields {
		fieldConf, _ := setting(conf.Fields, stored.Name)
		e.Fields = append(e.Fields, &Field{Name: stored.Name, Description: fieldConf.Description, Type: stored.Type, Index: i, Profile: stored.Profile})
	}
	return e
}

// Field returns the field that a request's name means.
func (e *Entity) Field(name string) (*Field, *Error) {
	if i := Match(e.Fields, func(f *Field) string { return f.Name }, name); i >= 0 {
		return e.Fields[i], nil
	}
	return nil, Errorf(UnknownField, "%s has no field %s; use one of the allowed names.", Quote(e.Name), Quote(name))
}

// FieldNames lists the fields, in source order.
func (e *Entity) FieldNames() []string {
	names := make([]string, len(e.Fields))
	for i, f := range e.Fields {
		names[i] = f.Name
	}
	return names
}

// Identifies reports whether every row has its own value of the field.
func (p *Profile) Identifies() bool { return p != nil && p.Unique && p.Nulls == 0 }

// Key returns fields verified to identify each row: the declared key if there is
// one, else the unique field whose name most suggests an id. With none, checked
// says whether that is known or was never looked into.
func (e *Entity) Key() (key []*Field, checked bool) {
	if len(e.DeclaredKey) > 0 {
		return e.declaredKey()
	}
	var best *Field
	for _, f := range e.Fields {
		if f.Profile.Identifies() && (best == nil || idLike(f.Name) && !idLike(best.Name)) {
			best = f
		}
	}
	if best == nil {
		return nil, true
	}
	return []*Field{best}, true
}

func (e *Entity) declaredKey() (key []*Field, checked bool) {
	for _, name := range e.DeclaredKey {
		f, err := e.Field(name)
		if err != nil {
			return nil, false
		}
		key = append(key, f)
	}
	check := e.Stamp.DeclaredKey
	switch {
	case slices.ContainsFunc(key, func(f *Field) bool { return f.Profile.Identifies() }):
		return key, true
	case check != nil && slices.EqualFunc(check.Fields, e.DeclaredKey, strings.EqualFold):
		if check.Unique {
			return key, true
		}
		return nil, true
	default:
		return nil, len(key) == 1
	}
}

func idLike(name string) bool {
	words := Words(name)
	return len(words) > 0 && slices.Contains([]string{"id", "key", "code", "uuid"}, words[len(words)-1])
}
