package ir

import (
	"math"
	"strconv"

	"github.com/candor/candor/catalog"
)

// Bits is the binary places that a number can occupy: it is a multiple of 2^Low, and no larger than 2^High. So it is finite.
type Bits struct {
	Known     bool
	Low, High int
}

// StoredFloat returns the column of a float field, which knows its bits if the profile tells them.
func StoredFloat(label string, p *catalog.Profile) *Column {
	c := &Column{Label: label, Of: Float}
	if p != nil && p.Quantum > 0 && p.NaNs == 0 && p.Min != nil {
		ends := constantBits(*p.Min).or(constantBits(*p.Max))
		c.bits = Bits{ends.Known, math.Ilogb(p.Quantum), ends.High}.checked()
	}
	return c
}

// BitsOf returns what is known of a number. Rounding keeps a result within the bits of the exact one.
func BitsOf(e Expr) Bits {
	switch e := e.(type) {
	case Int:
		return constantBits(strconv.FormatInt(int64(e), 10))
	case Const:
		return constantBits(e.Text)
	case *Column:
		if e.Of == Float {
			return e.bits
		}
	case *Call:
		if e.Of == Float {
			return callBits(e).checked()
		}
	}
	if e.Type().Kind != catalog.Integer {
		return Bits{}
	}
	return Bits{true, 0, int(math.Ceil(float64(Digits(e)) * math.Log2(10)))}
}

func callBits(e *Call) Bits {
	switch e.Fn {
	case Cast, Abs:
		if c, ok := e.Args[0].(Const); ok && c.Of.Kind != catalog.Integer { // DuckDB may round a decimal otherwise than Go
			return Bits{}
		}
		return BitsOf(e.Args[0])
	case Add, Subtract:
		sum := BitsOf(e.Args[0]).or(BitsOf(e.Args[1]))
		return Bits{sum.Known, sum.Low, sum.High + 1}
	case Multiply:
		x, y := BitsOf(e.Args[0]), BitsOf(e.Args[1])
		return Bits{x.Known && y.Known, x.Low + y.Low, x.High + y.High}
	default:
		return Bits{}
	}
}

func constantBits(text string) Bits {
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return Bits{}
	}
	_, high := math.Frexp(f)
	if f == math.Trunc(f) {
		return Bits{true, 0, high}.checked()
	}
	return Bits{true, high - significantBits, high}.checked()
}

const significantBits = 53

func (b Bits) or(other Bits) Bits {
	return Bits{b.Known && other.Known, min(b.Low, other.Low), max(b.High, other.High)}
}

// checked forgets bits that come near the ends of a float's range.
func (b Bits) checked() Bits {
	const farthest = 900
	if !b.Known || b.Low < -farthest || b.High > farthest {
		return Bits{}
	}
	return b
}
