package ir

import "github.com/candor/candor/catalog"

// Value is something that a request can use, with what is known about it.
type Value struct {
	// Name is spelled as the catalog, or the request itself, spells it.
	Name string
	// Label is the name that a notice gives it, which starts with any relationship that a rollup followed.
	Label string
	Expr  Expr
	// Nullable is false only where no row can be null.
	Nullable bool
	// Why, if not nil, gives the reason for a null.
	Why Expr
	// Skipped, if not nil, counts the nulls that an aggregate passed over.
	Skipped Expr
	// Rows returns all the rows in scope that have the value. It is nil for a constant.
	Rows func() Node
	// Profile describes its values on those rows, if they are a stored field's.
	Profile *catalog.Profile
	// Axis is set for a bin, or for a part of the calendar that repeats.
	Axis Axis
	Lineage
}

// Kind returns the kind of the value.
func (v *Value) Kind() catalog.Kind { return v.Expr.Type().Kind }

// MayBeNaN reports whether some row could hold NaN.
func (v *Value) MayBeNaN() bool {
	if constant, ok := v.Expr.(Const); ok {
		return v.Kind() == catalog.Float && constant.Text == "NaN"
	}
	return v.Kind() == catalog.Float && (v.Profile == nil || v.Profile.NaNs > 0) && !BitsOf(v.Expr).Known
}

// Ends yields the least and greatest of the value.
func (v *Value) Ends() Select {
	of := v.Expr.Type()
	return Summary(v.Rows(), Aggregated(Min, of, nil, v.Expr), Aggregated(Max, of, nil, v.Expr))
}

// Axis is a scale of values that come in steps, so that some can be missing.
type Axis interface {
	// Steps counts from the first bucket to another, and is null for one that is off the axis.
	Steps(first, bucket Expr) Expr
	// Advance returns the bucket that is n steps after the first.
	Advance(first, n Expr) Expr
}

// Names lists the names of some values.
func Names(values []*Value) []string {
	var names []string
	for _, v := range values {
		names = append(names, v.Name)
	}
	return names
}

// Exprs lists the expressions of some values.
func Exprs(values []*Value) []Expr {
	var exprs []Expr
	for _, v := range values {
		exprs = append(exprs, v.Expr)
	}
	return exprs
}

// Identities lists the keys that stand for some values.
func Identities(values []*Value) []*Key {
	var keys []*Key
	for _, v := range values {
		keys = append(keys, v.Identity)
	}
	return keys
}
