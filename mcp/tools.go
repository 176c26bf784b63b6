package mcp

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/query"
)

// instructions start with the purpose: some clients show only the first 250 characters.
const instructions = `Candor answers questions about read-only data snapshots, with typed requests and no SQL. Call list_entities, then describe_entity, then query_entity for records or aggregate_entity for counts and totals. The data is a snapshot, never live.
Before you answer, read what each response says about itself, and pass on whatever bears on the question: the date in freshness.snapshotAt; truncated (the items are only some of total); resultsFinal false (the data is incomplete for this question); notices; redactedFields (withheld, not absent); population.restricted (you see only some rows); and _skippedNulls on an item. Null never means zero.`

const (
	envelopeReturns = "`total` (exact), `truncated`, `nextPageToken`, `resultsFinal`, `population`, `freshness`, `coverage` (where each date field's data starts and ends), `redactedFields`, `notices`, "
	pagingCaveat    = "To go on from a `truncated` page, send the same request with pageToken. "
)

func registry() []tool {
	return []tool{{
		name: engine.ListTool, title: "List entities", safety: readOnly,
		summary: "What data is here? Start with this.",
		returns: "`entities`, each with `name`, `description`, `rows`, `fieldCount` and `freshness`; and `restricted`, true if this role hides some entity.",
		caveats: "Each entity is a snapshot as of `snapshotAt`, not live data. `staleness` noLimitSet does not mean fresh: judge by the date. `source` says whether the files it was loaded from have changed since, by size and time alone. " + pagingCaveat,
		example: `{}`,
		input:   object(pageToken),
	}, {
		name: engine.DescribeTool, title: "Describe an entity", safety: readOnly,
		summary: "What does an entity hold, and what may I ask of it? Call this before you filter, to get names, values and date ranges right.",
		returns: "`rows`, `key`, `fields` (each with `type`, `nulls`, `min`, `max`, `distinct` and `topValues`), `relationships`, `operators`, `maxPageSize`, `snapshots`, `freshness`, `redactedFields` and the load's `notices`.",
		caveats: "`topValues` lists every value only of a field that has at most 20. `distinct` is an estimate unless `distinctExact`. A relationship whose `origin` is inferred is a guess from names and values. " +
			"Fields in `redactedFields` exist but can't be used. If `restricted`, all figures are of the rows that this role may see. " + pagingCaveat,
		example: `{"entity":"orders"}`,
		input:   object(entity, described("fields", "Only these fields", names), asOf, pageToken).requiring("entity"),
	}, {
		name: engine.QueryTool, title: "Query records", safety: readOnly,
		summary: "Which records match? To count, sum or average, use aggregate_entity instead.",
		returns: envelopeReturns + "and one page of `items`.",
		caveats: "Never count or add up `items`: they are one page of `total`. " + pagingCaveat +
			"If `total` is 0, `notices` say why. eq and in are exact and case-sensitive; contains, startsWith and endsWith ignore case. ne and the not… operators keep nulls; lt, gt and between drop them. " +
			"A date given for a timestamp means that whole day. Send numbers beyond 15 digits as strings. Any field may be a path over to-one relationships, such as customer.region. " +
			"Steps run in this order: rollups, compute, filter, topPer, orderBy.",
		example: `{"entity":"orders","fields":["orderId","total","customer.region","lines"],"rollups":[{"as":"lines","relationship":"lines","function":"count"}],` +
			`"filter":{"all":[{"field":"status","operator":"eq","value":"Open"},{"field":"total","operator":"gt","value":100}]},"orderBy":[{"field":"total","direction":"desc"}],"pageSize":5}`,
		input: object(entity, described("fields", "Fields, paths or as names. Default: all", names), filter, orderBy, rollups, compute, topPer, timeZone, asOf, pageSize, pageToken, shape).requiring("entity"),
	}, {
		name: engine.AggregateTool, title: "Aggregate records", safety: readOnly,
		summary: "How many, how much, by what? Exact counts, sums, averages, shares and trends over all the matching records.",
		returns: envelopeReturns + "and one page of `items`, one for each group, with its count of `_rows`.",
		caveats: "`total` counts groups, and `matchedRows` records. Before you report a count of 0, read `notices`: a value may be misspelt. A measure passes over nulls and counts them in `_skippedNulls`: say so when you report it. A null result is not 0, and `_nullBecause` gives its reason. " +
			"A time bucket with `_dataThrough`, or in a partialPeriod notice, is unfinished: don't compare it with whole ones. Buckets with no rows are absent unless fillGaps. " + pagingCaveat +
			"Filters and paths are as in query_entity. Steps run in this order: rollups, compute, filter, topPer, groupBy and measures, derive, having, orderBy. " +
			"derive's previous, change and percentChange take [measure, n = 1], and movingAvg [measure, n]; with runningSum, they run along the one group key outside per. " +
			"percentChange is in percent (25 is +25%), shareOfTotal runs from 0 to 1, and rank 1 is the largest: rank with per, then having, gives the top of each group.",
		example: `{"entity":"orders","filter":{"field":"orderedAt","operator":"gte","value":"2025-01-01"},"groupBy":[{"field":"orderedAt","grain":"month","as":"month"}],` +
			`"measures":[{"as":"ordered","function":"sum","field":"total"},{"as":"stars","function":"avg","field":"rating"}],"derive":[{"as":"growth","op":"percentChange","args":["ordered"]}]}`,
		input: object(entity, filter, groupBy, measures, derive, described("having", "Conditions on keys, measures and derived values", conditions), orderBy,
			described("fillGaps", "Add the empty buckets of the one grain or bin", schema{Type: "boolean"}), rollups, compute, topPer, timeZone, asOf, pageSize, pageToken, shape).requiring("entity"),
	}, {
		name: engine.CompareTool, title: "Compare snapshots", safety: readOnly,
		summary: "What changed between two loads of an entity?",
		returns: "exact `counts` of rows `added`, `removed`, `changed` and `unchanged`; `schemaChanges`; `notCompared`; `freshness` of both snapshots, the later first; and one page of `items`, each with `change`, `key`, `before` and `after`.",
		caveats: "It sees only the two snapshots, and nothing that happened between them. A changed item shows only the fields that differ. Fields in `notCompared` may have changed unseen. " +
			"With no key, whole rows are compared: an edit shows as one removed and one added, and `changed` is null. Under a row filter, a row that moved out of scope shows as removed. " + pagingCaveat,
		example: `{"entity":"orders","change":["changed"],"pageSize":5}`,
		input: object(entity, described("from", "Snapshot id or time. Default: the one before to", text), described("to", "Snapshot id or time. Default: the current one", text),
			described("key", "Fields that identify a row in both. Default: the entity's key", names), described("change", "Only these kinds of item", list(choice("added", "removed", "changed"))),
			described("fields", "Compare only these fields", names), pageSize, pageToken).requiring("entity"),
	}, {
		name: engine.CheckSourceTool, title: "Check the source files", safety: liveProbe,
		summary: "Do an entity's source files still equal its snapshot? This reads and hashes them now.",
		returns: "`content` (same, different, missing or notApplicable), `checkedAt`, `notChecked` and `freshness`.",
		caveats: "same means only that the files are unchanged, not that they are an up-to-date export. It reloads nothing: a person does that with candor refresh.",
		example: `{"entity":"orders"}`,
		input:   object(entity).requiring("entity"),
	}}
}

