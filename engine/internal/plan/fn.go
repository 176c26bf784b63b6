package plan

// Fn names a function. Each has one spelling in package sqlgen.
type Fn int

// Logic and comparison. As in SQL, comparing with null gives null; NaN equals
// itself and is above every number.
const (
	And Fn = iota
	Or
	Not
	NotTrue
	Case
	Coalesce
	IsNull
	NotNull
	Equal
	// Same is Equal, with two nulls equal.
	Same
	Less
	AtMost
	Greater
	AtLeast
	In
	NotNaN
	Finite

	// Cast converts to the call's type or fails; TryCast gives null instead.
	Cast
	TryCast

	// Text. Wildcard takes a pattern with only %, and Matches a regular expression.
	Lower
	Left
	Length
	Contains
	StartsWith
	EndsWith
	Wildcard
	Matches
	Similarity
	// TrimZeros takes the final zeros off the fraction of text that is a number.
	TrimZeros

	// Arithmetic, in the call's type.
	Add
	Subtract
	Multiply
	Divide
	Quotient
	Remainder
	Abs
	Floor
	Round
	Greatest
	// Pick takes a position from 0, then the values to pick from.
	Pick
	// Series repeats a row for each integer from one to another. Fail stops the statement.
	Series
	Fail

	// Time. WallTime takes an instant and a zone, and Instant a wall time and a
	// zone. Truncate and DatePart take a unit first. Micros and Nanos count from 1970.
	WallTime
	Instant
	Truncate
	DatePart
	Micros
	Nanos
	FromMicros
	DaysBetween
	AddDays
	AddMonths

	// Aggregates.
	CountRows
	Count
	CountDistinct
	Sum
	Avg
	Min
	Max
	Percentile
	StdDev

	// Window functions.
	Rank
	RowNumber
	First
	Lag
	Lead
)
