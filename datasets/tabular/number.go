package tabular

import (
	"bytes"
	"math"
	"strconv"
	"strings"
)

// The spellings of values, other than dates.
var (
	// markers are null in a column that is otherwise not text. Case is ignored.
	markers    = []string{"NA", "n/a", "NULL", "-", "#N/A", "#NA", `\N`, "None", "–", "—"}
	groupMarks = []string{" ", "\u00A0", "\u202F", "\u2009", "'", "’"}
	units      = []string{"$", "€", "£", "¥", "₹", "%"}
	nonFinite  = map[string]float64{"nan": math.NaN(), "inf": math.Inf(1), "infinity": math.Inf(1)}
)

func isMarker(text []byte) bool {
	for _, marker := range markers {
		if len(text) == len(marker) && strings.EqualFold(string(text), marker) {
			return true
		}
	}
	return false
}

func isBoolean(text []byte) bool {
	return bytes.EqualFold(text, []byte("true")) || bytes.EqualFold(text, []byte("false"))
}

// number is a value read as a number.
type number struct {
	// digits is its plain spelling, such as -1234.50 or 1.2e3, in a reused buffer.
	digits []byte
	// value is close to it.
	value float64
	// whole and scale count the digits before and after the point.
	whole, scale int
	unit         string
	// plain means that it was written just as digits.
	plain, grouped, exponent, special bool
	// codeLike marks an exponent with no point or sign, as in 7E1.
	codeLike bool
	// oddSign marks a negative written as (1) or 1-, which may as well be a footnote or a grade.
	oddSign bool
}

// phoneDigits is how many digits after a plus make a telephone number.
const phoneDigits = 7

// read reads text with the given decimal mark. Unless lenient, it refuses what
// would lose something as a number: leading zeros, and a telephone number's plus.
func (n *number) read(text []byte, mark byte, lenient bool) bool {
	*n = number{digits: n.digits[:0]}
	if len(text) == 0 || len(text) > 400 {
		return false
	}
	body, negative, plus := text, false, false
	if !isDigit(text[0]) || !isDigit(text[len(text)-1]) {
		body, negative, plus = n.unwrap(text)
	}
	if negative {
		n.digits = append(n.digits, '-')
	}
	if len(body) > 0 && body[0] > '9' {
		value, known := nonFinite[strings.ToLower(string(body[:min(len(body), 9)]))]
		n.digits, n.value, n.special = append(n.digits, body...), value, true
		return known && n.unit == ""
	}
	rest, ok := n.readWhole(body, mark)
	if !ok || n.whole > 1 && body[0] == '0' && (!lenient || n.grouped) {
		return false
	}
	if len(rest) > 1 && rest[0] == mark {
		n.digits = append(n.digits, '.')
		if rest, n.scale = n.readDigits(rest[1:]); n.scale == 0 {
			return false
		}
		n.value /= math.Pow10(n.scale)
	}
	if n.whole+n.scale == 0 || len(rest) > 0 && !n.readExponent(rest) {
		return false
	}
	if negative && !n.exponent {
		n.value = -n.value
	}
	n.plain = bytes.Equal(n.digits, text)
	n.oddSign = text[0] == '(' || text[len(text)-1] == '-'
	return lenient || !plus || n.scale > 0 || n.whole < phoneDigits
}

// unwrap removes a sign, an accountant's brackets and a unit.
func (n *number) unwrap(text []byte) (body []byte, negative, plus bool) {
	body = text
	if n := len(body); n > 1 && body[n-1] == '-' && isDigit(body[n-2]) { // as ledgers write it
		body, negative = body[:n-1], true
	}
	for range 2 { // the sign may be on either side of the unit
		if !negative && !plus && len(body) > 2 && body[0] == '(' && body[len(body)-1] == ')' {
			body, negative = body[1:len(body)-1], true
		}
		if !negative && !plus {
			if body, negative = bytes.CutPrefix(body, []byte("-")); !negative {
				if body, negative = bytes.CutPrefix(body, []byte("−")); !negative {
					body, plus = bytes.CutPrefix(body, []byte("+"))
				}
			}
		}
		for _, unit := range units {
			if n.unit != "" || len(body) == 0 || isDigit(body[0]) && isDigit(body[len(body)-1]) {
				break
			}
			if bare := bytes.TrimSuffix(bytes.TrimPrefix(body, []byte(unit)), []byte(unit)); len(bare) < len(body) {
				body, n.unit = bytes.TrimSpace(bare), unit
			}
		}
	}
	if len(body) == 0 && negative && n.unit != "" { // the dash of an accountant's zero
		return []byte("0"), false, false
	}
	return body, negative, plus
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (n *number) readDigits(text []byte) (rest []byte, count int) {
	value := n.value
	for ; count < len(text) && isDigit(text[count]); count++ {
		value = value*10 + float64(text[count]-'0')
	}
	n.digits, n.value = append(n.digits, text[:count]...), value
	return text[count:], count
}

// readWhole reads digits, perhaps in groups of three (or, as in India, twos and a last three).
func (n *number) readWhole(text []byte, mark byte) (rest []byte, ok bool) {
	if rest, n.whole = n.readDigits(text); len(rest) < 4 || rest[0] == mark || n.whole == 0 || n.whole > 3 {
		return rest, true
	}
	group := string(rune('.' + ',' - mark))
	for _, other := range groupMarks {
		if bytes.HasPrefix(rest, []byte(other)) {
			group = other
		}
	}
	for size := 0; ; {
		after, found := bytes.CutPrefix(rest, []byte(group))
		if !found {
			return rest, size == 0 || size == 3
		}
		previous := size
		if rest, size = n.readDigits(after); size != 3 && (size != 2 || group != "," || previous == 3) {
			return nil, false
		}
		n.whole, n.grouped = n.whole+size, true
	}
}

func (n *number) readExponent(text []byte) bool {
	if text[0]|0x20 != 'e' || n.grouped || len(text) < 2 {
		return false
	}
	mantissa := n.value
	n.digits, n.exponent, n.codeLike = append(n.digits, text...), true, n.scale == 0 && isDigit(text[1])
	value, err := strconv.ParseFloat(string(n.digits), 64)
	n.value = value
	return err == nil && (value != 0 || mantissa == 0) && !bytes.ContainsRune(text, '_')
}

// floatDigits is how many digits a float always keeps.
const floatDigits = 15

// fitsFloat reports whether a float keeps every digit of the number.
func (n *number) fitsFloat() bool {
	if n.whole+n.scale <= floatDigits {
		return true
	}
	significant := func(text string) string {
		mantissa, _, _ := strings.Cut(strings.ToLower(text), "e")
		return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
	}
	digits := significant(string(n.digits))
	value, _ := strconv.ParseFloat(string(n.digits), 64)
	return len(digits) <= floatDigits || digits == significant(strconv.FormatFloat(value, 'e', len(digits)-1, 64)) || digits == significant(strconv.FormatFloat(value, 'e', -1, 64))
}

// fitsInt64 reports whether the whole part fits 64 bits.
func (n *number) fitsInt64() bool {
	if n.whole < 19 {
		return true
	}
	whole, _, _ := bytes.Cut(n.digits, []byte("."))
	_, err := strconv.ParseInt(string(whole), 10, 64)
	return err == nil
}

// fractional reports whether any digit after the point is not 0.
func (n *number) fractional() bool {
	return n.scale > 0 && len(bytes.TrimRight(n.digits[len(n.digits)-n.scale:], "0")) > 0
}
