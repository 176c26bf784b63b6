package disclose

import (
	"slices"

	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
)

// governs reports whether a test decides which of its frame's rows matter at all.
func governs(use bind.FilterUse) bool {
	return slices.Contains([]bind.Role{bind.Selects, bind.RollupWhere, bind.Joined, bind.Having}, use.Role)
}

// swing counts the rows for which suspect is true, and whose fate hangs on one condition: they would fare
// otherwise if it did. Another condition that sees to them keeps the count at 0.
func (s subject) swing(use bind.FilterUse, c *bind.Condition, suspect ir.Expr, notice func(n int64) say) []step {
	supposing := func(verdict ir.Expr) ir.Expr {
		return use.Test.With(func(other *bind.Condition) ir.Expr {
			if other == c {
				return verdict
			}
			return other.Test
		})
	}
	swung := ir.AllOf(suspect, supposing(ir.Always), ir.Unless(supposing(ir.Never)))
	if governs(use) {
		return []step{countOne(rowSet{use.Rows, use.Test}, swung, map[*bind.Condition]ir.Expr{c: suspect}, notice)}
	}
	if use.Role == bind.OwnWhere {
		return []step{countOne(rowSet{frame: use.Rows}, swung, nil, notice)}
	}
	var steps []step
	for _, outer := range s.Filters {
		if outer.Rows != use.Rows || !governs(outer) {
			continue
		}
		excused := map[*bind.Condition]ir.Expr{}
		kept := outer.Test.With(func(other *bind.Condition) ir.Expr {
			if use.Role == bind.InValue && slices.ContainsFunc(other.Values(), func(v *ir.Value) bool { return chosenBy(v, c.Value) }) {
				excused[other] = suspect
			}
			return ir.AnyOf(other.Test, excused[other])
		})
		steps = append(steps, countOne(rowSet{outer.Rows, outer.Test}, ir.AllOf(swung, kept), excused, notice))
	}
	return steps
}

// chosenBy reports whether a value may be the outcome of a condition on another.
func chosenBy(v, tested *ir.Value) bool {
	return slices.ContainsFunc(v.Sources, func(own ir.Source) bool {
		return own.Fidelity == ir.Derived && slices.ContainsFunc(tested.Sources, func(theirs ir.Source) bool { return theirs.Origin == own.Origin })
	})
}
