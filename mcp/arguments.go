package mcp

import "github.com/candor/candor/engine/query"

// The tools' arguments. Less is advertised than is accepted, to keep each schema
// small: the structured forms that a formula stands in for are left out.
var (
	entity    = plain("entity", text)
	pageToken = described("pageToken", "nextPageToken of the page before", text)
	pageSize  = described("pageSize", "Default 20, at most 500 unless describe_entity says otherwise", integer)
	shape     = described("shape", "arrays: columns and rows in place of items", choice(query.Objects, query.Arrays))
	asOf      = described("asOf", "Snapshot id or time, to read an earlier snapshot", text)
	timeZone  = described("timeZone", "IANA name for timestamptz fields. Default: as configured, else UTC", text)
	calendar  = described("calendar", "For startOf, in place of what is configured: the day that a week starts, as sunday, and the month, 1 to 12, that a fiscalYear does. applied says what was used",
		object(weekStart, fiscalYearStart))
	direction = plain("direction", choice(query.Ascending, query.Descending))
	orderBy   = described("orderBy", "Fields or as names. Nulls come last", list(object(plain("field", text), direction)))
	fields    = described("fields", "Fields, paths or as names. Default: all", names)

	weekStart, fiscalYearStart = plain("weekStart", text), plain("fiscalYearStart", integer)

	formula, as = plain("formula", text), plain("as", text)
	named       = list(object(formula, as))

	filter  = described("filter", "The rows to keep: status in ('Open', 'Held') and customer.region != 'EU' and [Due Date] is not null", object(formula))
	rollups = described("rollups", "Give each row an aggregate of its toMany rows: count(), sum(total where paid)", list(object(formula, as, plain("relationship", text))))
	compute = described("compute", "Give each row a value, which later steps use by its as: if(total > 100, 'large', 'small')", named)
	topPer  = described("topPer", "Keep the first n rows of each group",
		object(plain("per", names), plain("by", text), direction, plain("n", integer), plain("ties", choice("keep", "drop"))))

	groupBy = described("groupBy", "Keys: status, startOf(d, 'month') (year to minute, fiscalYear, fiscalQuarter), month(d) (1 to 12), bin(total, 50). edges cuts a number into uneven bands",
		list(object(formula, as, plain("edges", list(number)),
			described("top", "Keep the n values with the largest measure by, and gather the rest", object(plain("n", integer), plain("by", text))),
			described("from", "With to: the range for fillGaps", text), plain("to", text))))
	measures = described("measures", "Aggregates of each group's rows: sum(total), percentile(days, 0.95). Default: count(), named count", named)
	derive   = described("derive", "Values from keys and measures: shareOfTotal(revenue), movingAvg(revenue, 3 per region)", named)
	having   = described("having", "The groups to keep, by the names of keys, measures and derived values", list(object(formula)))
	fillGaps = described("fillGaps", "Add the empty buckets of the one startOf or bin key, which are otherwise absent", flag)

	totals    = described("totals", "Add each measure over all the rows", flag)
	subtotals = described("subtotals", "Add an item after each run of leading keys, and one for the whole", flag)
	pivot     = described("pivot", "A key whose values become columns", text)

	with = described("with", "Named results, for entity, a join's to, or x in name.field. An entry is as plus a request of either tool, with limit in place of pageSize; "+
		"or as, union (names to stack by field name) and label (a field for the source). It keeps the relationships whose keys it keeps",
		list(object(as, entity, plain("union", names), plain("limit", integer))))
	joins = described("joins", "Relationships for this request. A join drops and adds no row: read as.field if a row has one partner, else use it in rollups or expand",
		list(object(as, plain("to", text), described("keys", "{own field or formula: their field}", pairs),
			described("on", "A condition, with their fields as as.field", text), described("latest", "{own: theirs}: the partner in force, with the greatest theirs <= own", pairs))))
	expand = described("expand", "A row for each partner of a relationship or join (then read as.field), or each element of a json list or split(t, ',')",
		list(object(plain("over", text), as, described("index", "Names a counter", text), plain("keepEmpty", flag),
			described("repeat", "Follow a self-relationship to any depth; index is the depth", flag))))
	unpivot = described("unpivot", "Turn fields, or all but except, into rows of name and value",
		object(plain("fields", names), plain("except", names), plain("name", text), plain("value", text)))
)

// asInQuery leaves an argument for query_entity to describe, which keeps the larger schema within its limit.
func asInQuery(p property) property { return described(p.name, "As in query_entity", p.schema) }
