package ir

import (
	"fmt"
	"strings"
)

// Lineage returns what a value means, with a line for each thing that is known of it.
func (p *Printer) Lineage(l Lineage) []string {
	var lines []string
	add := func(heading, text string) {
		if text != "" {
			lines = append(lines, heading+" "+text)
		}
	}
	add("from", join(l.Sources, sourceText))
	add("grain of", join(l.Grains, grainText))
	add("distinct count", join(l.Overlaps, func(o Overlap) string { return o.Label }))
	add("follows", timeText(l.Time))
	for _, h := range l.Hazards {
		add("hazard", fmt.Sprintf("%s of %s when %s", h.Kind, h.Label, p.Expr(h.When)))
	}
	add("is", strings.Join(traits(l), ", "))
	return lines
}

func sourceText(s Source) string {
	fidelity := map[Fidelity]string{Identical: "identical", Reshaped: "reshaped", Derived: "derived"}[s.Fidelity]
	if s.Aggregated {
		fidelity += ", aggregated"
	}
	return fmt.Sprintf("%s (%s)", s.Label, fidelity)
}

func grainText(g Grain) string { return g.Label + clause(" in ", g.Holder) }

func timeText(t *Time) string {
	if t == nil {
		return ""
	}
	text := t.Line.Of.Label
	if t.Line.Follows != nil {
		text += " (which follows " + join(t.Line.Follows, timeText) + ")"
	}
	for _, move := range t.Moves {
		if move.Shifts {
			text += fmt.Sprintf(", %+d %s", move.Shift, move.Unit)
		} else {
			text += ", start of " + string(move.Unit)
		}
		if move.Offset != 0 {
			text += fmt.Sprintf(" offset by %d", move.Offset)
		}
		text += clause(" as ", move.Layout)
	}
	return text
}

func traits(l Lineage) []string {
	var words []string
	for _, trait := range []struct {
		holds bool
		word  string
	}{
		{l.Constant, "constant"},
		{l.Uniform, "uniform"},
		{l.Collective, "collective"},
		{l.Level, "a level"},
		{l.Stability == LastDigitsVary, "unstable in its last digits"},
		{l.Stability == Unstable, "unstable"},
	} {
		if trait.holds {
			words = append(words, trait.word)
		}
	}
	return words
}
