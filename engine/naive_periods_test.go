package engine

import (
	"slices"
	"sort"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/result"
)

// The times that a test asks for are found by trying times on it. All the samples lie between these two.
var (
	longAgo  = time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC)
	farAhead = time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)
)

// bucketAt returns what a bucketing makes of its date, were that at an instant.
func (n *naive) bucketAt(b bucketing, instant time.Time) moment {
	m := moment{instant, b.date.in.kindOf(nameNode(b.date.name))}
	if m.kind == catalog.Date {
		m.Time = n.day(m)
	}
	for _, grain := range b.grains {
		m = n.startOf(m, grain)
	}
	return m
}

// bounding returns a condition as a comparison, if it bounds a date by constants, or nil.
func (t rowTest) bounding(condition formula.Node, date column) *formula.Comparison {
	c, ok := condition.(*formula.Comparison)
	if !ok || len(c.Right) == 0 || complements[c.Operator] != "" || t.in.dateBehind(c.Left).date != date {
		return nil
	}
	if slices.ContainsFunc(c.Right, func(right formula.Node) bool { return !isConstant(right) }) {
		return nil
	}
	return c
}

// admits reports whether a row could pass a test, were its date at an instant.
func (n *naive) admits(t rowTest, date column, instant time.Time) bool {
	return satisfied(t.test, func(condition formula.Node) bool {
		c := t.bounding(condition, date)
		return c == nil || n.compare(cursor{}, c.Operator, n.bucketAt(t.in.dateBehind(c.Left), instant), c.Right)
	})
}

// bounds lists the instants at which a test starts or stops admitting a date.
func (n *naive) bounds(t rowTest, date column) []time.Time {
	var candidates []time.Time
	for _, c := range t.conditions() {
		if t.bounding(c, date) == nil {
			continue
		}
		b := t.in.dateBehind(c.Left)
		for _, right := range c.Right {
			text, _ := textOf(right)
			reached := firstInstant(func(at time.Time) bool { return n.against(n.bucketAt(b, at), text) >= 0 })
			passed := firstInstant(func(at time.Time) bool { return n.against(n.bucketAt(b, at), text) > 0 })
			candidates = append(candidates, reached, passed)
		}
	}
	slices.SortFunc(candidates, time.Time.Compare)
	return those(slices.Compact(candidates), func(at time.Time) bool { return n.admits(t, date, at.Add(-1)) != n.admits(t, date, at) })
}

func firstInstant(holds func(time.Time) bool) time.Time {
	nanoseconds := sort.Search(int(farAhead.Sub(longAgo)), func(i int) bool { return holds(longAgo.Add(time.Duration(i))) })
	return longAgo.Add(time.Duration(nanoseconds))
}

// ends returns where a date's values start and end. Both are nil if it has none.
func (n *naive) ends(date column) (first, last any) {
	values := n.inScope(date)
	if len(values) == 0 {
		return nil, nil
	}
	return slices.MinFunc(values, order), slices.MaxFunc(values, order)
}

// coverage speaks only of stored fields.
func (n *naive) coverage(e *expectation) {
	fact := func(date column) string {
		first, last := n.ends(date)
		return coverageFact(result.Coverage{Field: date.String(), Min: n.spelled(first), Max: n.spelled(last)})
	}
	for _, u := range n.filteredOrBucketed() {
		if date := u.in.dateBehind(u.node).date; u.in.kindOf(u.node).Dated() && date.in != nil && date.stored() {
			e.require(fact(date))
		}
		for _, c := range u.in.ancestors(u.node) {
			if c.stored() && c.in.kindOf(nameNode(c.name)).Dated() {
				e.allow(fact(c))
			}
		}
	}
}

// calendarParts put a time into buckets.
var calendarParts = []string{"startOf", "year", "quarter", "month", "week", "day", "dayOfWeek", "dayOfYear", "hour", "minute", "second"}

func (n *naive) filteredOrBucketed() (values []use) {
	for _, u := range n.uses {
		if c, ok := u.node.(*formula.Comparison); ok && u.in.entity != "" {
			for _, operand := range formula.Children(c) {
				values = append(values, use{u.in, operand})
			}
		}
		if call, ok := u.node.(*formula.Call); ok && (slices.Contains(calendarParts, call.Name) || u.in.calendarOf(call) != "" && call.Name != "coalesce") {
			values = append(values, use{u.in, call.Args[0]})
		}
	}
	return values
}

