package query

// Op names a function, a grain, or an operation of compute or derive.
type Op string

// Functions lists the aggregates.
func Functions() []Op {
	return []Op{"count", "countDistinct", "sum", "avg", "min", "max", "median", "percentile", "stddev"}
}

// Grains lists the ways to bucket a time. The last three give a number.
func Grains() []Op {
	return []Op{"year", "quarter", "month", "week", "day", "hour", "minute", "fiscalYear", "fiscalQuarter", "monthOfYear", "dayOfWeek", "hourOfDay"}
}

// RowOps lists the operations on one row's values.
func RowOps() []Op {
	return []Op{"add", "subtract", "multiply", "divide", "abs", "round", "coalesce", "daysBetween", "secondsBetween", "left", "length", "lower"}
}

// GroupOps lists the operations of derive that look at other groups.
func GroupOps() []Op {
	return []Op{"shareOfTotal", "rank", "rankAsc", "runningSum", "movingAvg", "previous", "change", "percentChange"}
}
