package query

import (
	"reflect"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/jsontree"
)

// MaxFilledGroups bounds a result whose gaps are filled.
const MaxFilledGroups = 100_000

// Groups asks how many, how much, by what. Its parts apply in this order.
type Groups struct {
	Selection
	GroupBy []Group `json:"groupBy,omitzero"`
	// Measures defaults to one count.
	Measures []Measure `json:"measures,omitempty"`
	FillGaps bool      `json:"fillGaps,omitempty"`
	Derive   []Derive  `json:"derive,omitempty"`
	// Pivot names a key whose values become columns. Derive goes on after it from the first entry that names one.
	Pivot  string   `json:"pivot,omitempty"`
	Having []Filter `json:"having,omitempty"`
	// Totals adds each measure over all the matching rows. Subtotals also adds an item after each run of leading keys.
	Totals    bool `json:"totals,omitempty"`
	Subtotals bool `json:"subtotals,omitempty"`
	Paging
}

// Group is one key of each group: a field's value, or its time bucket or bin.
type Group struct {
	Field string `json:"field,omitempty"`
	// Formula may stand in place of Field.
	Formula  string    `json:"formula,omitempty"`
	As       string    `json:"as,omitempty"`
	Grain    Op        `json:"grain,omitempty"`
	BinWidth Literal   `json:"binWidth,omitzero"`
	Edges    []Literal `json:"edges,omitempty"`
	// From and To set the range that FillGaps fills.
	From Literal `json:"from,omitzero"`
	To   Literal `json:"to,omitzero"`
	Top  Top     `json:"top,omitzero"`
}

// Measure is an aggregate of the rows for which all of Where holds.
type Measure struct {
	As string `json:"as,omitempty"`
	// Formula may stand in place of all that follows.
	Formula  string   `json:"formula,omitempty"`
	Function Op       `json:"function,omitempty"`
	Field    string   `json:"field,omitempty"`
	Fraction Literal  `json:"fraction,omitzero"`
	Where    []Filter `json:"where,omitempty"`
}

// Rollup gives each row a measure of its related rows.
type Rollup struct {
	// Relationship is any to-one steps, then one to-many, joined by dots.
	Relationship string `json:"relationship"`
	Measure
}

// Derive gives each group a value worked out from others.
type Derive struct {
	As string `json:"as"`
	// Formula may stand in place of all that follows.
	Formula string   `json:"formula,omitempty"`
	Op      Op       `json:"op,omitempty"`
	Args    []Arg    `json:"args,omitempty"`
	Per     []string `json:"per,omitempty"`
}

// Compute gives each row a value worked out from its own, or from those of the
// rows that share its Per values.
type Compute struct {
	Derive
	Fraction Literal  `json:"fraction,omitzero"`
	Where    []Filter `json:"where,omitempty"`
}

// TopPer keeps the first N rows of each group.
type TopPer struct {
	Per       []string  `json:"per,omitempty"`
	By        string    `json:"by,omitempty"`
	Direction Direction `json:"direction,omitempty"`
	N         int       `json:"n,omitempty"`
	// Ties is keep, the default, or drop.
	Ties string `json:"ties,omitempty"`
}

// Arg is the name of a value, or else a constant.
type Arg struct {
	Name  string
	Value Literal
}

// MarshalJSON writes a name as a string, and a constant that is not a number as {value}.
func (a Arg) MarshalJSON() ([]byte, error) {
	if a.Name != "" {
		return catalog.AppendString(nil, a.Name), nil
	}
	text, err := a.Value.MarshalJSON()
	if a.Value.IsNumber() {
		return text, err
	}
	return []byte(`{"value":` + string(text) + "}"), err
}

func (a *Arg) decode(node jsontree.Node, path string) error {
	if node.Form == jsontree.String && !strings.HasPrefix(node.Text, `{"`) && !strings.HasPrefix(node.Text, `{ "`) {
		a.Name = node.Text
		return nil
	}
	if node.Form < jsontree.String {
		return a.Value.decode(node, path)
	}
	var constant struct {
		Value Literal `json:"value"`
	}
	err := decode(node, reflect.ValueOf(&constant).Elem(), path)
	a.Value = constant.Value
	return err
}

// Words is a list of which one may be sent alone.
type Words []string

func (w *Words) decode(node jsontree.Node, path string) error {
	if node.Form == jsontree.String && node.Text != "" && node.Text[0] != '[' {
		*w = Words{node.Text}
		return nil
	}
	return decode(node, reflect.ValueOf((*[]string)(w)).Elem(), path)
}
