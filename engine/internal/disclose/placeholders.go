package disclose

import (
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/traps"
	"github.com/candor/candor/engine/query"
)

func init() { register(rule{rank: 36, once: true, apply: placeholdersTested}) }

// placeholdersTested counts the placeholders that a null test misses, or that pass an ordering comparison.
func placeholdersTested(s subject) []step {
	var steps []step
	for _, use := range s.Filters {
		for _, c := range use.Test.Conditions() {
			for _, v := range c.Values() {
				for _, f := range v.Flaws.Of(catalog.PlaceholderValues) {
					steps = append(steps, s.placeholderTested(use, c, v, f)...)
				}
			}
		}
	}
	return steps
}

func (s subject) placeholderTested(use bind.FilterUse, c *bind.Condition, v *ir.Value, f ir.Flaw) []step {
	by, suspect := traps.NullTest, ir.AllOf(f.When, ir.Present(v.Expr))
	// A date in the year 9999 is there to be compared, and inside a value a comparison is how one is cleaned away.
	openEnd := v.Kind().Dated() && strings.HasPrefix(f.Values[0].Value, "9")
	switch {
	case c.Operator == query.IsNull:
	case c.Orders() && use.Role != bind.InValue && v.Kind() != catalog.String && !openEnd:
		by, suspect = traps.Comparison, ir.AllOf(suspect, c.Test)
	default:
		return nil
	}
	return s.swing(use, c, suspect, func(n int64) say { return say(traps.Notice(f.Trap, traps.Bearing{By: by, Rows: n})) })
}
