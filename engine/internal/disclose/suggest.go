package disclose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

const (
	maxSuggestions = 5
	// longValue is the most characters of a value that are repeated or compared.
	longValue = 100
	// maxComparisons bounds the pairs of a missing string and a value that are scored, once one string has been.
	maxComparisons = 3_000_000
)

// suggest gives a notice for each missing string. The first few come with values that are like them.
func suggest(v *ir.Value, missing []string, shown int) []step {
	notices := func(searched int, known []string) (steps []step) {
		for i, text := range missing {
			var near []string
			if i < searched {
				near = nearest(catalog.Shorten(text, longValue), known)
			}
			steps = append(steps, notFound(v, text, near))
		}
		return steps
	}
	h := homesOf(v)[0]
	if all := h.listed(); all != nil || shown == 0 {
		return notices(shown, all)
	}
	searched := min(shown, max(1, int(maxComparisons/distinctValues(v))))
	return []step{ask{
		statement: resembling(h, missing[:searched]), lasting: true, otherwise: notices(0, nil),
		then: func(rows [][]catalog.Value) []step { return notices(searched, firstColumn(rows)) },
	}}
}

// distinctValues estimates how many strings a value has. It is 1 if nothing is known.
func distinctValues(v *ir.Value) int64 {
	most := int64(1)
	for _, s := range v.Sources {
		if p := s.Field.Profile; p != nil {
			most = max(most, p.Distinct)
		}
	}
	return most
}

// resembling yields values that are somewhat like any of the given ones.
func resembling(h home, asked []string) ir.Select {
	const candidates = 200
	distinct := &ir.Aggregate{Input: ir.Filtered(h.rows, ir.Test(ir.AtMost, ir.Apply(ir.Length, ir.Integer, h.expr), ir.Int(longValue)))}
	value, values := distinct.Group("value", h.expr)[0], ir.Builder{Node: distinct}
	folded := values.Column("folded", funcs.Caseless(value))
	var scores []ir.Expr
	for _, text := range asked {
		wanted := literal.Text(funcs.CaselessText(catalog.Shorten(text, longValue)))
		holds := ir.Choose(ir.Test(ir.Contains, folded, wanted), ir.Const{Text: "0.9", Of: ir.Float})
		scores = append(scores, ir.Apply(ir.Similarity, ir.Float, folded, wanted), holds)
	}
	best := &ir.Sort{Input: values.Node, By: []ir.SortKey{{Expr: ir.Apply(ir.Greatest, ir.Float, scores...), Descending: true}, {Expr: value}}}
	return ir.Select{From: best, Values: []ir.Expr{value}, Limit: int64(candidates * len(asked))}
}

// notFound takes a nil near to mean that there was no search, and an empty one that it found nothing.
func notFound(v *ir.Value, value string, near []string) say {
	value = catalog.Shorten(value, longValue)
	fact := "%s is never %s"
	if slices.ContainsFunc(v.Sources, func(s ir.Source) bool { return s.Entity.RowFilter != nil }) {
		fact += " in the rows that this role may see"
	} else if slices.ContainsFunc(v.Sources, func(s ir.Source) bool { return s.Entity.Exclude != "" }) {
		fact += " in the rows that candor.yaml does not exclude"
	}
	parts := message.Fact(fact, catalog.Quote(v.Label), catalog.Quote(value))
	switch {
	case len(near) > 0:
		parts = parts.Fix("matching is exact, so %s", message.UseSuggestion)
	case plain(value) == "null":
		parts = parts.Fix("for missing values, use %s", message.NullTest(v.Label))
	case near == nil:
		parts = parts.Fix("similar values were not looked for, as that would take too long, so search for it before concluding that there are none")
	default:
		parts = parts.Fix("see what it does hold with %s before concluding that there are none", message.Describe)
	}
	return say{Code: result.ValueNotFound, Field: v.Label, Value: &value, DidYouMean: near, Parts: parts}
}

func plain(text string) string { return funcs.CaselessText(strings.TrimSpace(text)) }

// nearest returns the few values that could have been meant, best first.
func nearest(value string, known []string) []string {
	asked, distance := plain(value), map[string]int{}
	near := []string{}
	for _, candidate := range known {
		have := plain(candidate)
		edits := levenshtein.ComputeDistance(asked, have)
		if min(len(asked), len(have)) > 2 && (strings.Contains(have, asked) || strings.HasPrefix(asked, have)) {
			edits = min(edits, 2)
		} else if edits > (len(asked)+2)/3 {
			continue
		}
		near, distance[candidate] = append(near, candidate), edits
	}
	slices.SortFunc(near, func(a, b string) int { return cmp.Or(distance[a]-distance[b], cmp.Compare(a, b)) })
	if len(near) > 1 && distance[near[0]] == 0 { // the rest would only distract
		near = slices.DeleteFunc(near, func(candidate string) bool { return distance[candidate] > 0 })
	}
	return near[:min(len(near), maxSuggestions)]
}
