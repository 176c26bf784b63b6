package traps

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// Unpivoted returns the flaws of the value that some fields have become. position numbers those from 1.
// Fields that share a finding share a flaw, which goes by the value's name, as theirs are gone.
func Unpivoted(fields []*ir.Value, position, value ir.Expr, name string) ir.Flaws {
	type shared struct {
		ir.Trap
		positions []string
	}
	var all []*shared
	var others ir.Flaws
	known := map[string]*shared{}
	for i, field := range fields {
		for _, f := range field.Flaws {
			if !showsInValue(f, field, value) {
				others = others.With(ir.Flaws{f}.Only(ir.Test(ir.Equal, position, ir.Int(i+1)))...)
				continue
			}
			key := fmt.Sprintf("%s %s %q", f.Entity.Stamp.ID, f.Code, texts(f.Values))
			if known[key] == nil {
				known[key] = &shared{Trap: *f.Trap}
				known[key].As, known[key].Rows = name, 0
				all = append(all, known[key])
			}
			known[key].Rows += f.Rows
			known[key].positions = append(known[key].positions, strconv.Itoa(i+1))
		}
	}
	for _, s := range all {
		when := ir.Test(ir.In, position, &ir.Set{Texts: s.positions, Of: ir.Integer})
		if len(s.Values) > 0 {
			when = ir.AllOf(when, ir.Test(ir.In, value, &ir.Set{Texts: texts(s.Values), Of: value.Type()}))
		}
		others = others.With(ir.Flaw{Trap: &s.Trap, When: when})
	}
	return others
}

// showsInValue reports whether a flaw is about what a field holds, and the value holds just that.
func showsInValue(f ir.Flaw, field *ir.Value, value ir.Expr) bool {
	kind := value.Type().Kind
	return slices.Contains([]catalog.NoticeCode{catalog.PlaceholderValues, catalog.DominantValue, catalog.SpellingVariants}, f.Code) &&
		len(field.Sources) == 1 && field.Sources[0].Fidelity == ir.Identical && (field.Kind() == kind || field.Kind().Numeric() && kind.Numeric())
}