// reworksTime reports whether a test or a key reads a time that a formula made with anything but startOf, negates a bound,
// or lists constants beside values. The naive evaluator does not follow those, and so leaves outsideData and partialPeriod unchecked.
func (n *naive) reworksTime() bool {
	var read []column
	for _, t := range n.rowConditions() {
		read = append(read, t.in.ancestors(t.test)...)
		for _, c := range t.conditions() {
			if constants := len(those(c.Right, isConstant)); t.in.kindOf(c.Left).Dated() && 0 < constants && constants < len(c.Right) {
				return true
			}
		}
		for _, not := range nodesOf[*formula.Not](t.test) {
			if slices.ContainsFunc(orderedBy(not.Term), func(operand formula.Node) bool { return t.in.kindOf(operand).Dated() }) {
				return true
			}
		}
	}
	if groups := n.having.in; groups != nil {
		for _, key := range nameNodes(groups.keys) {
			read = append(read, groups.ancestors(key)...)
		}
	}
	return slices.ContainsFunc(read, func(c column) bool {
		call, ok := c.in.defined[c.name].node.(*formula.Call)
		timed := c.in.kindOfName(c.name).Dated() || c.in.calendarOf(nameNode(c.name)) != ""
		return ok && call.Position > 0 && timed && (call.Name != "startOf" || isConstant(call.Args[0]))
	})
}

func (n *naive) outsideData(e *expectation) {
	for _, t := range n.rowConditions() {
		for _, c := range t.conditions() {
			if !t.in.kindOf(c.Left).Dated() {
				continue
			}
			date := t.in.dateBehind(c.Left).date
			beyond := n.asksBeyond(t, date)
			if !beyond && n.hasTwoBounds(t, date) && !date.stored() { // it is judged by the dates that it was picked from
				e.open = append(e.open, result.OutsideData)
			} else if beyond || n.overhangs(t, date) {
				first, last := n.ends(date)
				e.require(factOf(result.Notice{Code: result.OutsideData, Field: date.String(), Min: new(n.spelled(first)), Max: new(n.spelled(last))}))
			}
		}
	}
}

// asksBeyond reports whether a test asks only for times that a date never spans, or has an end after the snapshot.
func (n *naive) asksBeyond(t rowTest, date column) bool {
	bounds := n.bounds(t, date)
	if len(bounds) == 0 {
		return false
	}
	first, last := n.ends(date)
	if first == nil {
		return true
	}
	overlaps := n.admits(t, date, asMoment(first).Time)
	for _, at := range bounds {
		starts := n.admits(t, date, at)
		if starts && at.After(asMoment(first).Time) && !at.After(asMoment(last).Time) {
			overlaps = true
		}
		if !starts && at.Add(-1).After(loadedAt) {
			return true
		}
	}
	return !overlaps
}

func (n *naive) hasTwoBounds(t rowTest, date column) bool {
	return len(n.bounds(t, date)) > 0 && !n.admits(t, date, longAgo) && !n.admits(t, date, farAhead)
}

// overhangs reports whether over a tenth of a range, and over a day, lies beyond the data. No sample has a longer step.
func (n *naive) overhangs(t rowTest, date column) bool {
	if !n.hasTwoBounds(t, date) {
		return false
	}
	first, last := n.ends(date)
	start, end := asMoment(first).Unix(), asMoment(last).Add(1).Unix()
	const day = 24 * 60 * 60
	if asMoment(last).kind == catalog.Date {
		end += day
	}
	var asked, inside int64
	for bounds := range slices.Chunk(n.bounds(t, date), 2) {
		asked += bounds[1].Unix() - bounds[0].Unix()
		inside += max(0, min(bounds[1].Unix(), end)-max(bounds[0].Unix(), start))
	}
	return asked-inside > max(day, asked/10)
}

func (n *naive) partialPeriod(e *expectation, items []*record) {
	groups := n.having.in
	if groups == nil {
		return
	}
	for _, key := range groups.keys {
		b := groups.dateBehind(nameNode(key))
		if len(b.grains) == 0 {
			continue
		}
		cut := those(n.cutBuckets(b), func(bucket any) bool {
			return slices.ContainsFunc(items, func(item *record) bool { return equal(item.cells[key].value, bucket) })
		})
		notice := result.Notice{Code: result.PartialPeriod, Field: b.date.String()}
		for _, bucket := range distinct(cut) {
			notice.Buckets = append(notice.Buckets, n.spelled(bucket))
		}
		if len(cut) > 0 {
			e.require(factOf(notice))
		}
	}
}

// cutBuckets lists the buckets that a bound of the filter, or the snapshot's time, falls inside.
func (n *naive) cutBuckets(b bucketing) (cut []any) {
	for _, bound := range append(n.bounds(n.filter, b.date), loadedAt) {
		bound = bound.Add(time.Second - 1).Truncate(time.Second) // an end at 23:59:59 is the end of the day
		if bucket := n.bucketAt(b, bound); equal(n.bucketAt(b, bound.Add(-1)), bucket) {
			cut = append(cut, bucket)
		}
	}
	return cut
}
