package traps

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

func setUnits(s *Stored, t *ir.Trap) {
	unit := s.field(t.Field)
	for _, name := range t.Fields {
		if amount := s.field(name); !amount.Sources[0].Field.ExpectsCode(t.Code) {
			amount.Flaws = amount.Flaws.With(ir.Flaw{Trap: t, When: ir.Always, Mark: unit.Expr, Key: unit.Identity, Of: s.Key})
		}
	}
}

// strikeUnits is for a result that adds up or compares amounts of more than one unit.
func strikeUnits(t Taking, f ir.Flaw) *Strike {
	compares := slices.Contains([]string{"min", "max", "runningMin", "runningMax", "change", "percentChange"}, t.Func.Name)
	if t.Func.Weighing == funcs.Unweighted && !compares || t.keepsApart(f) {
		return nil
	}
	taken := ir.AllOf(t.felt(), f.When)
	return &Strike{Rows: ir.Choose(ir.Test(ir.Less, reduced(ir.Min, f.Mark, taken), reduced(ir.Max, f.Mark, taken)), count(taken))}
}

// keptUnits gives a result the unit of its amounts, where they have only one.
func keptUnits(t Taking, column func(label string, e ir.Expr) ir.Expr) ir.Flaws {
	isAmount := t.Func.Summing == ir.Picks || t.Func.Weighing != funcs.Unweighted && (t.Func.Weighing != funcs.Spread || len(t.Inputs) == 1)
	if !isAmount {
		return nil
	}
	kept := t.Inputs[0].Flaws.Of(catalog.MixedUnits)
	for i, f := range kept {
		taken := ir.AllOf(t.felt(), f.When)
		least := reduced(ir.Min, f.Mark, taken)
		kept[i].When, kept[i].Mark = ir.Always, column("unit", ir.Choose(ir.Test(ir.Equal, least, reduced(ir.Max, f.Mark, taken)), least))
	}
	return kept
}

func unitsNotice(w wording) result.Notice {
	n := result.Notice{Values: shortened(w.Values), Fix: &result.Fix{Filter: w.test(w.Name(), texts(w.Values[:1]), false)}}
	n.Fields, n.FieldsCount = result.Bounded(w.Fields)
	units := quoted(texts(w.Values), "and")
	n.Parts = message.Fact("The amounts in %s have different units, as %s holds %s", quoted(w.Fields, "and"), w.label(), units)
	if w.By != "" {
		n.Parts = message.Fact("The %s takes in amounts of different units, as %s holds %s", w.By, w.label(), units).Tell("don't report that figure")
	}
	n.Parts = n.Parts.Fix("group by %s, keep one unit, or convert them", w.label())
	return n
}
