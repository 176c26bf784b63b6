package bind

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/traps"
)

// Split is a value by which some rows are told apart: a key, a per, or what is counted distinct.
type Split struct {
	// By names what does so.
	By    string
	Value *ir.Value
	Rows  ir.Node
}

func (b *binder) split(by string, rows ir.Node, values ...*ir.Value) {
	for _, v := range values {
		b.query.Splits = append(b.query.Splits, Split{By: by, Value: v, Rows: rows})
	}
}

func (c *collective) taking(agreed []*ir.Key) traps.Taking {
	return traps.Taking{Func: c.Func, Inputs: c.Inputs(), Where: c.where.Expr(), Flaws: c.frame.Flaws, Agreed: agreed}
}

// strike gives the result of a call, which the frame's rows hold, a hazard for each trap that may mislead it.
// column gives an expression of aggregates a column there. own means that no two of those rows take in the same one.
func (f *Frame) strike(c *collective, v *ir.Value, column func(label string, e ir.Expr) ir.Expr, own bool) {
	for _, s := range c.strikes {
		rows := column("struck", s.Rows)
		h := &ir.Hazard{Kind: ir.Struck, Label: c.Name, Trap: s.Trap, When: ir.Test(ir.Greater, rows, ir.Int(0))}
		if s.Shown != nil && s.Shown.Type().Kind == v.Kind() {
			h.When = ir.Test(ir.Equal, v.Expr, column("shown", s.Shown))
		}
		if own {
			h.Rows = rows
		}
		v.Hazards, f.Hazards = append(v.Hazards, h), append(f.Hazards, h)
	}
}

// strikeKeys gives the groups a hazard for each placeholder that a key takes as a value.
func (g *grouping) strikeKeys(a *ir.Aggregate) {
	for i, key := range g.keys {
		for _, f := range key.ofRows.Flaws.Of(catalog.PlaceholderValues) {
			rows := a.Measure("struck", ir.CountOf(ir.AllOf(f.When, ir.Present(key.ofRows.Expr))))
			when := ir.AllOf(ir.Test(ir.Greater, rows, ir.Int(0)), ir.Present(g.Keys[i].Expr))
			g.Hazards = append(g.Hazards, &ir.Hazard{Kind: ir.Struck, Label: traps.Grouping, Trap: f.Trap, When: when, Rows: rows})
		}
	}
}

// flaws stacks those that each member has, of its rows or of one field.
func (u *stack) flaws(of func(member int) ir.Flaws) ir.Flaws {
	var stacked ir.Flaws
	for i := range u.members {
		for _, f := range of(i) {
			if !slices.ContainsFunc(stacked, func(have ir.Flaw) bool { return have.Is(f.Trap) }) {
				stacked = stacked.With(u.flaw(f, of))
			}
		}
	}
	return stacked
}

func (u *stack) flaw(first ir.Flaw, of func(member int) ir.Flaws) ir.Flaw {
	column := func(part func(ir.Flaw) ir.Expr) ir.Expr {
		if part(first) == nil {
			return nil
		}
		return u.column("flaw", func(i int) ir.Expr {
			if at := slices.IndexFunc(of(i), func(f ir.Flaw) bool { return f.Is(first.Trap) }); at >= 0 {
				return part(of(i)[at])
			}
			return ir.Null(part(first).Type())
		})
	}
	return ir.Flaw{
		Trap: first.Trap, Repeated: true,
		When: column(func(f ir.Flaw) ir.Expr { return f.When }),
		Mark: column(func(f ir.Flaw) ir.Expr { return f.Mark }),
		Row:  column(func(f ir.Flaw) ir.Expr { return f.Row }),
	}
}

// Unexamined is an entity whose snapshot lacks findings that could bear on a request.
type Unexamined struct {
	Entity *catalog.Entity
	// Fields are positions in the entity, and Rows asks for the findings of the rows.
	Fields []int
	Rows   bool
}

// examined returns an entity with all the findings that are known of it.
func (b *binder) examined(e *catalog.Entity) *catalog.Entity {
	if known := b.Examined[e.Stamp.ID]; known != nil {
		return known
	}
	return e
}

// unexamined lists the findings that the queries could draw, and that are not known.
func (b *binder) unexamined(queries ...*Query) []Unexamined {
	type field struct {
		snapshot string
		index    int
	}
	used, sums := map[field]bool{}, false
	for _, q := range queries {
		sums = sums || len(q.Statistics) > 0
		for _, v := range q.interpreted() {
			for _, source := range v.Sources {
				used[field{source.Entity.Stamp.ID, source.Field.Index}] = true
			}
		}
	}
	var all []Unexamined
	for _, read := range b.input.Reads {
		u := Unexamined{Entity: b.examined(read)}
		for i, f := range u.Entity.Fields {
			if f.Findings == nil && (used[field{read.Stamp.ID, f.Index}] || sums && u.Entity.HoldsUnits(f)) {
				u.Fields = append(u.Fields, i)
			}
		}
		if u.Rows = sums && u.Entity.Findings == nil; u.Rows || u.Fields != nil {
			all = append(all, u)
		}
	}
	return all
}

// interpreted lists the values that a query does more with than show or sort.
func (u Uses) interpreted() []*ir.Value {
	values := slices.Clone(u.Dated)
	for _, use := range u.Filters {
		values = append(values, use.Test.Values()...)
	}
	for _, statistic := range u.Statistics {
		values = append(values, statistic.Inputs...)
	}
	for _, split := range u.Splits {
		values = append(values, split.Value)
	}
	return values
}
