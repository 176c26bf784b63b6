package funcs

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
)

// JoinKeys gives two values that a request equates one type. As in a stored
// relationship, a number may be a key that the other side holds as text.
func JoinKeys(clock *literal.Clock, own, theirs *ir.Value) (x, y ir.Expr, err error) {
	a, b := own.Kind(), theirs.Kind()
	if a.Exact() && b == catalog.String || a == catalog.String && b.Exact() {
		x, y = AsKeys(own.Expr, theirs.Expr)
		return x, y, nil
	}
	return OrderedKeys(clock, own, theirs)
}

// OrderedKeys gives two values one type that keeps their order. A date stands for its whole day.
func OrderedKeys(clock *literal.Clock, own, theirs *ir.Value) (x, y ir.Expr, err error) {
	x, y, ok := faithfully(clock, own.Expr, theirs.Expr)
	if !ok {
		return nil, nil, incomparable(own, theirs)
	}
	if own.Kind().Numeric() {
		x, y = AsKeys(own.Expr, theirs.Expr)
	}
	return x, y, nil
}

// Widen converts some values to a type that holds them all without loss. If no
// type but text does, unlike is two of them that make it so. long are those that a float would round.
func Widen(env Env, values, long []*ir.Value) (widened []ir.Expr, unlike []*ir.Value) {
	typed := slices.DeleteFunc(slices.Clone(values), holdsNothing)
	if len(typed) == 0 {
		typed = values
	}
	common, fits := commonWithoutLoss(typed, long)
	for _, v := range values {
		switch {
		case !slices.Contains(typed, v):
			widened = append(widened, ir.Null(common))
		case fits:
			widened = append(widened, ir.Convert(v.Expr, common))
		default:
			widened = append(widened, asText(env, v))
		}
	}
	if !fits {
		other := slices.IndexFunc(typed, func(v *ir.Value) bool { _, fits := commonWithoutLoss([]*ir.Value{typed[0], v}, long); return !fits })
		unlike = []*ir.Value{typed[0], typed[max(other, 1)]}
	}
	return widened, unlike
}

// RoundedAmong is true where one of some values would lose digits if they all became floats. It is nil if that can't be.
func RoundedAmong(values []*ir.Value, v *ir.Value) ir.Expr {
	floats := slices.ContainsFunc(values, func(other *ir.Value) bool { return other.Kind() == catalog.Float })
	if !floats || !v.Kind().Exact() || ir.Digits(v.Expr)+v.Expr.Type().Scale <= floatDigits {
		return nil
	}
	return ir.Test(ir.Matches, ir.Convert(v.Expr, ir.Text), pastFloatDigits)
}

// pastFloatDigits matches a number with more than [floatDigits] significant digits.
const pastFloatDigits ir.Word = `.*[1-9](\.?\d){14,}\.?[1-9].*`

// holdsNothing reports whether a value is known to be null in every row, so that its type means nothing.
func holdsNothing(v *ir.Value) bool {
	if c, ok := v.Expr.(*ir.Column); ok && c.Formula == ir.Null(ir.Text) {
		return true
	}
	return v.Profile != nil && v.Kind() == catalog.String && v.Profile.Min == nil && v.Profile.Nulls > 0
}

func commonWithoutLoss(values, long []*ir.Value) (catalog.Type, bool) {
	exprs := ir.Exprs(values)
	all := func(is func(catalog.Kind) bool) bool {
		return !slices.ContainsFunc(values, func(v *ir.Value) bool { return !is(v.Kind()) })
	}
	common := CommonType(exprs...)
	switch {
	case all(catalog.Kind.Exact):
		return textUnless(MostDigits(exprs)+common.Scale <= catalog.MaxDigits, common)
	case all(catalog.Kind.Numeric):
		return textUnless(!slices.ContainsFunc(values, func(v *ir.Value) bool { return slices.Contains(long, v) }), ir.Float)
	case all(kindOf(common.Kind)):
		return common, true
	case all(kindOf(catalog.Date, catalog.Timestamp)):
		return catalog.Type{Kind: catalog.Timestamp, Nanos: common.Nanos}, true
	}
	return ir.Text, false
}

func textUnless(fits bool, of catalog.Type) (catalog.Type, bool) {
	if fits {
		return of, true
	}
	return ir.Text, false
}

func asText(env Env, v *ir.Value) ir.Expr {
	c, _ := Named("toText").Prepare(env, "toText", []*ir.Value{v}) // it takes anything
	return c.build()
}

// SharedAxis returns the calendar axis that some values all lie along, or nil.
func SharedAxis(values []*ir.Value) ir.Axis {
	first, ok := AxisOf(values[0]).(calendarAxis)
	if !ok || slices.ContainsFunc(values, func(v *ir.Value) bool {
		other, _ := AxisOf(v).(calendarAxis)
		return other != first || v.Kind() != values[0].Kind()
	}) {
		return nil
	}
	return first
}

// BucketOf returns the bucket of a key's axis that holds a constant. If the constant is a period, last picks its end.
func BucketOf(clock *literal.Clock, key *ir.Value, constant string, last bool) (ir.Expr, error) {
	of, axis := key.Expr.Type(), AxisOf(key)
	if number, ok := literal.Number(constant); ok && of.Kind.Numeric() {
		switch bins := axis.(type) {
		case exactBins:
			c, _ := Named("bin").Prepare(Env{}, "bin", []*ir.Value{ir.Constant(number), ir.Constant(bins.written)})
			return c.build(), nil
		case floatBins:
			return bins.edgeOf(ir.Convert(number, ir.Float)), nil
		case bands:
			return bins.edgeOf(ir.Convert(number, ir.Float)), nil
		}
	}
	span, err := clock.Read(constant, of)
	if err != nil {
		return nil, err
	}
	bound := span.First
	if last {
		bound = span.Last
	}
	if bound.Beyond != 0 {
		return nil, literal.Unreadable(constant, "a value that the key can have")
	}
	if along, timed := axis.(calendarAxis); timed {
		c, _ := Named("startOf").Prepare(Env{Clock: clock}, "startOf", []*ir.Value{ir.Constant(bound.Value), ir.Constant(literal.Text(string(along.unit)))})
		return c.folded(c.startOf(ir.Move{Unit: along.unit, Offset: along.offset})), nil
	}
	return bound.Value, nil
}
