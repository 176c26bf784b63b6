package engine

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
)

// scalarTwin is a scalar function of the language, written again.
type scalarTwin struct {
	// gives is the kind of the result, unless that is like the first argument's.
	gives catalog.Kind
	// takesNull means that a null argument does not make the result null.
	takesNull bool
	apply     func(n *naive, args []any) any
}

// scalarTwins are keyed by their names in a formula, except band, which is a key's edges.
var scalarTwins = map[string]scalarTwin{
	"coalesce": {takesNull: true, apply: func(_ *naive, args []any) any { return cmp.Or(args...) }},

	"add":      {apply: func(n *naive, args []any) any { return n.add(args[0], args[1]) }},
	"subtract": {apply: func(n *naive, args []any) any { return n.subtract(args[0], args[1]) }},
	"multiply": {apply: func(n *naive, args []any) any { return n.multiply(args[0], args[1]) }},
	"divide":   {gives: catalog.Float, apply: func(_ *naive, args []any) any { return divide(args[0], args[1]) }},
	"abs": {apply: func(n *naive, args []any) any {
		if asFloat(args[0]) < 0 {
			return n.multiply(args[0], rat(-1))
		}
		return args[0]
	}},
	"round": {apply: func(n *naive, args []any) any { return n.round(args[0], asInt(args[1])) }},
	"bin": {apply: func(n *naive, args []any) any {
		x, width, exact := bothExact(args[0], args[1])
		if !exact {
			return math.Floor(asFloat(args[0])/asFloat(args[1])) * asFloat(args[1])
		}
		steps := new(big.Rat).Quo(x, width)
		return n.multiply(steps.SetInt(new(big.Int).Div(steps.Num(), steps.Denom())), width)
	}},
	"band": {gives: catalog.Float, apply: func(_ *naive, args []any) any {
		if isNaN(args[0]) {
			return args[0]
		}
		lower := math.Inf(-1)
		for _, edge := range args[1:] {
			if order(args[0], edge) >= 0 {
				lower = asFloat(edge)
			}
		}
		return lower
	}},

	"lower":  {apply: func(_ *naive, args []any) any { return strings.ToLower(asText(args[0])) }},
	"length": {gives: catalog.Integer, apply: func(_ *naive, args []any) any { return rat(len([]rune(asText(args[0])))) }},
	"left": {apply: func(_ *naive, args []any) any {
		letters := []rune(asText(args[0]))
		return string(letters[:min(len(letters), asInt(args[1]))])
	}},

	"startOf": {apply: func(n *naive, args []any) any { return n.startOf(asMoment(args[0]), asText(args[1])) }},
	"month":   {gives: catalog.Integer, apply: func(n *naive, args []any) any { return rat(int(n.day(asMoment(args[0])).Month())) }},
	"hour":    {gives: catalog.Integer, apply: func(n *naive, args []any) any { return rat(n.clock(asMoment(args[0])).Hour()) }},
	"dayOfWeek": {gives: catalog.Integer, apply: func(n *naive, args []any) any {
		return rat(1 + daysSinceMonday(n.day(asMoment(args[0]))))
	}},
	"daysBetween": {gives: catalog.Integer, apply: func(n *naive, args []any) any {
		return rat(int(n.day(asMoment(args[1])).Sub(n.day(asMoment(args[0]))).Hours() / 24))
	}},
	"secondsBetween": {gives: catalog.Decimal, apply: func(_ *naive, args []any) any {
		return big.NewRat(asMoment(args[1]).Sub(asMoment(args[0]).Time).Nanoseconds(), 1e9)
	}},
}

func bothExact(a, b any) (x, y *big.Rat, exact bool) {
	x, _ = a.(*big.Rat)
	y, _ = b.(*big.Rat)
	return x, y, x != nil && y != nil
}

// sized notes a number that, with up to 18 decimal places, nears 38 digits.
func (n *naive) sized(x *big.Rat) *big.Rat {
	if math.Abs(asFloat(x)) > 1e19 {
		n.tooLarge = true
	}
	return x
}

func (n *naive) add(a, b any) any {
	if x, y, exact := bothExact(a, b); exact {
		return n.sized(new(big.Rat).Add(x, y))
	}
	return asFloat(a) + asFloat(b)
}

func (n *naive) multiply(a, b any) any {
	if x, y, exact := bothExact(a, b); exact {
		return n.sized(new(big.Rat).Mul(x, y))
	}
	return asFloat(a) * asFloat(b)
}

func (n *naive) subtract(a, b any) any { return n.add(a, n.multiply(b, rat(-1))) }

func divide(a, b any) any {
	switch {
	case a == nil || b == nil:
		return nil
	case asFloat(b) == 0:
		return null("divisionByZero")
	}
	return asFloat(a) / asFloat(b)
}

// round goes half away from zero, and takes a float for its shortest spelling.
func (n *naive) round(v any, digits int) any {
	if !finite(v) {
		return v
	}
	if f, inexact := v.(float64); inexact {
		return asFloat(n.round(parse(catalog.Decimal, strconv.FormatFloat(f, 'f', -1, 64)), digits))
	}
	shifted, _ := n.multiply(v, parse(catalog.Decimal, fmt.Sprint("1e", digits))).(*big.Rat)
	return parse(catalog.Decimal, fmt.Sprint(shifted.FloatString(0), "e", -digits))
}
