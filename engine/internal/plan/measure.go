package plan

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// measure is a bound aggregate. It serves measures, rollups and compute alike.
type measure struct {
	function query.Op
	// of is nil for a count of rows.
	of       *operand
	fraction Const
	where    *predicate
	// understood is the request's, with the catalog's spellings.
	understood query.Measure
}

// rowDigits bounds the digits of a count of rows.
const rowDigits = 11

func (s *scope) measure(m query.Measure, path, fieldPath string) (*measure, error) {
	bound := &measure{function: m.Function, understood: query.Measure{Function: m.Function}}
	err := oneOf(m.Function, path+".function", query.Functions()...)
	if err != nil {
		return nil, err
	}
	if m.Field != "" || m.Function != "count" {
		if bound.of, err = required(s, m.Field, fieldPath); err != nil {
			return nil, err
		}
		bound.understood.Field = bound.of.name
		if err := s.checkMeasured(m.Function, bound.of, fieldPath); err != nil {
			return nil, err
		}
		if m.Function == "sum" {
			s.summed(bound.of)
		}
	}
	fraction, ok := parseNumber(m.Fraction.Text())
	switch {
	case m.Function == "median" && (!ok || fraction.Sign() == 0 || fraction.Cmp(big.NewRat(1, 2)) == 0):
		bound.fraction = Const{Text: "0.5", Of: float}
	case m.Function == "percentile" && ok && fraction.Sign() >= 0 && fraction.Cmp(big.NewRat(1, 1)) <= 0:
		value, _ := fraction.Float64()
		bound.fraction, bound.understood.Fraction = Const{Text: catalog.FloatValue(value).Text, Of: float}, m.Fraction
	case m.Function == "percentile":
		return nil, catalog.Errorf(catalog.InvalidValue, "percentile needs a fraction from 0 to 1; send 0.95 for the 95th.").At(path + ".fraction")
	case m.Fraction.Text() != "" && (!ok || fraction.Sign() != 0):
		return nil, catalog.Errorf(catalog.InvalidRequest, "Only percentile takes a fraction; remove it or change the function.").At(path + ".fraction")
	}
	if bound.where, err = s.where(s, m.Where, path+".where"); err != nil {
		return nil, err
	}
	bound.understood.Where = bound.where.understoodTerms()
	return bound, nil
}

// summed notes a sum of a partner's field, which counts once for each row that leads to it.
func (s *scope) summed(o *operand) {
	shared := func(l *link) bool {
		return !slices.ContainsFunc(l.relationship.Keys, func(k [2]*catalog.Field) bool { return k[0].Profile != nil && k[0].Profile.Unique })
	}
	if o.field != nil && slices.ContainsFunc(o.links, shared) {
		s.notify(result.Notice{
			Code: result.RepeatedValues, Field: s.prefix + o.name,
			Message: fmt.Sprintf("The sum adds %s once for each row of %s, so a row of %s can count many times; to count each once, ask of %[3]s instead.",
				catalog.Quote(s.prefix+o.name), catalog.Quote(s.root.entity.Name), catalog.Quote(o.entity.Name)),
		})
	}
}

func (b *binder) where(in names, filters []query.Filter, path string) (*predicate, error) {
	if err := checkLength(len(filters), path); err != nil {
		return nil, err
	}
	return b.terms(in, filters, false, path, 0)
}

func (b *binder) checkMeasured(function query.Op, o *operand, path string) error {
	switch function {
	case "count", "countDistinct":
		return nil
	case "min", "max":
		b.ordered(o)
		return expect(o.kind().Ordered() || o.kind() == catalog.Boolean, function, o, "a value that has an order", path)
	}
	return expect(o.kind().Numeric(), function, o, "a number", path)
}

// expect refuses an argument of the wrong type.
func expect(ok bool, op query.Op, o *operand, needs, path string) error {
	if ok {
		return nil
	}
	fix := "use another field or operation"
	if flag := o.settledBy(); flag != "" {
		fix = "it was kept as text, and must be loaded again with " + flag
	}
	return catalog.Errorf(catalog.InvalidRequest, "%s needs %s here, but %s is of type %s; %s.", op, needs, catalog.Quote(cmp.Or(o.name, o.literal.Text())), o.kind(), fix).At(path)
}

// addTo adds the measure to an aggregate, over the rows for which where is true.
// mayBeEmpty means that its row may be missing after a join, or stand for no rows.
func (m *measure) addTo(a *Aggregate, where Expr, mayBeEmpty bool) *operand {
	count := func(e Expr) Expr {
		if e = a.measure("n", e); mayBeEmpty {
			return call(Coalesce, integer, e, Int(0))
		}
		return e
	}
	rows := count(countOf(where))
	o, values := &operand{expr: rows, digits: rowDigits, op: m.function}, rows
	for _, c := range m.where.conditions() {
		o.unsteady = o.unsteady || c.unsteady()
	}
	if m.of == nil {
		return o
	}
	if o.unsteady = o.unsteady || m.of.unsteady; m.of.nullable {
		values = count(reduce(Count, integer, where, m.of.expr))
		o.skipped = call(Subtract, integer, rows, values)
	}
	switch m.function {
	case "count":
		o.expr = values
		return o
	case "countDistinct":
		o.expr = count(reduce(CountDistinct, integer, where, m.of.expr))
		return o
	}
	o.expr = a.measure(string(m.function), m.value(o, where))
	o.nullable = mayBeEmpty || m.of.nullable || where != always || m.function == "stddev"
	o.why = choose(test(Equal, rows, Int(0)), Word(result.NoRows), test(Equal, values, Int(0)), Word(result.AllNull), Word(result.TooFewValues))
	return o
}

// value returns the aggregate itself, and records on o what is known of it.
func (m *measure) value(o *operand, where Expr) Expr {
	x, of := m.of.expr, m.of.expr.Type()
	o.unsteady = o.unsteady || m.function == "stddev" || of == float && (m.function == "sum" || m.function == "avg")
	switch o.digits = m.of.digits; m.function {
	case "min":
		return reduce(Min, of, where, x)
	case "max":
		return reduce(Max, of, where, x)
	case "sum":
		o.digits += rowDigits
		return cast(reduce(Sum, sumType(of), where, x), summedType(of, o.digits))
	case "avg":
		return reduce(Avg, float, where, x)
	case "stddev": // DuckDB fails on values that are not finite
		if x = cast(x, float); of != float {
			return reduce(StdDev, float, where, x)
		}
		spoiled := allOf(test(Greater, reduce(Count, integer, where, x), Int(1)), test(Greater, countOf(allOf(where, test(Not, test(Finite, x)))), Int(0)))
		return choose(spoiled, Const{Text: "NaN", Of: float}, reduce(StdDev, float, allOf(where, test(Finite, x)), x))
	}
	return reduce(Percentile, float, where, cast(x, float), m.fraction)
}

// sumType is the type of DuckDB's sum, but for integers one that forces a cast from its HUGEINT.
func sumType(of catalog.Type) catalog.Type {
	switch of.Kind {
	case catalog.Integer:
		return catalog.Type{Kind: catalog.Integer, Precision: catalog.MaxDigits + 1}
	case catalog.Decimal:
		return decimal(catalog.MaxDigits, of.Scale)
	default:
		return of
	}
}

func summedType(of catalog.Type, digits int) catalog.Type {
	switch {
	case of.Kind != catalog.Integer:
		return sumType(of)
	case digits <= narrowDigits:
		return integer
	}
	return wide
}
