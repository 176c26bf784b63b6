package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

// titleOf names a result by its columns.
func titleOf(req query.Paged, p *result.Page) string {
	groups, grouped := req.(query.Groups)
	switch {
	case p.Changes != nil:
		return "Changes to " + p.Entity
	case !grouped || len(groups.GroupBy) == 0:
		return render.Subject(p.Entity)
	}
	var keys []string
	for _, key := range groups.GroupBy {
		keys = append(keys, cmp.Or(key.As, key.Field, key.Formula))
	}
	return render.Subject(p.Entity) + " by " + strings.Join(keys, " and ")
}

// scopeOf words what narrowed a request's rows and groups.
func scopeOf(req query.Groups) (said []string) {
	if !req.Filter.IsZero() {
		said = append(said, "Where "+condition(req.Filter))
	}
	if having := (query.Filter{All: req.Having}); !having.IsZero() {
		said = append(said, "Only groups where "+condition(having))
	}
	if top := req.TopPer; top.By != "" {
		text := fmt.Sprintf("Only the first %s by %s", render.Count(int64(max(top.N, 1)), "row"), top.By)
		if len(top.Per) > 0 {
			text += " for each " + strings.Join(top.Per, " and ")
		}
		said = append(said, text)
	}
	for i, text := range said {
		said[i] = render.Safe(text)
	}
	return said
}

var operatorWords = map[query.Operator]string{
	"eq": "=", "ne": "≠", "lt": "<", "lte": "≤", "gt": ">", "gte": "≥", "in": "is one of", "notIn": "is none of", "between": "is between",
	"notContains": "does not contain", "startsWith": "starts with", "endsWith": "ends with", "like": "is like", "notLike": "is not like",
	"isNull": "is null", "isNotNull": "is not null",
}

func condition(f query.Filter) string {
	if f.Formula != "" {
		return f.Formula
	}
	if !f.IsCondition() {
		if len(f.Any) > 0 {
			return joined(f.Any, " or ")
		}
		return joined(f.All, " and ")
	}
	operand, separator := cmp.Or(f.OtherField, f.Value.Text()), ", "
	if f.Operator == "between" {
		separator = " and "
	}
	if len(f.Values) > 0 {
		shown, count := result.Bounded(f.Values)
		var texts []string
		for _, value := range shown {
			texts = append(texts, value.Text())
		}
		if operand = strings.Join(texts, separator); count > 0 {
			operand += fmt.Sprintf(" and %d more", count-len(shown))
		}
	}
	return strings.TrimSpace(f.Field + " " + cmp.Or(operatorWords[f.Operator], string(f.Operator)) + " " + operand)
}

func joined(filters []query.Filter, word string) string {
	filters = slices.DeleteFunc(slices.Clone(filters), query.Filter.IsZero)
	var terms []string
	for _, f := range filters {
		text := condition(f)
		if len(filters) > 1 && (len(f.All)+len(f.Any) > 1 || strings.Contains(strings.ToLower(text), " or ")) {
			text = "(" + text + ")"
		}
		terms = append(terms, text)
	}
	return strings.Join(terms, word)
}

// formulasOf says how each value that a request names is worked out, unless that is among the definitions.
func formulasOf(req query.Groups, defined map[string]string) (formulas []definition) {
	add := func(name, text string, where []query.Filter) {
		if filter := (query.Filter{All: where}); !filter.IsZero() {
			text += " where " + condition(filter)
		}
		if name != "" && text != "" && name != text && defined[name] == "" {
			formulas = append(formulas, definition{render.Safe(name), render.Safe(text)})
		}
	}
	for _, c := range req.Compute {
		add(c.As, derived(c.Derive), c.Where)
	}
	for _, key := range req.GroupBy {
		add(key.As, cmp.Or(key.Formula, called(key.Grain, key.Field)), nil)
	}
	for _, m := range req.Measures {
		name := m.As
		if name == "" && len(m.Where) > 0 {
			name = called(m.Function, m.Field)
		}
		add(name, cmp.Or(m.Formula, called(m.Function, m.Field, m.Fraction.Text())), m.Where)
	}
	for _, d := range req.Derive {
		add(d.As, derived(d), nil)
	}
	return formulas
}

func derived(d query.Derive) string {
	var args []string
	for _, arg := range d.Args {
		args = append(args, cmp.Or(arg.Name, arg.Value.Text()))
	}
	text := cmp.Or(d.Formula, called(d.Op, args...))
	if len(d.Per) > 0 {
		text += " per " + strings.Join(d.Per, ", ")
	}
	return text
}

func called(op query.Op, args ...string) string {
	text := strings.Join(slices.DeleteFunc(args, func(arg string) bool { return arg == "" }), ", ")
	if op == "" {
		return text
	}
	return string(op) + "(" + text + ")"
}
