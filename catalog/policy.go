package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Sensitivity is how closely a field is held.
type Sensitivity string

// The classes, least strict first.
const (
	Public    Sensitivity = "public"
	Sensitive Sensitivity = "sensitive"
	Secret    Sensitivity = "secret"
)

// Strictest returns the strictest of some classes, or Public if there are none.
func Strictest(classes ...Sensitivity) Sensitivity {
	for _, class := range []Sensitivity{Secret, Sensitive} {
		if slices.Contains(classes, class) {
			return class
		}
	}
	return Public
}

// The built-in roles.
const (
	DefaultRole = "default"
	OwnerRole   = "owner"
)

// Role is what one kind of caller may see and do.
type Role struct {
	// Entities, if not nil, are the only ones that exist for the role.
	Entities []string `yaml:"entities"`
	// Reveal lists sensitive fields that it may see, each as entity.field.
	Reveal     []string             `yaml:"reveal"`
	RowFilters map[string]RowFilter `yaml:"rowFilters"`
	Probe      bool                 `yaml:"probe"`

	name string
	// unbound lifts every limit.
	unbound bool
}

// RowFilter is a filter as JSON. Each scalar is a string as it was written, since
// only the field's type says what 01 or 2025-03-02 means.
type RowFilter []byte

// UnmarshalYAML converts a filter to JSON.
func (f *RowFilter) UnmarshalYAML(node *yaml.Node) (err error) {
	budget := 100_000 // aliases can multiply
	value := plainValue(node, &budget)
	if budget < 0 {
		return fmt.Errorf("line %d: the row filter is too large; simplify it", node.Line)
	}
	if err := node.Decode(new(any)); err != nil { // finds a key that is given twice
		return err
	}
	*f, err = json.Marshal(value)
	return err
}

func plainValue(node *yaml.Node, budget *int) any {
	*budget--
	if *budget < 0 || node.Tag == "!!null" {
		return nil
	}
	switch node.Kind {
	case yaml.AliasNode:
		return plainValue(node.Alias, budget)
	case yaml.SequenceNode:
		list := []any{}
		for _, item := range node.Content {
			list = append(list, plainValue(item, budget))
		}
		return list
	case yaml.MappingNode:
		object := map[string]any{}
		for pair := range slices.Chunk(node.Content, 2) {
			object[pair[0].Value] = plainValue(pair[1], budget)
		}
		return object
	default:
		return node.Value
	}
}

// RoleNames lists the built-in and the configured roles.
func (c *Config) RoleNames() []string {
	names := append(slices.Collect(maps.Keys(c.Roles)), DefaultRole, OwnerRole)
	slices.Sort(names)
	return slices.Compact(names)
}

// Role returns a role by name. An empty name means the default.
func (c *Config) Role(name string) (Role, error) {
	if name == "" {
		name = DefaultRole
	}
	role, defined := c.Roles[name]
	if !defined && name != DefaultRole && name != OwnerRole {
		return role, Errorf(Forbidden, "There is no role %s", Quote(name)).
			Fix("give --role one of the allowed names, or define it in candor.yaml").Suggest(name, c.RoleNames())
	}
	role.name, role.Probe = name, role.Probe || name == OwnerRole && !defined
	return role, nil
}

func (r Role) rowFilter(entity string) []byte {
	filter, _ := setting(r.RowFilters, entity)
	return filter
}

// means reports whether a name in the configuration is an entity's. Case is
// ignored only if no other entity has that very name, so that a grant can't spread.
func (v *View) means(key, entity string) bool {
	return key == entity || !v.loaded[key] && strings.EqualFold(key, entity)
}

func (v *View) entityConfig(entity string) EntityConfig {
	if conf, exact := v.config.Entities[entity]; exact {
		return conf
	}
	for _, key := range slices.Sorted(maps.Keys(v.config.Entities)) {
		if v.means(key, entity) {
			return v.config.Entities[key]
		}
	}
	return EntityConfig{}
}

// meansField is [View.means] for a field that the entity has had, and that may have other names.
func (s *Snapshot) meansField(key, field string, others []string) bool {
	means := func(name string) bool { return key == name || s.Classes[key] == "" && strings.EqualFold(key, name) }
	return means(field) || slices.ContainsFunc(others, means)
}

// Class returns a field's class: the configured one, else the strictest found.
// The snapshot must be its entity's latest.
func (s *Snapshot) Class(conf EntityConfig, field string) Sensitivity {
	var configured []Sensitivity
	others := s.otherNames(conf, field)
	for key, f := range conf.Fields {
		if f.Sensitivity != "" && s.meansField(key, field, others) {
			configured = append(configured, f.Sensitivity)
		}
	}
	if configured != nil {
		return Strictest(configured...)
	}
	class := cmp.Or(s.Classes[field], Secret) // only damage can have lost it
	for _, name := range others {
		class = Strictest(class, cmp.Or(s.Classes[name], Public))
	}
	return class
}

// sees is the one decision on whether the role sees a field.
func (v *View) sees(latest *Snapshot, conf EntityConfig, field string) bool {
	return v.allows(latest.Class(conf, field), latest.Entity, func(key string) bool {
		return latest.meansField(key, field, latest.otherNames(conf, field))
	})
}

// allows reports whether the role sees something of a class. means tells whether a name in reveal is its own.
func (v *View) allows(class Sensitivity, entity string, means func(key string) bool) bool {
	switch {
	case class == Public || v.role.unbound:
		return true
	case class == Secret:
		return false
	}
	return v.role.name == OwnerRole || slices.ContainsFunc(v.role.Reveal, func(key string) bool {
		n := len(entity)
		return len(key) > n && key[n] == '.' && v.means(key[:n], entity) && means(key[n+1:])
	})
}

// definitions lists an entity's, and marks the named fields whose own class withholds them.
func (v *View) definitions(entity string, conf EntityConfig) []Definition {
	all := conf.definitions()
	for i, d := range all {
		class := cmp.Or(conf.Fields[d.Name].Sensitivity, Public)
		all[i].Withheld = !v.allows(class, entity, func(key string) bool { return strings.EqualFold(key, d.Name) })
	}
	return all
}

// checkSensitivities refuses a class for a field that never was: a misspelt name
// would leave the real field open.
func (c *Config) checkSensitivities(h *History) error {
	for _, entry := range h.Entries {
		conf := c.Entity(entry.Entity)
		for _, key := range slices.Sorted(maps.Keys(conf.Fields)) {
			if !entry.Current() || conf.Fields[key].Sensitivity == "" || conf.Fields[key].Formula.Text != "" {
				continue
			}
			latest, err := h.Manifest(entry)
			if err != nil || latest.Classes[key] != "" {
				continue // a damaged entity serves nothing anyway
			}
			means := func(field string) bool { return latest.meansField(key, field, latest.otherNames(conf, field)) }
			if !slices.ContainsFunc(slices.Collect(maps.Keys(latest.Classes)), means) {
				return badConfig("a sensitivity is set for %s, a field that %s has never had", Quote(key), Quote(entry.Entity)).
					Fix("correct its name or remove it")
			}
		}
	}
	return nil
}
