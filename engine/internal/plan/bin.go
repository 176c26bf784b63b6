package plan

import (
	"math/big"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// axis is a group key whose values come in steps, so that some can be missing.
type axis struct {
	// steps counts from the first bucket to another, and is null for one that is off the axis.
	steps func(first, bucket Expr) Expr
	// advance returns the bucket that is n steps after the first.
	advance func(first, n Expr) Expr
}

func (g grain) axis() *axis {
	return &axis{advance: g.advance, steps: func(first, bucket Expr) Expr { return call(Subtract, integer, g.ordinal(bucket), g.ordinal(first)) }}
}

func countingAxis() *axis {
	return &axis{
		steps:   func(first, bucket Expr) Expr { return call(Subtract, integer, bucket, first) },
		advance: func(first, n Expr) Expr { return call(Add, integer, first, n) },
	}
}

// evenBins returns the lower edge of each value's bin.
func evenBins(x *operand, width query.Literal, path string) (Expr, *axis, error) {
	w := numberConstant(width)
	size, _ := parseNumber(width.Text())
	if w == nil || !w.kind().Exact() || size.Sign() <= 0 {
		return nil, nil, catalog.Errorf(catalog.InvalidValue, "binWidth must be a number above 0, of at most %d digits.", catalog.MaxDigits).At(path)
	}
	if x.kind() == catalog.Float {
		key, a := floatBins(x.expr, size)
		return key, a, nil
	}
	of := exactType(min(x.kind(), w.kind()), max(x.digits, w.digits)+1, max(x.expr.Type().Scale, w.expr.Type().Scale))
	value, step := cast(x.expr, of), cast(w.expr, of)
	rest := call(Remainder, of, value, step)
	key := call(Subtract, of, call(Subtract, of, value, rest), choose(test(Less, rest, Int(0)), step, Int(0)))
	roomy := exactType(of.Kind, catalog.MaxDigits, of.Scale)
	return key, &axis{
		steps: func(first, bucket Expr) Expr {
			return cast(call(Divide, float, cast(call(Subtract, roomy, cast(bucket, roomy), first), float), cast(step, float)), integer)
		},
		advance: func(first, n Expr) Expr { return call(Add, of, first, call(Multiply, roomy, cast(n, wide), step)) },
	}, nil
}

// floatBins takes as each edge the float nearest to a multiple of the width, so
// that 0.3 is in the bin 0.3 although 0.3/0.1 is less than 3.
func floatBins(x Expr, width *big.Rat) (Expr, *axis) {
	numerator, denominator := Const{Text: width.Num().String(), Of: float}, Const{Text: width.Denom().String(), Of: float}
	edge := func(k Expr, plus Expr) Expr {
		return call(Divide, float, call(Multiply, float, call(Add, float, k, plus), numerator), denominator)
	}
	number := func(e Expr) Expr { return call(Divide, float, call(Multiply, float, e, denominator), numerator) }
	k := call(Floor, float, number(x))
	key := choose(test(Not, test(Finite, k)), x, test(Less, x, edge(k, Int(0))), edge(k, Int(-1)), test(AtLeast, x, edge(k, Int(1))), edge(k, Int(1)), edge(k, Int(0)))
	nearest := func(bucket Expr) Expr { return call(Round, float, number(bucket), Int(0)) }
	return key, &axis{
		steps: func(first, bucket Expr) Expr {
			return choose(test(Finite, bucket), cast(call(Subtract, float, nearest(bucket), nearest(first)), integer))
		},
		advance: func(first, n Expr) Expr { return edge(nearest(first), n) },
	}
}

// bands returns the greatest edge at or below each value. It is a float, to hold -Infinity.
func (b *binder) bands(x *operand, edges []query.Literal, path string) (Expr, *axis, error) {
	if err := checkLength(len(edges), path); err != nil {
		return nil, nil, err
	}
	lowest := Const{Text: "-Infinity", Of: float}
	keys, cases, previous := []Expr{lowest}, []Expr{test(NotNull, x.expr), lowest}, (*big.Rat)(nil)
	for i, edge := range edges {
		s, err := b.read(edge, x.expr.Type())
		if err != nil {
			return nil, nil, err.At(index(path, i))
		}
		number, ok := parseNumber(edge.Text())
		var key span
		if ok {
			key, err = readFloat(edge.Text())
		}
		if !ok || err != nil || previous != nil && number.Cmp(previous) <= 0 || key.first.value == keys[i] {
			return nil, nil, catalog.Errorf(catalog.InvalidValue, "edges must be finite numbers, each above the one before.").At(index(path, i))
		}
		keys, previous = append(keys, key.first.value), number
		cases = append([]Expr{against(AtLeast, x.expr, s.first), key.first.value}, cases...)
	}
	if x.kind() == catalog.Float {
		cases = append([]Expr{test(Not, test(NotNaN, x.expr)), x.expr}, cases...)
	}
	position := func(bucket Expr) Expr {
		var found []Expr
		for i, key := range keys {
			found = append(found, test(Equal, bucket, key), Int(i))
		}
		return choose(found...)
	}
	return choose(cases...), &axis{
		steps: func(first, bucket Expr) Expr { return call(Subtract, integer, position(bucket), position(first)) },
		advance: func(first, n Expr) Expr {
			return call(Pick, float, append([]Expr{call(Add, integer, position(first), n)}, keys...)...)
		},
	}, nil
}
