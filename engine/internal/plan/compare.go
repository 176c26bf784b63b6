package plan

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

var (
	comparisons = map[query.Operator]Fn{query.Eq: Equal, query.Lt: Less, query.Lte: AtMost, query.Gt: Greater, query.Gte: AtLeast}
	searches    = map[query.Operator]Fn{query.Contains: Contains, query.StartsWith: StartsWith, query.EndsWith: EndsWith}
)

// compareValues builds the test of an operator that negates no other.
func (b *binder) compareValues(op query.Operator, field *operand, values []span, path string) (Expr, error) {
	x := field.expr
	switch op {
	case query.IsNull:
		return test(IsNull, x), nil
	case query.Eq:
		return within(x, values[0]), nil
	case query.In:
		return b.among(x, values), nil
	case query.Lt:
		return against(Less, x, values[0].first), nil
	case query.Lte:
		return against(AtMost, x, values[0].last), nil
	case query.Gt:
		return allOf(against(Greater, x, values[0].last), isNumber(field)), nil
	case query.Gte:
		return allOf(against(AtLeast, x, values[0].first), isNumber(field)), nil
	case query.Between:
		return within(x, span{first: values[0].first, last: values[1].last}), nil
	case query.Like:
		return like(x, values[0].first.value.Text, path)
	default:
		return test(searches[op], call(Lower, text, x), call(Lower, text, values[0].first.value)), nil
	}
}

// isNumber keeps NaN out of an ordering comparison: DuckDB has it above everything.
func isNumber(o *operand) Expr {
	if o.kind() != catalog.Float || o.field != nil && o.field.Profile != nil && o.field.Profile.NaNs == 0 {
		return nil
	}
	return test(NotNaN, o.expr)
}

func against(fn Fn, x Expr, b bound) Expr {
	if b.beyond == 0 {
		return test(fn, x, b.value)
	}
	if (b.beyond > 0) == (fn == Less || fn == AtMost) {
		return test(NotNull, x)
	}
	return never
}

func within(x Expr, s span) Expr {
	if s.single() {
		return test(Equal, x, s.first.value)
	}
	return allOf(against(AtLeast, x, s.first), against(AtMost, x, s.last))
}

func (b *binder) among(x Expr, values []span) Expr {
	exact, days := &Set{Of: x.Type()}, &Set{Of: date}
	for _, value := range values {
		switch {
		case value.day != "":
			days.Texts = append(days.Texts, value.day)
		case value.single():
			exact.Texts = append(exact.Texts, value.first.value.Text)
		}
	}
	var tests []Expr
	if len(exact.Texts) > 0 {
		tests = append(tests, test(In, x, exact))
	}
	if len(days.Texts) > 0 {
		tests = append(tests, test(In, b.dayOf(x), days))
	}
	return anyOf(tests...)
}

const maxPattern = 1000

// like uses DuckDB's LIKE only for patterns that it matches in linear time. With
// _ or an escape it backtracks, and can't be interrupted.
func like(x Expr, pattern, path string) (Expr, error) {
	if utf8.RuneCountInString(pattern) > maxPattern {
		return nil, catalog.Errorf(catalog.LimitExceeded, "A pattern may have %d characters; shorten it.", maxPattern).At(path)
	}
	if !strings.ContainsAny(pattern, `_\`) {
		return test(Wildcard, x, Const{Text: pattern, Of: text}), nil
	}
	expression, escaped := "(?s)", false
	for _, r := range pattern {
		switch {
		case escaped || !strings.ContainsRune(`%_\`, r):
			expression += regexp.QuoteMeta(string(r))
		case r == '%':
			expression += ".*"
		case r == '_':
			expression += "."
		}
		escaped = !escaped && r == '\\'
	}
	if escaped {
		return nil, catalog.Errorf(catalog.InvalidValue, `The pattern ends in a \ that escapes nothing; write \\ for a backslash.`).At(path)
	}
	return test(Matches, x, Const{Text: expression, Of: text}), nil
}

// compareFields builds the test of one field against another.
func (b *binder) compareFields(op query.Operator, left, right *operand, path string) (Expr, error) {
	x, y, ok := b.comparable(left, right)
	if !ok {
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s (%s) can't be compared with %s (%s); name a field of a like type.",
			catalog.Quote(left.name), left.kind(), catalog.Quote(right.name), right.kind()).At(path)
	}
	compared := test(comparisons[op], x, y)
	switch {
	case op != query.Eq:
		return allOf(compared, isNumber(left), isNumber(right)), nil
	case left.nullable && right.nullable:
		return anyOf(compared, allOf(test(IsNull, left.expr), test(IsNull, right.expr))), nil
	}
	return compared, nil
}

// comparable returns two expressions that compare as the operands truly do.
// Left alone, DuckDB would round an integer to a float, or overflow a decimal.
func (b *binder) comparable(left, right *operand) (x, y Expr, ok bool) {
	x, y = left.expr, right.expr
	switch l, r := x.Type(), y.Type(); {
	case l == r:
		return x, y, true
	case l.Kind.Exact() && r.Kind.Exact():
		if common, fits := catalog.CommonExact(l, r); fits {
			return cast(x, common), cast(y, common), true
		}
		if l.Scale > r.Scale {
			return Int(0), exactOrder(y, x), true
		}
		return exactOrder(x, y), Int(0), true
	case l.Kind == catalog.Integer && r.Kind == catalog.Float:
		return integerOrder(x, y), Int(0), true
	case l.Kind == catalog.Float && r.Kind == catalog.Integer:
		return Int(0), integerOrder(y, x), true
	case l.Kind.Numeric() && r.Kind.Numeric():
		return cast(x, float), cast(y, float), true
	case l.Kind.Dated() && r.Kind.Dated() && (l.Kind == catalog.Date || r.Kind == catalog.Date):
		return b.dayOf(x), b.dayOf(y), true
	case l.Kind.Dated() && l.Kind == r.Kind:
		return nanosOf(x), nanosOf(y), true
	}
	return nil, nil, false
}

// order is -1, 0 or 1 as x is below, at or above y.
func order(x, y Expr) Expr {
	return choose(test(Less, x, y), Int(-1), test(Equal, x, y), Int(0), test(Greater, x, y), Int(1))
}

// exactOrder compares numbers that no one decimal holds. x has the smaller scale;
// if it does not fit y's, it is the larger in size.
func exactOrder(x, y Expr) Expr {
	common := decimal(catalog.MaxDigits, y.Type().Scale)
	return choose(test(NotNull, y), call(Coalesce, integer, order(call(TryCast, common, x), cast(y, common)), order(x, Int(0))))
}

// integerOrder compares an integer with a float, exactly where they round alike.
func integerOrder(n, f Expr) Expr {
	rounded := cast(n, float)
	return choose(test(Equal, rounded, f), call(Coalesce, integer, order(cast(n, wide), call(TryCast, wide, f)), Int(0)), order(rounded, f))
}

func decimal(precision, scale int) catalog.Type {
	return catalog.Type{Kind: catalog.Decimal, Precision: precision, Scale: scale}
}
