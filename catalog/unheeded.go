package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Unheeded describes the settings that have no effect on what is loaded, and so are
// probably slips. They are no error, because a setting may come before its data.
func (c *Config) Unheeded(h *History) []string {
	a := audit{View: newView(h, h.Generation, c, Role{unbound: true}), misspelt: map[[2]string]bool{}}
	a.misnamed(func(_, at, name, meant string) {
		a.found, a.misspelt[[2]string{at, name}] = append(a.found, misnaming(at, name, meant)), true
	})
	for _, name := range slices.Sorted(maps.Keys(c.Entities)) {
		a.entitySettings("entities."+name, a.named("entities", name), c.Entities[name])
	}
	for _, name := range slices.Sorted(maps.Keys(c.Views)) {
		if a.SavedView(name) == "" {
			a.report("views."+name, "has the name of an entity, so it is not used; rename it")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Roles)) {
		a.roleSettings("roles."+name, c.Roles[name])
	}
	return a.found
}

type audit struct {
	*View
	found []string
	// misspelt holds the place and the name of each limit on access that has been reported.
	misspelt map[[2]string]bool
}

func (a *audit) report(at, format string, args ...any) {
	a.found = append(a.found, fmt.Sprintf("In candor.yaml, %s %s.", at, fmt.Sprintf(format, args...)))
}

// named returns the entity that a setting names, or nil. One that is not loaded is reported only if it looks misspelt.
func (a *audit) named(at, name string) *Entity {
	e, err := a.Entity(name)
	if err != nil && AsError(err).Code == UnknownEntity && !a.misspelt[[2]string{at, name}] {
		for _, loaded := range a.Names() {
			_, configured := setting(a.config.Entities, loaded)
			if nearMiss(name, loaded) && (at != "entities" || !configured) {
				a.report(at, "names %s, which is not loaded; if it means %s, correct it", Quote(name), Quote(loaded))
				break
			}
		}
	}
	return e
}

func (a *audit) fields(at string, e *Entity, names ...string) (found bool) {
	for _, name := range names {
		if _, err := e.Field(name); err != nil {
			a.report(at, "names %s, which is no field of %s; correct or remove it", Quote(name), Quote(e.Name))
			return false
		}
	}
	return true
}

func (a *audit) entitySettings(at string, e *Entity, conf EntityConfig) {
	if e == nil {
		return
	}
	if key, checked := e.Key(); len(conf.Key) > 0 && a.fields(at+".key", e, conf.Key...) && key == nil && checked {
		a.report(at+".key", "does not identify each row, as it repeats or is null; mend the data or the key")
	}
	if conf.TimeField != "" && a.fields(at+".timeField", e, conf.TimeField) && e.TimeField == nil {
		a.report(at+".timeField", "is not a date or a timestamp; name another field, or load it with --type")
	}
	a.meaning(at, e, conf)
	for _, name := range slices.Sorted(maps.Keys(conf.Relationships)) {
		at, r := at+".relationships."+name, conf.Relationships[name]
		if to := a.named(at, r.To); to != nil {
			own, theirs := r.Fields()
			_ = a.fields(at, e, own...) && a.fields(at, to, theirs...)
		}
	}
}

func (a *audit) meaning(at string, e *Entity, conf EntityConfig) {
	stored := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return e.Definition(name) != nil })
	}
	for _, c := range conf.Caveats {
		a.fields(at+".caveats", e, stored(c.Fields)...)
	}
	for _, name := range slices.Sorted(maps.Keys(conf.Fields)) {
		f, here := conf.Fields[name], at+".fields."+name
		if f.Formula.Text == "" && (f.Name != "" || f.Nulls != nil || f.Recode != nil || f.amount() != Amount{}) && !a.fields(at+".fields", e, name) {
			continue
		}
		if field, err := e.Field(name); err == nil && f.Name != "" && field.Name != f.Name {
			a.report(here+".name", "is that of another field of %s, so it is not used; choose another", Quote(e.Name))
		}
		if f.UnitField != "" {
			a.fields(here+".unitField", e, f.UnitField)
		}
		if f.Additive != nil {
			a.fields(here+".additive", e, f.Additive.Across...)
		}
	}
}

func (a *audit) roleSettings(at string, role Role) {
	for _, name := range role.Entities {
		a.named(at+".entities", name)
	}
	for _, name := range slices.Sorted(maps.Keys(role.RowFilters)) {
		a.named(at+".rowFilters", name)
	}
	for _, key := range role.Reveal {
		names := a.Names()
		i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(strings.ToLower(key), strings.ToLower(name)+".") })
		entity, field, dotted := strings.Cut(key, ".")
		if i >= 0 && len(key) > len(names[i]) {
			entity, field = names[i], key[len(names[i])+1:]
		}
		if !dotted {
			a.report(at+".reveal", "names %s with no entity; write entity.field", Quote(key))
		} else if e := a.named(at+".reveal", entity); e != nil {
			_ = e.Definition(field) != nil || a.fields(at+".reveal", e, field)
		}
	}
}
