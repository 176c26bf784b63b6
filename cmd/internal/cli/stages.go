package cli

import (
	"slices"
	"strings"

	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
)

// sources lists the entities and results that a request and its entries read or join.
func sources(s query.Selection) []string {
	names := []string{s.Entity}
	for _, join := range s.Joins {
		names = append(names, join.To)
	}
	for _, entry := range s.With {
		names = slices.Concat(names, entry.Union, sources(entry.Selection))
	}
	return names
}

// syntaxOf knows the names that a request's entity may have. A named result has
// no description, so those are all that the entries give, and all that they read.
func syntaxOf(e *engine.Engine, s query.Selection) syntax {
	if !slices.ContainsFunc(s.With, func(entry query.Entry) bool { return strings.EqualFold(entry.As, s.Entity) }) {
		return syntaxFor(e, s.Entity)
	}
	var names []string
	for _, entity := range sources(s) {
		names = append(names, syntaxFor(e, entity).fields...)
	}
	for _, entry := range s.With {
		names = append(names, namesGiven(entry)...)
	}
	return syntax{fields: names}
}

// namesGiven lists the names that an entry gives to values.
func namesGiven(entry query.Entry) []string {
	names := []string{entry.Label, entry.Unpivot.Name, entry.Unpivot.Value}
	for _, rollup := range entry.Rollups {
		names = append(names, rollup.As)
	}
	for _, value := range entry.Compute {
		names = append(names, value.As)
	}
	for _, key := range entry.GroupBy {
		names = append(names, key.As)
	}
	for _, measure := range entry.Measures {
		names = append(names, measure.As)
	}
	for _, value := range entry.Derive {
		names = append(names, value.As)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
