package query

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/jsontree"
)

// Filter is exactly one of: a Formula, a condition on Field, All of some filters, or Any of them.
type Filter struct {
	Formula string `json:"formula,omitempty"`

	Field      string    `json:"field,omitempty"`
	Operator   Operator  `json:"operator,omitempty"`
	Value      Literal   `json:"value,omitzero"`
	Values     []Literal `json:"values,omitempty"`
	OtherField string    `json:"otherField,omitempty"`

	All []Filter `json:"all,omitempty"`
	Any []Filter `json:"any,omitempty"`
}

// IsCondition reports whether any part of a condition is given.
func (f Filter) IsCondition() bool {
	return f.Field != "" || f.Operator != "" || f.Value.Text() != "" || len(f.Values) > 0 || f.OtherField != ""
}

// IsZero reports whether the filter says nothing, and so is absent.
func (f Filter) IsZero() bool {
	says := func(inner Filter) bool { return !inner.IsZero() }
	return f.Formula == "" && !f.IsCondition() && !slices.ContainsFunc(f.All, says) && !slices.ContainsFunc(f.Any, says)
}

// Literal is a JSON scalar as it was sent. Only a field's type says what it
// means, so a number keeps every digit. The zero Literal is null.
type Literal struct {
	form jsontree.Form
	text string
}

// Text returns a string literal. Any value may be sent as one.
func Text(text string) Literal { return Literal{jsontree.String, text} }

// Text returns the literal without any quotes.
func (l Literal) Text() string { return l.text }

// IsNull reports whether the literal is null or was not given.
func (l Literal) IsNull() bool { return l.form == jsontree.Null }

// IsNumber reports whether the literal was sent as a bare number.
func (l Literal) IsNumber() bool { return l.form == jsontree.Number }

// IsBoolean reports whether the literal was sent as a bare true or false.
func (l Literal) IsBoolean() bool { return l.form == jsontree.Boolean }

// MarshalJSON writes the literal as it was sent.
func (l Literal) MarshalJSON() ([]byte, error) {
	return jsontree.Node{Form: l.form, Text: l.text}.Append(nil), nil
}

func (l *Literal) decode(node jsontree.Node, path string) error {
	switch {
	case node.Form < jsontree.List:
		*l = Literal{node.Form, node.Text}
	case !node.Blank():
		return catalog.Errorf(catalog.InvalidValue, "Expected one string, number or boolean, not %s", node.Form).
			Fix("several values go in values, with in, notIn or between").At(path)
	}
	return nil
}
