package funcs

import (
	"maps"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
)

// Cleaned returns a stored column with its nulls and then its recode applied, in the field's type.
// A value that the stored type can't hold never occurs, so it is passed over.
func Cleaned(stored ir.Expr, c *catalog.Cleaning, to catalog.Type) ir.Expr {
	clock := &literal.Clock{Zone: time.UTC}
	among := func(texts ...string) ir.Expr {
		var spans []literal.Span
		for _, text := range texts {
			if span, err := clock.Read(text, c.Stored); err == nil {
				spans = append(spans, span)
			}
		}
		return Among(clock, stored, spans)
	}
	otherwise := stored
	if to != c.Stored && to.Kind == catalog.String {
		otherwise = asText(Env{Clock: clock}, &ir.Value{Expr: stored, Nullable: true})
	} else if to != c.Stored {
		otherwise = ir.Convert(stored, to)
	}
	cases := []ir.Expr{among(c.Nulls...), ir.Null(to)}
	sources := map[string][]string{}
	for _, from := range slices.Sorted(maps.Keys(c.Recode)) {
		sources[c.Recode[from]] = append(sources[c.Recode[from]], from)
	}
	for _, value := range slices.Sorted(maps.Keys(sources)) {
		cases = append(cases, among(sources[value]...), ir.Const{Text: value, Of: to})
	}
	return ir.Choose(append(cases, otherwise)...)
}
