package optimize

import (
	"slices"

	"github.com/candor/candor/engine/internal/ir"
)

// groupOnce lets a top read its rows once, where it would read them to rank the values and again to gather the rest.
// Both groupings then add up the same fine groups, if all their aggregates can be made of parts.
func groupOnce(root ir.Node) ir.Node {
	readers := map[*ir.Parts][]*ir.Aggregate{}
	ir.Walk(root, func(n ir.Node) bool {
		if a, ok := n.(*ir.Aggregate); ok && a.Parts != nil {
			readers[a.Parts] = append(readers[a.Parts], a)
		}
		return true
	})
	made := map[*ir.Parts]*fineGroups{}
	return ir.Transform(root, func(n ir.Node) ir.Node {
		a, ok := n.(*ir.Aggregate)
		if !ok || len(readers[a.Parts]) < 2 || slices.ContainsFunc(readers[a.Parts], needsRows) {
			return n
		}
		coarse := *a
		if fine := made[a.Parts]; fine != nil {
			coarse.Input = fine.beneath(a.Input)
		} else { // the ranking comes first, as the other reads it
			made[a.Parts] = newFineGroups(a.Input, a.Parts)
			coarse.Input = made[a.Parts].use
		}
		coarse.Groups, coarse.Measures = made[a.Parts].define(a.Groups), made[a.Parts].define(a.Measures)
		return &coarse
	})
}

// needsRows reports whether some aggregate can't be made of parts, or would get other last digits.
func needsRows(a *ir.Aggregate) bool {
	return slices.ContainsFunc(a.Measures, func(m ir.Definition) bool {
		return ir.Has(m.Expr, func(e ir.Expr) bool {
			r, ok := e.(*ir.Reduce)
			adds := ok && slices.Contains([]ir.Fn{ir.CountRows, ir.Count, ir.Sum, ir.Min, ir.Max}, r.Fn) && !r.AddsFloats && r.InOrder == nil
			return ok && e != a.Parts.CountsRest && (!adds || !ir.ReadsOnly(e, a.Parts.Rows))
		})
	})
}

// fineGroups stand in for some rows.
type fineGroups struct {
	*ir.Parts
	groups *ir.Aggregate
	use    *ir.Use
}

func newFineGroups(rows ir.Node, parts *ir.Parts) *fineGroups {
	f := &fineGroups{Parts: parts, groups: &ir.Aggregate{Input: rows}}
	f.groups.Group("key", parts.Keys...)
	f.use = ir.UseAsItIs(&ir.Shared{Input: f.groups, Number: parts.Number})
	return f
}

// beneath puts the fine groups in the place of the rows that are joined to the top values.
func (f *fineGroups) beneath(node ir.Node) ir.Node {
	if join, ok := node.(*ir.Join); ok {
		return &ir.Join{Kind: join.Kind, Left: f.use, Right: join.Right, On: ir.Rewrite(join.On, f.read)}
	}
	project, _ := node.(*ir.Project)
	return &ir.Project{Input: f.beneath(project.Input), Adds: f.define(project.Adds)}
}

func (f *fineGroups) define(definitions []ir.Definition) []ir.Definition {
	rewritten := slices.Clone(definitions)
	for i, d := range definitions {
		rewritten[i].Expr = ir.Rewrite(d.Expr, f.read)
	}
	return rewritten
}

// read returns a key or an aggregate of the rows as one of the fine groups, or nil for anything else.
func (f *fineGroups) read(e ir.Expr) ir.Expr {
	if i := slices.Index(f.Keys, e); i >= 0 {
		return f.groups.Groups[i].Column
	}
	r, ok := e.(*ir.Reduce)
	switch {
	case !ok:
		return nil
	case e == f.CountsRest:
		return ir.Aggregated(r.Fn, r.Of, r.Where, ir.Rewrite(r.Args[0], f.read))
	}
	part := ir.NewColumn("part", r)
	f.groups.Measures, f.use.Columns[part] = append(f.groups.Measures, ir.Definition{Column: part, Expr: r}), part
	if r.Fn == ir.CountRows || r.Fn == ir.Count {
		return ir.Apply(ir.Coalesce, ir.Integer, ir.SumOfCounts(part, nil), ir.Int(0))
	}
	return ir.Aggregated(r.Fn, r.Of, nil, part)
}
