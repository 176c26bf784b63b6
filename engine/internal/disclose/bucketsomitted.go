package disclose

import (
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 52, apply: bucketsOmitted}) }

// bucketsOmitted says that gaps were filled only between the first and last groups, though the filter asks for more.
func bucketsOmitted(s subject) []step {
	g := s.longGroups()
	if g == nil || g.Filled == nil {
		return nil
	}
	key := g.Filled.Key
	reachesStart, reachesEnd := s.binEnds(g.Filled)
	if key.Time.Bucket() != "" {
		reachesStart, reachesEnd = s.timeEnds(key)
	}
	tests := []ir.Expr{ir.Present(key.Expr)}
	if g.Filled.From == nil && reachesStart != nil {
		tests = append(tests, reachesStart)
	}
	if g.Filled.To == nil && reachesEnd != nil {
		tests = append(tests, reachesEnd)
	}
	if len(tests) == 1 {
		return nil
	}
	// Having may drop any of these groups, and they must be counted all the same.
	return []step{count{rows: rowSet{g.Frame, g.Having}, totals: countsOf(tests), excused: excuseAll(g.Having), then: func(counts []int64) []step {
		if counts[0] == 0 || !slices.Contains(counts, 0) {
			return nil
		}
		parts := message.Fact("The filter's range has empty buckets of %s before the first group or after the last, and those were not filled", catalog.Quote(key.Name)).
			Fix("to fill them too, give the key from and to")
		return []step{say{Code: result.BucketsOmitted, Field: key.Name, Parts: parts}}
	}}}
}

func excuseAll(p *bind.Predicate) map[*bind.Condition]ir.Expr {
	excused := map[*bind.Condition]ir.Expr{}
	for _, c := range p.Conditions() {
		excused[c] = ir.Always
	}
	return excused
}

// timeEnds returns the tests of whether a group is the first, or the last, that the filter allows. Either is nil where it has no bound.
func (s subject) timeEnds(key *ir.Value) (first, last ir.Expr) {
	periods := s.KeptPeriods(key.Time.Line)
	if len(periods) == 0 {
		return nil, nil
	}
	bucket := func(at time.Time) ir.Expr { return ir.Const{Text: s.Clock.ValueAt(key, at).Text, Of: key.Expr.Type()} }
	if start := periods[0].Start; start.Year() > 0 {
		first = ir.Test(ir.AtMost, key.Expr, bucket(start))
	}
	if end := periods[len(periods)-1].End; end.Year() < 10000 {
		last = ir.Test(ir.AtLeast, key.Expr, bucket(end.Add(-1)))
	}
	return first, last
}

// binEnds is timeEnds for a key of bins or bands.
func (s subject) binEnds(f *bind.Filled) (first, last ir.Expr) {
	var starts, ends []ir.Expr
	for _, c := range s.Filter.Conditions() {
		if c.Value.Identity != f.Binned || !c.Orders() || c.Negated || c.Other != nil || !s.Filter.Requires(c) {
			continue
		}
		low, high := c.Spans[0].First, c.Spans[len(c.Spans)-1].Last
		if c.Operator == query.Lt {
			high = low
		}
		next := funcs.AxisOf(f.Key).Advance(f.Key.Expr, ir.Int(1)) // null after the top band, which has no end
		switch {
		case high.Beyond != 0:
		case c.Operator == query.Lt:
			ends = append(ends, ir.Test(ir.NotTrue, ir.Test(ir.Less, next, high.Value)))
		case c.Operator == query.Lte || c.Operator == query.Between:
			ends = append(ends, ir.Test(ir.NotTrue, ir.Test(ir.AtMost, next, high.Value)))
		}
		if low.Beyond == 0 && c.Operator != query.Lt && c.Operator != query.Lte {
			starts = append(starts, ir.Test(ir.AtMost, f.Key.Expr, lowestEdge(c, low)))
		}
	}
	if starts != nil {
		first = ir.AnyOf(starts...)
	}
	if ends != nil {
		last = ir.AllOf(ir.Present(f.Key.Expr), ir.AnyOf(ends...))
	}
	return first, last
}

// lowestEdge returns the least value that passes a lower bound. Above an integer, that is the next one.
func lowestEdge(c *bind.Condition, low literal.Bound) ir.Expr {
	if c.Operator == query.Gt && c.Value.Kind() == catalog.Integer && c.Spans[0].Single() {
		return ir.Apply(ir.Add, ir.WideInteger, ir.Convert(low.Value, ir.WideInteger), ir.Int(1))
	}
	return low.Value
}
