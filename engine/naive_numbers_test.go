package engine

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/candor/candor/catalog"
)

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

func fromTheLeft(args []any, combine func(a, b any) any) any {
	value := args[0]
	for _, next := range args[1:] {
		value = combine(value, next)
	}
	return value
}

// addAll adds numbers, or days to a date.
func (n *naive) addAll(args []any) any {
	i := slices.IndexFunc(args, isMoment)
	if i < 0 {
		return fromTheLeft(args, n.add)
	}
	return n.dateAdd(asMoment(args[i]), asFloat(fromTheLeft(slices.Concat(args[:i], args[i+1:]), n.add)), "day")
}

// minus subtracts numbers, or days or a date from a date.
func (n *naive) minus(a, b any) any {
	switch {
	case isMoment(b):
		return n.daysBetween(asMoment(b), asMoment(a))
	case isMoment(a):
		return n.dateAdd(asMoment(a), -asFloat(b), "day")
	}
	return n.subtract(a, b)
}

func divide(a, b any) any {
	switch {
	case a == nil || b == nil:
		return nil
	case asFloat(b) == 0:
		return null("divisionByZero")
	}
	return asFloat(a) / asFloat(b)
}

func (n *naive) remainder(a, b any) any {
	x, y, exact := bothExact(a, b)
	switch {
	case asFloat(b) == 0:
		return null("divisionByZero")
	case exact:
		return n.subtract(n.sized(x), n.multiply(n.sized(y), towardZero(new(big.Rat).Quo(x, y))))
	}
	return math.Mod(asFloat(a), asFloat(b))
}

func towardZero(x *big.Rat) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Quo(x.Num(), x.Denom()))
}

func floor(v any) any {
	if x, exact := v.(*big.Rat); exact {
		return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom()))
	}
	return math.Floor(asFloat(v))
}

// asSpelled returns a finite number as an exact one, taking a float for its shortest spelling.
func asSpelled(v any) *big.Rat {
	if f, inexact := v.(float64); inexact {
		v = parse(catalog.Decimal, strconv.FormatFloat(f, 'f', -1, 64))
	}
	x, _ := v.(*big.Rat)
	return x
}

// round goes half away from zero.
func (n *naive) round(v any, digits int) any {
	if !finite(v) {
		return v
	}
	if _, inexact := v.(float64); inexact {
		return asFloat(n.round(asSpelled(v), digits))
	}
	shifted := asSpelled(n.multiply(v, parse(catalog.Decimal, fmt.Sprint("1e", digits))))
	return parse(catalog.Decimal, fmt.Sprint(shifted.FloatString(0), "e", -digits))
}

func (n *naive) bin(v, size any) any {
	x, width, exact := bothExact(v, size)
	if !exact {
		// Past this, neighbouring edges are one float.
		n.unsure = n.unsure || finite(v) && math.Abs(asFloat(v)) > 1e15
		return math.Floor(asFloat(v)/asFloat(size)) * asFloat(size)
	}
	return n.multiply(floor(new(big.Rat).Quo(x, width)), width)
}

func band(v any, edges []any) any {
	if isNaN(v) {
		return v
	}
	lower := math.Inf(-1)
	for _, edge := range edges {
		if order(v, edge) >= 0 {
			lower = asFloat(edge)
		}
	}
	return lower
}

func inDomain(is bool, v any) any {
	if !is {
		return null("outOfDomain")
	}
	return v
}

func finiteOfFinite(args []float64, value float64) any {
	return inDomain(finite(value) || slices.ContainsFunc(args, func(x float64) bool { return !finite(x) }), value)
}

// distanceKm takes the angle between the two points from their cross and dot products.
func distanceKm(lat1, lon1, lat2, lon2 float64) any {
	const degree = math.Pi / 180
	sin1, cos1 := math.Sincos(lat1 * degree)
	sin2, cos2 := math.Sincos(lat2 * degree)
	sinApart, cosApart := math.Sincos((lon2 - lon1) * degree)
	angle := math.Atan2(math.Hypot(cos2*sinApart, cos1*sin2-sin1*cos2*cosApart), sin1*sin2+cos1*cos2*cosApart)
	return inDomain(math.Abs(lat1) <= 90 && math.Abs(lat2) <= 90 && math.Abs(lon1) <= 360 && math.Abs(lon2) <= 360, 6371.0088*angle)
}
