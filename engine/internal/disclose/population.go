package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// measurePopulation counts the rows in scope, those that match and those of the
// result, asking only for what has not been seen.
func (d *Disclosure) measurePopulation(run *runner, seen Observed) {
	s := d.subject
	d.Population.EntityRows = d.entityRows(run, seen)
	for _, dropped := range s.Dropped {
		d.Population.DroppedRows += Count(run.rows(dropped, false)[0][0])
	}
	d.Population.MatchedRows = d.matchedRows(run, seen)
	d.Total = d.total(run, seen)
	if s.Limit > 0 {
		d.Total = min(d.Total, int64(s.Limit))
	}
	d.facts.Population, d.facts.total = d.Population, d.Total
}

func (d *Disclosure) entityRows(run *runner, seen Observed) int64 {
	from := d.subject.From
	if n, known := seen.Totals[from.Result]; known {
		return n
	}
	if from.Entity != nil && !from.Entity.Narrowed() {
		return from.Entity.Stamp.Rows
	}
	if seen.Matched != nil && !d.subject.Selects() {
		return *seen.Matched
	}
	return Count(run.rows(ir.Summary(from.Node, ir.CountOf(nil)), from.Entity != nil)[0][0])
}

func (d *Disclosure) matchedRows(run *runner, seen Observed) int64 {
	switch {
	case seen.Tally != nil:
		return Count(seen.Tally[0])
	case seen.Matched != nil:
		return *seen.Matched
	case !d.subject.Selects():
		return d.Population.EntityRows
	}
	return d.tally(run, d.subject.matching())
}

// total counts the result. Only a named one has no statement of its own to do that.
func (d *Disclosure) total(run *runner, seen Observed) int64 {
	s := d.subject
	switch {
	case seen.Total == nil && (s.Name == "" || s.Groups == nil && s.Matched == nil):
		return d.Population.MatchedRows
	case seen.Total == nil && s.Groups != nil:
		return d.tally(run, s.keptGroups())
	case seen.Total == nil:
		return Count(run.rows(ir.Summary(s.Selected, ir.CountOf(nil)), false)[0][0])
	case s.Groups != nil && *seen.Total == 0 && s.Groups.Having == nil:
		counts := tallyOf(s.keptGroups(), d.tasks)
		counts.settle(make([]catalog.Value, len(counts.totals())))
	}
	return *seen.Total
}

// tally makes all the open counts of some rows, and returns the number that pass.
func (d *Disclosure) tally(run *runner, rows rowSet) int64 {
	counts := tallyOf(rows, d.tasks)
	row := run.rows(counts.statement(), false)[0]
	counts.settle(row[1:])
	return Count(row[0])
}
