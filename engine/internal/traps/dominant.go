package traps

import (
	"slices"

	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// strikeDominant is for a sum, an average or a spread in which the value is still a
// quarter of the sum of sizes. A formula may have tamed it, as a logarithm does.
func strikeDominant(t Taking, f ir.Flaw) *Strike {
	goesByOrder := slices.Contains([]string{"median", "percentile", "mode"}, t.Func.Name)
	if t.Func.Weighing == funcs.Unweighted || goesByOrder {
		return nil
	}
	faulty := ir.AllOf(t.taken(), f.When)
	size := ir.Apply(ir.Abs, ir.Float, ir.Convert(t.inputWith(f).Expr, ir.Float))
	quarter := ir.Apply(ir.Divide, ir.Float, reduced(ir.Sum, size, t.taken()), ir.Int(4))
	return &Strike{Rows: ir.Choose(ir.Test(ir.Greater, reduced(ir.Sum, size, faulty), quarter), count(faulty))}
}

func dominantNotice(w wording) result.Notice {
	n := result.Notice{Value: w.value(), Fix: w.leavingOut()}
	n.Parts = message.Fact("One value of %s, %s, outweighs all the others together", w.label(), *n.Value)
	if w.By != "" {
		n.Parts = message.Fact("The %s takes in %s, one value of %s that outweighs all the others together", w.By, *n.Value, w.label()).Tell("say so")
	}
	n.Parts = n.Parts.Fix("look at its row, which may be a mistake or a total")
	return n
}
