package engine

import (
	"math"
	"slices"
)

// windowTwin is a window function of the language, written again.
type windowTwin struct {
	traits
	repeats repeatEffect
	leftOut leftOut
	apply   func(n *naive, w window) any
}

// leftOut is what a window does for a row that its where leaves out.
type leftOut int

const (
	givesNull leftOut = iota
	carriesOn
	// looksAround is givesNull where a step is a calendar bucket.
	looksAround
)

// window is a partition, seen from one of its rows.
type window struct {
	// values are the first argument's in the rows that count, in order. Of those rows,
	// before come before the row's own, and through are those and the row itself.
	values          []any
	before, through int
	// args are the row's own.
	args []any
	// byClause compares two rows that count.
	byClause func(i, j int) int
	// stepped is set where a step is a calendar bucket. It finds the row that is some steps on, or gives -1.
	stepped func(steps int) int
	// noPrevious is the reason for there being nothing as far back as the call looks.
	noPrevious null
}

var windowTwins = map[string]windowTwin{
	"rowNumber": {apply: func(_ *naive, w window) any { return rat(w.through) }},
	"rank":      ranking(true, func(ahead, _, _ int) any { return rat(1 + ahead) }),
	"rankAsc":   ranking(false, func(ahead, _, _ int) any { return rat(1 + ahead) }),
	"denseRank": ranking(true, func(_, ranksAhead, _ int) any { return rat(1 + ranksAhead) }),
	"percentRank": ranking(false, func(ahead, _, all int) any {
		return float64(ahead) / float64(max(all-1, 1))
	}),
	"ntile": {apply: func(_ *naive, w window) any {
		var dealt []int
		for i := range w.values {
			dealt = append(dealt, 1+i%asInt(w.args[0]))
		}
		slices.Sort(dealt)
		return rat(dealt[w.before])
	}},
	"shareOfTotal": {traits: fuzzy, repeats: distorts, apply: func(n *naive, w window) any { return divide(w.args[0], n.sum(w.values)) }},

	"runningSum": running(distorts, (*naive).sum),
	"runningMin": running(harmless, func(_ *naive, values []any) any { return slices.MinFunc(values, order) }),
	"runningMax": running(harmless, func(_ *naive, values []any) any { return slices.MaxFunc(values, order) }),
	"movingAvg":  moving(fuzzy, skews, func(n *naive, values []any) any { return n.mean(values) }),
	"movingSum":  moving(traits{}, distorts, (*naive).sum),

	"previous": {traits: unswaying, leftOut: looksAround, apply: func(_ *naive, w window) any { return w.at(-asInt(w.args[1]), w.noPrevious) }},
	"next":     {traits: unswaying, leftOut: looksAround, apply: func(_ *naive, w window) any { return w.at(asInt(w.args[1]), "noNext") }},
	"change":   {leftOut: looksAround, apply: func(n *naive, w window) any { return w.sincePrevious(n.subtract) }},
	"percentChange": {traits: fuzzy, leftOut: looksAround, apply: func(n *naive, w window) any {
		return w.sincePrevious(func(now, earlier any) any {
			return divide(100*asFloat(n.subtract(now, earlier)), math.Abs(asFloat(earlier)))
		})
	}},
}

// ranking is given how many rows and how many ranks are ahead of the row, and how many rows are ranked.
func ranking(descending bool, rank func(ahead, ranksAhead, all int) any) windowTwin {
	return windowTwin{apply: func(_ *naive, w window) any {
		if slices.Contains(w.args, nil) {
			return nil
		}
		compare := func(i, j int) int {
			if c := directed(w.values[i], w.values[j], descending); c != 0 {
				return c
			}
			return w.byClause(i, j)
		}
		var ahead []int
		for i := range w.values {
			if compare(i, w.before) < 0 {
				ahead = append(ahead, i)
			}
		}
		ranks := slices.CompactFunc(slices.SortedFunc(slices.Values(ahead), compare), func(i, j int) bool { return compare(i, j) == 0 })
		return rank(len(ahead), len(ranks), len(present(w.values)))
	}}
}

func running(repeats repeatEffect, of func(n *naive, values []any) any) windowTwin {
	return windowTwin{repeats: repeats, leftOut: carriesOn, apply: func(n *naive, w window) any {
		switch soFar := present(w.values[:w.through]); {
		case len(soFar) > 0:
			return of(n, soFar)
		case w.through > 0:
			return null("allNull")
		}
		return null("noRows")
	}}
}

func moving(t traits, repeats repeatEffect, of func(n *naive, values []any) any) windowTwin {
	return windowTwin{traits: t, repeats: repeats, apply: func(n *naive, w window) any {
		var recent []any
		for steps := range asInt(w.args[1]) {
			v := w.at(-steps, "noPrevious")
			if v == nil || isNull(v) {
				return null("tooFewValues")
			}
			recent = append(recent, v)
		}
		return of(n, recent)
	}}
}

// at returns the value some steps after the row's own, or a null if no row is there.
func (w window) at(steps int, otherwise null) any {
	i := w.before + steps
	switch {
	case w.stepped != nil:
		i = w.stepped(steps)
	case steps > 0:
		i = w.through - 1 + steps
	}
	if i < 0 || i >= len(w.values) {
		return otherwise
	}
	return w.values[i]
}

func (w window) sincePrevious(difference func(now, earlier any) any) any {
	switch earlier := w.at(-asInt(w.args[1]), w.noPrevious); {
	case isNull(earlier):
		return earlier
	case earlier != nil && w.args[0] != nil:
		return difference(w.args[0], earlier)
	}
	return nil
}
