package engine

import (
	"cmp"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
)

const notConvertible = null("notConvertible")

func converted(ok bool, v any) any {
	if !ok {
		return notConvertible
	}
	return v
}

var numberText = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)

// numberIn returns nil if a value is no finite number.
func numberIn(v any) *big.Rat {
	switch v := v.(type) {
	case bool:
		return map[bool]*big.Rat{false: rat(0), true: rat(1)}[v]
	case string:
		if text := strings.TrimSpace(v); numberText.MatchString(text) {
			return asSpelled(parse(catalog.Decimal, text))
		}
		return nil
	}
	return asSpelled(v)
}

func isExact(v any) bool {
	_, exact := v.(*big.Rat)
	return exact
}

func toInteger(v any) any {
	x := numberIn(v)
	if x == nil {
		return notConvertible
	}
	return converted(isExact(v) || towardZero(x).Num().IsInt64(), towardZero(x))
}

func (n *naive) toDecimal(v any, digits []any) any {
	x, places := numberIn(v), 9
	switch {
	case x == nil:
		return notConvertible
	case len(digits) > 0:
		places = asInt(digits[0])
		x = asSpelled(n.round(x, places))
	case isExact(v):
		return v
	}
	needed, _ := x.FloatPrec()
	return converted(needed <= places && len(new(big.Int).Abs(towardZero(x).Num()).String())+places <= catalog.MaxDigits, x)
}

func toFloat(v any) any {
	if text := strings.TrimSpace(asText(v)); slices.Contains([]string{"NaN", "Infinity", "-Infinity"}, text) {
		return parse(catalog.Float, text)
	}
	if _, already := v.(float64); already {
		return v
	}
	x := numberIn(v)
	if x == nil {
		return notConvertible
	}
	return converted(!math.IsInf(asFloat(x), 0), asFloat(x))
}

var momentText = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(?:(Z)|([-+]\d\d)(?::?(\d\d))?)?)?$`)

// momentIn reads text as a timestamp, or as an instant if it has an offset.
func momentIn(text string) (moment, bool) {
	parts := momentText.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return moment{}, false
	}
	kind := catalog.Timestamp
	if parts[4]+parts[5] != "" {
		kind = catalog.TimestampTZ
	}
	t, err := time.Parse(time.RFC3339, parts[1]+"T"+cmp.Or(parts[2], "00:00")+cmp.Or(parts[3], ":00")+cmp.Or(parts[5], "+00")+":"+cmp.Or(parts[6], "00"))
	return moment{t.UTC(), kind}, err == nil && t.Year() > 0
}

func (n *naive) toDate(v any) any {
	if isMoment(v) {
		return n.dateOf(asMoment(v))
	}
	m, ok := momentIn(asText(v))
	return converted(ok, n.dateOf(m))
}

func toMoment(v any, kind catalog.Kind) any {
	if m, already := v.(moment); already {
		return moment{m.Time, kindOfTimestamp([]catalog.Kind{m.kind}, nil)}
	}
	m, ok := momentIn(asText(v))
	return converted(ok && m.kind == kind && m.Nanosecond()%1000 == 0, m)
}
