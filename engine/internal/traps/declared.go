package traps

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// Declare gives a named field the flaws that the configuration implies. What it names may be withheld or gone, and is then passed over.
func (s *Stored) Declare(e *catalog.Entity, prefix string, v *ir.Value, amount catalog.Amount) {
	if amount.Unit != "" || amount.UnitField != "" {
		v.Flaws = v.Flaws.Except(catalog.MixedUnits) // a guess gives way
	}
	if found, several := declaredUnits(e, v.Name, amount); several && !e.Expects(found) {
		if unit := s.field(found.Field); unit != nil {
			v.Flaws = v.Flaws.With(ir.Flaw{Trap: s.unitTrap(e, prefix, found), When: ir.Always, Mark: unit.Expr, Key: unit.Identity, Of: s.Key})
		}
	}
	if amount.Additive != nil {
		s.setAdditive(e, prefix, v, amount.Additive.Across)
	}
}

// unitTrap returns one trap for all the amounts of a unit field, so that their ratio is known to have no unit.
func (s *Stored) unitTrap(e *catalog.Entity, prefix string, found catalog.Finding) *ir.Trap {
	for _, v := range s.Fields {
		for _, f := range v.Flaws.Of(catalog.MixedUnits) {
			if f.Field == found.Field {
				return f.Trap
			}
		}
	}
	return &ir.Trap{Finding: found, Entity: e, Prefix: prefix}
}

// declaredUnits returns the finding of an amount's unitField, and whether that is known to hold several.
func declaredUnits(e *catalog.Entity, name string, amount catalog.Amount) (found catalog.Finding, several bool) {
	if amount.UnitField == "" {
		return found, false
	}
	unit, err := e.Field(amount.UnitField)
	if err != nil || unit.Profile == nil || unit.Profile.Distinct < 2 || unit.Profile.Min == nil && len(unit.Profile.Top) < 2 {
		return found, false
	}
	found = catalog.Finding{Code: catalog.MixedUnits, Field: unit.Name, Fields: []string{name}, Values: unit.Profile.Top}
	if len(found.Values) < 2 {
		found.Values = []catalog.Frequency{{Value: *unit.Profile.Min}, {Value: *unit.Profile.Max}}
	}
	return found, true
}

// withDeclaredUnits puts what the configuration says of each amount's unit in the place of what was guessed.
func withDeclaredUnits(e *catalog.Entity, all []catalog.Finding) []catalog.Finding {
	for _, f := range e.Fields {
		if f.Unit == "" && f.UnitField == "" {
			continue
		}
		declared, unlisted := declaredUnits(e, f.Name, f.Amount)
		for i, found := range all {
			if found.Code != catalog.MixedUnits {
				continue
			}
			all[i].Fields = slices.DeleteFunc(slices.Clone(found.Fields), func(name string) bool { return name == f.Name })
			if unlisted && found.Field == declared.Field {
				all[i].Fields, unlisted = append(all[i].Fields, f.Name), false
			}
		}
		if unlisted {
			all = append(all, declared)
		}
	}
	return slices.DeleteFunc(all, func(found catalog.Finding) bool { return found.Code == catalog.MixedUnits && len(found.Fields) == 0 })
}
