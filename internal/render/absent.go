package render

import (
	"encoding/json"
	"regexp"
	"slices"

	"github.com/candor/candor/engine/result"
)

// What stands for a key that a row does not have. Text that reads the same is quoted.
const (
	// All is a key that a subtotal rolls up.
	All = "(all)"
	// Others is the rest of a top, where its count of values has no place.
	Others = "(others)"
)

var standIn = regexp.MustCompile(`^\((all|([\d,]+ )?others?)\)$`)

// Cell shows one of a row's values, so that a subtotal and the rest of a top can't pass for a null key.
func Cell(p *result.Page, row result.Row, column int) string {
	if !slices.Contains(row.Absent, column) {
		return Text(row.Values[column])
	}
	var rolledUp []string
	_ = json.Unmarshal([]byte(Note(p, row, result.SubtotalNote).Text), &rolledUp) // a row that is no subtotal has none
	if slices.Contains(rolledUp, p.Columns[column].Name) {
		return All
	}
	return "(" + Count(number(Note(p, row, result.OtherNote)), "other") + ")"
}
