package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// allTime lies beyond any date that a request can state.
var allTime = period{time.Date(-1, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(10001, 1, 1, 0, 0, 0, 0, time.UTC)}

// dated notes that a value is filtered or bucketed, so that its coverage is stated.
func (b *binder) dated(o *operand) {
	b.zoned = b.zoned || o.kind() == catalog.TimestampTZ
	if o.kind().Dated() && o.over != nil && !slices.Contains(b.covered, o) {
		b.covered = append(b.covered, o)
	}
}

// zoneOf returns the zone of a value's calendar.
func (b *binder) zoneOf(o *operand) *time.Location {
	if o.kind() == catalog.TimestampTZ {
		return b.zone
	}
	return time.UTC
}

// snapshotAt returns the time that a value is as of.
func (s *selection) snapshotAt(o *operand) time.Time {
	return cmp.Or(o.entity, s.root.entity).Stamp.SnapshotAt
}

// periods returns the times of a value at which a row can pass.
func (p *predicate) periods(o *operand) []period {
	if p == nil {
		return []period{allTime}
	}
	if p.condition != nil {
		return p.condition.periods(o)
	}
	all := p.terms[0].periods(o)
	for _, term := range p.terms[1:] {
		if p.any {
			all = append(all, term.periods(o)...)
			continue
		}
		var both []period
		for _, b := range term.periods(o) {
			for _, a := range all {
				if overlap := a.overlap(b); overlap.start.Before(overlap.end) {
					both = append(both, overlap)
				}
			}
		}
		all = merged(both)
	}
	return merged(all)
}

func (p period) overlap(other period) period {
	if other.start.After(p.start) {
		p.start = other.start
	}
	if other.end.Before(p.end) {
		p.end = other.end
	}
	return p
}

// merged sorts periods, and joins those that meet.
func merged(periods []period) (joined []period) {
	slices.SortFunc(periods, func(a, b period) int { return a.start.Compare(b.start) })
	for _, p := range periods {
		if last := len(joined) - 1; last < 0 || p.start.After(joined[last].end) {
			joined = append(joined, p)
		} else if p.end.After(joined[last].end) {
			joined[last].end = p.end
		}
	}
	return joined
}

func (c *condition) periods(o *operand) (periods []period) {
	if c.field != o || len(c.values) == 0 || c.spec.Negates != "" {
		return []period{allTime}
	}
	switch first := c.values[0].period; c.spec.Name {
	case query.Lt:
		return []period{{allTime.start, first.start}}
	case query.Lte:
		return []period{{allTime.start, first.end}}
	case query.Gt:
		return []period{{first.end, allTime.end}}
	case query.Gte:
		return []period{{first.start, allTime.end}}
	case query.Between:
		if last := c.values[1].period; first.start.Before(last.end) {
			periods = append(periods, period{first.start, last.end})
		}
	default:
		for _, value := range c.values {
			periods = append(periods, value.period)
		}
	}
	return merged(periods)
}

// nameOf names a value as the request's own entity would.
func (b *binder) nameOf(o *operand) string {
	for _, at := range b.sites {
		if at.rows.resolved[o.name] == o {
			return at.rows.prefix + o.name
		}
	}
	return o.name
}

func (d *Disclosure) cover() {
	b := d.plan.selection.binder
	for _, o := range b.covered {
		var ends [2]catalog.Value
		if o.field == nil || o.field.Profile == nil {
			copy(ends[:], d.row(d.prober.Recall, o.ends()))
		} else if p := o.field.Profile; p.Min != nil {
			ends = [2]catalog.Value{{Kind: o.kind(), Text: *p.Min}, {Kind: o.kind(), Text: *p.Max}}
		}
		d.ends[o] = [2]catalog.Value{ends[0].In(b.zone), ends[1].In(b.zone)}
		d.Coverage = append(d.Coverage, result.Coverage{Field: b.nameOf(o), Min: d.ends[o][0], Max: d.ends[o][1]})
	}
}

// span returns the time that a value's data covers.
func (d *Disclosure) span(o *operand) period {
	if d.ends[o][0].IsNull() {
		return period{}
	}
	data := allTime // an end that can't be read is beyond it
	if first, ok := d.ends[o][0].Time(); ok {
		data.start = first
	}
	if last, ok := d.ends[o][1].Time(); ok && o.kind() == catalog.Date {
		data.end = last.Add(day)
	} else if ok {
		data.end = last.Add(1)
	}
	return data
}

func (d *Disclosure) outsideData() {
	s := d.plan.selection
	for _, o := range s.covered {
		data, ends, name, asOf := d.span(o), d.ends[o], s.nameOf(o), s.snapshotAt(o)
		for _, at := range s.sites {
			asked, message := at.test.periods(o), ""
			switch {
			case len(asked) == 0 || asked[0] == allTime:
			case ends[0].IsNull():
				message = fmt.Sprintf("%s has no dates at all; report that there is no data for that period, not that the answer is zero.", catalog.Quote(name))
			case !slices.ContainsFunc(asked, func(p period) bool { both := p.overlap(data); return both.start.Before(both.end) }):
				message = fmt.Sprintf("The dates asked for lie outside %s, which runs from %s to %s; report that there is no data for them, not that the answer is zero.", catalog.Quote(name), ends[0].Text, ends[1].Text)
			case slices.ContainsFunc(asked, func(p period) bool { return p.end != allTime.end && p.end.Add(-1).After(asOf) }):
				message = fmt.Sprintf("The dates asked of %s run past the snapshot, taken at %s; report the answer as incomplete, or end the range earlier.", catalog.Quote(name), asOf.UTC().Format(time.RFC3339))
			}
			if message != "" {
				d.Notices = appendOnce(d.Notices, result.Notice{Code: result.OutsideData, Field: name, Min: &ends[0], Max: &ends[1], Message: message})
			}
		}
	}
}
