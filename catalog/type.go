package catalog

// Kind is a field's type as callers know it.
type Kind string

// The kinds of field.
const (
	Boolean     Kind = "boolean"
	String      Kind = "string"
	Integer     Kind = "integer"
	Decimal     Kind = "decimal"
	Float       Kind = "float"
	Date        Kind = "date"
	Time        Kind = "time"
	Timestamp   Kind = "timestamp"
	TimestampTZ Kind = "timestamptz"
	Binary      Kind = "binary"
	JSON        Kind = "json"
)

// Kinds lists every kind.
func Kinds() []Kind {
	return []Kind{Boolean, String, Integer, Decimal, Float, Date, Time, Timestamp, TimestampTZ, Binary, JSON}
}

// Exact reports whether values are numbers held without rounding.
func (k Kind) Exact() bool { return k == Integer || k == Decimal }

// Numeric reports whether values are numbers.
func (k Kind) Numeric() bool { return k.Exact() || k == Float }

// Dated reports whether values fall on a calendar day.
func (k Kind) Dated() bool { return k == Date || k == Timestamp || k == TimestampTZ }

// Ordered reports whether one value can be less than another.
func (k Kind) Ordered() bool { return k.Numeric() || k.Dated() || k == Time || k == String }

// MaxDigits is the most digits that an integer or decimal can hold.
const MaxDigits = 38

// Type is a kind, and how its values are stored.
type Type struct {
	Kind Kind `json:"kind"`
	// Precision is a decimal's count of digits. For an integer it is 0 (64
	// bits) or MaxDigits.
	Precision int `json:"precision,omitempty"`
	// Scale is a decimal's count of digits after the point.
	Scale int `json:"scale,omitempty"`
	// Nanos marks a timestamp or timestamptz held in nanoseconds (years 1678
	// to 2261) rather than microseconds.
	Nanos bool `json:"nanos,omitempty"`
}

const int64Digits = 19

// WholeDigits is the most digits that an exact type has before the point.
func (t Type) WholeDigits() int {
	if t.Precision == 0 {
		return int64Digits
	}
	return t.Precision - t.Scale
}

// CommonExact returns a type that holds every value of two exact types. If none
// does, it returns the widest that has the finer scale.
func CommonExact(a, b Type) (common Type, fits bool) {
	if a == b {
		return a, true
	}
	if a.Kind == Integer && b.Kind == Integer {
		return Type{Kind: Integer, Precision: MaxDigits}, true
	}
	scale := max(a.Scale, b.Scale)
	digits := max(a.WholeDigits(), b.WholeDigits()) + scale
	return Type{Kind: Decimal, Precision: min(digits, MaxDigits), Scale: scale}, digits <= MaxDigits
}
