package bind

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// TooManyBuckets is the text of the failure of a statement that would fill too many gaps.
const TooManyBuckets = "candor: too many buckets"

// Filled is the key whose gaps are filled.
type Filled struct {
	Key *ir.Value
	// Binned, if the key is a bin, stands for the value that it bins.
	Binned *ir.Key
	// From and To, if not nil, are the first and last buckets that were asked for.
	From, To ir.Expr
}

// axisKey returns the position of the one key that has buckets to fill. One that
// came so from compute counts only if no key has buckets of its own.
func (g *grouping) axisKey(requests []query.Group) (int, error) {
	if i := slices.IndexFunc(requests, hasRange); i >= 0 && funcs.AxisOf(g.Keys[i]) != nil && !slices.ContainsFunc(requests[i+1:], hasRange) {
		return i, nil
	}
	stated := slices.ContainsFunc(g.keys, func(key *groupKey) bool { return key.stated })
	var found []int
	for i, key := range g.keys {
		if funcs.AxisOf(key.ofRows) != nil && key.stated == stated {
			found = append(found, i)
		}
	}
	if len(found) != 1 || slices.ContainsFunc(requests, hasRange) {
		return 0, catalog.Errorf(catalog.InvalidRequest, "%s needs exactly one group key with a grain, a binWidth or edges", message.FillGaps).
			Fix("change %s, or leave %s out", message.GroupBy, message.FillGaps).At("fillGaps")
	}
	return found[0], nil
}

func hasRange(by query.Group) bool { return by.From.Text() != "" || by.To.Text() != "" }

// fillGaps adds the empty buckets of the one key that has an axis, if that is asked for.
func (g *grouping) fillGaps(a *ir.Aggregate, req query.Groups) error {
	if !req.FillGaps {
		if i := slices.IndexFunc(req.GroupBy, hasRange); i >= 0 {
			return catalog.Errorf(catalog.InvalidRequest, "from and to set the range that %s fills", message.FillGaps).
				Fix("add %s, or to keep only the rows in a range, use a filter", message.FillGaps).At(index("groupBy", i))
		}
		return nil
	}
	along, err := g.axisKey(req.GroupBy)
	if err != nil {
		return err
	}
	key, by, path := g.Keys[along], req.GroupBy[along], index("groupBy", along)
	if g.IsRest(key) != ir.Never {
		return catalog.Errorf(catalog.InvalidRequest, "A bucket beyond the top is not empty, so %s can't fill a key that has one", message.FillGaps).
			Fix("leave one of them out").At(path + ".top")
	}
	g.Filled = &Filled{Key: key, Binned: g.keys[along].binned}
	var errFrom, errTo error
	g.Filled.From, errFrom = g.bucketOf(key, lowerLiteral(by.From, path+".from"), false)
	g.Filled.To, errTo = g.bucketOf(key, lowerLiteral(by.To, path+".to"), true)
	if err := cmp.Or(errFrom, errTo); err != nil {
		return err
	}
	a.Parts = nil // the stand-ins for empty buckets are rows
	g.fill(a)
	return nil
}

func (g *grouping) bucketOf(key *ir.Value, n *formula.Constant, last bool) (ir.Expr, error) {
	if n.Text == "" {
		return nil, nil
	}
	bucket, err := funcs.BucketOf(g.rows.clock, key, n.Text, last)
	if err != nil {
		return nil, n.Blame(err)
	}
	return bucket, nil
}

