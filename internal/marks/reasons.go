package marks

import (
	"cmp"

	"github.com/candor/candor/engine/result"
)

var reasons = map[result.Reason]string{
	result.NoRows: "no rows", result.AllNull: "all null", result.TooFewValues: "too few values", result.DivisionByZero: "division by zero",
	result.NoPrevious: "nothing before", result.NullInput: "null input", result.NoPartner: "no partner", result.NoNext: "nothing after",
	result.OutOfDomain: "no such value", result.NotConvertible: "not convertible", result.NoBranch: "the formula chose null",
	result.NotCounted: "not counted", result.NotMatched: "no match", result.TooLong: "too long", result.NotInSource: "not in its source",
	result.NoElement: "empty list", result.Subtotal: "rolled up in a subtotal", result.Other: "the rest of a top",
	result.PreviousFilteredOut: "the filter removed what came before; move its bound to --having",
}

// Because words the reason for a null.
func Because(reason result.Reason) string { return cmp.Or(reasons[reason], string(reason)) }
