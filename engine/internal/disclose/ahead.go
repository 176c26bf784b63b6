package disclose

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
)

// Ahead is the work that disclosure is sure to need, whatever the answers. A plan
// does it where it costs least, and anything that it leaves undone becomes a check.
type Ahead struct {
	// Tally counts the rows that match, and then all that the rules need counted with them.
	Tally ir.Select
	// Passing and Excused are the counts of Tally again, in two parts. Passing are of rows that match, so any
	// pass over those can make them. Excused, if not nil, reads just the few rows that a null or a missing partner strikes.
	Passing []ir.Expr
	Excused *ir.Select
	// Loosened, if not nil, is the rows that match or are excused, and Strays are the counts of Excused. It is
	// set where Excused would have to make the same joins again, so that one pass over these rows costs less.
	Loosened ir.Node
	Strays   []ir.Expr
	// Groups are totals of the groups, before having.
	Groups []ir.Expr
	// Ties each tell whether a limit or a top cuts through a tie.
	Ties []ir.Select
}

// Observed holds what has been found ahead. Any of it may be nil, and Tally goes with neither Passing nor Excused.
type Observed struct {
	Total, Matched *int64
	// Totals holds the size of each named result that has been disclosed.
	Totals map[*bind.Query]int64
	// These answer the parts of [Ahead].
	Tally, Passing, Excused, Groups, Ties []catalog.Value
}

// Ahead must be called before any check is run.
func (d *Disclosure) Ahead() Ahead {
	s := d.subject
	all := tallyOf(s.matching(), d.tasks)
	passing, excused := all.split()
	ahead := Ahead{Tally: all.statement(), Passing: passing.totals()}
	if len(excused.counts) > 0 {
		ahead.Excused = new(excused.ofExcused())
	}
	if slices.ContainsFunc(excused.counts, func(c count) bool { return !ir.OneScan(s.Rows.Node) && !ir.ReadsOnly(c.only, s.From.Node) }) {
		loosened, _ := excused.read()
		ahead.Loosened, ahead.Strays = loosened, excused.totals()
	}
	if s.Groups != nil {
		ahead.Groups = tallyOf(s.keptGroups(), d.tasks).totals()
	}
	for _, cut := range s.Cuts {
		ahead.Ties = append(ahead.Ties, cut.Ties)
	}
	return ahead
}

// settleAhead gives its answer to each step that has been observed.
func (d *Disclosure) settleAhead(seen Observed) {
	// Everything is gathered first, while the open steps are those that Ahead saw.
	all := tallyOf(d.subject.matching(), d.tasks)
	passing, excused := all.split()
	if seen.Groups != nil {
		tallyOf(d.subject.keptGroups(), d.tasks).settle(seen.Groups)
	}
	if seen.Tally != nil {
		all.settle(seen.Tally[1:])
	}
	if seen.Passing != nil {
		passing.settle(seen.Passing)
	}
	if seen.Excused != nil {
		excused.settle(seen.Excused)
	}
	for _, t := range leaves(d.tasks) {
		question, _ := t.step.(ask)
		i := slices.IndexFunc(d.subject.Cuts, func(cut bind.Cut) bool { return cut.Ties.From == question.statement.From })
		if i >= 0 && seen.Ties != nil {
			t.lead(question.then([][]catalog.Value{seen.Ties[i : i+1]}))
		}
	}
}

// split sorts out the counts that need only the rows that pass, and those that need only the rows that are excused.
func (t *tally) split() (passing, excused *tally) {
	passing, excused = &tally{rows: t.rows}, &tally{rows: t.rows}
	for i, c := range t.counts {
		loosens := slices.ContainsFunc(t.rows.test.Conditions(), func(condition *bind.Condition) bool { return c.excused[condition] != nil })
		to := passing
		switch {
		case loosens && c.only != nil:
			to = excused
		case loosens || slices.ContainsFunc(c.totals, func(total ir.Expr) bool { return !countsRows(total) }):
			continue
		}
		to.tasks, to.counts = append(to.tasks, t.tasks[i]), append(to.counts, c)
	}
	return passing, excused
}

func countsRows(total ir.Expr) bool {
	r, ok := total.(*ir.Reduce)
	return ok && r.Fn == ir.CountRows
}

// ofExcused yields each count. Its filter has no or where one excuse serves them all, so DuckDB applies it as it scans.
func (t *tally) ofExcused() ir.Select {
	var struck []ir.Expr
	for _, c := range t.counts {
		if !slices.Contains(struck, c.only) {
			struck = append(struck, c.only)
		}
	}
	rest := t.rows.test.With(func(c *bind.Condition) ir.Expr {
		excuses := t.excusesOf(c)
		if !slices.ContainsFunc(struck, func(test ir.Expr) bool { return !slices.Contains(excuses, test) }) {
			return ir.Always
		}
		return ir.AnyOf(append(excuses, c.Test)...)
	})
	return ir.Summary(ir.Filtered(t.rows.frame.Node, ir.AllOf(ir.AnyOf(struck...), rest)), t.totals()...)
}
