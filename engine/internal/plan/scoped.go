package plan

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
)

// Scoped is an entity's rows in the caller's scope, for those who measure them.
type Scoped struct {
	bind.Input
	// Rows yields every visible field, Count their number, and Span the ends of the entity's timeField.
	Rows, Count, Span ir.Select
	// Placed yields what Rows does, and then the place of each row in the snapshot, from 0.
	Placed ir.Select
}

// Scope plans the reading of a whole entity.
func Scope(ctx bind.Context, e *catalog.Entity) (*Scoped, error) {
	r, in, err := bind.Whole(ctx, e)
	if err != nil {
		return nil, err
	}
	s := &Scoped{Input: in, Rows: ir.Select{From: r.Node, Values: ir.Exprs(r.Fields)}, Count: ir.Summary(r.Node, ir.CountOf(nil))}
	s.Placed = ir.Select{From: r.Node, Values: append(ir.Exprs(r.Fields), r.RowID)}
	for i, f := range e.Fields {
		if f == e.TimeField {
			s.Span = r.Fields[i].Ends()
		}
	}
	return s, nil
}

// Complete is all the rows of an entity or a view, with its named fields among the others.
type Complete struct {
	bind.Input
	*bind.Relation
	// Definer, if not nil, is the entity whose definitions apply to the rows.
	Definer *catalog.Entity
	// Rows yields every field and then each row's place, and Count their number.
	Rows, Count ir.Select
}

// Whole plans the reading of a whole entity or view.
func Whole(ctx bind.Context, name, asOf string) (*Complete, error) {
	r, in, err := bind.Complete(ctx, name, asOf)
	if err != nil {
		return nil, err
	}
	rows := ir.Select{From: r.Node, Values: append(ir.Exprs(r.Fields), r.RowID)}
	return &Complete{Input: in, Relation: r, Definer: r.Definer(), Rows: rows, Count: ir.Summary(r.Node, ir.CountOf(nil))}, nil
}
