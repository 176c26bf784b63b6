package bind

import (
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/result"
)

// Trend is a window that takes a change, or a running sum, along time.
type Trend struct {
	Func *funcs.Func
	// Key is what it goes along, and Data are the dates behind that.
	Key  *ir.Value
	Data literal.Series
	// Groups are what it is taken of, or nil if that is the query's rows.
	Groups *Groups
	// Value is a change, and EarlierKey the bucket that it is from.
	Value, EarlierKey ir.Expr
	// LateStart is where a filter makes a running sum start, though there is earlier data.
	LateStart time.Time
}

// timeKey returns the time that a window goes along, or nil.
func (c *collective) timeKey() *ir.Value {
	if len(c.by) == 1 && c.by[0].Time != nil {
		return c.by[0]
	}
	return nil
}

// seenPeriods returns the times that a window sees. The query's own filter comes before its groups, but after the windows of its rows.
func (e env) seenPeriods(line *ir.Timeline) literal.Periods {
	if e.frame.OfGroups {
		return e.query.KeptPeriods(line)
	}
	return e.query.GivenPeriods(line)
}

// series returns the dates of a timeline. Until they are measured there are none.
func (b *binder) series(line *ir.Timeline) literal.Series {
	s := literal.Series{Step: line.Step()}
	switch v := line.Of; {
	case v.Profile == nil:
		if rows, known := b.measured("the ends of "+v.Label, false, v.Ends); known {
			copy(s.Ends[:], rows[0])
		}
	case v.Profile.Min != nil:
		s.Ends = [2]catalog.Value{{Kind: v.Kind(), Text: *v.Profile.Min}, {Kind: v.Kind(), Text: *v.Profile.Max}}
	}
	return s
}

// trend records what a window makes of time, if that can mislead. v is its value.
func (e env) trend(c *collective, v *ir.Value) {
	key := c.timeKey()
	if key == nil || !e.frame.OfGroups && e.frame != e.query.Rows {
		return
	}
	t := Trend{Func: c.Func, Key: key}
	if g, ok := e.level.(*grouping); ok {
		t.Groups = g.Groups
	}
	switch c.Trend {
	case funcs.Differs:
		if key.Time.Bucket() == "" || t.Groups == nil && !e.query.groupedEarlier(key.Time) {
			return
		}
		t.Data, t.Value, t.EarlierKey = e.series(key.Time.OfData().Line), v.Expr, c.EarlierKey()
	case funcs.Accumulates:
		if t.LateStart = e.lateStart(c); t.LateStart.IsZero() {
			return
		}
	default:
		return
	}
	e.query.Trends = append(e.query.Trends, t)
}

// groupedEarlier reports whether a time came through the groups of an earlier query.
func (q *Query) groupedEarlier(t *ir.Time) bool {
	return slices.ContainsFunc(t.Followed(), func(t *ir.Time) bool {
		earlier, inherited := q.Upstream[t.Line]
		for inherited && earlier.Query.Groups == nil {
			earlier, inherited = earlier.Query.Upstream[earlier.Line]
		}
		return inherited
	})
}

// lateStart returns the bound that keeps earlier steps from a window, or else zero.
// One that starts afresh at that bound, as each year's does on New Year's Day, has lost none.
func (e env) lateStart(c *collective) time.Time {
	t := c.timeKey().Time
	seen := e.seenPeriods(t.Line)
	if c.order[0].Descending || len(seen) == 0 || !seen[0].Start.After(literal.AllTime.Start) {
		return time.Time{}
	}
	start, data := seen[0].Start, e.series(t.Line)
	first, ok := data.Ends[0].Time()
	if !ok || !e.clock.Follow(t, first).Before(e.clock.Follow(t, start)) {
		return time.Time{}
	}
	for _, v := range c.per {
		if part := v.Time.On(t.Line); part.Bucket() != "" && !e.clock.Follow(part, start.Add(-1)).Equal(e.clock.Follow(part, start)) {
			return time.Time{}
		}
	}
	return start
}

// maxRemovedRuns bounds the test of which buckets a filter has removed. Past it, a null is only said to have nothing before it.
const maxRemovedRuns = 50

// filteredOut returns the test of whether a filter has removed the step that a window looks back to, or nil if it has removed none.
func (e env) filteredOut(c *collective) func(steps int) ir.Expr {
	key := c.timeKey()
	if key == nil || c.Fails != result.NoPrevious {
		return nil
	}
	if key.Time.Bucket() == "" { // a step is a row, and only the first rows have none before them
		if e.lateStart(c).IsZero() {
			return nil
		}
		return func(int) ir.Expr { return ir.Present(key.Expr) }
	}
	runs := e.removedRuns(key)
	if runs == nil {
		return nil
	}
	return func(steps int) ir.Expr {
		if c.order[0].Descending {
			steps = -steps
		}
		earlier := e.frame.Column("step", ir.Apply(ir.Subtract, ir.Integer, funcs.CalendarStep(key), ir.Int(steps)))
		var tests []ir.Expr
		for _, run := range runs {
			tests = append(tests, ir.AllOf(ir.Test(ir.AtLeast, earlier, run[0]), ir.Test(ir.AtMost, earlier, run[1])))
		}
		return ir.AnyOf(tests...)
	}
}

// removedRuns lists the runs of a key's buckets that the data reaches and a filter removes whole, by the numbers of their first and last.
func (e env) removedRuns(key *ir.Value) (runs [][2]ir.Expr) {
	t := key.Time
	removed := e.seenPeriods(t.Line).Complement()
	if len(removed) == 0 {
		return nil
	}
	data := e.series(t.Line)
	first, okFirst := data.Ends[0].Time()
	last, okLast := data.Ends[1].Time()
	if !okFirst || !okLast {
		return nil
	}
	startOf := func(at time.Time) time.Time { return e.clock.Reaches(t, e.clock.Follow(t, at)) }
	endOf := func(at time.Time) time.Time { return e.clock.Reaches(t, e.clock.Follow(t, at).Add(time.Second)) }
	number := func(at time.Time) ir.Expr {
		return funcs.CalendarStep(&ir.Value{Expr: ir.Const{Text: e.clock.ValueAt(key, at).Text, Of: key.Expr.Type()}, Lineage: key.Lineage})
	}
	for _, p := range removed.Intersect(literal.Union(literal.Period{Start: startOf(first), End: endOf(last)})) {
		whole := literal.Period{Start: endOf(p.Start.Add(-1)), End: startOf(p.End)}
		if !whole.Empty() && len(runs) < maxRemovedRuns {
			runs = append(runs, [2]ir.Expr{number(whole.Start), number(whole.End.Add(-1))})
		}
	}
	return runs
}
