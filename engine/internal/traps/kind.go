// Package traps says what each finding does to an answer: which rows it puts at fault,
// which statistics that bears on, and how to put it into words. Each kind has a file.
// Package findings finds them. Like the compiler's phases, this holds no SQL and never touches data.
package traps

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
)

// kind is what is particular to one code. Only notice is always set.
type kind struct {
	// set puts the trap's flaws on an entity's rows, or on its fields.
	set func(*Stored, *ir.Trap)
	// strike returns what a flaw does to a statistic, or nil if it can do nothing.
	strike func(Taking, ir.Flaw) *Strike
	notice func(wording) result.Notice
}

func kindOf(code catalog.NoticeCode) kind {
	switch code {
	case catalog.TotalRows:
		return kind{setTotals, strikeTotals, totalsNotice}
	case catalog.DuplicateRows, catalog.DuplicateKey:
		return kind{setRepeats, strikeRepeats, repeatsNotice}
	case catalog.SpellingVariants:
		return kind{set: setSpellings, notice: spellingsNotice}
	case catalog.PlaceholderValues:
		return kind{setValue, strikePlaceholder, placeholderNotice}
	case catalog.MixedUnits:
		return kind{setUnits, strikeUnits, unitsNotice}
	case catalog.DominantValue:
		return kind{setValue, strikeDominant, dominantNotice}
	case result.NotAdditive:
		return kind{strike: strikeAdditive, notice: additiveNotice}
	case catalog.GapInData:
		return kind{notice: gapNotice}
	case catalog.SnapshotShrank, catalog.PossiblyCut:
		return kind{notice: sizeNotice}
	default: // a later release may have stored it
		return kind{}
	}
}

// Found lists what is known of an entity's findings, expected or not, those of its rows first.
func Found(e *catalog.Entity) []catalog.Finding {
	all := e.SizeFindings()
	if e.Findings != nil {
		all = append(all, e.Findings.Found...)
	}
	for _, f := range e.Fields {
		if f.Findings != nil {
			all = append(all, f.Findings.Found...)
		}
	}
	for i, found := range all { // they hold stored names
		all[i].Field, all[i].Fields = e.NewName(found.Field), nil
		for _, name := range found.Fields {
			all[i].Fields = append(all[i].Fields, e.NewName(name))
		}
	}
	return slices.DeleteFunc(withDeclaredUnits(e, all), func(found catalog.Finding) bool { return kindOf(found.Code).notice == nil })
}

// Stored is one reading of an entity.
type Stored struct {
	// Fields are in the entity's order.
	Fields []*ir.Value
	RowID  ir.Expr
	Key    *ir.Key
	// Flaws are those of the rows.
	Flaws ir.Flaws
}

// Set gives the rows and the fields a flaw for each finding that is not expected. prefix starts each label.
func (s *Stored) Set(e *catalog.Entity, prefix string) {
	for _, found := range Found(e) {
		if set := kindOf(found.Code).set; set != nil && !e.Expects(found) {
			set(s, &ir.Trap{Finding: found, Entity: e, Prefix: prefix})
		}
	}
	for i, f := range e.Fields {
		if f.Additive != nil {
			s.setAdditive(e, prefix, s.Fields[i], f.Additive.Across)
		}
	}
}

// field returns the field that has a name, or nil. Findings are only ever of those that are seen.
func (s *Stored) field(name string) *ir.Value {
	if i := slices.IndexFunc(s.Fields, func(v *ir.Value) bool { return v.Name == name }); i >= 0 {
		return s.Fields[i]
	}
	return nil
}

// among is true where a field holds one of some values.
func among(field *ir.Value, values []catalog.Frequency) ir.Expr {
	return ir.Test(ir.In, field.Expr, &ir.Set{Texts: texts(values), Of: field.Expr.Type()})
}

func texts(values []catalog.Frequency) []string {
	all := make([]string, len(values))
	for i, v := range values {
		all[i] = v.Value
	}
	return all
}

// setValue puts at fault the rows in which a field has the finding's value.
func setValue(s *Stored, t *ir.Trap) {
	field := s.field(t.Field)
	field.Flaws = field.Flaws.With(ir.Flaw{Trap: t, When: among(field, t.Values)})
}
