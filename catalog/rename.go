package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A field may have a name of its own. The rest of the configuration may use either, so
// it is rewritten to the stored one as it is read. Policy holds under both.

// storedName returns the name in the snapshot of a field that may have been given another.
func (e EntityConfig) storedName(name string) string {
	for stored, f := range e.Fields {
		if f.Name != "" && strings.EqualFold(f.Name, name) {
			return stored
		}
	}
	return name
}

func (c *Config) useStoredNames() {
	for entity, e := range c.Entities {
		for i, name := range e.Key {
			e.Key[i] = e.storedName(name)
		}
		for name, r := range e.Relationships {
			keys := map[string]string{}
			for own, theirs := range r.Keys {
				keys[e.storedName(own)] = c.Entity(r.To).storedName(theirs)
			}
			r.Keys = keys
			e.Relationships[name] = r
		}
		for _, name := range slices.Sorted(maps.Keys(e.Fields)) {
			if stored := e.storedName(name); stored != name {
				e.Fields[stored] = e.Fields[stored].merged(e.Fields[name])
			}
		}
		for name, role := range c.Roles {
			for _, key := range role.Reveal {
				if n := len(entity); len(key) > n && strings.EqualFold(key[:n+1], entity+".") && e.storedName(key[n+1:]) != key[n+1:] {
					role.Reveal = append(role.Reveal, key[:n+1]+e.storedName(key[n+1:]))
				}
			}
			c.Roles[name] = role
		}
	}
}

// merged adds what is said under a field's other name.
func (f FieldConfig) merged(other FieldConfig) FieldConfig {
	if other.Sensitivity != "" {
		f.Sensitivity = Strictest(f.Sensitivity, other.Sensitivity)
	}
	f.Description, f.Unit, f.UnitField = cmp.Or(f.Description, other.Description), cmp.Or(f.Unit, other.Unit), cmp.Or(f.UnitField, other.UnitField)
	f.Expect, f.Additive, f.Nulls, f.Recode = cmp.Or(f.Expect, other.Expect), cmp.Or(f.Additive, other.Additive), cmp.Or(f.Nulls, other.Nulls), cmp.Or(f.Recode, other.Recode)
	return f
}

// nameIn returns the name that a stored field goes by. It keeps its own where the snapshot has the other too.
func nameIn(snap *Snapshot, conf FieldConfig, stored string) string {
	if conf.Name == "" || slices.ContainsFunc(snap.Fields, func(f StoredField) bool { return f.Name == conf.Name }) {
		return stored
	}
	return conf.Name
}

// StoredName returns the field's name in the snapshot.
func (f *Field) StoredName() string { return cmp.Or(f.renamed, f.Name) }

// NewName returns what a field is called now, if a name means one that has been given another. Else it returns the name.
func (e *Entity) NewName(name string) string {
	if renamed, ok := setting(e.renames, name); ok && !slices.Contains(e.FieldNames(), name) {
		return renamed
	}
	return name
}
