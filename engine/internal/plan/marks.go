package plan

import (
	"encoding/json"

	"github.com/candor/candor/engine/internal/disclose"
	"github.com/candor/candor/engine/internal/ir"
)

// placeMarks adds what tells a subtotal, and the rest of a top, from other groups.
func (p *Plan) placeMarks() {
	g := p.Groups
	if g.Level != nil {
		var cases []ir.Expr
		for level := range len(g.RolledUp) {
			names, _ := json.Marshal(ir.Names(g.RolledUp[len(g.RolledUp)-1-level:])) // strings always encode
			cases = append(cases, ir.Test(ir.Equal, g.Level.Expr, ir.Int(level+1)), ir.Const{Text: string(names), Of: ir.JSON})
		}
		p.subtotal = p.place(ir.Choose(cases...))
	}
	if g.Rest != nil {
		p.other = p.place(g.Rest.Values.Expr)
	}
	for i, key := range g.Keys {
		if key.Why != nil {
			p.outputs[i].absent, p.outputs[i].why = p.outputs[i].why, 0
		}
	}
}

// Marks are the notes of single items that [Plan.Flat] leaves out.
type Marks struct {
	Periods []Period
	// Reasons has, for each value that can have one, the reason why it is null.
	Reasons []Named
}

// Period is a bucket that the data spans only in part. Holds is true of the rows that are in it.
type Period struct {
	disclose.PartBucket
	Holds ir.Expr
}

// Marks returns the way to find those in a result.
func (a *Answer) Marks() (m Marks) {
	p := a.plan
	at := func(place position) ir.Expr { return p.Statement.Values[place-1] }
	for _, part := range a.PartBuckets() {
		key := at(p.outputs[part.Column].value)
		m.Periods = append(m.Periods, Period{part, ir.Test(ir.Equal, key, ir.Const{Text: part.Start.Text, Of: key.Type()})})
	}
	for i, o := range p.outputs {
		if o.why > 0 {
			m.Reasons = append(m.Reasons, Named{p.Columns[i].Name, ir.Choose(ir.Unless(ir.Present(at(o.value))), at(o.why))})
		}
	}
	return m
}
