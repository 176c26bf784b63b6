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
	clock := d.subject.clock
	d.facts.ends = map[*ir.Timeline][2]catalog.Value{}
	for _, v := range d.subject.Dated {
		line := v.Time.Line
		ends, known := d.facts.ends[line]
		if !known {
			ends = endsOf(line.Of, run)
			ends = [2]catalog.Value{ends[0].In(clock.Zone), ends[1].In(clock.Zone)}
			d.facts.ends[line] = ends
			d.cover(line.Of.Label, ends)
		}
		if _, named := v.Expr.(*ir.Column); !named || !v.Kind().Dated() {
			continue
		}
		for i, end := range ends {
			if at, ok := end.Time(); ok {
				ends[i] = clock.ValueAt(v, at).In(clock.Zone)
			}
		}
		d.cover(v.Label, ends)
	}
}

func (d *Disclosure) cover(label string, ends [2]catalog.Value) {
	if !slices.ContainsFunc(d.Coverage, func(have result.Coverage) bool { return have.Field == label }) {
		d.Coverage = append(d.Coverage, result.Coverage{Field: label, Min: ends[0], Max: ends[1]})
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

// covered returns the time that a timeline's data spans.
func (f *facts) covered(line *ir.Timeline) literal.Period {
	ends := f.ends[line]
	if ends[0].IsNull() {
		return literal.Period{}
	}
	data := literal.AllTime // an end that can't be read is beyond it
	if first, ok := ends[0].Time(); ok {
		data.Start = first
	}
	if last, ok := ends[1].Time(); ok && line.Of.Kind() == catalog.Date {
		data.End = last.Add(literal.Day)
	} else if ok {
		data.End = last.Add(1)
	}
	return data
}

// DataFrom returns where the data starts, if that is partway through a time bucket among a group's keys.
func (d *Disclosure) DataFrom(keys []catalog.Value) catalog.Value { return d.dataEnd(keys, 0, -1) }

// DataThrough returns where the data ends, if that is partway through a time bucket among a group's keys.
func (d *Disclosure) DataThrough(keys []catalog.Value) catalog.Value { return d.dataEnd(keys, 1, 1) }

func (d *Disclosure) dataEnd(keys []catalog.Value, which, outward int) catalog.Value {
	clock := d.subject.clock
	for i, key := range d.subject.Groups.Keys {
		unit := key.Time.Bucket()
		if unit == "" || keys[i].IsNull() {
			continue
		}
		end := d.facts.ends[key.Time.Line][which]
		at, ok := end.Time()
		if !ok {
			continue
		}
		// The bucket is spanned in part if it also holds the day, or the second, beyond the data.
		beyond := at.Add(time.Duration(outward) * time.Second)
		if zone := clock.ZoneOf(end.Kind); literal.Daily(unit) {
			beyond = literal.FirstMoment(literal.WallOf(at, zone).Truncate(literal.Day).AddDate(0, 0, outward), zone)
		}
		if own := clock.ValueAt(key, at); own == clock.ValueAt(key, beyond) && own.In(clock.Zone) == keys[i] {
			return end
		}
	}
	return catalog.Value{}
}
