package ir

import (
	"slices"
)

// Stored returns a stored field as a value. row identifies the rows of its table.
func Stored(origin *Origin, row *Key) *Value {
	f := origin.Field
	v := &Value{
		Name: f.Name, Label: origin.Label, Expr: origin.Column, Profile: f.Profile,
		Nullable: f.Profile == nil || f.Profile.Nulls > 0,
		Rows:     func() Node { return origin.Rows },
		Lineage: Lineage{
			Sources:  []Source{{Origin: origin}},
			Identity: KeyFrom(row),
			Unit:     f.Unit,
			Grains:   []Grain{{Label: origin.Label, Holder: origin.Entity.Name, Keys: []*Key{row}}},
		},
	}
	if f.Profile.Identifies() {
		row.FollowsFrom(v.Identity)
	}
	if v.Kind().Dated() {
		v.Time = &Time{Line: &Timeline{Of: v, SnapshotAt: origin.Entity.Stamp.SnapshotAt}}
	}
	return v
}

// Constant returns an expression that reads no row as a value.
func Constant(e Expr) *Value {
	_, null := e.(Null)
	return &Value{Expr: e, Nullable: null, Lineage: Lineage{Identity: KeyFrom(), Constant: true, Uniform: true}}
}

// Meaning is what a scalar function does to the lineage of its arguments.
type Meaning int

// The meanings.
const (
	// Computes is for a function that makes a new value.
	Computes Meaning = iota
	// Selects is for one whose result is one of its arguments.
	Selects
	// Scales is for a product or a quotient.
	Scales
	// Classifies is for one whose result is no amount, such as a comparison.
	Classifies
)

// ScalarUse is one use of a scalar function.
type ScalarUse struct {
	Meaning Meaning
	// Inputs make up the result, and Conditions only choose among them.
	Inputs, Conditions []*Value
	// Reversible means that the result tells what its one varying input was.
	Reversible bool
	// Move is set if the result follows the time of its one varying input.
	Move *Move
	// Raises are the function's own hazards.
	Raises []*Hazard
}

// Scalar returns the value of a function of one row.
func Scalar(e Expr, use ScalarUse) *Value {
	varying := slices.DeleteFunc(slices.Clone(use.Inputs), func(v *Value) bool { return v.Constant })
	v := &Value{Expr: e, Lineage: dependingOn(slices.Concat(use.Inputs, use.Conditions))}
	v.Hazards, v.Flaws = append(v.Hazards, use.Raises...), flawsOf(e, use)
	for _, input := range varying {
		v.carry(input, use.Meaning)
	}
	collective := slices.DeleteFunc(slices.Clone(varying), func(v *Value) bool { return !v.Collective })
	v.Level = v.Level || use.Meaning == Scales && len(collective) > 1

	single := len(varying) > 0 && !slices.ContainsFunc(varying, func(v *Value) bool { return v.Identity != varying[0].Identity })
	unchanged := single && (e == varying[0].Expr || use.Meaning == Selects && len(varying) == len(use.Inputs) && use.Conditions == nil)
	switch {
	case unchanged:
		v.Lineage, v.Axis = varying[0].Lineage, varying[0].Axis
	case single && use.Meaning == Selects && v.Kind().Dated() && varying[0].Time != nil:
		v.Time = &Time{Line: &Timeline{Of: v, Follows: []*Time{varying[0].Time}}}
	case single && use.Move != nil && varying[0].Time != nil:
		v.Time = varying[0].Time.after(*use.Move)
	case single && use.Reversible:
		varying[0].Identity.FollowsFrom(v.Identity)
	}
	return v.dated()
}

// dependingOn returns the lineage of a value that some others determine, but that holds nothing of theirs.
func dependingOn(inputs []*Value) Lineage {
	l := Lineage{Identity: KeyFrom(Identities(inputs)...), Constant: true, Uniform: true}
	for _, input := range inputs {
		for _, source := range input.Sources {
			l.addSource(Source{Origin: source.Origin, Fidelity: Derived, Aggregated: source.Aggregated})
		}
		l.Hazards = union(l.Hazards, input.Hazards, func(a, b *Hazard) bool { return a == b })
		l.Constant = l.Constant && input.Constant
		l.Uniform = l.Uniform && input.Uniform
		l.Collective = l.Collective || input.Collective
		l.Padded = l.Padded || input.Padded
		if input.Stability != Stable {
			l.Stability = Unstable
		}
	}
	return l
}

// carry gives a value what it keeps of one that it is made of.
func (v *Value) carry(input *Value, meaning Meaning) {
	if meaning == Classifies {
		return
	}
	if v.Kind() == input.Kind() || v.Kind().Numeric() && input.Kind().Numeric() {
		for _, source := range input.Sources {
			source.Fidelity = max(source.Fidelity, Reshaped)
			v.addSource(source)
		}
	}
	v.Grains = union(v.Grains, input.Grains, func(a, b Grain) bool { return a.Label == b.Label })
	v.Overlaps = union(v.Overlaps, input.Overlaps, func(a, b Overlap) bool { return a.Label == b.Label })
	v.Level = v.Level || input.Level
}

