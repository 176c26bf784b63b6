package engine

import (
	"math"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

func isAxis(key query.Group) bool {
	return key.Grain != "" || key.Edges != nil || !key.BinWidth.IsNull()
}

func axisOf(keys []query.Group) query.Group { return those(keys, isAxis)[0] }

// rangeEnd returns the bucket that holds a key's from, or the end of its to. It is nil if there is none.
func (n *naive) rangeEnd(axis query.Group, bound query.Literal, last bool) any {
	if bound.IsNull() {
		return nil
	}
	text, kind := bound.Text(), n.filter.in.kindOfName(axis.Field)
	var v any
	switch {
	case !kind.Dated():
		v = parse(widerKind(kind, catalog.Decimal), text)
	case last:
		v = n.bucketAt(bucketing{date: column{n.filter.in, axis.Field}}, n.reaching(kind, text, 1).Add(-1))
	default:
		v = n.bucketAt(bucketing{date: column{n.filter.in, axis.Field}}, n.reaching(kind, text, 0))
	}
	return n.valueOf(n.filter.in, &record{cells: map[string]cell{axis.Field: {value: v}}, links: map[string]link{}}, lowerKey(axis))
}

// reaching returns the first instant that is in a period, for side 0, or after it, for side 1.
func (n *naive) reaching(kind catalog.Kind, period string, side int) time.Time {
	return firstInstant(func(at time.Time) bool { return n.against(moment{at, kind}, period) >= side })
}

// bucketsOmitted is for a request that fills gaps, and gives no range.
func (n *naive) bucketsOmitted(e *expectation) {
	groups, axis := n.having.in, n.filled
	if axis.As == "" {
		return
	}
	buckets := present(mapped(groups.rows, func(g *record) any { return g.cells[axis.As].value }))
	if len(buckets) == 0 {
		return
	}
	first, last := slices.MinFunc(buckets, order), slices.MaxFunc(buckets, order)
	fact := factOf(result.Notice{Code: result.BucketsOmitted, Field: axis.As})
	if b := groups.dateBehind(nameNode(axis.As)); isMoment(first) && n.omitsTimes(b, first, last) {
		e.require(fact)
	} else if axis.Grain == "" {
		n.omitsBins(e, fact, first, last)
	}
}

func (n *naive) omitsTimes(b bucketing, first, last any) bool {
	bounds := n.bounds(n.filter, b.date)
	return len(bounds) > 0 && (!n.admits(n.filter, b.date, longAgo) && order(n.bucketAt(b, bounds[0]), first) < 0 ||
		!n.admits(n.filter, b.date, farAhead) && order(n.bucketAt(b, bounds[len(bounds)-1].Add(-1)), last) > 0)
}

// omitsBins is exact but for a bound within 1 of the outer bins, where it depends on the type whether any value lies between,
// and for a filter that does more than bound the field once. There the notice is allowed and not due.
func (n *naive) omitsBins(e *expectation, fact string, first, last any) {
	axis, end := n.filled, asFloat(n.nextBucket(n.filled, last))
	if axis.Edges != nil && n.against(last, axis.Edges[len(axis.Edges)-1].Text()) >= 0 {
		end = math.Inf(1)
	}
	for _, c := range n.filter.conditions() {
		if !isOrdering(c.Operator) || nameOf(c.Left) != axis.Field && n.filter.in.defined[nameOf(c.Left)].node == nil && n.filter.in.defined[axis.Field].node == nil {
			continue
		}
		for i, right := range c.Right {
			constant, ok := right.(*formula.Constant)
			if !ok {
				continue
			}
			bound := asFloat(parse(catalog.Float, constant.Text))
			gap := asFloat(first) - bound
			if c.Operator == query.Lt || c.Operator == query.Lte || i == 1 {
				gap = bound - end
			}
			if gap >= 0 || math.Abs(bound) > 1e15 {
				e.allow(fact)
			}
			if gap > 1 && math.Abs(bound) < 1e15 && n.filter.test == c && nameOf(c.Left) == axis.Field {
				e.require(fact)
			}
		}
	}
}
