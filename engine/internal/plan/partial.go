package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// cutBucket is a time bucket that a bound falls inside, and may be in the result.
type cutBucket struct {
	key        int
	bucket     Const
	bySnapshot bool // and not by the filter
	inResult   position
}

// bucketAt returns the bucket of a key that holds an instant, and when that bucket starts.
func (b *binder) bucketAt(key *operand, t time.Time) (bucket catalog.Value, start time.Time) {
	g, zone := grains[key.op], b.zoneOf(key.bucketed)
	wall := wallOf(t, zone)
	if g.daily() {
		return catalog.TimeValue(catalog.Date, g.start(wall)), firstMoment(g.start(wall), zone)
	}
	start = t.UTC().Add(g.start(wall).Sub(wall))
	return catalog.TimeValue(key.kind(), start), start
}

// cutBuckets lists the buckets of a key that the filter or the snapshot's time cuts short.
func (s *selection) cutBuckets(key *operand) (cuts []cutBucket) {
	if grains[key.op] == (grain{}) {
		return nil
	}
	snapshotAt := s.snapshotAt(key.bucketed)
	bounds := []time.Time{snapshotAt}
	for _, p := range s.filter.periods(key.bucketed) {
		// An end at 23:59:59 is meant as the end of the day.
		bounds = append(bounds, p.start.Add(time.Second-1).Truncate(time.Second), p.end.Add(time.Second-1).Truncate(time.Second))
	}
	slices.SortFunc(bounds, time.Time.Compare)
	for _, bound := range bounds {
		value, start := s.bucketAt(key, bound)
		bucket := Const{Text: value.Text, Of: key.expr.Type()}
		listed := slices.ContainsFunc(cuts, func(cut cutBucket) bool { return cut.bucket == bucket })
		if year := start.Year(); start.Before(bound) && 0 < year && year < 10000 && !listed && !s.endsBefore(key.bucketed, start) {
			cuts = append(cuts, cutBucket{bucket: bucket, bySnapshot: bound.Equal(snapshotAt)})
		}
	}
	return cuts
}

// endsBefore reports whether a value is known never to reach a time.
func (s *selection) endsBefore(o *operand, t time.Time) bool {
	if o.field == nil || o.field.Profile == nil || o.field.Profile.Max == nil {
		return false
	}
	last, ok := catalog.Value{Kind: o.kind(), Text: *o.field.Profile.Max}.Time()
	return ok && last.Before(t)
}

func (d *Disclosure) partialPeriods(first Values) {
	p := d.plan
	for i := 0; p.groups != nil && i < len(p.groups.keys); i++ {
		var buckets []catalog.Value
		var byFilter, bySnapshot bool
		for _, cut := range p.cut {
			if cut.key == i && first.at(cut.inResult).Text == "true" {
				buckets = append(buckets, catalog.Value{Kind: cut.bucket.Of.Kind, Text: cut.bucket.Text}.In(p.selection.zone))
				byFilter, bySnapshot = byFilter || !cut.bySnapshot, bySnapshot || cut.bySnapshot
			}
		}
		cause := "The filter keeps"
		if bySnapshot {
			cause = "The snapshot holds"
			if byFilter {
				cause = "The filter and the snapshot's time leave"
			}
		}
		if key := p.groups.keys[i]; len(buckets) > 0 {
			n := result.Notice{
				Code: result.PartialPeriod, Field: key.bucketed.name,
				Message: fmt.Sprintf("%s only part of each %s listed here; say that it is partial, and don't compare it with a whole one.", cause, key.op),
			}
			n.Buckets, n.BucketsCount = result.Bounded(buckets)
			d.Notices = append(d.Notices, n)
		}
	}
}

// dataEnd returns where the data starts, or ends, if that is partway through an item's time bucket.
func (d *Disclosure) dataEnd(item []catalog.Value, last bool) catalog.Value {
	b := d.plan.selection.binder
	for i, key := range d.plan.groups.keys {
		g := grains[key.op]
		if g == (grain{}) || item[i].IsNull() {
			continue
		}
		end, step := d.ends[key.bucketed][0], -1
		if last {
			end, step = d.ends[key.bucketed][1], 1
		}
		t, ok := end.Time()
		if !ok {
			continue
		}
		// The bucket is spanned in part if it also holds the day, or the second, beyond the data.
		beyond := t.Add(time.Duration(step) * time.Second)
		if zone := b.zoneOf(key.bucketed); g.daily() {
			beyond = firstMoment(wallOf(t, zone).Truncate(day).AddDate(0, 0, step), zone)
		}
		own, _ := b.bucketAt(key.operand, t)
		if next, _ := b.bucketAt(key.operand, beyond); next == own && own.In(b.zone) == item[i] {
			return end
		}
	}
	return catalog.Value{}
}
