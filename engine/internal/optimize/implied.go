package optimize

import (
	"slices"

	"github.com/candor/candor/engine/internal/ir"
)

// dropImplied spares an aggregate the tests that all its rows have just passed. The counts of a disclosure repeat the request's filter.
func dropImplied(node ir.Node) ir.Node {
	a, ok := node.(*ir.Aggregate)
	if !ok {
		return node
	}
	filter, ok := a.Input.(*ir.Filter)
	if !ok {
		return node
	}
	passed := ir.Conjuncts(filter.Keep)
	isPassed := func(test ir.Expr) bool { return slices.Contains(passed, test) }
	return withMeasures(a, func(r *ir.Reduce) ir.Expr {
		if r.Where == nil || !slices.ContainsFunc(ir.Conjuncts(r.Where), isPassed) {
			return nil
		}
		plainer := *r
		if plainer.Where = ir.AllOf(slices.DeleteFunc(ir.Conjuncts(r.Where), isPassed)...); plainer.Where == ir.Always {
			plainer.Where = nil
		}
		return &plainer
	})
}
