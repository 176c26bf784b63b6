package literal

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// The length and the exponent are bounded, and so is the cost of exact arithmetic.
const longestNumber = 800

var numberPattern = regexp.MustCompile(`^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?$`)

// ParseNumber reads a number exactly.
func ParseNumber(text string) (*big.Rat, bool) {
	text = strings.TrimSpace(text)
	if len(text) > longestNumber || !numberPattern.MatchString(text) {
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

// Number reads a constant as the narrowest number that holds it.
func Number(text string) (ir.Const, bool) {
	if number, ok := ParseNumber(text); ok {
		scale, _ := number.FloatPrec()
		spelled := number.FloatString(scale)
		digits := ir.WholeDigitsOf(spelled)
		switch {
		case digits+scale > catalog.MaxDigits:
		case scale == 0:
			return ir.Const{Text: spelled, Of: ir.ExactType(catalog.Integer, digits, 0)}, true
		default:
			return ir.Const{Text: spelled, Of: ir.Decimal(digits+scale, scale)}, true
		}
	}
	s, err := ReadFloat(text)
	return s.First.Value, err == nil
}

func readExact(text string, of catalog.Type) (Span, error) {
	number, ok := ParseNumber(text)
	if !ok {
		return Span{}, Unreadable(text, "a number such as 12 or 12.5")
	}
	most := new(big.Int).Sub(pow10(of.Precision), big.NewInt(1))
	least := new(big.Int).Neg(most)
	if of.Precision == 0 {
		least, most = big.NewInt(math.MinInt64), big.NewInt(math.MaxInt64)
	}
	unit := pow10(of.Scale)
	at := func(units *big.Int) Bound {
		switch {
		case units.Cmp(least) < 0:
			return Bound{Beyond: -1}
		case units.Cmp(most) > 0:
			return Bound{Beyond: 1}
		}
		return Bound{Value: ir.Const{Text: new(big.Rat).SetFrac(units, unit).FloatString(of.Scale), Of: of}}
	}
	below, rest := new(big.Int).DivMod(new(big.Int).Mul(number.Num(), unit), number.Denom(), new(big.Int))
	above := new(big.Int).Add(below, big.NewInt(int64(rest.Sign())))
	return Span{First: at(above), Last: at(below)}, nil
}

func pow10(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

// ReadFloat reads a constant as a float.
func ReadFloat(text string) (Span, error) {
	if text == "NaN" || text == "Infinity" || text == "-Infinity" {
		return point(text, ir.Float), nil
	}
	number, ok := ParseNumber(text)
	nearest, err := strconv.ParseFloat(text, 64)
	if !ok || err != nil {
		return Span{}, Unreadable(text, `a number, "NaN", "Infinity" or "-Infinity"`)
	}
	s := point(catalog.FloatValue(nearest).Text, ir.Float)
	// 0.1 means the float nearest to it, but 2^53+1 does not mean 2^53.
	if spelled, _ := ParseNumber(s.First.Value.Text); number.IsInt() && number.Cmp(spelled) != 0 {
		switch number.Cmp(new(big.Rat).SetFloat64(nearest)) {
		case 1:
			s.First.Value.Text = catalog.FloatValue(math.Nextafter(nearest, math.Inf(1))).Text
		case -1:
			s.Last.Value.Text = catalog.FloatValue(math.Nextafter(nearest, math.Inf(-1))).Text
		}
	}
	return s, nil
}
