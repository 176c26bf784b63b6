package plan

import (
	"time"

	"github.com/candor/candor/engine/result"
)

// Named is a column of a plain table.
type Named struct {
	Name string
	Expr Expr
}

// Flat returns the result as a plain table: the items' values, then each group's
// count of rows, then a count of skipped nulls for each value that can have any.
func (p *Plan) Flat() (columns []Named) {
	add := func(name string, at position) {
		if at > 0 { // the cast makes DuckDB's type exactly the plan's
			value := p.Result.Values[at-1]
			columns = append(columns, Named{name, call(Cast, value.Type(), value)})
		}
	}
	for i, o := range p.outputs {
		add(p.Columns[i].Name, o.value)
	}
	add(result.RowsNote, p.size)
	for i, o := range p.outputs {
		add(result.SkippedNullsNote+"."+p.Columns[i].Name, o.skipped)
	}
	return columns
}

// Zone returns the zone in which instants are shown.
func (p *Plan) Zone() *time.Location { return p.selection.zone }

// CountsItself reports whether the total comes with the result's rows.
func (p *Plan) CountsItself() bool { return p.total > 0 }
