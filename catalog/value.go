package catalog

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"
)

// Value is one cell. The zero Value is null.
type Value struct {
	Kind Kind
	// Text is the value's one spelling, which loses nothing: 12.50, NaN,
	// 2025-03-02T17:45:00, base64 for binary, compact JSON for json.
	Text string
}

// IsNull reports whether there is no value.
func (v Value) IsNull() bool { return v.Kind == "" }

// MarshalJSON writes a number only where every JSON reader gets it back exactly.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// UnmarshalJSON lets a client decode an answer. JSON does not carry a value's
// kind, so a string is read as [String] and anything else as [JSON].
func (v *Value) UnmarshalJSON(text []byte) error {
	*v = Value{JSON, string(text)}
	switch text[0] {
	case 'n':
		*v = Value{}
	case '"':
		v.Kind = String
		return json.Unmarshal(text, &v.Text)
	}
	return nil
}

// AppendJSON appends what MarshalJSON returns.
func (v Value) AppendJSON(out []byte) []byte {
	text, bare := v.Text, false
	switch v.Kind {
	case "":
		text, bare = "null", true
	case Boolean, JSON:
		bare = true
	case Integer:
		n, err := strconv.ParseInt(text, 10, 64)
		bare = err == nil && -MaxSafeInteger <= n && n <= MaxSafeInteger
	case Decimal:
		if strings.Contains(text, ".") {
			text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		digits := strings.TrimLeft(text, "-0.")
		bare = len(digits)-strings.Count(digits, ".") <= MaxSafeDigits
	case Float:
		bare = text != "NaN" && !strings.HasSuffix(text, "Infinity")
	default:
	}
	if bare {
		return append(out, text...)
	}
	return AppendString(out, text)
}

const (
	// MaxSafeInteger is the largest integer that a double tells from its neighbours.
	MaxSafeInteger = 1<<53 - 1
	// MaxSafeDigits is the most decimal digits that survive a trip through a double.
	MaxSafeDigits = 15
)

// AppendString appends text as a JSON string, leaving <, > and & readable.
func AppendString(out []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(out, '"'), text...), '"')
	}
	buf := bytes.NewBuffer(out)
	enc := json.NewEncoder(buf)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(text) // a string always encodes
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

// FloatValue spells f with the fewest digits that read back as f.
func FloatValue(f float64) Value {
	format := byte('f')
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		return Value{Float, "Infinity"}
	case math.IsInf(f, -1):
		return Value{Float, "-Infinity"}
	case size != 0 && (size < 1e-6 || size > MaxSafeInteger):
		format = 'e'
	}
	return Value{Float, strconv.FormatFloat(f, format, -1, 64)}
}

// TimeValue spells t as a date, time, timestamp or timestamptz, in t's own zone.
func TimeValue(kind Kind, t time.Time) Value {
	layout := timeLayout(kind)
	if _, offset := t.Zone(); kind == TimestampTZ && offset%60 != 0 {
		t = t.UTC() // RFC 3339 can't spell the odd seconds of local mean time
	}
	return Value{kind, t.Format(layout)}
}

// Time reads back what TimeValue wrote. It fails for null, and outside the
// years 0 to 9999.
func (v Value) Time() (time.Time, bool) {
	t, err := time.ParseInLocation(timeLayout(v.Kind), v.Text, time.UTC) // Parse would adopt the machine's zone if its offset fitted
	return t, err == nil
}

// In respells a timestamptz with zone's offset. Other values have no zone to change.
func (v Value) In(zone *time.Location) Value {
	if t, ok := v.Time(); ok && v.Kind == TimestampTZ {
		return TimeValue(TimestampTZ, t.In(zone))
	}
	return v
}

func timeLayout(kind Kind) string {
	switch kind {
	case Date:
		return time.DateOnly
	case Time:
		return "15:04:05.999999999"
	case Timestamp:
		return "2006-01-02T15:04:05.999999999"
	default:
		return time.RFC3339Nano
	}
}
