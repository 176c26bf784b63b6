package query

import (
	"slices"

	"github.com/candor/candor/catalog"
)

// Operator names the test that a condition makes.
type Operator string

// The operators.
const (
	Eq          Operator = "eq"
	Ne          Operator = "ne"
	Lt          Operator = "lt"
	Lte         Operator = "lte"
	Gt          Operator = "gt"
	Gte         Operator = "gte"
	In          Operator = "in"
	NotIn       Operator = "notIn"
	Between     Operator = "between"
	Contains    Operator = "contains"
	NotContains Operator = "notContains"
	StartsWith  Operator = "startsWith"
	EndsWith    Operator = "endsWith"
	Like        Operator = "like"
	NotLike     Operator = "notLike"
	IsNull      Operator = "isNull"
	IsNotNull   Operator = "isNotNull"
)

// Operand is what an operator takes besides its field.
type Operand int

// The operands.
const (
	NoOperand    Operand = iota
	OneValue             // value
	ValueOrField         // value or otherField
	ValueList            // values, at least one
	ValuePair            // values, exactly two
)

// OperatorSpec is a row of the one operator table, which drives validation,
// describe, the tool schemas and the test generators.
type OperatorSpec struct {
	Name    Operator
	Operand Operand
	// Applies reports whether the operator can test a field of that kind.
	Applies func(catalog.Kind) bool
	// Negates names the operator whose exact complement this is: it keeps every
	// row that the other drops, nulls included.
	Negates Operator
}

// Operators returns the operator table.
func Operators() []OperatorSpec {
	var (
		all       = func(catalog.Kind) bool { return true }
		equatable = func(k catalog.Kind) bool { return k != catalog.JSON }
		ordered   = catalog.Kind.Ordered
		text      = func(k catalog.Kind) bool { return k == catalog.String }
	)
	return []OperatorSpec{
		{Eq, ValueOrField, equatable, ""},
		{Ne, ValueOrField, equatable, Eq},
		{Lt, ValueOrField, ordered, ""},
		{Lte, ValueOrField, ordered, ""},
		{Gt, ValueOrField, ordered, ""},
		{Gte, ValueOrField, ordered, ""},
		{In, ValueList, equatable, ""},
		{NotIn, ValueList, equatable, In},
		{Between, ValuePair, ordered, ""},
		{Contains, OneValue, text, ""},
		{NotContains, OneValue, text, Contains},
		{StartsWith, OneValue, text, ""},
		{EndsWith, OneValue, text, ""},
		{Like, OneValue, text, ""},
		{NotLike, OneValue, text, Like},
		{IsNull, NoOperand, all, ""},
		{IsNotNull, NoOperand, all, IsNull},
	}
}

// Spec returns the operator's row of the table.
func (o Operator) Spec() (OperatorSpec, bool) {
	table := Operators()
	if i := slices.IndexFunc(table, func(s OperatorSpec) bool { return s.Name == o }); i >= 0 {
		return table[i], true
	}
	return OperatorSpec{}, false
}

// OperatorNames lists the operators that apply to any of the kinds and are among
// permitted. A nil permitted means all.
func OperatorNames(permitted []string, kinds ...catalog.Kind) []string {
	names := []string{}
	for _, spec := range Operators() {
		if slices.ContainsFunc(kinds, spec.Applies) && (permitted == nil || slices.Contains(permitted, string(spec.Name))) {
			names = append(names, string(spec.Name))
		}
	}
	return names
}
