package cli

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine/query"
)

// What each flag of a question offers. See [app.completing].

func offerFields(v vocabulary, typed string, _ namesOf) []string { return inList(typed, v.Fields) }

// offerWhere offers a field, and nothing for its value.
func offerWhere(v vocabulary, typed string, _ namesOf) []string { return offer("", typed, v.Fields) }

func offerSort(v vocabulary, typed string, _ namesOf) []string {
	return inList(typed, slices.Concat(v.Measures, v.keys, v.results, v.Fields))
}

func offerFormula(v vocabulary, typed string, of namesOf) []string {
	return v.inFormula(typed, slices.Concat(v.Fields, v.Measures), of)
}

func offerKey(v vocabulary, typed string, of namesOf) []string {
	return v.shortOrFormula(typed, slices.Concat(v.keys, v.Fields), shortForms(query.Grains()), of)
}

func offerMeasure(v vocabulary, typed string, of namesOf) []string {
	return v.shortOrFormula(typed, slices.Concat(v.Measures, v.results, v.Fields), append(shortForms(query.Functions()), "count"), of)
}

// offerOfGroups is for --derive and --having.
func offerOfGroups(v vocabulary, typed string, of namesOf) []string {
	v.Fields = slices.Concat(v.Measures, v.keys, v.results, []string{"count"}, v.Fields)
	return v.shortOrFormula(typed, v.Fields, nil, of)
}

func shortForms(ops []query.Op) (forms []string) {
	for _, op := range ops {
		forms = append(forms, string(op)+":")
	}
	return forms
}

func offerUnion(v vocabulary, typed string, _ namesOf) []string { return inList(typed, v.readable) }

func offerExpand(v vocabulary, typed string, of namesOf) []string {
	return v.shortOrFormula(typed, slices.Concat(v.ToMany, v.Fields), nil, of)
}

var afterOf = regexp.MustCompile(`^.*\sof\s+`)

func offerRollup(v vocabulary, typed string, of namesOf) []string {
	if before := afterOf.FindString(typed); before != "" {
		return offer(before, typed, v.ToMany)
	}
	return v.inFormula(typed, v.ToManyFields, of)
}

var (
	joinedEntity = regexp.MustCompile(`^(?:\w+\s*=\s*)?(\S+)\s`)
	theirKey     = regexp.MustCompile(`=\s*[^\s,=]*$`)
)

func offerJoin(v vocabulary, typed string, of namesOf) []string {
	found := joinedEntity.FindStringSubmatch(typed)
	if found == nil {
		return inList(typed, v.readable)
	}
	if theirKey.MatchString(typed) && !strings.Contains(typed, " where ") {
		return v.inFormula(typed, of(bare(found[1])).Fields, of)
	}
	return v.inFormula(typed, v.Fields, of)
}

// completeFields is for a flag that lists fields.
func (a *app) completeFields(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return a.completing(offerFields)(cmd, args, typed)
}
