package engine

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// condition returns a term with no kind if it finds nothing to test.
func (g *generator) condition(s scope, depth int) term {
	switch {
	case depth >= 0 && g.chance(20):
		return asCondition(g.condition(s, depth-1), oneOf(g, " and ", " or "), g.condition(s, depth-1))
	case g.chance(15):
		return asCondition("not ", g.condition(s, depth))
	case g.chance(12):
		if flag := g.term(s, wish{accepts: is(catalog.Boolean), varies: true}, depth); flag.kind != "" {
			return flag
		}
	}
	return g.comparison(s, depth)
}

// asCondition joins words and terms.
func asCondition(parts ...any) term {
	joined := term{name: name{kind: catalog.Boolean}}
	for _, part := range parts {
		t, isTerm := part.(term)
		if isTerm && t.kind == "" {
			return term{}
		}
		joined.text, joined.varies = joined.text+t.text+asText(part), joined.varies || t.varies
	}
	joined.text = "(" + joined.text + ")"
	return joined
}

var operatorWords = map[query.Operator][]string{
	query.Eq: {" = ", " == "}, query.Ne: {" != ", " <> "}, query.Lt: {" < "}, query.Lte: {" <= "}, query.Gt: {" > "}, query.Gte: {" >= "},
	query.In: {" in "}, query.NotIn: {" not in "}, query.Between: {" between ", " not between "},
	query.Like: {" like "}, query.NotLike: {" not like "}, query.IsNull: {" is null"}, query.IsNotNull: {" is not null"},
}

func (g *generator) comparison(s scope, depth int) term {
	left := g.term(s, wish{accepts: anyKind, varies: true}, depth)
	if left.kind == "" {
		return left
	}
	spec := oneOf(g, those(query.Operators(), func(s query.OperatorSpec) bool { return s.Applies(left.kind) && operatorWords[s.Name] != nil })...)
	word := oneOf(g, operatorWords[spec.Name]...)
	right := func() term {
		if spec.Operand != query.OneValue && g.chance(30) {
			return g.term(s, wish{accepts: func(k catalog.Kind) bool { return canCompare(k, left.kind) }}, depth)
		}
		return written(left.kind, g.valueFor(left.name, spec))
	}
	switch spec.Operand {
	case query.NoOperand:
		return asCondition(left, word)
	case query.ValuePair:
		return asCondition(left, word, right(), " and ", right())
	case query.ValueList:
		return asCondition(left, word, asCondition([]any{right(), ", ", right(), ", ", right()}[:oneOf(g, 1, 3, 5)]...))
	default:
	}
	switch {
	case spec.Name == query.Eq && g.chance(20):
		return asCondition("case ", left, " when ", right(), " then true when ", right(), " then null else false end")
	case spec.Operand == query.ValueOrField && g.chance(15):
		return asCondition(right(), word, left)
	}
	return asCondition(left, word, right())
}

func canCompare(a, b catalog.Kind) bool {
	return a == b || a.Numeric() && b.Numeric() || a.Dated() && b.Dated() && (a == catalog.Date || b == catalog.Date)
}

// valueFor returns a constant to test a value against.
func (g *generator) valueFor(field name, spec query.OperatorSpec) string {
	pool := slices.Clone(samples[field.kind])
	switch {
	case spec.Name == query.Like || spec.Name == query.NotLike:
		pool = []string{"a%", "%", "_", "_mile", `b\%`, `a\_c`, `%\\`, "%本%", "__"}
	case strings.HasSuffix(field.text, doubtfulField):
		pool = samples[doubtfulField]
	case field.kind.Exact():
		pool = slices.Concat(pool, samples["huge"], []string{"2.5", "-0.001", "1e30"})
	case field.kind == catalog.Float && spec.Operand != query.ValueList && spec.Name != query.Eq && spec.Name != query.Ne:
		pool = slices.DeleteFunc(pool, func(text string) bool { return text == "NaN" })
	case field.kind.Dated():
		pool = slices.Concat(pool, samples[catalog.Date], []string{"2024", "2025", "2025-01", "2025-03"})
	}
	return oneOf(g, pool...)
}
