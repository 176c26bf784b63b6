package disclose

import (
	"fmt"
	"slices"

	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
)

// countHazards counts, for each hazard of a kind, the rows that it strikes and that
// pass the other conditions. notice is given their number and what they are.
func (s subject) countHazards(kind ir.HazardKind, notice func(h *ir.Hazard, n int64, of *bind.Frame) say) []step {
	var steps []step
	for _, use := range s.Filters {
		if !governs(use) {
			continue
		}
		for _, h := range mergedHazards(use.Rows.Hazards, kind) {
			others, excused := h.unlessStruck(use.Test)
			steps = append(steps, countOne(rowSet{use.Rows, use.Test}, ir.AllOf(h.when, others), excused, func(n int64) say {
				return notice(h.all[0], n, use.Rows)
			}))
		}
	}
	return steps
}

// sameHazards are those of one kind on one value, so that a row is counted once however often the value is used.
type sameHazards struct {
	all  []*ir.Hazard
	when ir.Expr
}

func (h *sameHazards) strikes(v *ir.Value) bool {
	return slices.ContainsFunc(v.Hazards, func(one *ir.Hazard) bool { return slices.Contains(h.all, one) })
}

// unlessStruck returns a test in which the rows that the hazards strike are excused the conditions on their values.
func (h *sameHazards) unlessStruck(test *bind.Predicate) (ir.Expr, map[*bind.Condition]ir.Expr) {
	excused := map[*bind.Condition]ir.Expr{}
	return test.With(func(c *bind.Condition) ir.Expr {
		if slices.ContainsFunc(c.Values(), h.strikes) {
			excused[c] = h.when
		}
		return ir.AnyOf(c.Test, excused[c])
	}), excused
}

// alike reports whether two hazards of one kind have one cause.
func alike(a, b *ir.Hazard) bool {
	if a.Trap != nil {
		return a.Trap == b.Trap
	}
	return a.Label == b.Label && a.Target == b.Target
}

func mergedHazards(hazards []*ir.Hazard, kind ir.HazardKind) []*sameHazards {
	var merged []*sameHazards
	for _, h := range hazards {
		if h.Kind != kind {
			continue
		}
		i := slices.IndexFunc(merged, func(have *sameHazards) bool { return alike(have.all[0], h) })
		if i < 0 {
			i, merged = len(merged), append(merged, new(sameHazards))
		}
		merged[i].all = append(merged[i].all, h)
	}
	for _, same := range merged {
		var tests []ir.Expr
		for _, h := range same.all {
			tests = append(tests, h.When)
		}
		same.when = ir.AnyOf(tests...)
	}
	return merged
}

// several words a number of rows or groups.
func several(n int64, of *bind.Frame) string {
	noun := "row"
	if of.OfGroups {
		noun = "group"
	}
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// were words a number of rows or groups as a subject.
func were(n int64, of *bind.Frame) string {
	if n == 1 {
		return several(n, of) + " was"
	}
	return several(n, of) + " were"
}
