package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// measurePopulation counts the rows in scope, those that match and those of the
// result, asking only for what has not been seen.
func (d *Disclosure) measurePopulation(run *runner, seen Observed) {
	s := d.subject
	// The tallies are gathered first, while the counts are those that the caller was given.
	ofRows := tallyOf(s.matching(), d.tasks)
	var ofGroups *tally
	if s.Groups != nil {
		ofGroups = tallyOf(s.keptGroups(), d.tasks)
	}
	d.Population.EntityRows = d.entityRows(run, seen)
	for _, dropped := range s.Dropped {
		d.Population.DroppedRows += Count(run.rows(dropped, false)[0][0])
	}
	d.Population.MatchedRows = d.matchedRows(run, seen, ofRows)
	d.Total = d.total(run, seen, ofGroups)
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
	return Count(run.rows(ir.Summary(from.Node, ir.CountOf(nil)), from.Entity != nil)[0][0])
}

func (d *Disclosure) matchedRows(run *runner, seen Observed, counts *tally) int64 {
	switch {
	case seen.Tally != nil:
	case seen.Matched != nil:
		return *seen.Matched
	case !d.subject.Selects():
		return d.Population.EntityRows
	default:
		seen.Tally = run.rows(counts.statement(), false)[0]
	}
	counts.settle(seen.Tally[1:])
	return Count(seen.Tally[0])
}

// total counts the result. Only a named one has no statement of its own to do that. counts is nil in a query for rows.
func (d *Disclosure) total(run *runner, seen Observed, counts *tally) int64 {
	s := d.subject
	switch {
	case seen.Total == nil && (s.Name == "" || counts == nil && s.Matched == nil):
		return d.Population.MatchedRows
	case seen.Total == nil && counts != nil:
		row := run.rows(counts.statement(), false)[0]
		counts.settle(row[1:])
		return Count(row[0])
	case seen.Total == nil:
		return Count(run.rows(ir.Summary(s.Selected, ir.CountOf(nil)), false)[0][0])
	case seen.GroupCounts != nil:
		counts.settle(seen.GroupCounts)
	case counts != nil && *seen.Total == 0 && s.Groups.Having == nil:
		counts.settle(make([]catalog.Value, len(counts.totals())))
	}
	return *seen.Total
}
