package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// A field may have a name of its own. The configuration may use either, policy holds under
// both, and a source may come to use the new one. In a snapshot that has both, they are two fields.

// otherNames lists what else the configuration calls the field that a name means.
func (s *Snapshot) otherNames(conf EntityConfig, name string) (others []string) {
	for old, f := range conf.Fields {
		switch {
		case f.Name == "" || !strings.EqualFold(old, name) && !strings.EqualFold(f.Name, name):
		case s.position(old) >= 0 && s.position(f.Name) >= 0 && s.position(old) != s.position(f.Name):
		case strings.EqualFold(old, name):
			others = append(others, f.Name)
		default:
			others = append(others, old)
		}
	}
	slices.Sort(others)
	return others
}

func (s *Snapshot) position(name string) int {
	return Match(s.Fields, func(f StoredField) string { return f.Name }, name)
}

// StoredNames returns some names from the configuration, with the snapshot's own for each field that has two.
func (s *Snapshot) StoredNames(conf EntityConfig, names []string) []string {
	stored := slices.Clone(names)
	for i, name := range names {
		for _, other := range s.otherNames(conf, name) {
			if s.position(name) < 0 && s.position(other) >= 0 {
				stored[i] = other
			}
		}
	}
	return stored
}

// settings returns all that is said of a stored field, under either name. Its Name is the one that the field goes by.
func (s *Snapshot) settings(conf EntityConfig, stored string) FieldConfig {
	f, _ := setting(conf.Fields, stored)
	if f.Name == "" {
		f.Name = stored
	} else if taken := s.position(f.Name); taken >= 0 && s.Fields[taken].Name != stored {
		f.Name = stored
	}
	for _, name := range s.otherNames(conf, stored) {
		other, _ := setting(conf.Fields, name)
		f.Description, f.Unit, f.UnitField = cmp.Or(f.Description, other.Description), cmp.Or(f.Unit, other.Unit), cmp.Or(f.UnitField, other.UnitField)
		f.Expect, f.Additive, f.Nulls, f.Recode = cmp.Or(f.Expect, other.Expect), cmp.Or(f.Additive, other.Additive), cmp.Or(f.Nulls, other.Nulls), cmp.Or(f.Recode, other.Recode)
	}
	return f
}

// renames returns the name that each renamed field of a snapshot goes by, under its old one.
func (s *Snapshot) renames(conf EntityConfig) map[string]string {
	renames := map[string]string{}
	for old, f := range conf.Fields {
		if f.Name == "" {
			continue
		}
		switch was, is := s.position(old), s.position(f.Name); {
		case was >= 0 && (is < 0 || is == was):
			renames[s.Fields[was].Name] = f.Name
		case was < 0 && is >= 0:
			renames[old] = s.Fields[is].Name
		}
	}
	return renames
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
