package traps

import (
	"fmt"

	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func setTotals(s *Stored, t *ir.Trap) {
	f := ir.Flaw{Trap: t, When: ir.Test(ir.Equal, s.RowID, ir.Int(t.Position-1))}
	if len(t.Values) > 0 {
		label := s.field(t.Field)
		f.When, f.Key, f.Of = among(label, t.Values), label.Identity, s.Key
	}
	s.Flaws = s.Flaws.With(f)
}

// strikeTotals is for a result that takes in a total and other rows too. A count of distinct labels is one.
func strikeTotals(t Taking, f ir.Flaw) *Strike {
	countsLabels := t.Func.Summing == ir.CountsDistinct && t.Inputs[0].Identity == f.Key
	if !t.weighs() && !countsLabels || t.keepsApart(f) {
		return nil
	}
	totals := count(ir.AllOf(t.felt(), f.When))
	return &Strike{Rows: ir.Choose(ir.Test(ir.Less, totals, count(t.felt())), totals)}
}

func totalsNotice(w wording) result.Notice {
	n := result.Notice{Rows: max(w.rows(), 1), Overlap: &w.Overlap}
	if len(w.Values) == 0 {
		return unlabelledTotal(w, n)
	}
	n.Value = w.value()
	if len(w.Values) > 1 {
		n.Values = shortened(w.Values)
	}
	labels := texts(w.Values)
	fact := message.Phrasef("In %s %s is %s, which marks a total of other rows", rowCount(n.Rows), w.label(), quoted(labels, "or"))
	if w.By != "" {
		fact = message.Phrasef("The %s takes in %s where %s is %s, a total, beside rows that it sums up", w.By, w.taken(), w.label(), quoted(labels, "or"))
	}
	if w.Overlap {
		n.Parts = message.Fact("%s, and the others overlap too, as they add up to more than it", fact).
			Fix("leaving it out is not enough, so read the total by itself, or pick rows that don't overlap")
		n.Fix = &result.Fix{Filter: w.test(w.Name(), labels[:1], false)}
		return n
	}
	n.Parts = message.Fact("%s", fact).Fix("leave it out of sums, averages and counts")
	n.Fix = w.leavingOut()
	n.Fix.Config = w.exclusion(w.test(w.Field, labels, false))
	return n
}

func unlabelledTotal(w wording, n result.Notice) result.Notice {
	n.Parts = message.Fact("Row %d of %s looks like a total of other rows", w.Position, w.entity())
	if w.By != "" {
		n.Parts = message.Fact("The %s takes in row %d of %s, which looks like a total, beside rows that it sums up", w.By, w.Position, w.entity())
	}
	n.Parts = n.Parts.Fix("leave it out of sums, averages and counts")
	if !w.Entity.Narrowed() && w.Prefix == "" && w.offers(query.Ne) { // else the rows have other numbers
		n.Fix = &result.Fix{Filter: fmt.Sprintf("rowNumber(by 1) != %d", w.Position)}
	}
	return n
}