// fill repeats each group for the empty buckets that follow it, and the first also
// for those before it, with no measures in the copies.
func (g *Groups) fill(a *ir.Aggregate) {
	f := g.Filled
	axis, bucket := funcs.AxisOf(f.Key), f.Key.Expr
	others := slices.DeleteFunc(ir.SortedBy(g.Order), func(e ir.Expr) bool { return e == bucket })
	genuine := ir.Expr(ir.Always)
	switch {
	case f.From == nil || f.To == nil:
	case !slices.Contains(g.RolledUp, f.Key) && len(g.RolledUp) == len(g.Keys)-1:
		genuine = g.standInForAll(a)
	case len(g.RolledUp) == len(g.Keys) && g.RolledUp[0] == f.Key:
		genuine = g.standInForFirstKey(a)
	}
	overAll := func(fn ir.Fn, e ir.Expr) ir.Expr { return ir.Over(ir.Aggregated(fn, e.Type(), nil, e)) }
	minus := func(x, y ir.Expr) ir.Expr { return ir.Apply(ir.Subtract, ir.Integer, x, y) }
	orElse := func(x, y ir.Expr) ir.Expr { return ir.Apply(ir.Coalesce, ir.Integer, x, y) }

	inRange := g.withinRange()
	first := overAll(ir.Min, ir.Choose(ir.Test(ir.NotNull, axis.Steps(inRange, inRange)), inRange))
	if f.From != nil {
		first = ir.Convert(f.From, bucket.Type())
	}
	first = g.Column("first", first)
	steps := g.Column("steps", axis.Steps(first, inRange))
	last := orElse(overAll(ir.Max, steps), ir.Int(-1))
	if f.To != nil {
		last = ir.Apply(ir.Greatest, ir.Integer, axis.Steps(first, f.To), ir.Int(-1))
	}
	last = g.Column("last", last)
	// A bucket before the range comes just before the first. Any other that is off the axis, such as null, comes after the last.
	outside := minus(last, ir.Int(-1))
	if f.From != nil {
		outside = ir.Choose(ir.Test(ir.Less, bucket, f.From), ir.Int(-1), outside)
	}
	own := g.Column("own", orElse(steps, outside))
	neighbour := func(fn ir.Fn) ir.Expr {
		return &ir.Window{Reduce: *ir.Aggregated(fn, ir.Integer, nil, own), Per: others, By: ir.Ascending(own)}
	}
	opens := ir.AllOf(ir.Test(ir.IsNull, neighbour(ir.Lag)), ir.Unless(g.IsRolledUp(f.Key)))
	if f.From != nil {
		opens = ir.AllOf(opens, ir.Test(ir.Greater, own, ir.Int(0)))
	}
	from := g.Column("from", ir.Choose(opens, ir.Int(0), own))
	to := g.Column("to", ir.Apply(ir.Greatest, ir.Integer, own, orElse(minus(neighbour(ir.Lead), ir.Int(1)), last)))
	size := g.Column("size", overAll(ir.Sum, minus(to, minus(from, ir.Int(1)))))
	bounded := ir.Choose(ir.Test(ir.AtMost, size, ir.Int(query.MaxFilledGroups)), to, ir.Apply(ir.Fail, ir.Integer, ir.Word(TooManyBuckets)))
	step := g.Column("step", ir.Apply(ir.Series, ir.Integer, from, bounded))

	held := ir.Test(ir.Equal, step, own)
	if genuine != ir.Always {
		g.Node = ir.Filtered(g.Node, ir.AnyOf(genuine, ir.Test(ir.Not, held)))
	}
	column, _ := bucket.(*ir.Column)
	replaced := []ir.Definition{{Column: column, Expr: ir.Choose(held, bucket, axis.Advance(first, step))}}
	for _, m := range a.Measures {
		replaced = append(replaced, ir.Definition{Column: m.Column, Expr: ir.Choose(held, m.Column)})
	}
	g.Node = &ir.Project{Input: g.Node, Adds: replaced}
}

// withinRange returns the bucket of each group, or null if that is outside from and to.
func (g *Groups) withinRange() ir.Expr {
	f, bucket := g.Filled, g.Filled.Key.Expr
	var tests []ir.Expr
	if f.From != nil {
		tests = append(tests, ir.Test(ir.AtLeast, bucket, f.From))
	}
	if f.To != nil {
		tests = append(tests, ir.Test(ir.AtMost, bucket, f.To))
	}
	if tests == nil {
		return bucket
	}
	return g.Column("inRange", ir.Choose(ir.AllOf(tests...), bucket))
}

// standInForAll adds a group of nulls if there is none at all, with every other key rolled up. It returns what is false of that one.
func (g *Groups) standInForAll(a *ir.Aggregate) (genuine ir.Expr) {
	g.Node = &ir.Join{Kind: ir.Optional, Left: ir.OneRow(), Right: a, On: ir.Always}
	if a.Level != nil {
		last := ir.Apply(ir.Coalesce, ir.Integer, a.Level, ir.Int(len(g.RolledUp)))
		g.Node = &ir.Project{Input: g.Node, Adds: []ir.Definition{{Column: a.Level, Expr: last}}}
	}
	return ir.Present(a.Measure("n", ir.CountOf(nil)))
}

// standInForFirstKey copies the last subtotal, if there is no other group, into the level of the first key alone. It returns what is false of the copy.
func (g *Groups) standInForFirstKey(a *ir.Aggregate) (genuine ir.Expr) {
	alone := ir.Test(ir.Equal, a.Measure("n", ir.CountOf(nil)), ir.Int(0))
	copied := g.Column("copy", ir.Apply(ir.Series, ir.Integer, ir.Int(0), ir.Choose(alone, ir.Int(1), ir.Int(0))))
	g.Node = &ir.Project{Input: g.Node, Adds: []ir.Definition{{Column: a.Level, Expr: ir.Apply(ir.Subtract, ir.Integer, a.Level, copied)}}}
	return ir.Test(ir.Equal, copied, ir.Int(0))
}
