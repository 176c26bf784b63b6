package funcs

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
)

func equatable(k catalog.Kind) bool { return k != catalog.JSON }

// CompareConstants builds the test of a value by an operator that negates no other. It may give null for false.
func CompareConstants(clock *literal.Clock, op query.Operator, v *ir.Value, spans []literal.Span) (ir.Expr, error) {
	x := v.Expr
	switch op {
	case query.IsNull:
		return ir.Test(ir.IsNull, x), nil
	case query.Eq:
		return within(x, spans[0]), nil
	case query.In:
		return Among(clock, x, spans), nil
	case query.Lt:
		return against(ir.Less, x, spans[0].First), nil
	case query.Lte:
		return against(ir.AtMost, x, spans[0].Last), nil
	case query.Gt:
		return ir.AllOf(against(ir.Greater, x, spans[0].Last), isNumber(v)), nil
	case query.Gte:
		return ir.AllOf(against(ir.AtLeast, x, spans[0].First), isNumber(v)), nil
	case query.Between:
		return within(x, literal.Span{First: spans[0].First, Last: spans[1].Last}), nil
	case query.Like:
		return like(x, spans[0].First.Value.Text)
	default:
		return search(op, x, spans[0].First.Value), nil
	}
}

// isNumber keeps NaN out of an ordering comparison: DuckDB has it above everything.
func isNumber(v *ir.Value) ir.Expr {
	if !v.MayBeNaN() {
		return nil
	}
	return ir.Test(ir.NotNaN, v.Expr)
}

func against(fn ir.Fn, x ir.Expr, b literal.Bound) ir.Expr {
	if b.Beyond == 0 {
		return ir.Test(fn, x, b.Value)
	}
	if (b.Beyond > 0) == (fn == ir.Less || fn == ir.AtMost) {
		return ir.Test(ir.NotNull, x)
	}
	return ir.Never
}

func within(x ir.Expr, s literal.Span) ir.Expr {
	if s.Single() {
		return ir.Test(ir.Equal, x, s.First.Value)
	}
	return ir.AllOf(against(ir.AtLeast, x, s.First), against(ir.AtMost, x, s.Last))
}

// Among tests whether a value is in any of some spans.
func Among(clock *literal.Clock, x ir.Expr, spans []literal.Span) ir.Expr {
	exact, days := &ir.Set{Of: x.Type()}, &ir.Set{Of: ir.Date}
	var tests []ir.Expr
	for _, span := range spans {
		switch {
		case span.Day != "":
			days.Texts = append(days.Texts, span.Day)
		case span.Single():
			exact.Texts = append(exact.Texts, span.First.Value.Text)
		case span.Period.End.Sub(span.Period.Start) > literal.Day:
			tests = append(tests, within(x, span))
		}
	}
	if len(exact.Texts) > 0 {
		tests = append(tests, ir.Test(ir.In, x, exact))
	}
	if len(days.Texts) > 0 {
		tests = append(tests, ir.Test(ir.In, clock.DayOf(x), days))
	}
	return ir.AnyOf(tests...)
}

var comparisons = map[query.Operator]ir.Fn{query.Eq: ir.Equal, query.Lt: ir.Less, query.Lte: ir.AtMost, query.Gt: ir.Greater, query.Gte: ir.AtLeast}

// CompareValues builds the test of one value against another, by eq or an ordering
// operator. It may give null for false. Two nulls are equal if nullsMatch.
func CompareValues(clock *literal.Clock, op query.Operator, left, right *ir.Value, nullsMatch bool) (ir.Expr, error) {
	x, y, ok := faithfully(clock, left.Expr, right.Expr)
	if !ok {
		return nil, incomparable(left, right)
	}
	compared := ir.Test(comparisons[op], x, y)
	switch {
	case op != query.Eq:
		return ir.AllOf(compared, isNumber(left), isNumber(right)), nil
	case nullsMatch && left.Nullable && right.Nullable:
		return ir.AnyOf(compared, ir.AllOf(ir.Test(ir.IsNull, left.Expr), ir.Test(ir.IsNull, right.Expr))), nil
	}
	return compared, nil
}

