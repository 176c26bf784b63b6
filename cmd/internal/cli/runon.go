package cli

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
)

// All that follows a condition's operator is its value. These find a value that is really more conditions.

var (
	// quotedValue starts where a value can, so that an apostrophe opens none.
	quotedValue = regexp.MustCompile(`(^|[\s,(=<>~])("[^"]*"|'[^']*')`)
	joiner      = regexp.MustCompile(`(?i)(\s(and|or)\s|&&|\|\||\s[&|]\s|[,;])[\s(]*(not\s[\s(]*)?`)
	// comparedTerm matches a word, a path, a name in brackets or a call, and then a sign of comparison.
	comparedTerm = regexp.MustCompile(`^(\pL[\pL\pN_.]*(\(.*\))?|\[[^]]+\])\s*([!^$]=|!~|[=<>~])\s*\S`)
)

// runOn returns the value of a condition, if more conditions stand in it. Those must
// start with a known name, unless an and or an or and a sign leave no doubt.
func (s syntax) runOn(text string) (value string, found bool) {
	at := s.operatorIn(text)
	if at == nil {
		return "", false
	}
	value = strings.TrimSpace(text[at[1]:])
	unquoted := quotedValue.ReplaceAllString(value, "${1}_")
	for _, join := range joiner.FindAllStringIndex(unquoted, -1) {
		rest, listed := strings.TrimRight(unquoted[join[1]:], ") "), strings.ContainsAny(unquoted[join[0]:join[0]+1], ",;")
		next := s.operatorIn(rest)
		if next != nil && s.known(bare(rest[:next[0]])) || !listed && (among(s.filters, rest) || comparedTerm.MatchString(rest)) {
			return value, true
		}
	}
	return "", false
}

// doubts warns of each condition of a flag that runs on. more are names beside the entity's own.
func (s syntax) doubts(flag string, conditions, more []string, remedy string) (warnings []string) {
	s.fields = slices.Concat(s.fields, more)
	for _, text := range conditions {
		if value, found := s.runOn(text); found && !among(s.filters, text) {
			warnings = append(warnings, fmt.Sprintf("%s took all of %s as one value; for several conditions, %s. If it is one value, put it in quotes of its own.", flag, catalog.Quote(value), remedy))
		}
	}
	return warnings
}

// doubtWhere looks for conditions that run on, into any field, path or name of the request.
func (a *app) doubtWhere(ctx context.Context, e *engine.Engine, words syntax, where []string, s query.Selection) {
	if !slices.ContainsFunc(where, joiner.MatchString) {
		return
	}
	more := slices.Concat(e.NamesIn(ctx, s.Entity).Paths, namesGiven(query.Entry{Groups: query.Groups{Selection: s}}))
	a.typed.doubts = append(a.typed.doubts, words.doubts("--where", where, more, "repeat --where, or write a formula with --filter")...)
}

// doubtHaving does so for those of --having that were not read as formulas.
func (a *app) doubtHaving(words syntax, having []string, req query.Groups) {
	var short []string
	for i, text := range having {
		if req.Having[i].Formula == "" {
			short = append(short, text)
		}
	}
	more := append(namesGiven(query.Entry{Groups: req}), "count")
	a.typed.doubts = append(a.typed.doubts, words.doubts("--having", short, more, "repeat --having, or give it a formula as for --filter, in parentheses")...)
}
