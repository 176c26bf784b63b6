package disclose

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func init() { register(rule{rank: 41, incomplete: true, apply: gapsInData}) }

// gapsInData says that a filter or a bucket reaches into a stretch that is missing from a series of dates.
func gapsInData(s subject) []step {
	var steps []step
	for _, line := range s.timelines() {
		data := cmp.Or(line.Among, line)
		origin := data.Origin()
		if origin == nil {
			continue
		}
		for _, found := range origin.Gaps {
			if gap, ok := daysOf(found); ok && s.reaches(line, gap) && !s.reachedEarlier(line, gap) {
				steps = append(steps, gapInData(data.Of.Label, origin, found))
			}
		}
	}
	return steps
}

func gapInData(label string, origin *ir.Origin, gap catalog.Finding) say {
	parts := message.Fact("%s has a gap from %s to %s, so this answer lacks that time", catalog.Quote(label), gap.From, gap.To).
		Tell("report it as missing, not as zero").Fix("filter to one side of it%s", message.OrExpectGap)
	return say{Code: catalog.GapInData, Field: label, From: gap.From, To: gap.To, Parts: parts, Fix: &result.Fix{Config: expectGap(origin)}}
}

func expectGap(origin *ir.Origin) string {
	return fmt.Sprintf("entities: {%q: {fields: {%q: {expect: [%s]}}}}", origin.Entity.Name, origin.Field.Name, catalog.GapInData)
}

func daysOf(gap catalog.Finding) (literal.Period, bool) {
	first, errFirst := time.Parse(time.DateOnly, gap.From)
	last, errLast := time.Parse(time.DateOnly, gap.To)
	return literal.Period{Start: first, End: last.Add(literal.Day)}, errFirst == nil && errLast == nil
}

// timelines lists the lines behind what is filtered or grouped.
func (s subject) timelines() []*ir.Timeline {
	values := s.Dated
	if g := s.longGroups(); g != nil {
		values = slices.Concat(values, g.Keys)
	}
	var lines []*ir.Timeline
	for _, v := range values {
		for _, t := range v.Time.Followed() {
			if !slices.Contains(lines, t.Line) {
				lines = append(lines, t.Line)
			}
		}
	}
	return lines
}

// reaches reports whether the query asks about some of a period, by a bound or by its groups.
func (s subject) reaches(line *ir.Timeline, period literal.Period) bool {
	kept := s.KeptPeriods(line)
	for _, use := range s.Filters {
		asked := s.Periods(use.Test, line)
		if use.Rows.OfGroups || asked.Unbounded() {
			continue
		}
		if use.Role == bind.OwnWhere && asked.Intersect(s.GivenPeriods(line)).Meets(period) || asked.Intersect(kept).Meets(period) {
			return true
		}
	}
	g := s.longGroups()
	if g == nil || !slices.ContainsFunc(g.Keys, func(key *ir.Value) bool { return divides(key, line) }) {
		return false
	}
	// A value that is taken across the groups carries a gap into those that having keeps.
	if !slices.ContainsFunc(s.Statistics, func(use bind.Statistic) bool { return use.Row == g.Key }) {
		kept = kept.Intersect(s.Periods(g.Having, line))
	}
	return kept.Meets(period)
}

// divides reports whether a key sorts rows by a stored date: by the date itself, a bucket, or a part of the calendar.
func divides(key *ir.Value, line *ir.Timeline) bool {
	if key.Time != nil {
		return key.Time.On(line) != nil
	}
	return key.Axis != nil && slices.ContainsFunc(key.Sources, func(source ir.Source) bool { return source.Origin == line.Origin() && !source.Aggregated })
}

// reachedEarlier reports whether a query that a line came through asks about a period, and so has told of it.
func (s subject) reachedEarlier(line *ir.Timeline, period literal.Period) bool {
	earlier, inherited := s.Upstream[line]
	if !inherited {
		return false
	}
	before := subject{earlier.Query}
	return before.reaches(earlier.Line, period) || before.reachedEarlier(earlier.Line, period)
}