func incomparable(left, right *ir.Value) error {
	return catalog.Errorf(catalog.InvalidRequest, "%s (%s) can't be compared with %s (%s)",
		catalog.Quote(left.Name), left.Kind(), catalog.Quote(right.Name), right.Kind()).Fix("name a field of a like type")
}

// faithfully returns two expressions that compare as the given ones truly do.
// Left alone, DuckDB would round an integer to a float, or overflow a decimal.
func faithfully(clock *literal.Clock, x, y ir.Expr) (_, _ ir.Expr, ok bool) {
	switch l, r := x.Type(), y.Type(); {
	case l == r:
		return x, y, true
	case l.Kind.Exact() && r.Kind.Exact():
		if common, fits := catalog.CommonExact(l, r); fits {
			return ir.Convert(x, common), ir.Convert(y, common), true
		}
		if l.Scale > r.Scale {
			return ir.Int(0), exactOrder(y, x), true
		}
		return exactOrder(x, y), ir.Int(0), true
	case l.Kind == catalog.Integer && r.Kind == catalog.Float && ir.Digits(x) > floatDigits:
		return integerOrder(x, y), ir.Int(0), true
	case l.Kind == catalog.Float && r.Kind == catalog.Integer && ir.Digits(y) > floatDigits:
		return ir.Int(0), integerOrder(y, x), true
	case l.Kind.Numeric() && r.Kind.Numeric():
		return ir.Convert(x, ir.Float), ir.Convert(y, ir.Float), true
	case l.Kind.Dated() && r.Kind.Dated() && (l.Kind == catalog.Date || r.Kind == catalog.Date):
		return clock.DayOf(x), clock.DayOf(y), true
	case l.Kind.Dated() && l.Kind == r.Kind:
		return literal.NanosOf(x), literal.NanosOf(y), true
	}
	return nil, nil, false
}

// order is -1, 0 or 1 as x is below, at or above y.
func order(x, y ir.Expr) ir.Expr {
	return ir.Choose(ir.Test(ir.Less, x, y), ir.Int(-1), ir.Test(ir.Equal, x, y), ir.Int(0), ir.Test(ir.Greater, x, y), ir.Int(1))
}

// exactOrder compares numbers that no one decimal holds. x has the smaller scale;
// if it does not fit y's, it is the larger in size.
func exactOrder(x, y ir.Expr) ir.Expr {
	common := ir.Decimal(catalog.MaxDigits, y.Type().Scale)
	fitting := order(ir.Apply(ir.TryCast, common, x), ir.Convert(y, common))
	return ir.Choose(ir.Test(ir.NotNull, y), ir.Apply(ir.Coalesce, ir.Integer, fitting, order(x, ir.Int(0))))
}

// integerOrder compares an integer with a float, exactly where they round alike.
func integerOrder(n, f ir.Expr) ir.Expr {
	rounded := ir.Convert(n, ir.Float)
	exactly := order(ir.Convert(n, ir.WideInteger), ir.Apply(ir.TryCast, ir.WideInteger, f))
	return ir.Choose(ir.Test(ir.Equal, rounded, f), ir.Apply(ir.Coalesce, ir.Integer, exactly, ir.Int(0)), order(rounded, f))
}

// AsKeys gives two values one type, so that they can be joined and grouped.
func AsKeys(x, y ir.Expr) (ir.Expr, ir.Expr) {
	a, b, common := x.Type(), y.Type(), ir.Text
	exact, fits := catalog.CommonExact(a, b)
	switch {
	case a == b:
		return x, y
	case a.Kind.Exact() && b.Kind.Exact() && fits:
		common = exact
	case a.Kind.Numeric() && b.Kind.Numeric():
		common = ir.Float
	case a.Kind.Dated() && b.Kind.Dated():
		return literal.NanosOf(x), literal.NanosOf(y)
	case a.Scale+b.Scale > 0 || a == ir.Float || b == ir.Float: // a number has forgotten how it was padded
		return ir.Apply(ir.TrimZeros, ir.Text, ir.Convert(x, ir.Text)), ir.Apply(ir.TrimZeros, ir.Text, ir.Convert(y, ir.Text))
	}
	return ir.Convert(x, common), ir.Convert(y, common)
}
