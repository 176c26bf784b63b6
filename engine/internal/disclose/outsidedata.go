package disclose

import (
	"cmp"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 40, incomplete: true, apply: outsideData}) }

// outsideData says that the dates asked for lie outside the data, overhang it, or end after the snapshot.
func outsideData(s subject) []step {
	return []step{later(func(f *facts) []step {
		var steps []step
		for _, v := range s.Dated {
			for _, use := range s.Filters {
				if asked := s.Periods(use.Test, v.Time.Line); !use.Rows.OfGroups && len(asked) > 0 && !asked.Unbounded() {
					steps = append(steps, s.outside(f, v.Time, asked)...)
				}
			}
		}
		return append(steps, s.filledOutside(f)...)
	})}
}

func (s subject) outside(f *facts, t *ir.Time, asked literal.Periods) []step {
	line := t.Line
	ends, name, asOf := f.ends[line], catalog.Quote(line.Of.Label), s.SnapshotAt(line)
	endsLate := func(p literal.Period) bool { return p.End.Before(literal.AllTime.End) && p.End.Add(-1).After(asOf) }
	n := say{Code: result.OutsideData, Field: line.Of.Label, Min: &ends[0], Max: &ends[1]}
	switch {
	case ends[0].IsNull():
		n.Parts = message.Fact("%s has no dates at all", name).Tell("report that there is no data for that period, not that the answer is zero")
	case !asked.Meets(f.series(line).Span()):
		n.Parts = message.Fact("The dates asked for lie outside %s, which runs from %s to %s", name, ends[0].Text, ends[1].Text).
			Tell("report that there is no data for them, not that the answer is zero")
	case slices.ContainsFunc(asked, endsLate):
		n.Parts = message.Fact("The dates asked of %s run past the snapshot, taken at %s", name, asOf.UTC().Format(time.RFC3339)).
			Fix("treat the answer as incomplete, or end the range earlier")
	default:
		return s.overhang(f, t, asked)
	}
	return []step{n}
}

// overhang says that more than a tenth of a range, and more than a step, lies beyond the data.
func (s subject) overhang(f *facts, t *ir.Time, asked literal.Periods) []step {
	given, line := s.GivenPeriods(t.Line), t.OfData().Line
	if given.Bounded() { // the earlier query has judged its range
		return nil
	}
	asked, data := asked.Intersect(given), f.series(line)
	beyond := asked.Without(literal.Union(data.Span()))
	if !asked.Bounded() || 10*beyond.Seconds() <= asked.Seconds() || !data.ExceedsStep(beyond) {
		return nil
	}
	percent := min(99, (100*beyond.Seconds()+asked.Seconds()/2)/asked.Seconds())
	parts := message.Fact("%s runs only from %s to %s, so %d%% of the time asked for has no data", catalog.Quote(line.Of.Label), data.Ends[0].Text, data.Ends[1].Text, percent).
		Tell("say that the answer covers only part of that time").Fix("narrow the range to the data")
	return []step{say{Code: result.OutsideData, Field: line.Of.Label, Min: &data.Ends[0], Max: &data.Ends[1], Parts: parts}}
}

// filledOutside says that from or to has filled in buckets that the data does not reach. Their zeros were never measured.
func (s subject) filledOutside(f *facts) []step {
	g := s.longGroups()
	if g == nil || g.Filled == nil || g.Filled.Key.Time.Bucket() == "" {
		return nil
	}
	key := g.Filled.Key
	ends := f.ends[key.Time.Line]
	beyond := func(asked ir.Expr, end catalog.Value, side int) bool {
		bucket, stated := asked.(ir.Const)
		at, known := end.Time()
		return stated && (!known || compareBuckets(bucket.Text, s.Clock.ValueAt(key, at).Text) == side)
	}
	if !beyond(g.Filled.From, ends[0], -1) && !beyond(g.Filled.To, ends[1], 1) {
		return nil
	}
	label := key.Time.Line.Of.Label
	parts := message.Fact("Some of the buckets that were filled lie outside the data of %s", catalog.Quote(label)).
		Tell("report that there is no data for them, not that they are zero")
	return []step{say{Code: result.OutsideData, Field: label, Min: &ends[0], Max: &ends[1], Parts: parts}}
}

// compareBuckets orders two spellings of a bucket, of which a longer one is a later year.
func compareBuckets(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
