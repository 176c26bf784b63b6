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
		if !slices.Contains([]bind.Role{bind.Selects, bind.RollupWhere, bind.Joined, bind.Having}, use.Role) {
			continue
		}
		for _, h := range mergedHazards(use.Rows.Hazards, kind) {
			excused := map[*bind.Condition]ir.Expr{}
			others := use.Test.With(func(c *bind.Condition) ir.Expr {
				if slices.ContainsFunc(c.Values(), h.strikes) {
					excused[c] = h.when
				}
				return ir.AnyOf(c.Test, excused[c])
			})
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

func mergedHazards(hazards []*ir.Hazard, kind ir.HazardKind) []*sameHazards {
	var merged []*sameHazards
	for _, h := range hazards {
		if h.Kind != kind {
			continue
		}
		i := slices.IndexFunc(merged, func(have *sameHazards) bool { return have.all[0].Label == h.Label && have.all[0].Target == h.Target })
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
