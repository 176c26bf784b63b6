package funcs

import (
	"math/big"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
)

// evenBins returns the lower edge of each value's bin.
func evenBins(c *Call) ir.Expr {
	x, width := c.Args[0], c.Args[1]
	size, ok := literal.ParseNumber(c.constant(1))
	if !ok || !width.Type().Kind.Exact() || size.Sign() <= 0 {
		return c.refuse(1, BadBinWidth())
	}
	if x.Type() == ir.Float {
		bins := floatBins{floatConstant(size.Num().String()), floatConstant(size.Denom().String())}
		c.axis = bins
		return bins.edgeOf(x)
	}
	kind, scale := ir.WiderKind(x.Type().Kind, width.Type().Kind), max(x.Type().Scale, width.Type().Scale)
	of := ir.ExactType(kind, MostDigits(c.Args)+1, scale)
	value, step := ir.Convert(x, of), ir.Convert(width, of)
	c.axis = exactBins{width: step, written: width}
	rest := ir.Apply(ir.Remainder, of, value, step)
	edge := ir.Apply(ir.Subtract, of, ir.Apply(ir.Subtract, of, value, rest), ir.Choose(ir.Test(ir.Less, rest, ir.Int(0)), step, ir.Int(0)))
	return ir.Bounded(edge, MostDigits(c.Args)+1)
}

// BadBinWidth is the error for a width that makes no bins.
func BadBinWidth() error {
	return catalog.Errorf(catalog.InvalidValue, "A bin's width must be a number above 0, of at most %d digits.", catalog.MaxDigits)
}

// exactBins have a width, in their own type and as it was written.
type exactBins struct{ width, written ir.Expr }

// Spanning returns a key in a type that also holds the bins of some constants. A bin's own type holds only those of the data.
func Spanning(key *ir.Value, constants ...string) *ir.Value {
	if _, exact := key.Axis.(exactBins); !exact {
		return key
	}
	digits, of := ir.Digits(key.Expr), key.Expr.Type()
	for _, constant := range constants {
		if number, ok := literal.Number(constant); ok && number.Of.Kind.Exact() {
			digits = max(digits, ir.Digits(number)+1)
		}
	}
	if digits == ir.Digits(key.Expr) {
		return key
	}
	roomier := *key
	roomier.Expr = ir.Bounded(ir.Convert(key.Expr, ir.ExactType(of.Kind, digits, of.Scale)), digits)
	return &roomier
}

func (b exactBins) roomy() catalog.Type {
	return ir.ExactType(b.width.Type().Kind, catalog.MaxDigits, b.width.Type().Scale)
}

func (b exactBins) Steps(first, bucket ir.Expr) ir.Expr {
	return ir.Convert(quotient(ir.Apply(ir.Subtract, b.roomy(), ir.Convert(bucket, b.roomy()), first), b.width), ir.Integer)
}

func (b exactBins) Advance(first, n ir.Expr) ir.Expr {
	return ir.Apply(ir.Add, first.Type(), first, ir.Apply(ir.Multiply, b.roomy(), ir.Convert(n, ir.WideInteger), b.width))
}

// floatBins takes as each edge the float nearest to a multiple of the width, so
// that 0.3 is in the bin 0.3 although 0.3/0.1 is less than 3.
type floatBins struct{ numerator, denominator ir.Const }

func (b floatBins) edge(k, plus ir.Expr) ir.Expr {
	return quotient(ir.Apply(ir.Multiply, ir.Float, ir.Apply(ir.Add, ir.Float, k, plus), b.numerator), b.denominator)
}

func (b floatBins) widths(x ir.Expr) ir.Expr {
	return quotient(ir.Apply(ir.Multiply, ir.Float, x, b.denominator), b.numerator)
}

func (b floatBins) edgeOf(x ir.Expr) ir.Expr {
	k := ir.Apply(ir.Floor, ir.Float, b.widths(x))
	below, at, above := b.edge(k, ir.Int(-1)), b.edge(k, ir.Int(0)), b.edge(k, ir.Int(1))
	return ir.Choose(ir.Test(ir.Not, ir.Test(ir.Finite, k)), x, ir.Test(ir.Less, x, at), below, ir.Test(ir.AtLeast, x, above), above, at)
}

func (b floatBins) number(bucket ir.Expr) ir.Expr {
	return ir.Apply(ir.Round, ir.Float, b.widths(bucket), ir.Int(0))
}

func (b floatBins) Steps(first, bucket ir.Expr) ir.Expr {
	return ir.Choose(ir.Test(ir.Finite, bucket), ir.Convert(ir.Apply(ir.Subtract, ir.Float, b.number(bucket), b.number(first)), ir.Integer))
}

func (b floatBins) Advance(first, n ir.Expr) ir.Expr { return b.edge(b.number(first), n) }

// Bands returns the greatest of some edges that is at or below each value. It is a
// float, to hold -Infinity. A refusal's argument is the index of an edge.
func Bands(clock *literal.Clock, x *ir.Value, edges []string) (*ir.Value, *Refusal) {
	axis := bands{floatConstant("-Infinity")}
	cases := []ir.Expr{ir.Test(ir.NotNull, x.Expr), axis[0]}
	var previous *big.Rat
	for i, edge := range edges {
		span, err := clock.Read(edge, x.Expr.Type())
		if err != nil {
			return nil, &Refusal{i, err}
		}
		exact, finite := literal.ParseNumber(edge)
		key, err := literal.ReadFloat(edge)
		if !finite || err != nil || previous != nil && exact.Cmp(previous) <= 0 || key.First.Value == axis[i] {
			return nil, &Refusal{i, catalog.Errorf(catalog.InvalidValue, "edges must be finite numbers, each above the one before.")}
		}
		axis, previous = append(axis, key.First.Value), exact
		cases = append([]ir.Expr{against(ir.AtLeast, x.Expr, span.First), key.First.Value}, cases...)
	}
	if x.Kind() == catalog.Float {
		cases = append([]ir.Expr{isNaN(x.Expr), x.Expr}, cases...)
	}
	v := ir.Scalar(ir.Choose(cases...), ir.ScalarUse{Inputs: []*ir.Value{x}})
	v.Nullable, v.Axis = x.Nullable, axis
	return v, nil
}

func isNaN(x ir.Expr) ir.Expr { return ir.Test(ir.Not, ir.Test(ir.NotNaN, x)) }

type bands []ir.Expr

func (b bands) edgeOf(x ir.Expr) ir.Expr {
	var cases []ir.Expr
	for _, edge := range slices.Backward(b) {
		cases = append(cases, ir.Test(ir.AtLeast, x, edge), edge)
	}
	return ir.Choose(cases...)
}

func (b bands) position(bucket ir.Expr) ir.Expr {
	var cases []ir.Expr
	for i, edge := range b {
		cases = append(cases, ir.Test(ir.Equal, bucket, edge), ir.Int(i))
	}
	return ir.Choose(cases...)
}

func (b bands) Steps(first, bucket ir.Expr) ir.Expr {
	return ir.Apply(ir.Subtract, ir.Integer, b.position(bucket), b.position(first))
}

func (b bands) Advance(first, n ir.Expr) ir.Expr {
	return ir.Apply(ir.Pick, ir.Float, append([]ir.Expr{ir.Apply(ir.Add, ir.Integer, b.position(first), n)}, b...)...)
}
