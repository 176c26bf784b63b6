package ir

// Fn names one of DuckDB's operations. Package sqlgen has a spelling for those
// below that need one. Any other is a function that is called by this name, so it
// is always a constant of the program, and never made from a request.
type Fn string

// Logic and comparison. As in SQL, comparing with null gives null; NaN equals
// itself and is above every number.
const (
	And     Fn = "and"
	Or      Fn = "or"
	Not     Fn = "not"
	NotTrue Fn = "not_true"
	Case    Fn = "case"
	// When is its second argument where its first is true, else null, and casts nothing.
	When     Fn = "when"
	Coalesce Fn = "coalesce"
	IsNull   Fn = "is_null"
	NotNull  Fn = "not_null"
	Equal    Fn = "equal"
	// Same is Equal, with two nulls equal.
	Same    Fn = "same"
	Less    Fn = "less"
	AtMost  Fn = "at_most"
	Greater Fn = "greater"
	AtLeast Fn = "at_least"
	Between Fn = "between"
	In      Fn = "in"
	NotNaN  Fn = "not_nan"
	Finite  Fn = "isfinite"
)

// Cast converts to the call's type or fails, and TryCast gives null instead.
const (
	Cast    Fn = "cast"
	TryCast Fn = "try_cast"
	// Int32 narrows an argument for a function that takes no wider one.
	Int32 Fn = "int32"
)

// Text.
const (
	Lower      Fn = "lower"
	Upper      Fn = "upper"
	Replace    Fn = "replace"
	Length     Fn = "length"
	Contains   Fn = "contains"
	StartsWith Fn = "starts_with"
	EndsWith   Fn = "ends_with"
	// Wildcard takes a pattern with only %, and Matches a regular expression.
	Wildcard   Fn = "like"
	Matches    Fn = "regexp_full_match"
	Similarity Fn = "jaro_winkler_similarity"
	// TrimZeros takes the final zeros off the fraction of text that is a number.
	TrimZeros Fn = "trim_zeros"
	// Append joins two texts, and is null if either is.
	Append Fn = "append"
	// NumbersIn lists the elements of a json list as floats, with null for each that is no number.
	NumbersIn Fn = "numbers_in"
)

// Arithmetic, in the call's type.
const (
	Add       Fn = "add"
	Subtract  Fn = "subtract"
	Multiply  Fn = "multiply"
	Divide    Fn = "divide"
	Quotient  Fn = "quotient"
	Remainder Fn = "remainder"
	Abs       Fn = "abs"
	Floor     Fn = "floor"
	Round     Fn = "round"
	Greatest  Fn = "greatest"
	// Pick takes a position from 0, then the values to pick from.
	Pick Fn = "pick"
	// Series repeats a row for each integer from one to another.
	Series Fn = "series"
	// Unnest repeats a row for each element of a list. Several in one [Project] go side by side.
	Unnest Fn = "unnest"
	// List makes a list of its arguments, and TextList one of the strings in some JSON.
	List     Fn = "list_value"
	TextList Fn = "text_list"
	// Fail stops the statement.
	Fail Fn = "error"
)

// Time.
const (
	// WallTime takes an instant and a zone, and Instant a wall time and a zone.
	WallTime Fn = "wall_time"
	Instant  Fn = "instant"
	// InstantOf reads text that has an offset.
	InstantOf Fn = "instant_of"
	// Truncate and DatePart take a unit first.
	Truncate Fn = "truncate"
	DatePart Fn = "date_part"
	// Micros and Nanos count from 1970.
	Micros      Fn = "epoch_us"
	Nanos       Fn = "epoch_ns"
	FromMicros  Fn = "make_timestamp"
	DaysBetween Fn = "days_between"
	AddDays     Fn = "add_days"
	AddMonths   Fn = "add_months"
)

// Aggregates.
const (
	CountRows     Fn = "count_rows"
	Count         Fn = "count"
	CountDistinct Fn = "count_distinct"
	// NthLeast and NthGreatest take a value and n. They are null if there are fewer values.
	NthLeast    Fn = "nth_least"
	NthGreatest Fn = "nth_greatest"
	Sum         Fn = "sum"
	Avg         Fn = "avg"
	Min         Fn = "min"
	Max         Fn = "max"
	Percentile  Fn = "quantile_cont"
	// AnyValue is the first that is not null.
	AnyValue Fn = "any_value"
)

// Window functions.
const (
	Rank      Fn = "rank"
	RowNumber Fn = "row_number"
	First     Fn = "first_value"
	Lag       Fn = "lag"
	Lead      Fn = "lead"
	// LagPresent and LeadPresent step over nulls.
	LagPresent  Fn = "lag_present"
	LeadPresent Fn = "lead_present"
)
