package engine

import (
	"maps"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
)

// checkOperators completes the check of a configuration: the operator table is
// above package catalog.
func checkOperators(config *catalog.Config) error {
	for _, entity := range slices.Sorted(maps.Keys(config.Entities)) {
		for _, name := range config.Entities[entity].Operators {
			if _, known := query.Operator(name).Spec(); !known {
				return catalog.Errorf(catalog.BadConfig, "In candor.yaml, an entity's operators include %s", catalog.Quote(name)).
					Fix("use only the allowed ones").
					Suggest(name, query.OperatorNames(nil, catalog.Kinds()...))
			}
		}
	}
	return nil
}

// checkRowFilters refuses a row filter that is no filter: taken as absent, it would open every row.
func checkRowFilters(config *catalog.Config) error {
	for _, role := range config.RoleNames() {
		filters := config.Roles[role].RowFilters
		for _, entity := range slices.Sorted(maps.Keys(filters)) {
			if filter, err := query.Decode[query.Filter](filters[entity]); err != nil || !wellFormed(filter) {
				return catalog.Errorf(catalog.BadConfig, "In candor.yaml, a row filter of the role %s is empty, has an unknown key or operator, or has a formula that does not parse", catalog.Quote(role)).
					Fix("write it as a formula, such as region = 'EU'. Nothing is served until it is mended")
			}
		}
	}
	return nil
}

func wellFormed(f query.Filter) bool {
	if f.Formula != "" {
		_, err := formula.Parse(f.Formula, "")
		return err == nil
	}
	if _, known := f.Operator.Spec(); f.IsCondition() {
		return known
	}
	return !f.IsZero() && !slices.ContainsFunc(slices.Concat(f.All, f.Any), func(inner query.Filter) bool { return !wellFormed(inner) })
}

// checkExcludes refuses an exclude that does not parse. The cause is left out, as it could quote what a role may not see.
func checkExcludes(config *catalog.Config) error {
	for _, entity := range slices.Sorted(maps.Keys(config.Entities)) {
		text := config.Entities[entity].Exclude.Text
		if _, err := formula.Parse(text, ""); text != "" && err != nil {
			return catalog.Errorf(catalog.BadConfig, "In candor.yaml, the exclude on line %d does not parse at position %d", config.Entities[entity].Exclude.Line, catalog.AsError(err).Position).
				Fix("write it as a formula, such as country = 'World'. Nothing is served until it is mended")
		}
	}
	return nil
}
