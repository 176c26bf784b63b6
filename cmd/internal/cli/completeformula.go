package cli

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/candor/candor/engine"
)

// midText is for a value that goes on after a name.
const midText = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace

// vocabulary is what a flag's value may hold, given the rest of the command line.
type vocabulary struct {
	engine.Names
	readable []string
	// keys and results are the names that other flags give to keys, and to values of groups.
	keys, results []string
}

// namesOf looks up another entity or view.
type namesOf func(entity string) engine.Names

// completing adapts a function that offers names.
func (a *app) completing(offers func(v vocabulary, typed string, of namesOf) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		e, err := a.open()
		if err != nil {
			return nil, midText
		}
		defer e.Close()
		if len(args) == 0 {
			return nil, midText
		}
		of := func(entity string) engine.Names { return e.NamesIn(cmd.Context(), entity) }
		v := vocabulary{Names: of(args[0]), readable: e.ViewNames(cmd.Context()), keys: namedBy(cmd, "by"), results: namedBy(cmd, "measure", "derive")}
		if view, err := e.View(); err == nil {
			v.readable = slices.Concat(view.Names(), v.readable)
		}
		v.Fields = slices.Concat(v.Fields, v.Filters, namedBy(cmd, "rollup", "compute"), v.Paths)
		joins, _ := cmd.Flags().GetStringArray("join") // a command without the flag has none
		for _, text := range joins {
			if join, err := readJoin(text); err == nil {
				as := cmp.Or(join.As, join.To)
				v.Fields, v.ToMany = append(v.Fields, prefixed(as+".", of(join.To).Fields)...), append(v.ToMany, as)
			}
		}
		found := offers(v, typed, of)
		slices.Sort(found)
		return slices.Compact(found), midText
	}
}

// namedBy returns the names that some flags give with NAME=.
func namedBy(cmd *cobra.Command, flags ...string) (names []string) {
	for _, flag := range flags {
		texts, _ := cmd.Flags().GetStringArray(flag) // a command without the flag has none
		for _, entry := range splitFormulas(strings.Join(texts, ",")) {
			if found := naming.FindStringSubmatch(entry); found != nil {
				names = append(names, found[1])
			}
		}
	}
	return names
}

func prefixed(prefix string, names []string) (all []string) {
	for _, name := range names {
		all = append(all, prefix+name)
	}
	return all
}

// inList offers names for the end of a short form: after a comma, a colon, a minus or a clause's word.
func inList(typed string, names []string) []string {
	return offer(listStart.FindString(typed), typed, names)
}

var (
	listStart = regexp.MustCompile(`^(.*([,:=]\s*|(^|\s)(by|per|except)\s+))?-?`)
	// lastName matches a name or a path that is being typed, which may end within brackets.
	lastName  = regexp.MustCompile(`([\pL\pN_.]|\[[^][]*\]\.)*(\[[^][]*)?$`)
	plainPath = regexp.MustCompile(`^[\pL_][\pL\pN_]*(\.[\pL_][\pL\pN_]*)*$`)
	afterIn   = regexp.MustCompile(`(?i)\sin\s+$`)
)

// inFormula offers names and functions for the end of a formula, and nothing within its text.
func (v vocabulary) inFormula(typed string, names []string, of namesOf) []string {
	before := strings.TrimSuffix(typed, lastName.FindString(typed))
	if strings.Count(before, "'")%2 == 1 {
		return nil
	}
	if afterIn.MatchString(before) {
		if entity, _, chosen := strings.Cut(typed[len(before):], "."); chosen {
			return offer(before+entity+".", typed, v.inBrackets(of(bare(entity)).Fields))
		}
		return offer(before, typed, suffixed(v.inBrackets(v.readable), "."))
	}
	return offer(before, typed, slices.Concat(v.inBrackets(names), suffixed(v.Functions, "(")))
}

// inBrackets spells names as a formula must.
func (v vocabulary) inBrackets(names []string) (all []string) {
	for _, name := range names {
		step, field, _ := strings.Cut(name, ".")
		switch {
		case plainPath.MatchString(name):
			all = append(all, name)
		case slices.Contains(v.Paths, name) && plainPath.MatchString(step):
			all = append(all, step+".["+field+"]")
		default:
			all = append(all, "["+name+"]")
		}
	}
	return all
}

func suffixed(names []string, suffix string) (all []string) {
	for _, name := range names {
		all = append(all, name+suffix)
	}
	return all
}

// shortOrFormula offers what either reading of a flag could go on with. forms start a short form, as month: does.
func (v vocabulary) shortOrFormula(typed string, names, forms []string, of namesOf) []string {
	if shortForm.MatchString(typed[strings.LastIndex(typed, ",")+1:]) {
		return inList(typed, v.Fields)
	}
	if strings.ContainsAny(typed, "(['") {
		return v.inFormula(typed, names, of)
	}
	if short := inList(typed, slices.Concat(names, forms)); short != nil {
		return append(short, inList(typed, suffixed(v.Functions, "("))...)
	}
	return v.inFormula(typed, names, of)
}
