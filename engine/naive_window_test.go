package engine

import (
	"math"
	"slices"

	"github.com/candor/candor/catalog"
)

// windowTwin is a window function of the language, written again.
type windowTwin struct {
	// gives is the kind of the result, unless that is like the first argument's.
	gives   catalog.Kind
	repeats repeatEffect
	apply   func(n *naive, w window) any
}

// window is a partition, seen from one of its rows.
type window struct {
	// values are the first argument's, in order, and own is the row's place among them.
	values []any
	own    int
	// args are the row's own.
	args []any
	// grain and buckets are set where a step is a calendar bucket.
	grain   string
	buckets []any
}

var windowTwins = map[string]windowTwin{
	"rank":    {gives: catalog.Integer, apply: func(_ *naive, w window) any { return w.rank(true) }},
	"rankAsc": {gives: catalog.Integer, apply: func(_ *naive, w window) any { return w.rank(false) }},
	"shareOfTotal": {gives: catalog.Float, repeats: distorts, apply: func(n *naive, w window) any {
		return divide(w.args[0], n.sum(w.values))
	}},
	"runningSum": {repeats: distorts, apply: func(n *naive, w window) any {
		if sum := n.sum(w.values[:w.own+1]); sum != nil {
			return sum
		}
		return null("allNull")
	}},
	"movingAvg": {gives: catalog.Float, repeats: skews, apply: func(n *naive, w window) any {
		var recent []any
		for steps := range asInt(w.args[1]) {
			v, _ := w.back(steps)
			if v == nil {
				return null("tooFewValues")
			}
			recent = append(recent, v)
		}
		return n.mean(recent)
	}},
	"previous": {apply: func(_ *naive, w window) any {
		earlier, exists := w.back(asInt(w.args[1]))
		if !exists {
			return null("noPrevious")
		}
		return earlier
	}},
	"change": {apply: func(n *naive, w window) any { return w.sincePrevious(n.subtract) }},
	"percentChange": {gives: catalog.Float, apply: func(n *naive, w window) any {
		return w.sincePrevious(func(now, earlier any) any {
			return divide(100*asFloat(n.subtract(now, earlier)), math.Abs(asFloat(earlier)))
		})
	}},
}

func (w window) rank(descending bool) any {
	if w.args[0] == nil {
		return nil
	}
	ahead := those(w.values, func(v any) bool { return directed(v, w.args[0], descending) < 0 })
	return rat(1 + len(ahead))
}

// back returns the value some steps before the row's own, and whether a row is there.
func (w window) back(steps int) (any, bool) {
	i := w.own - steps
	if w.grain != "" {
		if w.buckets[w.own] == nil {
			return nil, false
		}
		wanted := stepped(asMoment(w.buckets[w.own]), w.grain, -steps)
		i = slices.IndexFunc(w.buckets, func(bucket any) bool { return equal(bucket, wanted) })
	}
	if i < 0 {
		return nil, false
	}
	return w.values[i], true
}

func (w window) sincePrevious(difference func(now, earlier any) any) any {
	earlier, exists := w.back(asInt(w.args[1]))
	switch {
	case !exists:
		return null("noPrevious")
	case earlier == nil || w.args[0] == nil:
		return nil
	}
	return difference(w.args[0], earlier)
}
