package plan

import (
	"cmp"
	"iter"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// Comparison is the statements that answer a request for changes.
type Comparison struct {
	*bind.Comparison
	// Repeats each count the keys that a snapshot repeats. All must yield 0.
	Repeats []ir.Select
	// Statement yields the changes, and Counts the rows that are added, changed, removed and unchanged.
	Statement, Counts ir.Select
	Types             []result.Column
	// Outline, if not nil, is the cheaper way to a page of Statement.
	Outline *Outline

	places map[*bind.Pair]pairPlace
	change position
}

// pairPlace is where the result has a field of the two snapshots and, if its type has changed, whether it differs.
type pairPlace struct{ was, now, differs position }

// changedIn reports whether a field that both snapshots have differs in a row. Values of one type have one spelling, but for -0.
func (p pairPlace) changedIn(values Values) bool {
	if p.differs > 0 {
		return values.at(p.differs).Text == "true"
	}
	was, now := values.at(p.was), values.at(p.now)
	isZero := func(v catalog.Value) bool { return v.Kind == catalog.Float && (v.Text == "0" || v.Text == "-0") }
	return was != now && (!isZero(was) || !isZero(now))
}

// listedChanges are the kinds of item, in the order of [Comparison.Counts].
var listedChanges = []string{bind.Added, bind.Changed, bind.Removed}

// Changes plans a comparison of two snapshots.
func Changes(ctx bind.Context, from, to *catalog.Entity, req query.Changes) (*Comparison, error) {
	bound, err := bind.Changes(ctx, from, to, req)
	if err != nil {
		return nil, err
	}
	c := &Comparison{Comparison: bound, places: map[*bind.Pair]pairPlace{}}
	shown := map[*bind.Pair]bool{}
	for _, p := range slices.Concat(c.Keys, c.Pairs) {
		shown[p] = true
	}
	for _, p := range c.All {
		if shown[p] {
			c.Types = append(c.Types, result.Column{Name: p.Name, Kind: cmp.Or(p.After, p.Before).Kind()})
		}
	}
	if len(c.Keys) > 0 {
		c.byKey()
	} else {
		c.byRow()
	}
	return c, nil
}

func (c *Comparison) wants(kind string) bool {
	return len(c.Applied.Change) == 0 || slices.Contains(c.Applied.Change, kind)
}

// Count reads the row of Counts. total is the number of items.
func (c *Comparison) Count(row []catalog.Value) (counts result.Counts, total int64) {
	n := func(i int) int64 { return disclose.Count(row[i]) }
	counts = result.Counts{Added: n(0), Changed: new(n(1)), Removed: n(2), Unchanged: n(3)}
	if len(c.Keys) == 0 {
		counts.Changed, counts.NullBecause = nil, map[string]result.Reason{bind.Changed: result.NoKey}
	}
	for i, kind := range listedChanges {
		if c.wants(kind) {
			total += n(i)
		}
	}
	return counts, total
}

// Columns returns the keys of an item.
func (*Comparison) Columns() []result.Column {
	return []result.Column{{Name: "change", Kind: catalog.String}, {Name: "key", Kind: catalog.JSON}, {Name: "before", Kind: catalog.JSON}, {Name: "after", Kind: catalog.JSON}}
}

// Item turns a row of the result into an item.
func (c *Comparison) Item(values Values) result.Row {
	change := values.at(c.change)
	side := func(pairs []*bind.Pair, later, onlyDiffering bool) catalog.Value {
		var names []string
		var held []catalog.Value
		for _, p := range pairs {
			place := c.places[p]
			at := place.was
			if later {
				at = place.now
			}
			if at > 0 && (!onlyDiffering || p.InBoth() && place.changedIn(values)) {
				names, held = append(names, p.Name), append(held, values.at(at))
			}
		}
		return result.Object(names, held)
	}
	row := []catalog.Value{change, side(c.Keys, change.Text != bind.Removed, false), {}, {}}
	if change.Text != bind.Added {
		row[2] = side(c.Pairs, false, change.Text == bind.Changed)
	}
	if change.Text != bind.Removed {
		row[3] = side(c.Pairs, true, change.Text == bind.Changed)
	}
	return result.Row{Values: row}
}

// Filtered reports whether the comparison has a filter.
func (c *Comparison) Filtered() bool { return c.Earlier != nil || c.Later != nil }

// Disclose starts the account of a comparison's filter, which is complete once the checks have been run.
// A pair is kept if either side passes, so what is missing from one side is said only if it is missing from both.
func (c *Comparison) Disclose() (*disclose.Disclosure, iter.Seq[*disclose.Check]) {
	both := new(disclose.Disclosure)
	return both, func(yield func(*disclose.Check) bool) {
		var sides []*disclose.Disclosure
		for _, q := range []*bind.Query{c.Later, c.Earlier} {
			if q == nil {
				continue
			}
			d := disclose.Of(q)
			if !runAll(q, d.Checks(disclose.Observed{}), yield) {
				return
			}
			sides = append(sides, d)
		}
		both.Coverage = sides[0].Coverage
		for _, d := range sides {
			for _, n := range d.Notices {
				lacks := func(other *disclose.Disclosure) bool {
					return other.Population.EntityRows > 0 && !holds(other.Notices, n)
				}
				ofAbsence := slices.Contains([]catalog.NoticeCode{result.NoMatch, result.ValueNotFound, result.OutsideData}, n.Code)
				if n.Code != result.EmptyEntity && !holds(both.Notices, n) && (!ofAbsence || !slices.ContainsFunc(sides, lacks)) {
					both.Notices = append(both.Notices, n)
				}
			}
		}
	}
}

// holds reports whether some notices say the same kind of thing, of the same thing, as another.
func holds(notices []result.Notice, n result.Notice) bool {
	return slices.ContainsFunc(notices, func(have result.Notice) bool {
		sameValue := have.Value == n.Value || have.Value != nil && n.Value != nil && *have.Value == *n.Value
		return have.Code == n.Code && have.Field == n.Field && have.Relationship == n.Relationship && sameValue
	})
}
