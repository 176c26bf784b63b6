package bind

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
)

// walk is every row that can be reached from another by following a relationship again and again.
type walk struct {
	// rows has the partners' columns, once for each way to each, and on finds those of a row.
	rows ir.Node
	on   ir.Expr
	// depth counts the steps of a way, and order sorts the ways of one row.
	depth ir.Expr
	order []ir.SortKey
}

// walk follows a relationship to any depth. A way ends before a row that it has passed already.
func (s *selection) walk(owner *step, p *partners, path string) (*walk, error) {
	onward, err := s.openJoined(p.via.to, p.label+".")
	if err != nil {
		return nil, err
	}
	again, err := keysAgain(owner, p, onward)
	if err != nil {
		return nil, catalog.AsError(err).At(path + ".repeat")
	}
	column := func(label string, of catalog.Type) *ir.Column { return &ir.Column{Label: label, Of: of} }
	start, at, depth := column("start", ir.Integer), column("at", ir.Integer), column("depth", ir.Integer)
	passed, cycle := column("passed", ir.JSON), column("cycle", ir.Boolean)
	state := &ir.State{Columns: []*ir.Column{start, at, depth, passed, cycle}}

	// A result has row ids of its own, so a way from one of its rows starts by passing none.
	whole := func(n int) ir.Expr { return ir.Apply(ir.Cast, ir.Integer, ir.Int(n)) }
	first := whole(-1)
	if owner.Entity != nil && onward.Entity != nil && owner.Entity.Stamp.ID == onward.Entity.Stamp.ID || owner.Result != nil && owner.Result == onward.Result {
		first = owner.RowID
	}
	recursion := &ir.Recursion{Seed: owner.Node, State: state}
	recursion.First = []ir.Expr{owner.RowID, whole(-1), whole(0), ir.Apply(ir.List, ir.JSON, first), ir.Never}
	recursion.Next = []ir.Expr{
		start, onward.RowID, ir.Apply(ir.Add, ir.Integer, depth, ir.Int(1)),
		ir.Apply("list_append", ir.JSON, passed, onward.RowID), ir.Test("list_contains", passed, onward.RowID),
	}
	var matches []ir.Expr
	for i, key := range p.ownKeys {
		of := funcs.CommonType(key.Expr, again[i].own.Expr)
		next := column("key", of)
		state.Columns = append(state.Columns, next)
		recursion.First, recursion.Next = append(recursion.First, ir.Convert(key.Expr, of)), append(recursion.Next, ir.Convert(again[i].own.Expr, of))
		x, y := funcs.AsKeys(next, again[i].theirs.Expr)
		if p.via.join != nil {
			x, y, _ = funcs.JoinKeys(s.clock, &ir.Value{Expr: next}, again[i].theirs) // the join has paired these kinds already
		}
		matches = append(matches, ir.Test(ir.Equal, x, y))
	}
	recursion.Step = &ir.Join{Kind: ir.Each, Left: ir.Filtered(state, ir.Test(ir.Not, cycle)), Right: onward.Node, On: ir.AllOf(matches...)}

	cycles := &ir.Aggregate{Input: ir.Filtered(recursion, cycle)}
	looping := cycles.Group("start", start)[0]
	s.Node = &ir.Join{Kind: ir.Optional, Left: s.Node, Right: cycles, On: ir.Test(ir.Equal, owner.RowID, looping)}
	s.query.Walks = append(s.query.Walks, Walk{Label: p.label, Cycles: ir.Summary(s.Node, ir.CountOf(ir.Present(looping)))})

	reached := ir.Filtered(recursion, ir.AllOf(ir.Test(ir.Greater, depth, ir.Int(0)), ir.Test(ir.Not, cycle)))
	return &walk{
		rows: &ir.Join{Kind: ir.Each, Left: reached, Right: p.Node, On: ir.Test(ir.Equal, at, p.root.RowID)},
		on:   ir.Test(ir.Equal, owner.RowID, start), depth: depth,
		order: ir.Ascending(depth, p.root.RowID, ir.Convert(passed, ir.Text)),
	}, nil
}

// keyPair is the two sides of a key, both in the rows that a relationship leads to.
type keyPair struct{ own, theirs *ir.Value }

// keysAgain finds a relationship's keys in its own target, from which it must be able to go on.
func keysAgain(owner *step, p *partners, onward *Relation) ([]keyPair, error) {
	r := p.via
	cannot := catalog.Errorf(catalog.InvalidRequest, "repeat follows a relationship of an entity to itself, on plain fields, and %s is not one", catalog.Quote(r.Name)).
		Fix("leave repeat out, or join the entity to itself by keys alone")
	if r.stored != nil && r.stored.From.Name != r.stored.To.Name || r.join != nil && (p.on != nil || r.join.Latest != nil) || len(p.keys) == 0 {
		return nil, cannot
	}
	var pairs []keyPair
	for i, key := range p.ownKeys {
		name := key.Name
		if r.stored != nil {
			name = r.stored.Keys[i][0].Name
		}
		own, errOwn := onward.Field(name)
		theirs, errTheirs := onward.Field(p.keys[i].Name)
		if errOwn != nil || errTheirs != nil || !slices.Contains(ir.Exprs(owner.whole().Fields), key.Expr) || own.Kind() != key.Kind() {
			return nil, cannot
		}
		pairs = append(pairs, keyPair{own, theirs})
	}
	return pairs, nil
}
