package traps

import (
	"fmt"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// sharedBy names the fields that a row shares with its repeats, and with no other row.
func sharedBy(t *ir.Trap) []string {
	switch {
	case len(t.Fields) > 0:
		return t.Fields
	case t.Code == catalog.DuplicateKey:
		return []string{t.Field}
	}
	return t.Entity.FieldNames()
}

func setRepeats(s *Stored, t *ir.Trap) {
	shared := s.Fields
	if len(t.Fields) > 0 || t.Code == catalog.DuplicateKey {
		shared = nil
		for _, name := range sharedBy(t) {
			shared = append(shared, s.field(name))
		}
	}
	f := ir.Flaw{Trap: t, When: ir.Always, Row: s.RowID}
	switch {
	case t.Code == catalog.DuplicateKey:
		f.When = ir.Present(ir.Exprs(shared)...)
	case shared[0].Nullable: // rows that lack the one field may differ in others
		shared = s.Fields
	}
	if t.Spans != nil { // a block that was loaded twice is often a small part of the rows
		var within []ir.Expr
		for _, span := range t.Spans {
			within = append(within, ir.Test(ir.Between, s.RowID, ir.Int(span[0]), ir.Int(span[1])))
		}
		f.When = ir.AnyOf(within...)
	}
	// A hash keeps a count of distinct rows as cheap as one of a single field.
	f.Mark = ir.Apply("hash", ir.Integer, ir.Exprs(shared)...)
	s.Flaws = s.Flaws.With(f)
}

// strikeRepeats is for a result that takes in a row and a repeat of it.
func strikeRepeats(t Taking, f ir.Flaw) *Strike {
	if !t.weighs() {
		return nil
	}
	taken := ir.AllOf(t.taken(), f.When)
	rows := count(taken)
	if f.Repeated {
		rows = reduced(ir.CountDistinct, f.Row, taken)
	}
	extra := ir.Apply(ir.Subtract, ir.Integer, rows, reduced(ir.CountDistinct, f.Mark, taken))
	return &Strike{Rows: extra, AcrossGroups: f.Code == catalog.DuplicateKey}
}

func repeatsNotice(w wording) result.Notice {
	n := result.Notice{Rows: w.rows(), Fix: new(result.Fix)}
	shared := sharedBy(w.Trap)
	repeat := "an earlier row in every field"
	remedy := "unless they are separate events, keep the first of each"
	if w.Code == catalog.DuplicateKey {
		repeat, remedy = "the "+quoted(shared, "and")+" of an earlier row", "keep one row for each key once you have seen how they differ"
		if len(shared) > 1 {
			n.Fields = shared
		}
	}
	n.Parts = message.Fact("%s has %s repeating %s", w.entity(), rowCount(n.Rows), repeat).Fix("%s", remedy)
	if w.By != "" {
		n.Parts = message.Fact("The %s takes in %s of %s repeating %s", w.By, w.taken(), w.entity(), repeat).Tell("say so").Fix("%s", remedy)
	}
	if len(shared) > catalog.ListLimit {
		return n
	}
	if w.offers(query.Eq) {
		n.Fix.Filter = w.repeated(w.Prefix, shared, false)
	}
	if w.Code == catalog.DuplicateRows {
		n.Fix.Config = w.exclusion(w.repeated("", shared, true))
	}
	return n
}

// repeated returns a formula that is true of the repeats, or else of the other rows.
func (w wording) repeated(prefix string, shared []string, repeats bool) string {
	var names, missing []string
	for _, field := range shared {
		names = append(names, name(prefix+field))
		f, _ := w.Entity.Field(field)
		if len(shared) < len(w.Entity.Fields) && (f.Profile == nil || f.Profile.Nulls > 0) {
			missing = append(missing, name(prefix+field)+" is null")
		}
	}
	// Any order will do, as source order settles ties.
	first := strings.Join(append([]string{fmt.Sprintf("rowNumber(per %s by 1) = 1", strings.Join(names, ", "))}, missing...), " or ")
	if repeats {
		return "not (" + first + ")"
	}
	return first
}