var (
	entity    = plain("entity", text)
	pageToken = described("pageToken", "nextPageToken of the page before", text)
	pageSize  = described("pageSize", "Default 20, at most 500 unless describe_entity says otherwise", schema{Type: "integer"})
	shape     = described("shape", "arrays: columns and rows in place of items", choice(query.Objects, query.Arrays))
	asOf      = described("asOf", "Snapshot id or time, to read an earlier snapshot", text)
	timeZone  = described("timeZone", "IANA name for timestamptz fields. Default UTC", text)
	direction = plain("direction", choice(query.Ascending, query.Descending))
	field, as = plain("field", text), plain("as", text)
	per       = plain("per", names)
	fraction  = plain("fraction", number)
	function  = plain("function", choice(query.Functions()...))
	where     = plain("where", conditions)
	orderBy   = plain("orderBy", list(object(field, direction)))

	// Less nesting is advertised than is accepted, to keep each schema small.
	conditions = list(schema{Type: "object", Description: "As filter"})
	filter     = described("filter", "A condition (field, operator, and value, values or otherField), or all or any of a list of filters", object(
		field, plain("operator", choice(query.OperatorNames(nil, catalog.Kinds()...)...)), plain("value", scalar), described("values", "For in, notIn, between", list(scalar)),
		plain("otherField", text), plain("all", conditions), plain("any", conditions)))

	args    = described("args", `Names and numbers; any other constant as {"value":"x"}`, list(schema{AnyOf: []schema{text, number}}))
	rollups = described("rollups", "Give each row an aggregate of its toMany rows", list(object(as, plain("relationship", text), function, field, fraction, where)))
	compute = described("compute", "Give each row a value. round [x,digits], left [text,n], …Between [from,to]. A function aggregates the rows that share per",
		list(object(as, plain("op", choice(slices.Concat(query.RowOps(), query.Grains(), query.Functions())...)), args, per, where)))
	topPer = described("topPer", "Keep the first n rows of each group", object(per, plain("by", text), direction, plain("n", schema{Type: "integer"}), plain("ties", choice("keep", "drop"))))

	groupBy  = plain("groupBy", list(object(field, as, plain("grain", choice(query.Grains()...)), plain("binWidth", number), plain("edges", list(number)))))
	measures = described("measures", "Default: one count. percentile takes a fraction, 0 to 1", list(object(as, function, field, fraction, where)))
	derive   = described("derive", "Values from measures; per lists group keys", list(object(as, plain("op", choice(slices.Concat(query.GroupOps(), query.RowOps())...)), plain("args", args.schema.undescribed()), per)))
)
