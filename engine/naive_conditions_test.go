package engine

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
)

// satisfied works out a test from a verdict on each of its conditions. A nil test holds.
func satisfied(test formula.Node, verdict func(condition formula.Node) bool) bool {
	switch test := test.(type) {
	case nil:
		return true
	case *formula.Logic:
		held := those(test.Terms, func(term formula.Node) bool { return satisfied(term, verdict) })
		if test.Any {
			return len(held) > 0
		}
		return len(held) == len(test.Terms)
	}
	return verdict(test)
}

func (n *naive) holds(at cursor, test formula.Node) bool {
	return satisfied(test, func(condition formula.Node) bool {
		switch c := condition.(type) {
		case *formula.Not:
			return !n.holds(at, c.Term)
		case *formula.Membership:
			return n.occurs(at, c)
		case *formula.Comparison:
			return n.compare(at, c.Operator, n.eval(at, c.Left).value, c.Right)
		}
		return n.eval(at, condition).value == true
	})
}

var complements = map[query.Operator]query.Operator{"ne": "eq", "notIn": "in", "notContains": "contains", "notLike": "like", "isNotNull": "isNull"}

func isOrdering(op query.Operator) bool {
	return slices.Contains([]query.Operator{"lt", "lte", "gt", "gte", "between"}, op)
}

func (n *naive) compare(at cursor, op query.Operator, v any, right []formula.Node) bool {
	if positive, negated := complements[op]; negated {
		return !n.compare(at, positive, v, right)
	}
	switch op {
	case "isNull":
		return v == nil
	case "in":
		return slices.ContainsFunc(right, func(one formula.Node) bool { return n.compare(at, "eq", v, []formula.Node{one}) })
	case "between":
		return n.compare(at, "gte", v, right[:1]) && n.compare(at, "lte", v, right[1:])
	}
	other := n.eval(at, right[0]).value
	switch {
	case v == nil || other == nil:
		return op == "eq" && v == nil && other == nil
	case isOrdering(op) && (isNaN(v) || isNaN(other)):
		return false
	case op == "like":
		return like([]rune(asText(v)), []rune(asText(other)))
	case searches[op] != nil:
		return searches[op](caseless(asText(v)), caseless(asText(other)))
	}
	var side int
	if c, constant := right[0].(*formula.Constant); constant {
		side = n.against(v, c.Text)
	} else {
		side = n.side(v, other)
	}
	return map[query.Operator]bool{"eq": side == 0, "lt": side < 0, "lte": side <= 0, "gt": side > 0, "gte": side >= 0}[op]
}

// side compares a date with any time by the day, and a whole number with a float exactly.
func (n *naive) side(a, b any) int {
	if asMoment(a).kind == catalog.Date || asMoment(b).kind == catalog.Date {
		return n.day(asMoment(a)).Compare(n.day(asMoment(b)))
	}
	if isExact(a) != isExact(b) && finite(a) && finite(b) && math.Abs(asFloat(a)) > catalog.MaxSafeInteger {
		return exactly(a).Cmp(exactly(b))
	}
	return order(a, b)
}

func exactly(number any) *big.Rat {
	if x, exact := number.(*big.Rat); exact {
		return x
	}
	return new(big.Rat).SetFloat64(asFloat(number))
}

var searches = map[query.Operator]func(text, part string) bool{"contains": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix}

func caseless(text string) string {
	return strings.ReplaceAll(strings.ToLower(strings.ToUpper(text)), "ß", "ss")
}

// against compares a value with text that is read as its type.
func (n *naive) against(v any, text string) int {
	switch x := v.(type) {
	case moment:
		if len(text) <= len(time.DateOnly) { // a whole year, month or day
			return cmp.Compare(n.day(x).Format(time.DateOnly)[:len(text)], text)
		}
		return order(v, parse(x.kind, text))
	case *big.Rat:
		return order(v, parse(catalog.Decimal, text))
	case float64:
		return order(v, parse(catalog.Float, text))
	}
	return cmp.Compare(fmt.Sprint(v), text)
}

func like(text, pattern []rune) bool {
	switch {
	case len(pattern) == 0:
		return len(text) == 0
	case pattern[0] == '%':
		return like(text, pattern[1:]) || len(text) > 0 && like(text[1:], pattern)
	case len(text) == 0:
		return false
	case pattern[0] == '\\':
		return text[0] == pattern[1] && like(text[1:], pattern[2:])
	}
	return (pattern[0] == '_' || pattern[0] == text[0]) && like(text[1:], pattern[1:])
}
