package disclose

import (
	"cmp"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 50, incomplete: true, apply: partialPeriods}) }

// cutBucket is a time bucket that a bound falls strictly inside.
type cutBucket struct {
	value catalog.Value
	// bySnapshot means that the bound is the snapshot's time, and not the filter's.
	bySnapshot bool
	// lost is the time that is cut off.
	lost literal.Periods
}

// costly leaves out the cuts that lose no date, as a year of monthly readings loses none after the first of December.
func costly(cuts []cutBucket, data literal.Series) []cutBucket {
	return slices.DeleteFunc(cuts, func(cut cutBucket) bool { return !data.MayFallIn(cut.lost) })
}

// partialPeriods lists the buckets of the result that the filter or the snapshot's time cuts short.
func partialPeriods(s subject) []step {
	g := s.longGroups()
	if g == nil {
		return nil
	}
	var steps []step
	for _, key := range g.Keys {
		if key.Time.Bucket() == "" {
			continue
		}
		cuts := s.cutBuckets(key)
		if cuts == nil {
			continue
		}
		var tests []ir.Expr
		for _, cut := range cuts {
			tests = append(tests, isBucket(g, key, cut.value))
		}
		steps = append(steps, count{rows: rowSet{g.Frame, g.Having}, totals: countsOf(tests), then: func(counts []int64) []step {
			var present []cutBucket
			for i, cut := range cuts {
				if counts[i] > 0 {
					present = append(present, cut)
				}
			}
			return []step{later(func(f *facts) []step { return s.partial(key, costly(present, f.series(key.Time.OfData().Line))) })}
		}})
	}
	return steps
}

// isBucket is true of the groups of the result that have a bucket as a key.
func isBucket(g *bind.Groups, key *ir.Value, bucket catalog.Value) ir.Expr {
	return ir.AllOf(g.Having.Expr(), ir.Test(ir.Equal, key.Expr, ir.Const{Text: bucket.Text, Of: key.Expr.Type()}))
}

func (s subject) cutBuckets(key *ir.Value) []cutBucket {
	var cuts []cutBucket
	times := key.Time.Followed()
	if _, earlier := s.Upstream[key.Time.Line.Among]; earlier { // an earlier filter chose what could be picked
		times = append(times, key.Time.OfData().Followed()...)
	}
	for _, t := range times {
		snapshotAt, kept := s.SnapshotAt(t.Line), s.KeptPeriods(t.Line)
		for _, bound := range append(boundsOf(kept), snapshotAt) {
			value, start := s.Clock.ValueAt(withTime(key, t), bound), s.Clock.Reaches(t, s.Clock.Follow(t, bound))
			if inside := start.Before(bound) && 0 < start.Year() && start.Year() < 10000; !inside || endsBefore(t.Line.Of, start) {
				continue
			}
			i := slices.IndexFunc(cuts, func(cut cutBucket) bool { return cut.value == value })
			if i < 0 {
				i, cuts = len(cuts), append(cuts, cutBucket{value: value, bySnapshot: bound.Equal(snapshotAt)})
			}
			lost := literal.Union(literal.Period{Start: start, End: s.Clock.Reaches(t, s.Clock.Follow(t, bound).Add(time.Second))})
			if !bound.Equal(snapshotAt) { // else even a reading that is there may be unfinished
				lost = lost.Without(kept)
			}
			cuts[i].lost = literal.Union(append(cuts[i].lost, lost...)...)
		}
	}
	slices.SortFunc(cuts, func(a, b cutBucket) int { return cmp.Compare(a.value.Text, b.value.Text) })
	return cuts
}

// withTime returns a value as it follows another line.
func withTime(v *ir.Value, t *ir.Time) *ir.Value {
	following := *v
	following.Time = t
	return &following
}

// boundsOf lists where some periods start and end. An end at 23:59:59 is meant as the end of the day.
func boundsOf(periods literal.Periods) []time.Time {
	var bounds []time.Time
	for _, p := range periods {
		for _, bound := range []time.Time{p.Start, p.End} {
			if bound.After(literal.AllTime.Start) && bound.Before(literal.AllTime.End) {
				bounds = append(bounds, bound.Add(time.Second-1).Truncate(time.Second))
			}
		}
	}
	return bounds
}

// endsBefore reports whether a value is known never to reach a time.
func endsBefore(v *ir.Value, t time.Time) bool {
	if v.Profile == nil || v.Profile.Max == nil {
		return false
	}
	last, ok := catalog.Value{Kind: v.Kind(), Text: *v.Profile.Max}.Time()
	return ok && last.Before(t)
}

func (s subject) partial(key *ir.Value, cuts []cutBucket) []step {
	var buckets []catalog.Value
	var byFilter, bySnapshot bool
	for _, cut := range cuts {
		buckets = append(buckets, cut.value.In(s.Clock.Zone))
		byFilter, bySnapshot = byFilter || !cut.bySnapshot, bySnapshot || cut.bySnapshot
	}
	var cause string
	switch {
	case byFilter && bySnapshot:
		cause = "The filter and the snapshot's time leave"
	case byFilter:
		cause = "The filter keeps"
	case bySnapshot:
		cause = "The snapshot holds"
	default:
		return nil
	}
	n := say{Code: result.PartialPeriod, Field: key.Time.Line.Of.Label}
	n.Parts = message.Fact("%s only part of each %s listed here", cause, key.Time.Bucket()).Tell("say that it is partial").Fix("don't compare it with a whole one")
	n.Buckets, n.BucketsCount = result.Bounded(buckets)
	return []step{n}
}
