package disclose

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 50, incomplete: true, apply: partialChanges}) }

// partialChanges lists the buckets that a change runs to or from, and that are covered only in part.
// It leaves out those that [partialPeriods] lists, here or in an earlier query.
func partialChanges(s subject) []step {
	var steps []step
	changes := slices.DeleteFunc(slices.Clone(s.Trends), func(t bind.Trend) bool { return t.Func.Trend != funcs.Differs })
	for len(changes) > 0 {
		var along, others []bind.Trend
		for _, t := range changes {
			if t.Key.Expr == changes[0].Key.Expr {
				along = append(along, t)
			} else {
				others = append(others, t)
			}
		}
		steps, changes = append(steps, s.partialChange(along)...), others
	}
	return steps
}

// partialChange is given all the changes along one key.
func (s subject) partialChange(changes []bind.Trend) []step {
	t, rows := changes[0], s.matching()
	if t.Groups != nil {
		rows = rowSet{t.Groups.Frame, t.Groups.Having}
	}
	buckets, cut := s.partialBuckets(t)
	if buckets == nil {
		return nil
	}
	excused := amountConditions(rows.test, t.Groups)
	wanted := rows.test.With(func(c *bind.Condition) ir.Expr { return ir.AnyOf(c.Test, excused[c]) })
	var tests []ir.Expr
	for _, bucket := range buckets {
		is := func(key ir.Expr) ir.Expr { return ir.Test(ir.Equal, key, ir.Const{Text: bucket.Text, Of: key.Type()}) }
		var touches []ir.Expr
		for _, change := range changes {
			touches = append(touches, ir.AllOf(ir.Present(change.Value), ir.AnyOf(is(t.Key.Expr), is(change.EarlierKey))))
		}
		tests = append(tests, ir.AllOf(wanted, ir.AnyOf(touches...)), ir.AllOf(rows.test.Expr(), is(t.Key.Expr)))
	}
	return []step{count{rows: rows, totals: countsOf(tests), excused: excused, then: func(counts []int64) []step {
		var listed []catalog.Value
		for i, bucket := range buckets {
			compared, shown := counts[2*i] > 0, counts[2*i+1] > 0
			if told := cut[bucket] && (shown || t.Groups == nil); compared && !told {
				listed = append(listed, bucket.In(s.Clock.Zone))
			}
		}
		if listed == nil {
			return nil
		}
		n := say{Code: result.PartialPeriod, Field: t.Key.Time.OfData().Line.Of.Label}
		n.Parts = message.Fact("A change is taken to or from each %s listed here, which is covered only in part", t.Key.Time.Bucket()).
			Tell("don't report that change as a rise or a fall").Fix("keep to whole %ss", t.Key.Time.Bucket())
		n.Buckets, n.BucketsCount = result.Bounded(listed)
		return []step{n}
	}}}
}

// partialBuckets lists in order the buckets that the data covers in part, or that a bound cuts, and marks the latter.
func (s subject) partialBuckets(t bind.Trend) (buckets []catalog.Value, cut map[catalog.Value]bool) {
	cut = map[catalog.Value]bool{}
	for _, c := range costly(s.cutBuckets(t.Key), t.Data) {
		buckets, cut[c.value] = append(buckets, c.value), true
	}
	for _, end := range []dataEnd{dataStart, dataFinish} {
		if bucket, _ := s.spannedInPart(t.Data, t.Key, end); !bucket.IsNull() && !slices.Contains(buckets, bucket) {
			buckets = append(buckets, bucket)
		}
	}
	slices.SortFunc(buckets, func(a, b catalog.Value) int { return compareBuckets(a.Text, b.Text) })
	return buckets, cut
}

// amountConditions excuses the conditions on amounts, which a bucket may fail only for being partial. g may be nil.
func amountConditions(p *bind.Predicate, g *bind.Groups) map[*bind.Condition]ir.Expr {
	amount := func(v *ir.Value) bool {
		return v.Kind().Numeric() && v.Time == nil && (g == nil || !slices.Contains(ir.Exprs(g.Keys), v.Expr))
	}
	excused := map[*bind.Condition]ir.Expr{}
	for _, c := range p.Conditions() {
		if slices.ContainsFunc(c.Values(), amount) {
			excused[c] = ir.Always
		}
	}
	return excused
}
