package cli

import (
	"regexp"
	"slices"
	"strings"

	"github.com/candor/candor/engine/query"
)

// readings are the two ways to read a flag's text as entries of a request, and the way to try them.
type readings[T any] struct {
	// short returns nil for a text that has no short form.
	short   func(text string) []T
	formula func(text string) T
	binds   func(entries []T) bool
}

// one reads a text in its short form if that binds. If neither reading does, the one that it looks like gives the error.
func (r readings[T]) one(text string) []T {
	short, formula := r.short(text), []T{r.formula(text)}
	switch {
	case strings.TrimSpace(text) == "", shortForm.MatchString(text), short != nil && r.binds(short):
		return short
	case short == nil, formulaSigns.MatchString(text), strings.ContainsAny(text, "<>"), r.binds(formula):
		return formula
	}
	return short
}

// edges starts a key whose commas part no entries.
var edges = regexp.MustCompile(`^([^=:]*=)?[-\d.,]+:`)

// list reads a text that may hold several entries, some short and some formulas.
func (r readings[T]) list(text string) []T {
	entries := splitFormulas(text)
	if len(entries) == 1 {
		return r.one(text)
	}
	if short := r.short(text); edges.MatchString(text) || short != nil && r.binds(short) {
		return short
	}
	var all []T
	after := r
	after.binds = func(more []T) bool { return r.binds(slices.Concat(all, more)) }
	for _, entry := range entries {
		all = append(all, after.one(entry)...)
	}
	return all
}

func (r reader) keys(sofar query.Groups) readings[query.Group] {
	return readings[query.Group]{
		short: func(text string) []query.Group {
			keys := r.groups([]string{text})
			// total>=cost is not cost under the name total>.
			if slices.ContainsFunc(keys, func(key query.Group) bool { return strings.ContainsAny(key.As, "<>!") }) && !shortForm.MatchString(text) {
				return nil
			}
			return keys
		},
		formula: func(text string) (key query.Group) {
			key.As, key.Formula = r.named(text)
			return key
		},
		binds: func(keys []query.Group) bool {
			trial := sofar
			trial.GroupBy = slices.Concat(sofar.GroupBy, keys)
			return r.binds(trial, "groupBy")
		},
	}
}

func (r reader) measuresOf(sofar query.Groups) readings[query.Measure] {
	return readings[query.Measure]{
		short: func(text string) []query.Measure {
			if as, how, what := (syntax{}).parts(text); how == "" && among(r.defined, what) { // it goes before a function of that name
				return []query.Measure{{As: as, Formula: asFormula(what)}}
			}
			measures := r.measures([]string{text})
			// A lone word that names no function is better told the fields and the measures.
			if m := measures; len(m) == 1 && m[0].Field == "" && !slices.Contains(query.Functions(), m[0].Function) && (r.defined != nil || r.known(string(m[0].Function))) {
				return nil
			}
			return measures
		},
		formula: func(text string) (m query.Measure) {
			m.As, m.Formula = r.named(text)
			return m
		},
		binds: func(measures []query.Measure) bool {
			trial := sofar
			trial.Measures = slices.Concat(sofar.Measures, measures)
			return r.binds(trial, "measures")
		},
	}
}

func (r reader) derived(sofar query.Groups, per []string) readings[query.Derive] {
	return readings[query.Derive]{
		short: func(text string) []query.Derive { return derives([]string{text}, per) },
		formula: func(text string) (d query.Derive) {
			d.As, d.Formula = r.named(text)
			return d
		},
		binds: func(derived []query.Derive) bool {
			trial := sofar
			trial.Derive = slices.Concat(sofar.Derive, derived)
			return r.binds(trial, "derive")
		},
	}
}

func (r reader) having(sofar query.Groups, text string) (query.Filter, error) {
	binds := func(test query.Filter) bool {
		sofar.Having = []query.Filter{test}
		return r.binds(sofar, "having")
	}
	short, err := r.condition(text)
	if err == nil && binds(short) {
		return short, nil
	}
	if formula := (query.Filter{Formula: text}); text != "" && (formulaSigns.MatchString(text) || binds(formula)) {
		return formula, nil
	}
	return short, err
}
