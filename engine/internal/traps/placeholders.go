package traps

import (
	"fmt"

	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// strikePlaceholder is for a result that takes one in as a value. One that picks a value is sound unless it picks that.
func strikePlaceholder(t Taking, f ir.Flaw) *Strike {
	faulty := ir.AllOf(t.taken(), f.When)
	s := &Strike{Rows: count(faulty)}
	if input := t.inputWith(f); t.Func.Summing == ir.Picks && t.Func.Weighing == funcs.Unweighted && input.Kind().Ordered() {
		s.Shown = reduced(ir.Min, input.Expr, faulty)
	}
	return s
}

func placeholderNotice(w wording) result.Notice {
	n := result.Notice{Value: w.value(), Rows: w.rows(), Fix: w.leavingOut()}
	value := quoted(texts(w.Values), "or")
	switch w.By {
	case "":
		n.Parts = message.Fact("In %s %s is %s, which probably means that there is no value", rowCount(n.Rows), w.label(), value)
	case NullTest:
		n.Parts = message.Fact("The null test passes over %s where %s is %s, which is not null but probably means no value", w.taken(), w.label(), value)
		n.Fix = new(result.Fix)
	default:
		n.Parts = message.Fact("The %s takes %s as a value of %s in %s, though it probably means that there is none", w.By, value, w.label(), w.taken())
	}
	n.Fix.Config = w.cleaning(fmt.Sprintf("nulls: [%s]", yamlText(w.Values[0].Value)), texts(w.Values))
	n.Parts = n.Parts.Fix("to treat it as missing, use nullIf(%s, %s)", name(w.Name()), w.constant(*n.Value))
	return n
}
