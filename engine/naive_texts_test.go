package engine

import (
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/candor/candor/catalog"
)

func letters(v any) []string { return strings.Split(asText(v), "") }

// asCount brings a number between 0 and more than any text, month or year has.
func asCount(v any) int { return int(min(max(asFloat(v), 0), 1e9)) }

func substring(text any, start, size int) string {
	rest := letters(text)
	rest = rest[min(max(start-1, 0), len(rest)):]
	return strings.Join(rest[:min(max(size, 0), len(rest))], "")
}

func nthPart(parts []string, n float64) string {
	switch {
	case n == 0 || math.Abs(n) > float64(len(parts)):
		return ""
	case n < 0:
		return parts[len(parts)+int(n)]
	}
	return parts[int(n)-1]
}

func fold(text string) string {
	unmarked := slices.DeleteFunc([]rune(norm.NFD.String(strings.ToLower(text))), unicode.IsMark)
	plain := strings.NewReplacer("ß", "ss", "ø", "o", "ł", "l", "đ", "d", "ς", "σ").Replace(norm.NFC.String(string(unmarked)))
	return strings.Join(strings.Fields(plain), " ")
}

func translate(text string, from, to []rune) string {
	return strings.Map(func(r rune) rune {
		switch i := slices.Index(from, r); {
		case i < 0:
			return r
		case i < len(to):
			return to[i]
		}
		return -1
	}, text)
}

func (n *naive) joined(values []any, separator string) string {
	return strings.Join(mapped(values, n.toText), separator)
}

// asJSON spells a value as an answer does.
func (n *naive) asJSON(v any) string {
	value := catalog.Value{Kind: catalog.String, Text: asText(v)}
	switch v := v.(type) {
	case list:
		return v.String()
	case bool:
		return strconv.FormatBool(v)
	case moment:
		value = n.spelled(v)
	case float64:
		value = catalog.FloatValue(v)
	case *big.Rat:
		places, _ := v.FloatPrec()
		value = catalog.Value{Kind: catalog.Decimal, Text: v.FloatString(places)}
		if v.IsInt() {
			value.Kind = catalog.Integer
			// Whether sixteen digits are quoted hangs on the number's kind, which a value here lacks.
			n.unsure = n.unsure || math.Abs(asFloat(v)) >= 1e15 && math.Abs(asFloat(v)) <= catalog.MaxSafeInteger
		}
	}
	return string(value.AppendJSON(nil))
}

func unquoted(spelled string) string {
	text := spelled
	if strings.HasPrefix(spelled, `"`) {
		_ = json.Unmarshal([]byte(spelled), &text) // it came out of valid JSON
	}
	return text
}

func (n *naive) toText(v any) string { return unquoted(n.asJSON(v)) }

// get knows only lists, which are all the json that a random request makes.
func get(elements list, path string) any {
	if path == "$" {
		return elements.String()
	}
	if i, err := strconv.Atoi(strings.Trim(path, "[]")); err == nil && i < len(elements) {
		return unquoted(elements[i])
	}
	return null("absent")
}

func (n *naive) has(elements list, v any) bool {
	spellings := []string{n.toText(v)}
	if m := asMoment(v); m.kind == catalog.TimestampTZ {
		spellings = append(spellings, m.UTC().Format(time.RFC3339Nano))
	}
	return slices.ContainsFunc(elements, func(element string) bool {
		number, isNumber := new(big.Rat).SetString(element)
		return slices.Contains(spellings, unquoted(element)) || isNumber && finite(v) && asSpelled(v) != nil && number.Cmp(asSpelled(v)) == 0
	})
}
