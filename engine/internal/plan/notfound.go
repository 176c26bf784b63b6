package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

const (
	maxSuggestions = 5
	// longValue is the most characters of a value that are repeated or compared.
	longValue = 100
)

// valuesNotFound reports the strings that a request tests for and that never occur.
func (d *Disclosure) valuesNotFound() {
	s := d.plan.selection
	var tested []*operand
	asked := map[*operand][]span{}
	for _, at := range s.sites {
		for _, c := range at.test.conditions() {
			if op := cmp.Or(c.spec.Negates, c.spec.Name); op != query.In && op != query.Eq || c.other != nil || c.field.kind() != catalog.String {
				continue
			}
			if c.spec.Negates == "" && len(c.values) == 1 && d.Population.MatchedRows > 0 && s.filter.requires(c) {
				continue // some row has just been found with it
			}
			if asked[c.field] == nil {
				tested = append(tested, c.field)
			}
			asked[c.field] = append(asked[c.field], c.values...)
		}
	}
	reported := 0
	for _, o := range tested {
		missing, known := d.missing(o, asked[o])
		if shown := min(len(missing), catalog.ListLimit-reported); shown > 0 && known == nil {
			known = d.resembling(o, missing[:shown])
		}
		for _, value := range missing {
			n := result.Notice{Code: result.ValueNotFound} // past the limit it is only counted
			if reported++; reported <= catalog.ListLimit {
				n = valueNotFound(s.nameOf(o), value, known)
			}
			d.Notices = append(d.Notices, n)
		}
	}
}

// requires reports whether no row can pass without passing a condition.
func (p *predicate) requires(c *condition) bool {
	return p != nil && (p.condition == c || (!p.any || len(p.terms) == 1) && slices.ContainsFunc(p.terms, func(term *predicate) bool { return term.requires(c) }))
}

// missing returns the values that never occur, and all that do if the profile lists them.
func (d *Disclosure) missing(o *operand, asked []span) (missing, all []string) {
	found := map[string]bool{}
	complete := o.field != nil && o.field.Profile != nil && o.field.Profile.Complete()
	if complete {
		all = []string{}
		for _, top := range o.field.Profile.Top {
			all, found[top.Value] = append(all, top.Value), true
		}
	} else {
		distinct := &Aggregate{Input: filtered(o.over(), d.plan.selection.among(o.expr, asked))}
		values := distinct.group("value", o.expr)
		statement := Select{From: distinct, Values: values}
		if len(asked) == 1 { // one row is proof enough
			statement = Select{From: distinct.Input, Values: []Expr{o.expr}, Limit: 1}
		}
		for _, row := range d.rows(d.prober.Recall, statement) {
			found[row[0].Text] = true
		}
	}
	for _, value := range asked {
		if text := value.first.value.Text; !found[text] {
			missing, found[text] = append(missing, text), true
		}
	}
	return missing, all
}

// resembling returns values of an operand that are somewhat like any of the given ones.
func (d *Disclosure) resembling(o *operand, asked []string) (like []string) {
	const candidates = 200
	distinct := &Aggregate{Input: filtered(o.over(), test(AtMost, call(Length, integer, o.expr), Int(longValue)))}
	f, value := frame{node: distinct}, distinct.group("value", o.expr)[0]
	lower, scores := f.column("lower", call(Lower, text, value)), []Expr{}
	for _, a := range asked {
		wanted := call(Lower, text, Const{Text: catalog.Shorten(a, longValue), Of: text})
		scores = append(scores, call(Similarity, float, lower, wanted), choose(test(Contains, lower, wanted), Const{Text: "0.9", Of: float}))
	}
	best := &Sort{Input: f.node, By: []SortKey{{Expr: call(Greatest, float, scores...), Descending: true}, {Expr: value}}}
	for _, row := range d.rows(d.prober.Recall, Select{From: best, Values: []Expr{value}, Limit: candidates}) {
		like = append(like, row[0].Text)
	}
	return like
}

func valueNotFound(field, value string, known []string) result.Notice {
	value = catalog.Shorten(value, longValue)
	asked, distance := strings.ToLower(strings.TrimSpace(value)), map[string]int{}
	near := []string{}
	for _, candidate := range known {
		lower := strings.ToLower(strings.TrimSpace(candidate))
		edits := levenshtein.ComputeDistance(asked, lower)
		if min(len(asked), len(lower)) > 2 && (strings.Contains(lower, asked) || strings.HasPrefix(asked, lower)) {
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
	advice := "see what it does hold with describe_entity before concluding that there are none"
	if asked == "null" && len(near) == 0 {
		advice = "for missing values, use isNull or isNotNull"
	} else if len(near) > 0 {
		advice = "matching is exact, so ask again with a value from didYouMean if one was meant"
	}
	return result.Notice{
		Code: result.ValueNotFound, Field: field, Value: &value, DidYouMean: near[:min(len(near), maxSuggestions)],
		Message: fmt.Sprintf("%s is never %s; %s.", catalog.Quote(field), catalog.Quote(value), advice),
	}
}
