package ir

import (
	"strings"

	"github.com/candor/candor/catalog"
)

// The types that need no parameters.
var (
	Boolean     = catalog.Type{Kind: catalog.Boolean}
	Text        = catalog.Type{Kind: catalog.String}
	Integer     = catalog.Type{Kind: catalog.Integer}
	WideInteger = catalog.Type{Kind: catalog.Integer, Precision: catalog.MaxDigits}
	Float       = catalog.Type{Kind: catalog.Float}
	Date        = catalog.Type{Kind: catalog.Date}
	Timestamp   = catalog.Type{Kind: catalog.Timestamp}
	JSON        = catalog.Type{Kind: catalog.JSON}
)

const (
	// NarrowDigits is the most digits that DuckDB holds in 64 bits. Wider arithmetic is
	// about three times slower, so it is used only where the profile can't rule out the need.
	NarrowDigits = 18
	// RowDigits bounds the digits of a count of rows.
	RowDigits = 11
)

// Decimal returns a decimal type.
func Decimal(precision, scale int) catalog.Type {
	return catalog.Type{Kind: catalog.Decimal, Precision: precision, Scale: scale}
}

// ExactType returns a type for numbers with that many digits before and after the point.
func ExactType(kind catalog.Kind, whole, scale int) catalog.Type {
	narrow := whole+scale <= NarrowDigits
	switch {
	case kind == catalog.Integer && narrow:
		return Integer
	case kind == catalog.Integer:
		return WideInteger
	case narrow:
		return Decimal(max(whole+scale, 1), scale)
	}
	return Decimal(catalog.MaxDigits, scale)
}

// WiderKind returns the kind that holds both of two exact ones.
func WiderKind(a, b catalog.Kind) catalog.Kind {
	if a == catalog.Integer {
		return b
	}
	return a
}

// digitBound is what is known of an exact number's digits before the point, beyond its type.
type digitBound struct {
	known  bool
	digits int
}

func boundOf(e Expr) digitBound {
	if !e.Type().Kind.Exact() {
		return digitBound{}
	}
	return digitBound{known: true, digits: Digits(e)}
}

// Digits returns the most digits that an exact number can have before the point.
func Digits(e Expr) int {
	var bound digitBound
	switch e := e.(type) {
	case Const:
		return WholeDigitsOf(e.Text)
	case Null:
		return 0
	case *Column:
		bound = e.digits
	case *Call:
		bound = e.digits
	case *Reduce:
		bound = e.digits
	case *Window:
		bound = e.digits
	}
	if bound.known {
		return min(bound.digits, e.Type().WholeDigits())
	}
	return e.Type().WholeDigits()
}

// Bounded records the most digits that a new column or call can have before the point, in the place of all that was known of its size, and returns it.
func Bounded(e Expr, digits int) Expr {
	bound := digitBound{known: true, digits: digits}
	switch e := e.(type) {
	case *Column:
		e.digits, e.bits = bound, Bits{}
	case *Call:
		e.digits = bound
	case *Reduce:
		e.digits = bound
	case *Window:
		e.digits = bound
	}
	return e
}

// WholeDigitsOf counts the digits before the point of a number that is spelled out.
func WholeDigitsOf(number string) int {
	whole, _, _ := strings.Cut(strings.TrimLeft(number, "-0"), ".")
	return len(whole)
}

// SumOf returns the sum of a number, in a type that holds it. where may be nil.
func SumOf(x, where Expr) Expr {
	of, digits := x.Type(), Digits(x)+RowDigits
	switch of.Kind {
	case catalog.Integer: // DuckDB's own sum is a HUGEINT, which is none of Candor's types
		sum := Aggregated(Sum, WideInteger, where, x)
		return Bounded(Apply(Cast, ExactType(catalog.Integer, digits, 0), sum), digits)
	case catalog.Decimal:
		return Bounded(Aggregated(Sum, Decimal(catalog.MaxDigits, of.Scale), where, x), digits)
	default:
		sum := Aggregated(Sum, of, where, x)
		sum.AddsFloats = true
		return sum
	}
}

// SumOfCounts is [SumOf] for counts of rows, whose sum is one too.
func SumOfCounts(counts, where Expr) Expr {
	return Bounded(Apply(Cast, Integer, Aggregated(Sum, WideInteger, where, counts)), RowDigits)
}
