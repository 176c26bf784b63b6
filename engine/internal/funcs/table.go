// Package funcs is the one table of the language's functions. An entry says what a
// function takes and gives, what it does to the meaning of its arguments, and how
// it is worked out. Type checks, errors, the reference and the test generator all
// follow from the table.
package funcs

import (
	"slices"
	"strings"
	"sync"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// Func is an entry of the table.
type Func struct {
	Name string
	// Aliases are other names for it, with the same arguments and the same meaning.
	Aliases []string
	Params  []Param
	// Repeats says how a call may have more arguments than Params.
	Repeats Repetition
	// Returns is the kind of the result, or "" if that depends on the arguments.
	Returns catalog.Kind
	// Doc is one line. Example is a formula on the reference's sample rows, and Gives its values as JSON.
	Doc, Example, Gives string
	// Build works the result out. The arguments have been checked against Params.
	Build func(*Call) ir.Expr

	// Nulls says what a null argument does.
	Nulls NullRule
	// Fails is the reason for a null that no null argument explains, if there can be one.
	Fails result.Reason

	// Meaning is what a scalar function does to lineage.
	Meaning ir.Meaning
	// Operator, if set, is the one that the function counts as where an entity limits them.
	Operator query.Operator

	// Summing is what an aggregate or a window is to the values that it takes in.
	Summing ir.Summing
	// Weighing says how a repeated value bears on it.
	Weighing Weighing
	// By says what it does with a by clause.
	By Ordering
	// Trend says what a window makes of the steps before a row.
	Trend Trend

	// Group is the part of the table that holds the entry.
	Group Group
}

// Group is a part of the table.
type Group string

// The groups. All but the last two hold scalar functions.
const (
	Choices     Group = "choice"
	Numbers     Group = "number"
	Texts       Group = "text"
	Times       Group = "time"
	Conversions Group = "conversion"
	Lists       Group = "json"
	Aggregates  Group = "aggregate"
	Windows     Group = "window"
)

// Repetition says how a call may go on past a function's parameters.
type Repetition int

// The repetitions.
const (
	Fixed Repetition = iota
	// RepeatsLast takes any number of its last parameter.
	RepeatsLast
	// RepeatsPairs takes any number of pairs, and then perhaps one more of the second.
	RepeatsPairs
)

// NullRule says what null arguments do to a result.
type NullRule int

// The rules.
const (
	// NullIfAny gives null if any argument is.
	NullIfAny NullRule = iota
	// NullIfAll passes over nulls.
	NullIfAll
	// NeverNull gives a value whichever arguments are null.
	NeverNull
)

// Weighing says how it bears on an aggregate if one value comes in several rows.
type Weighing int

// The weighings.
const (
	// Unweighted results, such as a maximum, are not changed by it.
	Unweighted Weighing = iota
	// Central results, such as an average, are changed unless it is the only value.
	Central
	// Spread results are always changed.
	Spread
	// Summed results are always changed, and need values that add up.
	Summed
)

// Ordering says what a function does with a by clause.
type Ordering int

// The orderings.
const (
	// Unordered functions take none.
	Unordered Ordering = iota
	// MayOrder functions go in source order without one.
	MayOrder
	// MustOrder functions need one, except over groups that have one key to go along.
	MustOrder
	// Ranks is MustOrder, but an argument can stand for the clause, and ties are kept.
	Ranks
)

// Scalar reports whether a function works on one row alone.
func (f *Func) Scalar() bool { return f.Group != Aggregates && f.Group != Windows }

// All returns the table, in the order of the reference.
var All = sync.OnceValue(func() []*Func {
	var all []*Func
	for _, part := range []struct {
		group   Group
		entries []Func
	}{
		{Choices, choices()},
		{Numbers, slices.Concat(arithmetic(), rounding(), numbers())},
		{Texts, slices.Concat(texts(), substrings(), growing(), searches(), regexes())},
		{Times, slices.Concat(calendar(), intervals(), dates(), dateTexts())},
		{Conversions, slices.Concat(conversions(), timeConversions())},
		{Lists, lists()},
		{Aggregates, slices.Concat(aggregates(), statistics(), spreads(), collections())},
		{Windows, slices.Concat(ranks(), windows())},
	} {
		for _, f := range part.entries {
			f.Group = part.group
			all = append(all, &f)
		}
	}
	return all
})

var byKey = sync.OnceValue(func() map[string]*Func {
	found := map[string]*Func{}
	for _, f := range All() {
		for _, name := range append([]string{f.Name}, f.Aliases...) {
			found[key(name)] = f
		}
	}
	return found
})

func key(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Named returns the function that a name means, ignoring case and underscores, or nil.
func Named(name string) *Func { return byKey()[key(name)] }
