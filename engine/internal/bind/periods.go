package bind

import (
	"slices"
	"strconv"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
)

var always = literal.Periods{literal.AllTime}

// KeptPeriods returns the times of a timeline that the query's filter keeps, and those of the queries that it came through.
func (q *Query) KeptPeriods(line *ir.Timeline) literal.Periods {
	return q.Periods(q.Filter, line).Intersect(q.GivenPeriods(line))
}

// GivenPeriods returns the times of a timeline that earlier queries have kept.
func (q *Query) GivenPeriods(line *ir.Timeline) literal.Periods {
	if earlier, inherited := q.Upstream[line]; inherited {
		return earlier.Query.KeptPeriods(earlier.Line)
	}
	return always
}

// Periods returns the times of a timeline at which a row can pass a test.
func (q *Query) Periods(p *Predicate, line *ir.Timeline) literal.Periods {
	if p == nil {
		return always
	}
	if p.Condition != nil {
		return q.conditionPeriods(p.Condition, line)
	}
	all := q.Periods(p.Terms[0], line)
	for _, term := range p.Terms[1:] {
		if p.Any {
			all = literal.Union(slices.Concat(all, q.Periods(term, line))...)
		} else {
			all = all.Intersect(q.Periods(term, line))
		}
	}
	return all
}

func (q *Query) conditionPeriods(c *Condition, line *ir.Timeline) literal.Periods {
	t := c.Value.Time.On(line)
	equals := c.Operator == query.Eq || c.Operator == query.In
	if t == nil || len(c.Spans) == 0 || !c.Orders() && (!equals || c.Negated) {
		return always
	}
	stated := make([]literal.Period, len(c.Spans))
	for i, span := range c.Spans {
		period, ok := periodOf(span, t)
		if !ok {
			return always
		}
		stated[i] = literal.Period{Start: q.Clock.Reaches(t, period.Start), End: q.Clock.Reaches(t, period.End)}
	}
	first, passing := stated[0], literal.AllTime
	switch c.Operator {
	case query.Lt:
		passing.End = first.Start
	case query.Lte:
		passing.End = first.End
	case query.Gt:
		passing.Start = first.End
	case query.Gte:
		passing.Start = first.Start
	case query.Between:
		passing = literal.Period{Start: first.Start, End: stated[1].End}
	default:
		return literal.Union(stated...)
	}
	if c.Negated {
		return literal.Union(passing).Complement()
	}
	return literal.Union(passing)
}

// periodOf returns the time that a constant stands for, as a date or as a spelling of one.
func periodOf(span literal.Span, t *ir.Time) (literal.Period, bool) {
	if t.Layout() == "" {
		return span.Period, true
	}
	if span.First.Value.Of.Kind == catalog.String {
		start, err := time.Parse(t.Layout(), span.First.Value.Text)
		return literal.Period{Start: start, End: literal.Shift(start, t.Bucket(), 1)}, err == nil
	}
	first, errFirst := strconv.Atoi(span.First.Value.Text)
	last, errLast := strconv.Atoi(span.Last.Value.Text)
	newYear := func(year int) time.Time { return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC) }
	return literal.Period{Start: newYear(first), End: newYear(last + 1)}, errFirst == nil && errLast == nil && 0 <= last && first < 10000
}
