package engine

import (
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/result"
)

// trends is what windows did along time.
type trends struct {
	// changed holds, by a key's name, the buckets that a change ran to or from.
	changed map[string][]any
	// lateStarts are the dates whose running sums start at a bound, and unfollowed means that some window's time was not followed.
	lateStarts []column
	unfollowed bool
}

func (t *trends) noteChange(key string, to, from any) {
	if t.changed == nil {
		t.changed = map[string][]any{}
	}
	t.changed[key] = append(t.changed[key], to, from)
}

// eitherNoPrevious allows both reasons, where the naive evaluator does not follow a window's time.
const eitherNoPrevious = "noPrevious|previousFilteredOut"

// alongTime notes what a window does along time, and returns the reason for its having nothing some steps back.
func (n *naive) alongTime(at cursor, call *formula.Call, by []formula.Order, w window) null {
	if len(by) != 1 || !slices.Contains([]string{"previous", "change", "percentChange", "runningSum"}, call.Name) {
		return "noPrevious"
	}
	dated := func(node formula.Node) bool {
		return slices.ContainsFunc(at.in.ancestors(node), func(c column) bool { return c.in.kindOfName(c.name).Dated() })
	}
	key, b := by[0], at.in.dateBehind(by[0].Node)
	switch {
	case n.input == nil && (at.in.entity != "" || !dated(key.Node)):
		return "noPrevious"
	case n.input != nil, w.stepped == nil, b.date.in != n.filter.in, !b.date.stored(), n.reworksTime(), slices.ContainsFunc(call.Per, dated):
		n.trends.unfollowed = true
		return eitherNoPrevious
	}
	first, last := n.ends(b.date)
	bucket, bounds := at.row.cells[nameOf(key.Node)].value, n.bounds(n.filter, b.date)
	if first == nil {
		return "noPrevious"
	}
	firstBucket, lastBucket := n.bucketAt(b, asMoment(first).Time), n.bucketAt(b, asMoment(last).Time)
	if call.Name == "runningSum" {
		if !key.Descending && len(bounds) > 0 && !n.admits(n.filter, b.date, longAgo) && order(firstBucket, n.bucketAt(b, bounds[0])) < 0 {
			n.trends.lateStarts = append(n.trends.lateStarts, b.date)
		}
		return "noPrevious"
	}
	if bucket == nil {
		return "noPrevious"
	}
	steps := asInt(w.args[1])
	back := -steps
	if key.Descending {
		back = steps
	}
	earlier := stepped(asMoment(bucket), b.grains[len(b.grains)-1], back)
	if before := w.at(-steps, "noPrevious"); call.Name != "previous" && w.before < w.through && w.args[0] != nil && before != nil && !isNull(before) {
		if call.Name == "change" || asFloat(before) != 0 {
			n.trends.noteChange(nameOf(key.Node), bucket, earlier)
		}
	}
	start := firstInstant(func(t time.Time) bool { return order(n.bucketAt(b, t), earlier) >= 0 })
	kept := slices.ContainsFunc(append(bounds, start), func(t time.Time) bool { return equal(n.bucketAt(b, t), earlier) && n.admits(n.filter, b.date, t) })
	if kept || order(earlier, firstBucket) < 0 || order(earlier, lastBucket) > 0 {
		return "noPrevious"
	}
	return "previousFilteredOut"
}

// trendNotices works out startsAtFilter, and partialPeriod for a change. The latter is not checked under having.
func (n *naive) trendNotices(e *expectation, items []*record) {
	if n.trends.unfollowed || n.having.test != nil && len(n.trends.changed) > 0 {
		e.open = append(e.open, result.PartialPeriod, result.StartsAtFilter)
		return
	}
	for _, date := range n.trends.lateStarts {
		if len(items) > 0 {
			e.require(factAbout(result.StartsAtFilter, date))
		}
	}
	for key, compared := range n.trends.changed {
		b := n.having.in.dateBehind(nameNode(key))
		notice := result.Notice{Code: result.PartialPeriod, Field: b.date.String()}
		for _, bucket := range distinct(n.endBuckets(b)) {
			same := func(other any) bool { return equal(other, bucket) }
			if slices.ContainsFunc(compared, same) && !slices.ContainsFunc(n.cutBuckets(b), same) {
				notice.Buckets = append(notice.Buckets, n.spelled(bucket))
			}
		}
		if notice.Buckets != nil {
			e.require(factOf(notice))
		}
	}
}

// endBuckets lists the buckets inside which the data starts or ends.
func (n *naive) endBuckets(b bucketing) (buckets []any) {
	first, last := n.ends(b.date)
	for i, end := range []moment{asMoment(first), asMoment(last)} {
		outward := 2*i - 1
		beyond := end.Add(time.Duration(outward) * time.Second)
		if grain := b.grains[len(b.grains)-1]; grain != "hour" && grain != "minute" {
			zone := time.UTC
			if end.kind == catalog.TimestampTZ {
				zone = n.zone
			}
			year, month, day := end.In(zone).Date()
			beyond = time.Date(year, month, day+outward, 12, 0, 0, 0, zone)
		}
		if bucket := n.bucketAt(b, end.Time); equal(bucket, n.bucketAt(b, beyond)) {
			buckets = append(buckets, bucket)
		}
	}
	return buckets
}
