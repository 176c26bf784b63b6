package disclose

import (
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/result"
)

// measureCoverage finds where each timeline starts and ends. A named date that follows one is stated too.
func (d *Disclosure) measureCoverage(run *runner) {
	clock := d.subject.Clock
	d.facts.ends = map[*ir.Timeline][2]catalog.Value{}
	dated := slices.Clone(d.subject.Dated)
	if g := d.subject.longGroups(); g != nil { // a key may have been bucketed by an earlier query
		dated = append(dated, slices.DeleteFunc(slices.Clone(g.Keys), func(key *ir.Value) bool { return key.Time.Bucket() == "" })...)
	}
	for i, v := range dated {
		d.measureLine(v.Time.OfData().Line, run)
		ends := d.measureLine(v.Time.Line, run)
		if _, named := v.Expr.(*ir.Column); !named || !v.Kind().Dated() || i >= len(d.subject.Dated) {
			continue
		}
		for i, end := range ends {
			if at, ok := end.Time(); ok {
				ends[i] = clock.ValueAt(v, at).In(clock.Zone)
			}
		}
		var step catalog.Step
		if len(v.Time.Moves) == 0 {
			step = v.Time.Line.Step()
		}
		d.cover(v.Label, ends, step)
	}
}

func (d *Disclosure) measureLine(line *ir.Timeline, run *runner) [2]catalog.Value {
	ends, known := d.facts.ends[line]
	if !known {
		ends = endsOf(line.Of, run)
		ends = [2]catalog.Value{ends[0].In(d.subject.Clock.Zone), ends[1].In(d.subject.Clock.Zone)}
		d.facts.ends[line] = ends
		d.cover(line.Of.Label, ends, line.Step())
	}
	return ends
}

func (d *Disclosure) cover(label string, ends [2]catalog.Value, step catalog.Step) {
	d.Cover(result.Coverage{Field: label, Min: ends[0], Max: ends[1], Step: step})
}

// Cover adds to the coverage what it does not state yet.
func (d *Disclosure) Cover(more ...result.Coverage) {
	for _, c := range more {
		if !slices.Contains(d.Coverage, c) {
			d.Coverage = append(d.Coverage, c)
		}
	}
}

func endsOf(v *ir.Value, run *runner) (ends [2]catalog.Value) {
	switch p := v.Profile; {
	case p == nil:
		copy(ends[:], run.rows(v.Ends(), true)[0])
	case p.Min != nil:
		ends = [2]catalog.Value{{Kind: v.Kind(), Text: *p.Min}, {Kind: v.Kind(), Text: *p.Max}}
	}
	return ends
}

// series returns the dates of a timeline that has been measured.
func (f *facts) series(line *ir.Timeline) literal.Series {
	return literal.Series{Ends: f.ends[line], Step: line.Step()}
}

// dataEnd is one end of the data: its place among the two, and the way that leads out of it.
type dataEnd struct{ place, outward int }

var dataStart, dataFinish = dataEnd{0, -1}, dataEnd{1, 1}

// DataFrom returns where the data starts, if that is partway through a time bucket among a group's keys.
func (d *Disclosure) DataFrom(keys []catalog.Value) catalog.Value { return d.endAmong(keys, dataStart) }

// DataThrough returns where the data ends, if that is partway through a time bucket among a group's keys.
func (d *Disclosure) DataThrough(keys []catalog.Value) catalog.Value {
	return d.endAmong(keys, dataFinish)
}

func (d *Disclosure) endAmong(keys []catalog.Value, end dataEnd) catalog.Value {
	s := d.subject
	for i, key := range s.Groups.Keys {
		if key.Time.Bucket() == "" || keys[i].IsNull() {
			continue
		}
		if bucket, at := s.spannedInPart(d.facts.series(key.Time.OfData().Line), key, end); bucket.In(s.Clock.Zone) == keys[i] {
			return at
		}
	}
	return catalog.Value{}
}

// PartBucket is a time bucket that holds an end of the data. Key is its Start as an item writes it.
type PartBucket struct {
	Column                    int
	Start, Key, From, Through catalog.Value
}

// PartBuckets lists those that [Disclosure.DataFrom] and [Disclosure.DataThrough] would mark.
func (d *Disclosure) PartBuckets() (parts []PartBucket) {
	s := d.subject
	if s.Groups == nil {
		return nil
	}
	for i, key := range s.Groups.Keys {
		if key.Time.Bucket() == "" {
			continue
		}
		data := d.facts.series(key.Time.OfData().Line)
		if bucket, at := s.spannedInPart(data, key, dataStart); !bucket.IsNull() {
			parts = append(parts, PartBucket{Column: i, Start: bucket, Key: bucket.In(s.Clock.Zone), From: at})
		}
		if bucket, at := s.spannedInPart(data, key, dataFinish); !bucket.IsNull() {
			parts = append(parts, PartBucket{Column: i, Start: bucket, Key: bucket.In(s.Clock.Zone), Through: at})
		}
	}
	return parts
}

// spannedInPart returns the bucket of a key that holds one end of its data, and that end,
// if the bucket also holds the step, or the second, beyond. Else it returns nulls.
func (s subject) spannedInPart(data literal.Series, key *ir.Value, end dataEnd) (bucket, at catalog.Value) {
	key, at = withTime(key, key.Time.OfData()), data.Ends[end.place]
	t, ok := at.Time()
	beyond := t.Add(time.Duration(end.outward) * time.Second)
	if literal.Daily(key.Time.Bucket()) {
		beyond = data.Beside(t, end.outward, s.Clock.ZoneOf(at.Kind))
	}
	bucket = s.Clock.ValueAt(key, t)
	if !ok || bucket != s.Clock.ValueAt(key, beyond) {
		return catalog.Value{}, catalog.Value{}
	}
	return bucket, at
}
