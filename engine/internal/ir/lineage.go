package ir

import (
	"slices"

	"github.com/candor/candor/catalog"
)

// Lineage is where a value came from, and so what it means. It is made only by
// the functions of derive.go, one for each way in which a value can come about.
type Lineage struct {
	// Sources are the stored fields that it was worked out from.
	Sources []Source
	// Identity stands for the value in the graph of what determines what.
	Identity *Key
	// Grains are the things that its amounts belong to. A constant or a comparison has none.
	Grains []Grain
	// Unit is the one that the configuration gives its amounts, as far as that is certain to hold.
	Unit string
	// Level marks an average, an extreme, a ratio or a rank of groups, which add up to nothing.
	Level bool
	// Overlaps are the distinct counts in it.
	Overlaps []Overlap
	// Time is set for a date or timestamp, and for a year or a spelling of one.
	Time *Time
	// Hazards are the ways in which a row's value may be other than it seems.
	Hazards []*Hazard
	// Flaws are what the findings of its sources may do to it.
	Flaws     Flaws
	Stability Stability
	// Constant means that it reads no row, and Uniform that every row has the same value.
	Constant, Uniform bool
	// Collective means that it depends on other rows of its own relation, or of a related one.
	Collective bool
	// Padded means that it is a partner's, and null in the rows that have none.
	Padded bool
}

// Origin is a stored field, as one part of a request reads it.
type Origin struct {
	// Label is the field's path from the requested entity.
	Label  string
	Entity *catalog.Entity
	Field  *catalog.Field
	// Rows are the entity's rows in scope, and Column the field in them.
	Rows   Node
	Column *Column
	// Step is the field's, if that is known, and Gaps are those in its dates that are not expected.
	Step catalog.Step
	Gaps []catalog.Finding
}

// Source is a stored field that a value depends on.
type Source struct {
	*Origin
	Fidelity Fidelity
	// Aggregated means that an aggregate stands between, so that the field's operators no longer bind.
	Aggregated bool
}

// Fidelity is how much of a stored field is left in a value.
type Fidelity int

// The degrees of fidelity, greatest first.
const (
	// Identical values are the field's own.
	Identical Fidelity = iota
	// Reshaped values are of the field's kind, and keep any doubt about what it means.
	Reshaped
	// Derived values are of another kind, or were only chosen by the field.
	Derived
)

// Grain is something that has one value, however many rows show it.
type Grain struct {
	// Label names the value, and Holder the entity that has one in each row, if any does.
	Label, Holder string
	// Keys identify the thing.
	Keys []*Key
}

// Overlap is a distinct count, in which one value can be counted in several groups.
type Overlap struct {
	Label string
	// Across are the keys of the groups that the counted value does not determine.
	Across []*Key
}

// Hazard is a cause for which some rows have a null, or take a branch, without saying so.
type Hazard struct {
	Kind HazardKind
	// Label names the value or the relationship, and Target the entity or the type that was wanted.
	Label, Target string
	// When is true of the rows that it strikes.
	When Expr
	// Trap is set for [Struck], and Label then names the statistic. Rows, if not nil, counts those at fault that only this result takes in.
	Trap *Trap
	Rows Expr
}

// HazardKind tells hazards apart.
type HazardKind string

// The kinds of hazard.
const (
	// NoPartner is a key that leads to no row.
	NoPartner HazardKind = "noPartner"
	// NullCompared is a null that decided a condition inside a value.
	NullCompared HazardKind = "nullCompared"
	// NotConverted is a value that a conversion turned to null.
	NotConverted HazardKind = "notConverted"
	// Struck is a statistic that a finding has misled.
	Struck HazardKind = "struck"
)

// Stability is how much a value depends on the order in which floats were added.
type Stability int

// The degrees of stability, greatest first.
const (
	Stable Stability = iota
	// LastDigitsVary is for a sum of floats itself.
	LastDigitsVary
	// Unstable is for what is worked out from one, which may jump.
	Unstable
)

// RepeatedIn reports whether rows that differ can show the same amount, even though they agree on some keys.
func (l Lineage) RepeatedIn(row *Key, agreed []*Key) bool {
	return len(l.Grains) > 0 && !Determine(slices.Concat(l.GrainKeys(), agreed), row)
}

// GrainKeys lists the keys of all the grains.
func (l Lineage) GrainKeys() []*Key {
	var keys []*Key
	for _, grain := range l.Grains {
		keys = append(keys, grain.Keys...)
	}
	return keys
}

// Operators lists the only operators that may test the value, or returns nil if all may.
func (l Lineage) Operators() []string {
	var permitted []string
	for _, source := range l.Sources {
		limit := source.Entity.Operators
		switch {
		case limit == nil || source.Aggregated:
		case permitted == nil:
			permitted = append([]string{}, limit...)
		default:
			permitted = slices.DeleteFunc(permitted, func(op string) bool { return !slices.Contains(limit, op) })
		}
	}
	return permitted
}

// Doubt is a field that ingest kept as text, and the flag that would give it a type.
type Doubt struct{ Label, Flag string }

// KeptAsText lists the fields in doubt whose text is still in the value.
func (l Lineage) KeptAsText() []Doubt {
	var doubts []Doubt
	for _, source := range l.Sources {
		for _, n := range source.Entity.Notices {
			if source.Fidelity != Derived && n.Code == catalog.KeptAsText && n.Field == source.Field.Name && n.Flag != "" {
				doubts = append(doubts, Doubt{Label: source.Label, Flag: n.Flag})
			}
		}
	}
	return doubts
}
