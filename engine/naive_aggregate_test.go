package engine

import (
	"math"
	"math/big"
	"slices"
)

// aggregateTwin is an aggregate function of the language, written again.
type aggregateTwin struct {
	traits
	// counts means that it is 0, and not null, of nothing.
	counts  bool
	repeats repeatEffect
	// apply is given at least one value, and beside each the second argument if there is one. None is null.
	apply func(n *naive, values, seconds []any) any
}

// repeatEffect is what comes of taking in one value several times.
type repeatEffect int

const (
	harmless repeatEffect = iota
	// skews is for a result that is wrong only if there are other values too.
	skews
	distorts
)

var aggregateTwins = map[string]aggregateTwin{
	"count":         {counts: true, apply: func(_ *naive, values, _ []any) any { return rat(len(values)) }},
	"countDistinct": {counts: true, apply: func(_ *naive, values, _ []any) any { return rat(len(distinct(values))) }},
	"min":           {apply: func(_ *naive, values, _ []any) any { return slices.MinFunc(values, order) }},
	"max":           {apply: func(_ *naive, values, _ []any) any { return slices.MaxFunc(values, order) }},
	"first":         {traits: unswaying, apply: func(_ *naive, values, _ []any) any { return values[0] }},
	"last":          {traits: unswaying, apply: func(_ *naive, values, _ []any) any { return values[len(values)-1] }},
	"sum":           {repeats: distorts, apply: func(n *naive, values, _ []any) any { return n.sum(values) }},
	"avg":           {traits: fuzzy, repeats: skews, apply: func(n *naive, values, _ []any) any { return n.mean(values) }},
	"median":        {traits: fuzzy, repeats: skews, apply: func(_ *naive, values, _ []any) any { return percentile(values, 0.5) }},
	"percentile": {traits: fuzzy, repeats: skews, apply: func(_ *naive, values, fractions []any) any {
		return percentile(values, asFloat(fractions[0]))
	}},
	"weightedAvg": {traits: fuzzy, repeats: skews, apply: func(n *naive, values, weights []any) any {
		var products []any
		for i, v := range values {
			products = append(products, n.multiply(v, weights[i]))
		}
		return divide(n.sum(products), n.sum(weights))
	}},
	"mode": {repeats: skews, apply: func(_ *naive, values, _ []any) any {
		times := func(v any) int { return len(those(values, func(other any) bool { return equal(v, other) })) }
		return slices.MaxFunc(distinct(values), func(a, b any) int { return times(a) - times(b) })
	}},
	"stddev":    spread(2, func(xx, _, _, rows float64) any { return math.Sqrt(xx / (rows - 1)) }),
	"variance":  spread(2, func(xx, _, _, rows float64) any { return xx / (rows - 1) }),
	"stddevPop": spread(1, func(xx, _, _, rows float64) any { return math.Sqrt(xx / rows) }),
	"corr":      spread(2, func(xx, xy, yy, _ float64) any { return inDomain(xx > 0 && yy > 0, xy/math.Sqrt(xx)/math.Sqrt(yy)) }),
	"slope":     spread(2, func(_, xy, xx, _ float64) any { return inDomain(xx > 0, xy/xx) }),
	"list":      {apply: func(n *naive, values, _ []any) any { return list(mapped(values, n.asJSON)) }},
	"joinText":  {apply: func(n *naive, values, separators []any) any { return n.joined(values, asText(separators[0])) }},
}

// spread is a statistic of the sums of the squares and products of two arguments' distances from their means.
func spread(fewest int, of func(first, both, second, rows float64) any) aggregateTwin {
	return aggregateTwin{traits: fuzzy, repeats: distorts, apply: func(n *naive, values, seconds []any) any {
		switch {
		case len(values) < fewest:
			return null("tooFewValues")
		case slices.ContainsFunc(slices.Concat(values, seconds), func(v any) bool { return !finite(v) }):
			return math.NaN()
		case seconds == nil:
			seconds = values
		}
		x, y := n.fromTheMean(values), n.fromTheMean(seconds)
		return of(sumOfProducts(x, x), sumOfProducts(x, y), sumOfProducts(y, y), float64(len(values)))
	}}
}

// fromTheMean takes the values as floats, and is exact from there on.
func (n *naive) fromTheMean(values []any) []*big.Rat {
	exact, mean := mapped(values, func(v any) *big.Rat { return new(big.Rat).SetFloat64(asFloat(v)) }), rat(0)
	for _, x := range exact {
		mean.Add(mean, new(big.Rat).Quo(x, rat(len(values))))
	}
	width := asFloat(slices.MaxFunc(values, order)) - asFloat(slices.MinFunc(values, order))
	n.unsure = n.unsure || width > 0 && swamps(asFloat(mean), width)
	return mapped(exact, func(x *big.Rat) *big.Rat { return x.Sub(x, mean) })
}

func sumOfProducts(x, y []*big.Rat) float64 {
	sum := rat(0)
	for i := range x {
		sum.Add(sum, new(big.Rat).Mul(x[i], y[i]))
	}
	return asFloat(sum)
}

// swamps reports whether the rounding of one float can reach the digits of another that are compared.
func swamps(large, small float64) bool { return math.Abs(large) > 1e5*math.Abs(small) }

func distinct(values []any) []any {
	return slices.CompactFunc(slices.SortedFunc(slices.Values(values), order), equal)
}

func present(values []any) []any { return those(values, func(v any) bool { return v != nil }) }

// sum passes over nulls, and is null of nothing.
func (n *naive) sum(values []any) any {
	values = present(values)
	if len(values) == 0 {
		return nil
	}
	var sum any = rat(0)
	for _, v := range values {
		sum = n.add(sum, v)
	}
	if !isExact(sum) && slices.ContainsFunc(values, func(v any) bool { return swamps(asFloat(v), max(1, math.Abs(asFloat(sum)))) }) {
		n.unsure = true
	}
	return sum
}

func (n *naive) mean(values []any) float64 { return asFloat(n.sum(values)) / float64(len(values)) }

func percentile(values []any, fraction float64) float64 {
	if slices.ContainsFunc(values, isNaN) {
		return math.NaN()
	}
	sorted := slices.SortedFunc(slices.Values(values), order)
	at, part := math.Modf(float64(len(sorted)-1) * fraction)
	below := asFloat(sorted[int(at)])
	if part == 0 {
		return below
	}
	return below*(1-part) + asFloat(sorted[int(at)+1])*part
}
