package mcp

import "github.com/candor/candor/engine/query"

// The tools' arguments. Less is advertised than is accepted, to keep each schema
// small: the structured forms that a formula stands in for are left out.
var (
	entity    = plain("entity", text)
	pageToken = described("pageToken", "nextPageToken of the page before", text)
	pageSize  = described("pageSize", "Default 20, at most 500 unless describe_entity says otherwise", schema{Type: "integer"})
	shape     = described("shape", "arrays: columns and rows in place of items", choice(query.Objects, query.Arrays))
	asOf      = described("asOf", "Snapshot id or time, to read an earlier snapshot", text)
	timeZone  = described("timeZone", "IANA name for timestamptz fields. Default UTC", text)
	direction = plain("direction", choice(query.Ascending, query.Descending))
	orderBy   = described("orderBy", "Fields or as names. Nulls come last", list(object(plain("field", text), direction)))
	fields    = described("fields", "Fields, paths or as names. Default: all", names)

	formula, as = plain("formula", text), plain("as", text)
	named       = list(object(formula, as))

	filter  = described("filter", "The rows to keep: status in ('Open', 'Held') and customer.region != 'EU' and [Due Date] is not null", object(formula))
	rollups = described("rollups", "Give each row an aggregate of its toMany rows: count(), sum(total where paid)", list(object(formula, as, plain("relationship", text))))
	compute = described("compute", "Give each row a value, which later steps use by its as: if(total > 100, 'large', 'small')", named)
	topPer  = described("topPer", "Keep the first n rows of each group",
		object(plain("per", names), plain("by", text), direction, plain("n", schema{Type: "integer"}), plain("ties", choice("keep", "drop"))))

	groupBy = described("groupBy", "Keys: status, startOf(d, 'month') (year to minute), month(d) (1 to 12), bin(total, 50). edges cuts a number into uneven bands",
		list(object(formula, as, plain("edges", list(number)))))
	measures = described("measures", "Aggregates of each group's rows: sum(total), percentile(days, 0.95). Default: count(), named count", named)
	derive   = described("derive", "Values from keys and measures: shareOfTotal(revenue), movingAvg(revenue, 3 per region)", named)
	having   = described("having", "The groups to keep, by the names of keys, measures and derived values", list(object(formula)))
	fillGaps = described("fillGaps", "Add the empty buckets of the one startOf or bin key, which are otherwise absent", schema{Type: "boolean"})
)
