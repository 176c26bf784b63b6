package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/candor/candor/internal/lazy"
)

// Misnamed describes the limits on access that do nothing because they are set under a near miss of a
// loaded entity's name, or of a field's. It names nothing of an entity that the role does not see.
func (c *Config) Misnamed(h *History, role Role) []string {
	a, seen := audit{View: newView(h, h.Generation, c, Role{unbound: true})}, newView(h, h.Generation, c, role)
	hidden := false
	a.misnamed(func(entity, at, name, meant string) {
		if seen.entries[entity] == nil {
			hidden = true
		} else {
			a.found = append(a.found, misnaming(at, name, meant))
		}
	})
	if hidden {
		a.found = append(a.found, "In candor.yaml, a limit on access seems to be under a misspelt name, where it does nothing; run candor check as a role that sees every entity.")
	}
	return a.found
}

func misnaming(at, name, meant string) string {
	return fmt.Sprintf("In candor.yaml, %s names %s, which is not loaded; if it means %s, correct it. Until then it protects nothing.", at, Quote(name), Quote(meant))
}

// misnamed reports each name, with the entity that is left open. It is silent if that has the same kind of limit under its own name.
func (a *audit) misnamed(report func(entity, at, name, meant string)) {
	loaded, c := a.Names(), a.config
	for _, role := range slices.Sorted(maps.Keys(c.Roles)) {
		r := c.Roles[role]
		for _, name := range slices.Sorted(maps.Keys(r.RowFilters)) {
			if a.loaded[name] {
				continue
			}
			for _, entity := range loaded {
				sees := r.Entities == nil || slices.ContainsFunc(r.Entities, func(key string) bool { return a.means(key, entity) })
				_, exact := r.RowFilters[entity]
				if sees && (exact && strings.EqualFold(name, entity) || r.rowFilter(entity) == nil && nearMiss(name, entity)) {
					report(entity, "roles."+role+".rowFilters", name, entity)
					break
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Entities)) {
		if a.loaded[name] || !c.Entities[name].limitsMoreThan(EntityConfig{}) {
			continue
		}
		for _, entity := range loaded {
			if c.Entities[name].limitsMoreThan(a.entityConfig(entity)) && nearMiss(name, entity) {
				report(entity, "entities", name, entity)
				break
			}
		}
	}
	for _, entity := range loaded {
		a.misnamedFields(entity, report)
	}
}

// misnamedFields finds a class that is set for a field which the entity does not have now, beside a like one that is more open.
func (a *audit) misnamedFields(entity string, report func(entity, at, name, meant string)) {
	conf, entries := a.entityConfig(entity), a.entries[entity]
	for _, name := range slices.Sorted(maps.Keys(conf.Fields)) {
		f := conf.Fields[name]
		if Strictest(f.Sensitivity) == Public || f.Formula.Text != "" {
			continue
		}
		latest, err := a.history.Manifest(entries[len(entries)-1])
		if err != nil {
			return // a damaged entity serves nothing
		}
		if slices.ContainsFunc(latest.Fields, func(s StoredField) bool { return s.Name == name }) {
			continue
		}
		for _, stored := range latest.Fields {
			if conf.Fields[stored.Name].Sensitivity != "" || !nearMiss(name, stored.Name) {
				continue
			}
			if class := latest.Class(conf, stored.Name); Strictest(f.Sensitivity, class) != class {
				report(entity, "entities."+entity+".fields", name, stored.Name)
				break
			}
		}
	}
}

// limitsMoreThan reports whether some limit on access has no counterpart in other.
func (e EntityConfig) limitsMoreThan(other EntityConfig) bool {
	for name, f := range e.Fields {
		if Strictest(f.Sensitivity) != Public && other.Fields[name].Sensitivity == "" {
			return true
		}
	}
	return e.Operators != nil && other.Operators == nil || e.Exclude.Text != "" && other.Exclude.Text == ""
}

var (
	fileEnding = lazy.Regexp(`\.(csv|tsv|json|jsonl|ndjson|parquet|xlsx)$`)
	notDigits  = lazy.Regexp(`\D+`)
)

// nearMiss reports whether a name looks like a slip for another: in case, punctuation or grammatical number, or by a
// letter or two. Names with different numbers in them, such as sales2024 and sales2025, are members of a series.
func nearMiss(name, meant string) bool {
	a, b := bareName(name), bareName(meant)
	for _, pair := range [][2]string{{a, b}, {b, a}} {
		if one, many := pair[0], pair[1]; one != "" && slices.Contains([]string{one, one + "s", one + "es", strings.TrimSuffix(one, "y") + "ies"}, many) {
			return true
		}
	}
	x, y := []rune(a), []rune(b)
	allowed := min(2, max(len(x), len(y))/4)
	if max(len(x)-len(y), len(y)-len(x)) > allowed || levenshtein.ComputeDistance(a, b) > allowed && !swapped(x, y) {
		return false
	}
	ours, theirs := notDigits().ReplaceAllString(a, ""), notDigits().ReplaceAllString(b, "")
	return a != "" && (ours == theirs || ours == "" || theirs == "")
}

func bareName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return r
		}
		return -1
	}, fileEnding().ReplaceAllString(strings.ToLower(name), ""))
}

// swapped reports whether two names differ only in the order of two neighbouring letters.
func swapped(x, y []rune) bool {
	if len(x) != len(y) {
		return false
	}
	for i := 0; i+1 < len(x); i++ {
		if x[i] != y[i] {
			return x[i] == y[i+1] && x[i+1] == y[i] && slices.Equal(x[i+2:], y[i+2:])
		}
	}
	return false
}
