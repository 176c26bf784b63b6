package traps

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// setAdditive marks each row by the fields that an amount adds up across. Two rows with one mark differ in something else.
func (s *Stored) setAdditive(e *catalog.Entity, prefix string, v *ir.Value, across []string) {
	t := &ir.Trap{Finding: catalog.Finding{Code: result.NotAdditive, Field: v.Name}, Entity: e, Prefix: prefix}
	marks := []ir.Expr{ir.Int(0)}
	for _, name := range across {
		if f, err := e.Field(name); err == nil && s.field(f.Name) != nil {
			t.Fields, marks = append(t.Fields, f.Name), append(marks, s.field(f.Name).Expr)
		}
	}
	v.Flaws = v.Flaws.With(ir.Flaw{Trap: t, When: ir.Always, Mark: ir.Apply("hash", ir.Integer, marks...)})
}

// strikeAdditive is for a sum of rows that share a mark.
func strikeAdditive(t Taking, f ir.Flaw) *Strike {
	if t.Func.Weighing != funcs.Summed {
		return nil
	}
	taken := ir.AllOf(t.taken(), f.When, ir.Present(f.Mark))
	return &Strike{Rows: ir.Apply(ir.Subtract, ir.Integer, count(taken), reduced(ir.CountDistinct, f.Mark, taken))}
}

// keptAdditive gives a result its least mark. Groups of different accounts then add up, and groups of the same ones don't.
func keptAdditive(t Taking, column func(label string, e ir.Expr) ir.Expr) ir.Flaws {
	if t.Func.Summing != ir.Picks && t.Func.Weighing != funcs.Summed && t.Func.Weighing != funcs.Central {
		return nil
	}
	kept := t.Inputs[0].Flaws.Of(result.NotAdditive)
	for i, f := range kept {
		kept[i].When, kept[i].Mark = ir.Always, column("mark", reduced(ir.Min, f.Mark, ir.AllOf(t.taken(), f.When)))
	}
	return kept
}

func additiveNotice(w wording) result.Notice {
	parts := message.Fact("%s does not add up, so its %s means nothing", w.label(), w.By).
		Tell("don't report that figure").Fix("use avg or last instead")
	if len(w.Fields) > 0 {
		parts = message.Fact("%s adds up only across %s, and the %s takes in several rows for one of those", w.label(), quoted(w.Fields, "and"), w.By).
			Tell("don't report that figure").Fix("keep one row for each, such as the latest, or group by what tells them apart")
	}
	return result.Notice{Fields: w.Fields, Parts: parts}
}
