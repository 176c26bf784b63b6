package plan

import (
	"encoding/json"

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
