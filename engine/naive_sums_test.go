package engine

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/result"
)

// The engine decides these two notices from keys, not from the rows. So each is due
// where the rows show the harm, and allowed where the request could do it.

func repeatEffectOf(call *formula.Call) repeatEffect {
	return cmp.Or(aggregateTwins[call.Name].repeats, windowTwins[call.Name].repeats)
}

// coarse reports whether several rows of a frame can share one value of a column.
func (f *frame) coarse(c column) bool {
	if c.in != f {
		return true // it is known to groups only as a key
	}
	def := f.defined[c.name]
	return len(c.steps()) > 0 || def.in == f && isAggregate(c.acrossRows())
}

func isAggregate(call *formula.Call) bool {
	return call != nil && aggregateTwins[call.Name].apply != nil
}

// holder returns the one row that stands for all that share a row's value of a column.
func (n *naive) holder(c column, r *record) *record {
	if len(c.steps()) > 0 {
		return cmp.Or(n.partner(r, c.steps()), r)
	}
	if c.in.coarse(c) {
		return n.peers(c.in, c.in.rows, r, c.acrossRows().Per)[0]
	}
	return r
}

// factsAbout lets a part of a formula go by its text, or by the formula's name as a rollup's aggregates do.
func factsAbout(code catalog.NoticeCode, c column) []string {
	return []string{factAbout(code, c), factAbout(code, column{c.in, cmp.Or(c.in.defined[c.name].whole, c.name)})}
}

func (n *naive) repeatedValues(e *expectation) {
	for _, u := range n.uses {
		call, ok := u.node.(*formula.Call)
		if !ok || repeatEffectOf(call) == harmless {
			continue
		}
		inputs := u.in.amounts(&formula.Call{Name: "multiply", Args: call.Args})
		if len(those(inputs, u.in.coarse)) < len(inputs) {
			continue
		}
		var facts []string
		for _, c := range inputs {
			facts = append(facts, factsAbout(result.RepeatedValues, c)...)
		}
		e.allow(facts...)
		if isAggregate(call) && facts != nil && slices.ContainsFunc(n.intakesOf(call), func(in intake) bool { return n.repeatsIn(in, inputs) }) {
			e.require(facts...)
		}
	}
}

func (n *naive) intakesOf(call *formula.Call) []intake {
	return those(n.intakes, func(in intake) bool { return in.call == call })
}

func (n *naive) repeatsIn(in intake, inputs []column) bool {
	var values []any
	for _, r := range in.rows {
		values = append(values, n.valueOf(in.in, r, in.call.Args[0]))
	}
	if repeatEffectOf(in.call) == skews && len(distinct(values)) < 2 {
		return false
	}
	return somePair(in.rows, func(a, b *record) bool {
		return !slices.ContainsFunc(inputs, func(c column) bool { return n.holder(c, a) != n.holder(c, b) })
	})
}

func somePair(rows []*record, related func(a, b *record) bool) bool {
	for i, a := range rows {
		if slices.ContainsFunc(rows[:i], func(b *record) bool { return related(a, b) }) {
			return true
		}
	}
	return false
}

func countsDistinct(c column) bool {
	call := c.acrossRows()
	return call != nil && call.Name == "countDistinct"
}

func (n *naive) notAdditive(e *expectation) {
	for _, u := range n.uses {
		call, ok := u.node.(*formula.Call)
		if !ok || !slices.Contains([]string{"sum", "runningSum", "movingSum", "shareOfTotal"}, call.Name) {
			continue
		}
		for _, c := range those(u.in.ancestors(call.Args[0]), countsDistinct) {
			e.allow(factsAbout(result.NotAdditive, c)...)
		}
		added := column{u.in, nameOf(call.Args[0])}
		if countsDistinct(added) && slices.ContainsFunc(n.intakesOf(call), func(in intake) bool { return n.countedTwice(added, in.rows) }) {
			e.require(factsAbout(result.NotAdditive, added)...)
		}
	}
}

// countedTwice reports whether some value is in two of the distinct counts that some rows hold.
func (n *naive) countedTwice(counts column, rows []*record) bool {
	return somePair(rows, func(a, b *record) bool {
		x, y := distinct(a.cells[counts.name].inputs), distinct(b.cells[counts.name].inputs)
		return len(distinct(slices.Concat(x, y))) < len(x)+len(y) && n.holder(counts, a) != n.holder(counts, b)
	})
}