// addSource keeps, of two uses of a field, the one that binds more.
func (l *Lineage) addSource(source Source) {
	i := slices.IndexFunc(l.Sources, func(have Source) bool { return have.Origin == source.Origin })
	if i < 0 {
		l.Sources = append(l.Sources, source)
		return
	}
	l.Sources[i].Fidelity = min(l.Sources[i].Fidelity, source.Fidelity)
	l.Sources[i].Aggregated = l.Sources[i].Aggregated && source.Aggregated
}

func union[T any](have, more []T, same func(a, b T) bool) []T {
	for _, item := range more {
		if !slices.ContainsFunc(have, func(other T) bool { return same(item, other) }) {
			have = append(have, item)
		}
	}
	return have
}

// dated gives a date that follows no other a timeline of its own.
func (v *Value) dated() *Value {
	if v.Time == nil && v.Kind().Dated() && !v.Constant {
		v.Time = &Time{Line: &Timeline{Of: v}}
	}
	return v
}

// StartTimeline makes a value follow no other time.
func (v *Value) StartTimeline() {
	v.Time = nil
	v.dated()
}

// Pairing is what the way to a related row adds to each of its values.
type Pairing struct {
	Hazards []*Hazard
	// Collective means that which row it is depends on other rows.
	Collective bool
}

// By returns the pairing one step further on, which some values decide.
func (p Pairing) By(values []*Value) Pairing {
	decided := dependingOn(values)
	return Pairing{Hazards: union(slices.Clip(p.Hazards), decided.Hazards, func(a, b *Hazard) bool { return a == b }), Collective: p.Collective || decided.Collective}
}

// Partner returns a value of a related row, as the rows that lead to it have it.
func Partner(theirs *Value, pairing Pairing, optional bool) *Value {
	v := *theirs
	v.Padded = v.Padded || optional
	v.Hazards, v.Collective = slices.Concat(v.Hazards, pairing.Hazards), v.Collective || pairing.Collective
	return &v
}

// GroupKey returns a value of the rows as the key of their groups. group identifies those.
func GroupKey(column Expr, ofRows *Value, group *Key) *Value {
	v := *ofRows
	v.Expr, v.Why, v.Skipped, v.Hazards, v.Flaws = column, nil, nil, nil, nil
	v.Level, v.Constant, v.Padded = true, false, false
	v.Identity.FollowsFrom(group)
	return &v
}

// Partition returns the keys of the parts that some values divide rows into. A partner's
// key may lead back to one row, but all the rows that have no partner fall into one part. So do
// those that lack a unique field, which may lead to such a partner.
func Partition(per []*Value) []*Key {
	keys := Identities(per)
	for i, v := range per {
		if v.Padded || v.Nullable && v.Profile != nil && v.Profile.Unique {
			keys[i] = KeyFrom(v.Identity)
		}
	}
	return keys
}

// Summing is what the result of an aggregate or a window is to the values that it takes in.
type Summing int

// The ways of summing up.
const (
	// Describes is for an average, a spread or a rank.
	Describes Summing = iota
	// Totals is for a sum or a count.
	Totals
	// CountsDistinct is for a count of different values.
	CountsDistinct
	// Picks is for a result that is one of the values, or is made of them.
	Picks
)

// AggregateUse is one use of an aggregate or a window function.
type AggregateUse struct {
	Summing Summing
	// Inputs are taken in, and Clauses only choose, partition or order the rows.
	Inputs, Clauses []*Value
	// Grain is what has one result.
	Grain Grain
	// AddsFloats means that the last digits of the result depend on the order of the rows.
	AddsFloats bool
	// Neighbourly means that it reads single rows, so that their operators still bind.
	Neighbourly bool
}

// Summarized returns the value of an aggregate or a window function.
func Summarized(e Expr, use AggregateUse) *Value {
	v := &Value{Expr: e, Lineage: dependingOn(slices.Concat(use.Inputs, use.Clauses))}
	v.Sources = nil
	v.Hazards = slices.DeleteFunc(v.Hazards, func(h *Hazard) bool { return h.Kind == NoPartner })
	for _, input := range use.Inputs {
		for _, source := range input.Sources {
			source.Aggregated = source.Aggregated || !use.Neighbourly
			if use.Summing != Picks {
				source.Fidelity = Derived
			}
			v.addSource(source)
		}
	}
	v.Identity, v.Grains = KeyFrom(use.Grain.Keys...), []Grain{use.Grain}
	v.Constant, v.Uniform, v.Collective, v.Padded = false, len(use.Grain.Keys) == 0, true, false
	v.Level = use.Summing == Describes || use.Summing == Picks
	if use.Summing == CountsDistinct {
		counted := Identities(use.Inputs)
		across := slices.DeleteFunc(slices.Clone(use.Grain.Keys), func(k *Key) bool { return Determine(counted, k) })
		v.Overlaps = []Overlap{{Label: use.Grain.Label, Across: across}}
	}
	if use.AddsFloats {
		v.Stability = max(v.Stability, LastDigitsVary)
	}
	if use.Summing == Picks && v.Kind().Dated() && use.Inputs[0].Time != nil {
		v.Time = use.Inputs[0].Time.picked(v)
	}
	return v.dated()
}
