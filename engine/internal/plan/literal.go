package plan

import (
	"encoding/base64"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// span is the values of a type that a literal stands for, from first to last.
// It is usually one value. A date stands for a day of timestamps. 2.5 stands for
// no integer: first is 3 and last is 2, so every comparison still comes out right.
type span struct {
	first, last bound
	// period is the time that a date or timestamp stands for.
	period period
	// day is the literal, if it is a date given for a timestamp.
	day string
}

// bound is a value of the type or, if beyond is -1 or 1, below or above them all.
type bound struct {
	value  Const
	beyond int
}

func point(text string, of catalog.Type) span {
	at := bound{value: Const{Text: text, Of: of}}
	return span{first: at, last: at}
}

// single reports whether the span is exactly one value of the type.
func (s span) single() bool { return s.first == s.last && s.first.beyond == 0 }

// read reads a literal as a field's type, losing nothing.
func (b *binder) read(l query.Literal, of catalog.Type) (span, *catalog.Error) {
	if l.IsNull() {
		return span{}, catalog.Errorf(catalog.InvalidValue, "A value is needed, and null matches nothing; to find nulls use isNull or isNotNull.")
	}
	text := strings.TrimSpace(l.Text())
	switch of.Kind {
	case catalog.Integer, catalog.Decimal:
		return readExact(l, of)
	case catalog.Float:
		return readFloat(text)
	case catalog.Date, catalog.Timestamp, catalog.TimestampTZ:
		return readMoment(text, of, b.zone)
	case catalog.Time:
		return readTimeOfDay(text)
	case catalog.Boolean:
		if text = strings.ToLower(text); text != "true" && text != "false" {
			return span{}, unreadable(l.Text(), "true or false")
		}
		return point(text, of), nil
	case catalog.Binary:
		data, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return span{}, unreadable(text, "base64")
		}
		return point(base64.StdEncoding.EncodeToString(data), of), nil
	default:
		return point(strings.ToValidUTF8(l.Text(), "\uFFFD"), of), nil
	}
}

func unreadable(text, want string) *catalog.Error {
	return catalog.Errorf(catalog.InvalidValue, "%s can't be read as the field's type; send %s.", catalog.Quote(text), want)
}

// The length and the exponent are bounded, and so is the cost of exact arithmetic.
const longestNumber = 800

var numberPattern = regexp.MustCompile(`^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?$`)

func parseNumber(text string) (*big.Rat, bool) {
	if text = strings.TrimSpace(text); len(text) > longestNumber || !numberPattern.MatchString(text) {
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

func readExact(l query.Literal, of catalog.Type) (span, *catalog.Error) {
	number, ok := parseNumber(l.Text())
	if !ok {
		return span{}, unreadable(l.Text(), "a number such as 12 or 12.5")
	}
	if of.Kind == catalog.Integer && l.IsNumber() && new(big.Rat).Abs(number).Cmp(big.NewRat(catalog.MaxSafeInteger, 1)) > 0 {
		return span{}, catalog.Errorf(catalog.InvalidValue, "A bare number beyond ±(2^53−1) may have been rounded on its way here; send it as a string.")
	}
	most := new(big.Int).Sub(pow10(of.Precision), big.NewInt(1))
	least := new(big.Int).Neg(most)
	if of.Precision == 0 {
		least, most = big.NewInt(math.MinInt64), big.NewInt(math.MaxInt64)
	}
	unit := pow10(of.Scale)
	units, rest := new(big.Int).DivMod(new(big.Int).Mul(number.Num(), unit), number.Denom(), new(big.Int))
	at := func(units *big.Int) bound {
		switch {
		case units.Cmp(least) < 0:
			return bound{beyond: -1}
		case units.Cmp(most) > 0:
			return bound{beyond: 1}
		}
		return bound{value: Const{Text: new(big.Rat).SetFrac(units, unit).FloatString(of.Scale), Of: of}}
	}
	return span{first: at(new(big.Int).Add(units, big.NewInt(int64(rest.Sign())))), last: at(units)}, nil
}

func pow10(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

func readFloat(text string) (span, *catalog.Error) {
	if text == "NaN" || text == "Infinity" || text == "-Infinity" {
		return point(text, float), nil
	}
	number, ok := parseNumber(text)
	nearest, err := strconv.ParseFloat(text, 64)
	if !ok || err != nil {
		return span{}, unreadable(text, `a number, "NaN", "Infinity" or "-Infinity"`)
	}
	s := point(catalog.FloatValue(nearest).Text, float)
	// 0.1 means the float nearest to it, but 2^53+1 does not mean 2^53.
	if spelled, _ := parseNumber(s.first.value.Text); number.IsInt() && number.Cmp(spelled) != 0 {
		switch number.Cmp(new(big.Rat).SetFloat64(nearest)) {
		case 1:
			s.first.value.Text = catalog.FloatValue(math.Nextafter(nearest, math.Inf(1))).Text
		case -1:
			s.last.value.Text = catalog.FloatValue(math.Nextafter(nearest, math.Inf(-1))).Text
		}
	}
	return s, nil
}

func readTimeOfDay(text string) (span, *catalog.Error) {
	t, ok := parseTime(text, time.TimeOnly, "15:04")
	if !ok {
		return span{}, unreadable(text, "a time of day such as 17:45:00")
	}
	at := func(u time.Time) bound {
		if u.Day() != t.Day() {
			return bound{beyond: 1}
		}
		return bound{value: Const{Text: catalog.TimeValue(catalog.Time, u).Text, Of: catalog.Type{Kind: catalog.Time}}}
	}
	return span{first: at(t.Add(time.Microsecond - 1).Truncate(time.Microsecond)), last: at(t.Truncate(time.Microsecond))}, nil
}
