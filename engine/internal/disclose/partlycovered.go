package disclose

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 51, apply: partlyCovered}) }

// partlyCovered lists the buckets inside which the data starts or ends, where no item
// can carry that mark: in a named result, or along a pivot's key.
func partlyCovered(s subject) []step {
	g := s.longGroups()
	if g == nil {
		return nil
	}
	var steps []step
	for _, key := range g.Keys {
		shown := s.Name == "" && slices.Contains(ir.Identities(s.Groups.Keys), key.Identity)
		if key.Time.Bucket() == "" || shown {
			continue
		}
		steps = append(steps, later(func(f *facts) []step { return s.endBuckets(f, g, key) }))
	}
	return steps
}

func (s subject) endBuckets(f *facts, g *bind.Groups, key *ir.Value) []step {
	var buckets []catalog.Value
	var tests []ir.Expr
	data := f.series(key.Time.OfData().Line)
	cuts := costly(s.cutBuckets(key), data)
	for _, end := range []dataEnd{dataStart, dataFinish} {
		bucket, _ := s.spannedInPart(data, key, end)
		told := slices.ContainsFunc(cuts, func(cut cutBucket) bool { return cut.value == bucket })
		if !bucket.IsNull() && !told && !slices.Contains(buckets, bucket) {
			buckets, tests = append(buckets, bucket), append(tests, isBucket(g, key, bucket))
		}
	}
	if tests == nil {
		return nil
	}
	return []step{count{rows: rowSet{g.Frame, g.Having}, totals: countsOf(tests), then: func(counts []int64) []step {
		line := key.Time.OfData().Line
		ends := f.ends[line]
		n := say{Code: result.PartlyCovered, Field: line.Of.Label, Min: &ends[0], Max: &ends[1]}
		for i, bucket := range buckets {
			if counts[i] > 0 {
				n.Buckets = append(n.Buckets, bucket.In(s.Clock.Zone))
			}
		}
		if n.Buckets == nil {
			return nil
		}
		n.Parts = message.Fact("The data of %s starts or ends inside each %s listed here", catalog.Quote(n.Field), key.Time.Bucket()).
			Fix("don't compare it with a whole one")
		return []step{n}
	}}}
}
