package plan

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
)

// manyFields is the most fields that a page of changes sorts along with its rows.
// DuckDB takes some 300 kB for each column that it sorts, however few the rows.
const manyFields = 100

// Outline is a wide comparison's result with row ids in place of its fields, which are then looked up for one page.
type Outline struct {
	Statement ir.Select
	// sides are the earlier and the later snapshot. The first values of Statement are their row ids.
	sides [2]side
	// sources says where each value of the whole result is to be found.
	sources []source
}

type side struct {
	*bind.Relation
	fields []ir.Expr
}

// source is a position in a side's lookup, or in the outline itself.
type source struct{ side, position int }

const inOutline = -1

// outline sets Outline, if there are many fields. rowIDs lead from a row of the result to one of each snapshot.
func (c *Comparison) outline(rowIDs ...ir.Expr) {
	if len(c.Pairs) <= manyFields {
		return
	}
	o := &Outline{Statement: ir.Select{From: c.Statement.From, Values: rowIDs}, sides: [2]side{{Relation: c.Before}, {Relation: c.After}}}
	lookups := map[position]source{}
	lookUp := func(i int, at position, field *ir.Value) {
		if at > 0 {
			lookups[at] = source{i, 1 + len(o.sides[i].fields)}
			o.sides[i].fields = append(o.sides[i].fields, field.Expr)
		}
	}
	for _, p := range c.All {
		if retyped := p.InBoth() && p.Before.Expr.Type() != p.After.Expr.Type(); !retyped {
			lookUp(0, c.places[p].was, p.Before)
			lookUp(1, c.places[p].now, p.After)
		}
	}
	for i, value := range c.Statement.Values {
		from, found := lookups[position(i+1)]
		if !found {
			from = source{inOutline, o.Statement.Add(value)}
		}
		o.sources = append(o.sources, from)
	}
	c.Outline = o
}

// Lookup yields the id and then the fields of each row of one side that is in a page of the outline. ok is false if none is.
func (o *Outline) Lookup(side int, page []Values) (_ ir.Select, ok bool) {
	s, ids := o.sides[side], &ir.Set{Of: ir.Integer}
	for _, row := range page {
		if id := row(side); id.Kind != "" {
			ids.Texts = append(ids.Texts, id.Text)
		}
	}
	return ir.Select{From: ir.Filtered(s.Node, ir.Test(ir.In, s.RowID, ids)), Values: append([]ir.Expr{s.RowID}, s.fields...)}, ids.Texts != nil
}

// Whole returns a row of the whole result. found holds the rows of each side's lookup, by id.
func (o *Outline) Whole(row Values, found [2]map[string]Values) Values {
	return func(position int) catalog.Value {
		from := o.sources[position]
		if from.side == inOutline {
			return row(from.position)
		}
		if fields := found[from.side][row(from.side).Text]; fields != nil {
			return fields(from.position)
		}
		return catalog.Value{}
	}
}
