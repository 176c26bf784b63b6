package plan

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// narrowDigits is the most digits that DuckDB holds in 64 bits. Wider arithmetic
// is about three times slower, so it is used only where the profile can't rule
// out the need.
const narrowDigits = 18

// exactType returns a type for numbers with that many digits before and after the point.
func exactType(kind catalog.Kind, whole, scale int) catalog.Type {
	switch narrow := whole+scale <= narrowDigits; {
	case kind == catalog.Integer && narrow:
		return integer
	case kind == catalog.Integer:
		return wide
	case narrow:
		return decimal(max(whole+scale, 1), scale)
	}
	return decimal(catalog.MaxDigits, scale)
}

func (o *operation) arithmetic() (*operand, error) {
	if o.op == "round" {
		return o.round()
	}
	if err := o.numbers(o.all()...); err != nil {
		return nil, err
	}
	value := o.args[0]
	switch o.op {
	case "abs":
		return absolute(value), nil
	case "divide":
		return quotient(value, o.args[1]), nil
	}
	for i, next := range o.args[1:] {
		if o.op == "multiply" && value.kind().Exact() && value.expr.Type().Scale+next.expr.Type().Scale > catalog.MaxDigits {
			return nil, catalog.Errorf(catalog.LimitExceeded, "The product would have more than %d decimal places; round its arguments first.", catalog.MaxDigits).At(o.at(i + 1))
		}
		value = combine(map[query.Op]Fn{"add": Add, "subtract": Subtract, "multiply": Multiply}[o.op], value, next)
	}
	return value, nil
}

func absolute(x *operand) *operand {
	of := x.expr.Type()
	if of == integer { // the least integer has no opposite
		of = exactType(catalog.Integer, x.digits, 0)
	}
	value := derived(call(Abs, of, cast(x.expr, of)), x)
	value.digits = x.digits
	return value
}

func quotient(x, y *operand) *operand {
	value := derived(call(Divide, float, cast(x.expr, float), cast(y.expr, float)), x, y)
	value.nullable, value.why = true, choose(present([]Expr{x.expr, y.expr}), Word(result.DivisionByZero), Word(result.NullInput))
	return value
}

// combine adds, subtracts or multiplies: exactly, unless one side is a float.
func combine(fn Fn, x, y *operand) *operand {
	a, b := x.expr.Type(), y.expr.Type()
	if a == float || b == float {
		return derived(call(fn, float, cast(x.expr, float), cast(y.expr, float)), x, y)
	}
	digits, scale := max(x.digits, y.digits)+1, max(a.Scale, b.Scale)
	if fn == Multiply {
		digits, scale = x.digits+y.digits, a.Scale+b.Scale
	}
	of := exactType(min(a.Kind, b.Kind), digits, scale) // "decimal" sorts before "integer"
	switch {
	case of == integer:
		a, b = of, of
	case of.Precision > narrowDigits && fn == Multiply:
		a, b = decimal(catalog.MaxDigits, a.Scale), decimal(catalog.MaxDigits, b.Scale)
	case of.Precision > narrowDigits:
		a, b = of, of
	case fn == Multiply:
		a, b = x.narrowed(0), y.narrowed(0)
		of.Precision = min(narrowDigits, a.Precision+b.Precision)
	default:
		a, b = x.narrowed(scale-a.Scale+1), y.narrowed(scale-b.Scale+1)
		of.Precision = max(a.WholeDigits(), b.WholeDigits()) + 1 + scale
	}
	value := derived(call(fn, of, cast(x.expr, a), cast(y.expr, b)), x, y)
	value.digits = min(digits, catalog.MaxDigits-scale)
	return value
}

// narrowed returns a decimal type for the value that stays narrow with some more
// digits: its own if it can, to save a cast.
func (o *operand) narrowed(more int) catalog.Type {
	of := o.expr.Type()
	if of.Kind == catalog.Decimal && of.Precision+more <= narrowDigits {
		return of
	}
	return decimal(max(o.digits+of.Scale, 1), of.Scale)
}

// round rounds half away from zero.
func (o *operation) round() (*operand, error) {
	if err := o.numbers(0); err != nil {
		return nil, err
	}
	places, err := o.whole(1, 0, -catalog.MaxDigits+1, catalog.MaxDigits)
	x, of := o.args[0], o.args[0].expr.Type()
	value := derived(x.expr, x)
	switch value.digits = x.digits; {
	case of == float:
		value.expr = call(Round, float, x.expr, Int(places))
	case places < of.Scale:
		value.digits++
		value.expr = call(Round, exactType(of.Kind, value.digits, max(places, 0)), cast(x.expr, decimal(catalog.MaxDigits, of.Scale)), Int(places))
	}
	return value, err
}
