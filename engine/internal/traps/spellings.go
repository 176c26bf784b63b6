package traps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// setSpellings marks a whole field. Which rows are at fault depends on what is done with it.
func setSpellings(s *Stored, t *ir.Trap) {
	field := s.field(t.Field)
	field.Flaws = field.Flaws.With(ir.Flaw{Trap: t, When: ir.Always})
}

func keptSpellings(t Taking) ir.Flaws {
	if t.Func.Summing != ir.Picks {
		return nil
	}
	kept := t.Inputs[0].Flaws.Of(catalog.SpellingVariants)
	for i := range kept {
		kept[i].When = ir.Always
	}
	return kept
}

func spellingsNotice(w wording) result.Notice {
	values := w.Spellings
	if values == nil {
		values = w.Finding.Spellings
	}
	n := result.Notice{Fix: &result.Fix{Config: w.recoding()}}
	var all []string
	for _, spellings := range values {
		all = append(all, texts(spellings)...)
		if len(n.Spellings) > 0 && len(all) > catalog.ListLimit {
			continue // a value is shown whole or not at all
		}
		for _, s := range spellings[:min(len(spellings), catalog.ListLimit)] {
			n.Spellings = append(n.Spellings, result.Spelling{Value: catalog.Shorten(s.Value, longValue), Count: s.Count})
		}
	}
	example, others := quoted(texts(values[0]), "and"), ""
	if len(values) > 1 {
		others = ", as are other values"
	}
	folded := "fold(" + name(w.Name()) + ")"
	switch w.By {
	case "":
		n.Parts = message.Fact("One value of %s is spelled %s%s", w.label(), example, others).Fix("to take them as one, use %s", folded)
	case Condition:
		n.Parts = message.Fact("One value of %s is spelled %s, and the condition matches only some of these", w.label(), example).
			Fix("to match them all, list each, or test %s", folded)
		if w.Listed != nil {
			rest := slices.DeleteFunc(slices.Clone(w.Listed), func(v string) bool { return slices.Contains(all, v) })
			n.Fix.Filter = w.test(w.Name(), slices.Concat(all, rest), w.Negated)
		}
	default:
		n.Parts = message.Fact("The %s keeps apart %s, which are spellings of one value of %s%s", w.By, example, w.label(), others).
			Fix("to take them as one, use %s", folded)
	}
	return n
}

// recoding returns the line of candor.yaml that gives every value its commonest spelling, or "" if there are too many.
func (w wording) recoding() string {
	var rarer, pairs []string
	for _, spellings := range w.Finding.Spellings {
		for _, s := range spellings[1:] {
			rarer, pairs = append(rarer, s.Value), append(pairs, fmt.Sprintf("%s: %s", yamlText(s.Value), yamlText(spellings[0].Value)))
		}
	}
	return w.cleaning("recode: {"+strings.Join(pairs, ", ")+"}", rarer)
}
