package plan

import (
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

// Values gives the values of one row of a result, by position.
type Values func(position int) catalog.Value

// position is a value's place in a result, plus 1. The zero position has no value.
type position int

func (v Values) at(p position) catalog.Value {
	if p == 0 || v == nil {
		return catalog.Value{}
	}
	return v(int(p - 1))
}

func (v Values) count(p position) int64 { return disclose.Count(v.at(p)) }

// layout says where in a result's row each thing is.
type layout struct {
	outputs []output
	// total, matched and size are a row's account of the result, the filter and its group.
	total, matched, size position
	// subtotal and other are the marks of special groups.
	subtotal, other position
	readings        []reading
	// counted holds the queries whose matching rows are counted ahead, and passed those whose counts among those rows are.
	counted, passed map[*bind.Query]bool
	// identity tells rows apart, and noisy holds the sort keys whose last digits vary.
	identity, noisy []position
	// sortKeys are those that the request asked for.
	sortKeys []position
	placed   map[ir.Expr]position
}

// output is where a value is. absent, if it is not null, means that an item leaves the value out.
type output struct{ value, why, skipped, absent position }

func (p *Plan) place(e ir.Expr) position {
	if e == nil {
		return 0
	}
	if p.placed[e] == 0 {
		p.placed[e] = position(p.Statement.Add(e) + 1)
	}
	return p.placed[e]
}

func (p *Plan) placeOutputs() {
	for _, v := range p.Outputs {
		p.Columns = append(p.Columns, result.Column{Name: v.Name, Kind: v.Kind()})
		p.outputs = append(p.outputs, output{value: p.place(v.Expr), why: p.place(v.Why), skipped: p.place(v.Skipped)})
		if v.Skipped != nil {
			p.Skipping = append(p.Skipping, v.Name)
		}
	}
	groups := p.Groups
	if groups != nil {
		p.Notes = append(p.Notes, result.RowsNote)
	}
	if groups != nil && groups.Level != nil {
		p.Notes = append(p.Notes, result.SubtotalNote)
	}
	if groups != nil && groups.Rest != nil {
		p.Notes = append(p.Notes, result.OtherNote)
	}
	if groups != nil || p.Skipping != nil {
		p.Notes = append(p.Notes, result.SkippedNullsNote)
	}
	if groups != nil || slices.ContainsFunc(p.Outputs, func(v *ir.Value) bool { return v.Why != nil }) {
		p.Notes = append(p.Notes, result.NullBecauseNote)
	}
	if groups != nil && slices.ContainsFunc(groups.Keys, func(key *ir.Value) bool { return key.Time.Bucket() != "" }) {
		p.Notes = append(p.Notes, result.DataFromNote, result.DataThroughNote)
	}
}

// Item turns a row of the result into an item.
func (a *Answer) Item(values Values) result.Row {
	p := a.plan
	row := result.Row{Values: make([]catalog.Value, len(p.outputs))}
	var skippedIn, nullIn []string
	var skipped, reasons []catalog.Value
	for i, o := range p.outputs {
		row.Values[i] = values.at(o.value)
		if p.Clock.ZoneOf(row.Values[i].Kind) != time.UTC {
			row.Values[i] = row.Values[i].In(p.Clock.Zone)
		}
		if !values.at(o.absent).IsNull() {
			row.Absent = append(row.Absent, i)
		}
		if values.count(o.skipped) > 0 {
			skippedIn, skipped = append(skippedIn, p.Columns[i].Name), append(skipped, values.at(o.skipped))
		}
		if row.Values[i].IsNull() && !values.at(o.why).IsNull() {
			nullIn, reasons = append(nullIn, p.Columns[i].Name), append(reasons, values.at(o.why))
		}
	}
	for _, name := range p.Notes {
		var note catalog.Value
		switch name {
		case result.RowsNote:
			note = values.at(p.size)
		case result.SubtotalNote:
			note = values.at(p.subtotal)
		case result.OtherNote:
			note = values.at(p.other)
		case result.SkippedNullsNote:
			note = result.Object(skippedIn, skipped)
		case result.NullBecauseNote:
			note = result.Object(nullIn, reasons)
		case result.DataFromNote:
			note = a.DataFrom(row.Values)
		case result.DataThroughNote:
			note = a.DataThrough(row.Values)
		}
		row.Notes = append(row.Notes, note)
	}
	return row
}

// Named is a column of a plain table.
type Named struct {
	Name string
	Expr ir.Expr
}

// Flat returns the result as a plain table: the items' values, then each group's
// count of rows and its marks, then a count of skipped nulls for each value that can have any.
func (p *Plan) Flat() []Named {
	var columns []Named
	add := func(name string, at position) {
		if at > 0 { // the cast makes DuckDB's type exactly the plan's
			value := p.Statement.Values[at-1]
			columns = append(columns, Named{name, ir.Apply(ir.Cast, value.Type(), value)})
		}
	}
	for i, o := range p.outputs {
		add(p.Columns[i].Name, o.value)
	}
	add(result.RowsNote, p.size)
	add(result.SubtotalNote, p.subtotal)
	add(result.OtherNote, p.other)
	for i, o := range p.outputs {
		if o.skipped > 0 { // a pivot's empty cell has no count, and skipped nothing
			count := ir.Apply(ir.Coalesce, ir.Integer, p.Statement.Values[o.skipped-1], ir.Int(0))
			columns = append(columns, Named{result.SkippedNullsNote + "." + p.Columns[i].Name, ir.Apply(ir.Cast, ir.Integer, count)})
		}
	}
	return columns
}

// CountsItself reports whether the total comes with the result's rows.
func (p *Plan) CountsItself() bool { return p.total > 0 }
