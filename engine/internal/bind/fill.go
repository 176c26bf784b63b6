package bind

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// TooManyBuckets is the text of the failure of a statement that would fill too many gaps.
const TooManyBuckets = "candor: too many buckets"

// axisKey returns the position of the one key that has buckets to fill. One that
// came so from compute counts only if no key has buckets of its own.
func (g *grouping) axisKey() (int, error) {
	stated := slices.ContainsFunc(g.keys, func(key *groupKey) bool { return key.stated })
	var found []int
	for i, key := range g.keys {
		if funcs.AxisOf(key.ofRows) != nil && key.stated == stated {
			found = append(found, i)
		}
	}
	if len(found) != 1 {
		return 0, catalog.Errorf(catalog.InvalidRequest, "%s needs exactly one group key with a grain, a binWidth or edges", message.FillGaps).
			Fix("change %s, or leave %s out", message.GroupBy, message.FillGaps).At("fillGaps")
	}
	return found[0], nil
}

// fillGaps repeats each group for the empty buckets that follow it, and the first
// also for those before it, with no measures in the copies.
func (g *grouping) fillGaps(a *ir.Aggregate) error {
	along, err := g.axisKey()
	if err != nil {
		return err
	}
	axis, bucket := funcs.AxisOf(g.Keys[along]), a.Groups[along].Column
	others := slices.Delete(ir.Exprs(g.Keys), along, along+1)
	overAll := func(fn ir.Fn, e ir.Expr) ir.Expr { return ir.Over(ir.Aggregated(fn, e.Type(), nil, e)) }
	minus := func(x, y ir.Expr) ir.Expr { return ir.Apply(ir.Subtract, ir.Integer, x, y) }
	orElse := func(x, y ir.Expr) ir.Expr { return ir.Apply(ir.Coalesce, ir.Integer, x, y) }

	// A bucket that is off the axis, such as null, comes after the last.
	first := g.Column("first", overAll(ir.Min, ir.Choose(ir.Test(ir.NotNull, axis.Steps(bucket, bucket)), bucket)))
	steps := g.Column("steps", axis.Steps(first, bucket))
	last := g.Column("last", orElse(overAll(ir.Max, steps), ir.Int(-1)))
	own := g.Column("own", orElse(steps, minus(last, ir.Int(-1))))
	neighbour := func(fn ir.Fn) ir.Expr {
		return &ir.Window{Reduce: *ir.Aggregated(fn, ir.Integer, nil, own), Per: others, By: ir.Ascending(own)}
	}
	from := g.Column("from", ir.Choose(ir.Test(ir.IsNull, neighbour(ir.Lag)), ir.Int(0), own))
	to := g.Column("to", ir.Apply(ir.Greatest, ir.Integer, own, orElse(minus(neighbour(ir.Lead), ir.Int(1)), last)))
	size := g.Column("size", overAll(ir.Sum, minus(to, minus(from, ir.Int(1)))))
	bounded := ir.Choose(ir.Test(ir.AtMost, size, ir.Int(query.MaxFilledGroups)), to, ir.Apply(ir.Fail, ir.Integer, ir.Word(TooManyBuckets)))
	step := g.Column("step", ir.Apply(ir.Series, ir.Integer, from, bounded))

	held := ir.Test(ir.Equal, step, own)
	replaced := []ir.Definition{{Column: bucket, Expr: ir.Choose(held, bucket, axis.Advance(first, step))}}
	for _, m := range a.Measures {
		replaced = append(replaced, ir.Definition{Column: m.Column, Expr: ir.Choose(held, m.Column)})
	}
	g.Node = &ir.Project{Input: g.Node, Adds: replaced}
	return nil
}
