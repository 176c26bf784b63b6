package disclose

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// measurePopulation counts the rows in scope, those that match and those of the
// result, asking only for what has not been seen.
func (d *Disclosure) measurePopulation(run *runner, seen Observed) {
	s := d.subject
	ofRows := tallyOf(s.matching(), d.tasks)
	var ofGroups *tally
	if s.Groups != nil {
		ofGroups = tallyOf(s.keptGroups(), d.tasks)
	}
	if e := s.From.Entity; e != nil && e.RowFilter == nil {
		d.Population.EntityRows = e.Stamp.Rows
	} else {
		d.Population.EntityRows = Count(run.rows(ir.Summary(s.From.Node, ir.CountOf(nil)), e != nil)[0][0])
	}

	if seen.Tally == nil && seen.Matched == nil && s.Filter != nil {
		seen.Tally = run.rows(ofRows.statement(), false)[0]
	}
	switch {
	case seen.Tally != nil:
		d.Population.MatchedRows = Count(seen.Tally[0])
		ofRows.settle(seen.Tally[1:])
	case s.Filter == nil:
		d.Population.MatchedRows = d.Population.EntityRows
	default:
		d.Population.MatchedRows = *seen.Matched
	}

	d.Total = d.Population.MatchedRows
	if seen.Total != nil {
		d.Total = *seen.Total
	}
	switch {
	case ofGroups == nil:
	case seen.GroupCounts != nil:
		ofGroups.settle(seen.GroupCounts)
	case d.Total == 0 && s.Groups.Having == nil:
		ofGroups.settle(make([]catalog.Value, len(ofGroups.wheres())))
	}
	d.facts.Population, d.facts.total = d.Population, d.Total
}
