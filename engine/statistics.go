package engine

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// shownTopValues is how many values are shown of a field with too many to list.
const shownTopValues = 5

// describeField turns a profile into statistics, in which absent means "does not
// apply" and null comes with its reason.
func describeField(f *catalog.Field, rows int64) result.Field {
	p, kind := f.Profile, f.Type.Kind
	d := result.Field{Name: f.Name, Type: kind, Description: f.Description, Nulls: p.Nulls, NaNs: p.NaNs, ValuesCut: p.Cut, Histogram: p.Histogram, NullBecause: map[string]result.Reason{}}
	if f.Findings != nil {
		d.Step = f.Findings.Step
	}
	if kind.Ordered() {
		d.Min, d.Max = new(valueOf(kind, p.Min)), new(valueOf(kind, p.Max))
		if p.Min == nil {
			reason := result.AllNull
			if rows == 0 {
				reason = result.NoRows
			} else if p.NaNs > 0 {
				reason = result.AllNaN
			}
			d.NullBecause["min"], d.NullBecause["max"] = reason, reason
		}
	}
	if kind == catalog.JSON || kind == catalog.Binary {
		return d
	}
	d.Distinct, d.DistinctExact = &p.Distinct, &p.DistinctExact
	top := p.Top
	if p.Distinct > catalog.ListLimit {
		if top = top[:min(len(top), shownTopValues)]; len(top) == 0 {
			withoutTopValues(&d, result.TooManyValues)
			return d
		}
	}
	values := make([]result.TopValue, len(top))
	for i, t := range top {
		values[i] = result.TopValue{Value: valueOf(kind, &t.Value), Count: t.Count}
	}
	d.TopValues = &values
	return d
}

func withoutTopValues(d *result.Field, reason result.Reason) {
	d.TopValues, d.NullBecause["topValues"] = new([]result.TopValue), reason
}

func valueOf(kind catalog.Kind, text *string) catalog.Value {
	if text == nil {
		return catalog.Value{}
	}
	return catalog.Value{Kind: kind, Text: *text}
}
