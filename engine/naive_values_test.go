package engine

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
)

// The naive evaluator is the language again, as slowly and plainly as it can be
// written, and with none of the compiler's code. A value is nil, a bool, a string,
// a *big.Rat, a float64, a moment or a list.

type moment struct {
	time.Time
	kind catalog.Kind
}

// null is what a function returns for a null that has a reason of its own.
type null string

// writtenNull is the constant, as a function that takes nulls is given it.
const writtenNull = null("")

func isNull(v any) bool {
	_, is := v.(null)
	return is
}

// list is json, and holds its elements as they are spelled.
type list []string

func (l list) String() string { return "[" + strings.Join(l, ",") + "]" }

func asList(v any) list {
	elements, _ := v.(list)
	return elements
}

func parse(kind catalog.Kind, text string) any {
	switch {
	case kind.Exact():
		n, _ := new(big.Rat).SetString(text)
		return n
	case kind == catalog.Float:
		f, _ := strconv.ParseFloat(text, 64)
		return f
	case kind.Dated():
		t, _ := catalog.Value{Kind: kind, Text: text}.Time()
		return moment{t, kind}
	case kind == catalog.Boolean:
		return text == "true"
	}
	return text
}

func rat(n int) *big.Rat { return big.NewRat(int64(n), 1) }

func asFloat(v any) float64 {
	if exact, ok := v.(*big.Rat); ok {
		v, _ = exact.Float64()
	}
	f, _ := v.(float64)
	return f
}

func asInt(v any) int { return int(asFloat(v)) }

func asText(v any) string {
	text, _ := v.(string)
	return text
}

func asMoment(v any) moment {
	m, _ := v.(moment)
	return m
}

func isMoment(v any) bool { return asMoment(v).kind != "" }

func isNaN(v any) bool { return math.IsNaN(asFloat(v)) }

func finite(v any) bool { return v != nil && !isNaN(v) && !math.IsInf(asFloat(v), 0) }

// lateness puts NaN after numbers, and null after everything.
func lateness(v any) int {
	switch {
	case v == nil:
		return 2
	case isNaN(v):
		return 1
	}
	return 0
}

func order(a, b any) int {
	if lateness(a) > 0 || lateness(b) > 0 {
		return lateness(a) - lateness(b)
	}
	switch x := a.(type) {
	case *big.Rat:
		if y, ok := b.(*big.Rat); ok {
			return x.Cmp(y)
		}
	case moment:
		return x.Compare(asMoment(b).Time)
	case string, bool, list:
		return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
	}
	return cmp.Compare(asFloat(a), asFloat(b))
}

func equal(a, b any) bool { return order(a, b) == 0 }

// directed keeps nulls last in both directions.
func directed(a, b any, descending bool) int {
	if descending && a != nil && b != nil {
		return order(b, a)
	}
	return order(a, b)
}
