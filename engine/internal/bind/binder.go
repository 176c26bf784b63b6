// Package bind checks a request against a catalog view, and turns it into a tree.
// It resolves names, checks types, applies policy at the scan, and records how each
// value is used, for package disclose. It holds no SQL and never touches data.
package bind

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// Context is all that binding knows beyond the request.
type Context struct {
	View *catalog.View
	// Known holds what has been measured for the request's needs.
	Known Facts
	// Examined holds, by snapshot, each entity that was [Unexamined], with those findings.
	Examined map[string]*catalog.Entity
	// Now is the time for today().
	Now time.Time
}

// Input is what a request reads.
type Input struct {
	// Reads lists the entities, the requested one first.
	Reads []*catalog.Entity
	// Snapshots are theirs, and any that a row filter reads.
	Snapshots []*catalog.Snapshot
	Needs     []Need
	// Unexamined, like Needs, must be seen to before the request is bound again and run.
	Unexamined []Unexamined
	Exclusions []Exclusion
	Relied
	// Joins names the joins and expansions, any of which may make the work explode.
	Joins []string
	// ReadsNow means that the answer depends on [Context.Now].
	ReadsNow bool
	// Calendar holds the settings of candor.yaml, other than defaults, that the answer depends on.
	Calendar query.Calendar
}

// Reading returns what a request reads.
func (in Input) Reading() Input { return in }

// Restricted reports whether a row filter narrows any entity that is read.
func (in Input) Restricted() bool {
	return slices.ContainsFunc(in.Reads, func(e *catalog.Entity) bool { return e.RowFilter != nil })
}

// binder holds what the parts of one request share.
type binder struct {
	Context
	input Input
	dating
	// query is the one being bound.
	query *Query
	// results are the named ones that have been bound.
	results []*named
	// filtering is the snapshot whose row filter or exclude is being bound, if one is. resolved then holds the value of each name.
	filtering string
	resolved  []*ir.Value
	// asksToday means that the request itself calls today().
	asksToday bool
	// spelled holds the catalog's spelling of each name of a structured form, by its path.
	spelled map[string]string
	spent   budget
	// sealed means that a definition or a view is being bound, which can't name the request's results.
	sealed bool
	// homes holds each part of the definitions that have been written out, and used all that the answer depends on.
	homes map[formula.Node]home
	used  map[usedName]bool
	*trials
}

// budget counts toward a request's limits.
type budget struct{ conditions, branches, parts, joins int }

func newBinder(ctx Context) *binder {
	clock, _ := ClockOf(ctx.View, query.Calendar{}) // the configuration has been checked
	return &binder{
		Context: ctx, dating: dating{clock: clock}, query: &Query{Clock: clock, Upstream: map[*ir.Timeline]Upstream{}}, spelled: map[string]string{},
		homes: map[formula.Node]home{}, used: map[usedName]bool{}, trials: &trials{tried: map[trialKey]*Defined{}, benches: map[trialKey]*scope{}},
	}
}

func (b *binder) finishInput() Input {
	in := b.input
	in.Calendar = in.Calendar.Or(b.usedOfConfig())
	slices.SortFunc(in.Snapshots, func(x, y *catalog.Snapshot) int { return cmp.Compare(x.ID, y.ID) })
	in.Snapshots = slices.CompactFunc(in.Snapshots, func(x, y *catalog.Snapshot) bool { return x.ID == y.ID })
	return in
}

func (b *binder) now() time.Time {
	b.input.ReadsNow, b.asksToday, b.zoned = true, true, true
	return b.Now
}

func index(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }

// oneOf checks a word against the choices for it.
func oneOf[W ~string](word W, path string, choices ...W) error {
	if slices.Contains(choices, word) {
		return nil
	}
	allowed := make([]string, len(choices))
	for i, choice := range choices {
		allowed[i] = string(choice)
	}
	return catalog.Errorf(catalog.InvalidRequest, "%s is not a choice here", catalog.Quote(string(word))).
		Fix("%s", message.UseAllowed("ones")).At(path).Suggest(string(word), allowed)
}

func checkLength(n int, path string) error {
	if n > query.MaxItems {
		return catalog.Errorf(catalog.LimitExceeded, "The list has %d entries and may have %d", n, query.MaxItems).Fix("split the request").At(path)
	}
	return nil
}
