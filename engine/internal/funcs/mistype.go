package funcs

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// refuseType refuses an argument for its type.
func (c *Call) refuseType(i int, needs string) ir.Expr {
	v := c.Values[i]
	if !c.InFormula || len(v.KeptAsText()) > 0 {
		return c.refuse(i, WrongType(c.Spelling, needs, v))
	}
	return c.refuse(i, mistyped(c.Spelling, needs, v).Fix("%s", c.typeRemedy(i, needs)))
}

// typeRemedy says what to write in the place of a call whose argument has the wrong type.
func (c *Call) typeRemedy(i int, needs string) string {
	kind, takes := c.Values[i].Kind(), c.takes(i)
	switch {
	case takes == term && timed.Accepts(kind):
		return "write dateAdd(t, 3, 'day') to move a time, and dateDiff(from, to, 'day') or secondsBetween(from, to) for the time between"
	case takes == term && kind == catalog.String:
		return "write a || b to join text, toDecimal(x) to read it as a number, or toDate(x) as a date"
	case (takes == term || takes == integer) && kind.Numeric():
		return "make it whole with toInteger(x), which cuts toward zero"
	case takes.Accepts(catalog.Integer) && !takes.Alike && kind == catalog.Boolean:
		return "write if(condition, 1, 0), or count(where condition)"
	}
	if conversion := orConvert(c.Values[i], needs); conversion != "" {
		return "write " + c.Signature() + " with another value" + conversion
	}
	return "write " + c.Signature() + ", as in " + c.Example
}

func mistyped(user, needs string, v *ir.Value) *catalog.Error {
	return catalog.Errorf(catalog.InvalidRequest, "%s needs %s here, but %s is of type %s", user, needs, catalog.Quote(v.Name), v.Kind())
}

// WrongType is the error for a value that is not what something needs.
func WrongType(user, needs string, v *ir.Value) error {
	err := mistyped(user, needs, v)
	if doubts := v.KeptAsText(); len(doubts) > 0 {
		return err.Fix("it was kept as text, and must be loaded again with %s%s", doubts[0].Flag, orConvert(v, needs))
	}
	return err.Fix("use another field or operation%s", orConvert(v, needs))
}
