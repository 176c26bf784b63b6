package engine

import (
	"math"
	"slices"

	"github.com/candor/candor/catalog"
)

// aggregateTwin is an aggregate function of the language, written again.
type aggregateTwin struct {
	// gives is the kind of the result, unless that is like the first argument's.
	gives catalog.Kind
	// counts means that it is 0, and not null, of nothing.
	counts bool
	// orders means that it depends on how its values sort.
	orders  bool
	repeats repeatEffect
	// apply is given at least one value, none of them null, and the other arguments.
	apply func(n *naive, values, settings []any) any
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
	"count": {gives: catalog.Integer, counts: true, apply: func(_ *naive, values, _ []any) any { return rat(len(values)) }},
	"countDistinct": {gives: catalog.Integer, counts: true, apply: func(_ *naive, values, _ []any) any {
		return rat(len(distinct(values)))
	}},
	"min": {orders: true, apply: func(_ *naive, values, _ []any) any { return slices.MinFunc(values, order) }},
	"max": {orders: true, apply: func(_ *naive, values, _ []any) any { return slices.MaxFunc(values, order) }},
	"sum": {repeats: distorts, apply: func(n *naive, values, _ []any) any { return n.sum(values) }},
	"avg": {gives: catalog.Float, repeats: skews, apply: func(n *naive, values, _ []any) any { return n.mean(values) }},
	"median": {gives: catalog.Float, repeats: skews, apply: func(_ *naive, values, _ []any) any {
		return percentile(values, 0.5)
	}},
	"percentile": {gives: catalog.Float, repeats: skews, apply: func(_ *naive, values, settings []any) any {
		return percentile(values, asFloat(settings[0]))
	}},
	"stddev": {gives: catalog.Float, repeats: distorts, apply: func(n *naive, values, _ []any) any {
		if len(values) == 1 {
			return null("tooFewValues")
		}
		least, most := slices.MinFunc(values, order), slices.MaxFunc(values, order)
		if finite(least) && asFloat(least) == asFloat(most) {
			return 0.0 // even if the mean rounds
		}
		mean, squares := n.mean(values), 0.0
		for _, v := range values {
			squares += math.Pow(asFloat(v)-mean, 2)
		}
		return math.Sqrt(squares / float64(len(values)-1))
	}},
}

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
