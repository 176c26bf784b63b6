package engine

import (
	"cmp"
	"fmt"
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
	case *formula.Not:
		return !satisfied(test.Term, verdict)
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
		if c, ok := condition.(*formula.Comparison); ok {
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
	others := n.values(at, right)
	switch {
	case op == "isNull":
		return v == nil
	case v == nil || slices.Contains(others, nil):
		return op == "eq" && v == nil && others[0] == nil
	case isOrdering(op) && (isNaN(v) || slices.ContainsFunc(others, isNaN)):
		return false
	}
	var sides []int
	for i, node := range right {
		if text, constant := textOf(node); constant {
			sides = append(sides, n.against(v, text))
		} else {
			sides = append(sides, order(v, others[i]))
		}
	}
	switch op {
	case "eq", "in":
		return slices.Contains(sides, 0)
	case "lt":
		return sides[0] < 0
	case "lte":
		return sides[0] <= 0
	case "gt":
		return sides[0] > 0
	case "gte":
		return sides[0] >= 0
	case "between":
		return sides[0] >= 0 && sides[1] <= 0
	case "like":
		return like([]rune(asText(v)), []rune(asText(others[0])))
	}
	return searches[op](caseless(asText(v)), caseless(asText(others[0])))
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
