package mcp

import (
	"github.com/candor/candor/engine"
	"github.com/candor/candor/internal/chart"
)

// instructions start with the purpose: some clients show only the first 250 characters.
const instructions = `Candor answers questions about read-only data snapshots, with typed requests and no SQL. Call list_entities, then describe_entity, then query_entity for records or aggregate_entity for counts and totals. The data is a snapshot, never live.
search_data finds where a name or a value is, and how it is spelled. chart_entity draws an answer.
Before you answer, read what each response says about itself, and pass on whatever bears on the question: the date in freshness.snapshotAt; truncated (the items are only some of total); resultsFinal false (the data is incomplete for this question); notices (one about the data, such as total rows or repeats, has a fix: ask again with it); definitions and fieldNotes (what the figures mean); redactedFields (withheld, not absent); population.restricted (you see only some rows); and _skippedNulls on an item. Null never means zero.`

const (
	envelopeReturns = "`total` (exact), `truncated`, `tiedWithNext` (the sort ties across the page's end), `resultsFinal`, `population`, `freshness`, `coverage` (each date's range), `redactedFields`, `notices`, "
	pagingCaveat    = "To go on from a `truncated` page, send the same request with pageToken. "

	// These teach the grammar. The functions are left to describe_entity, which lists them from their table.
	rowFormulas = "A formula is like an SQL expression: field, customer.region (a toOne path), [Odd Name], 'text', + - * / ||, = != < <= > >=, " +
		"in (…), between, like, is null, and, or, not, if(c, a, else), case, and describe_entity's functions. " +
		"= and like match case; contains(t, 'x') ignores it. A null fails =, < and >, and so passes != and not. || is null if a part is; concat skips nulls. 7 / 2 is 3.5. '2025-03' or a date means that whole period. " +
		"Clauses go inside a call, in the order where, per, by: total / sum(total per region), previous(total per customerId by orderedAt), rank(by total desc, id). " +
		"In compute and filter these cover all rows, before the filter."
	groupFormulas = "Formulas are as in query_entity; describe_entity lists the functions. Clauses go inside a call, in the order where, per, by. " +
		"A measure covers its group's rows: sum(price * qty) / countDistinct(orderId), count(where late), first(status by changedAt desc). " +
		"derive and having see the groups as rows, by their names: revenue / sum(revenue per region), runningSum(revenue), rank(per region by revenue desc). " +
		"Without by, a window runs along the one key outside per. rank(x) puts the largest first. percentChange 25 is +25%; shareOfTotal is 0 to 1."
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
		returns: "`rows`, `key`, `fields` (each with `type`, `nulls`, `min`, `max`, `distinct` and `topValues`), `relationships`, `operators`, `maxPageSize`, `snapshots`, `freshness`, `redactedFields`, the load's `notices`, `findings`, and the `functions` that formulas can call.",
		caveats: "`findings` are traps in the data, such as total rows, repeats, spellings, placeholders and mixed units: plan your question around them. `topValues` lists every value only of a field that has at most 20. `distinct` is an estimate unless `distinctExact`. A relationship whose `origin` is inferred is a guess from names and values. " +
			"Fields in `redactedFields` exist but can't be used. If `restricted`, all figures are of the rows that this role may see. " +
			"`operators` names the comparisons allowed: eq is = in a formula, gt is >, and so on. `functions` is on the first page, if there is room. " + pagingCaveat,
		example: `{"entity":"orders"}`,
		input:   object(entity, described("fields", "Only these fields", names), asOf, pageToken).requiring("entity"),
	}, {
		name: engine.QueryTool, title: "Query records", safety: readOnly,
		summary: "Which records match? To count, sum or average, use aggregate_entity instead.",
		returns: envelopeReturns + "and one page of `items`.",
		caveats: "Never count or add up `items`: they are one page of `total`. If that is 0, `notices` say why. " + pagingCaveat +
			"Steps run in this order: with, joins, unpivot, expand, rollups, compute, filter, topPer, orderBy. `droppedRows` counts those that expand found nothing for, before the filter. " + rowFormulas +
			" For distinct values, group by them with aggregate_entity.",
		example: `{"entity":"orders","fields":["orderId","total","customer.region","units"],"rollups":[{"as":"units","relationship":"lines","formula":"sum(quantity)"}],` +
			`"filter":{"formula":"status = 'Open' and total > 100"},"orderBy":[{"field":"total","direction":"desc"}]}`,
		staged: `{"with":[{"as":"usual","entity":"orders","groupBy":[{"formula":"status"}],"measures":[{"as":"mid","formula":"median(total)"}]}],` +
			`"entity":"orders","joins":[{"as":"u","to":"usual","keys":{"status":"status"}}],"filter":{"formula":"total > 3 * u.mid"}}`,
		input: object(entity, fields, filter, orderBy, rollups, compute, topPer, with, joins, expand, unpivot, timeZone, calendar, asOf, pageSize, pageToken, shape).requiring("entity"),
	}, {
		name: engine.AggregateTool, title: "Aggregate records", safety: readOnly,
		summary: "How many, how much, by what? Exact counts, sums, averages, shares and trends over all the matching records.",
		returns: envelopeReturns + "and one page of `items`, one for each group, with its count of `_rows`.",
		caveats: "`total` counts groups, and `matchedRows` records. Before you report a 0, read `notices`: a value may be misspelt. " +
			"Report any `_skippedNulls`. Null is not 0: see `_nullBecause` (for previousFilteredOut, move the date's bound to having). A bucket with `_dataFrom` or `_dataThrough` is incomplete: don't compare it with whole ones. " +
			"An item with `_subtotal` or `_other` sums up several groups. " + pagingCaveat +
			"Steps run in this order: those of query_entity, groupBy and measures, derive, pivot, having, orderBy. " + groupFormulas,
		example: `{"entity":"orders","filter":{"formula":"orderedAt >= '2025-01-01'"},"groupBy":[{"as":"month","formula":"startOf(orderedAt, 'month')"}],` +
			`"measures":[{"as":"stars","formula":"avg(rating)"}],"derive":[{"as":"gain","formula":"change(stars)"}]}`,
		staged: `{"with":[{"as":"spend","entity":"orders","groupBy":[{"formula":"customerId"}],"measures":[{"as":"spent","formula":"sum(total)"}]}],` +
			`"entity":"spend","groupBy":[{"formula":"customer.region"}],"measures":[{"formula":"median(spent)"}]}`,
		input: object(entity, filter, groupBy, measures, derive, having, orderBy, fillGaps, totals, subtotals, pivot,
			rollups, compute, asInQuery(topPer), with, asInQuery(joins), asInQuery(expand), asInQuery(unpivot),
			asInQuery(timeZone), asInQuery(calendar), asInQuery(asOf), pageSize, pageToken, asInQuery(shape)).requiring("entity"),
	}, {
		name: engine.CompareTool, title: "Compare snapshots", safety: readOnly,
		summary: "What changed between two loads of an entity?",
		returns: "exact `counts` of rows `added`, `removed`, `changed` and `unchanged`; `schemaChanges`; `notCompared`; `freshness` of both snapshots, the later first; and one page of `items`, each with `change`, `key`, `before` and `after`.",
		caveats: "It sees only the two snapshots, and nothing that happened between them. A changed item shows only the fields that differ. Fields in `notCompared` may have changed unseen. " +
			"With no key, whole rows are compared: an edit shows as one removed and one added, and `changed` is null. Under a row filter, a row that moved out of scope shows as removed. " + pagingCaveat,
		example: `{"entity":"orders","change":["changed"],"pageSize":5}`,
		input: object(entity, described("from", "Snapshot id or time. Default: the one before to", text), described("to", "Snapshot id or time. Default: the current one", text),
			described("key", "Fields that identify a row in both. Default: the entity's key", names), described("change", "Only these kinds of item", list(choice("added", "removed", "changed"))),
			described("fields", "Compare only these fields", names),
			described("filter", "Keeps a row if it passes before or after", object(formula)),
			described("calendar", "For from, to and filter, as in query_entity", object(weekStart, fiscalYearStart, plain("timeZone", text))), pageSize, pageToken).requiring("entity"),
	}, {
		name: engine.SearchTool, title: "Search names and values", safety: readOnly,
		summary: "Where is this? Finds the entity, field, filter, measure, view or text value that a word means, ignoring case and accents and forgiving a typo. Use it to get a value's spelling before you filter.",
		returns: "`total` (exact, of what was searched), `truncated`, `resultsFinal`, `restricted`, `searched`, `freshness`, `notices`, and one page of `matches`, best first. " +
			"Each has `kind`, `entity`, `field` and `match` (exact, word, part or typo); a value also has its exact spelling in `value`, and the `rows` that hold it.",
		caveats: "Before you say that something is absent, read `searched`: `notCovered` names the fields whose values were not searched, and the `reason`. " +
			"Numbers, dates and json never are: filter for those. If time ran out, give entity. Every word must match in one name or value, so send a name and not a question. " +
			"A typo match may be another thing: say so if you use it. One thing may have several spellings: filter for them all. " + pagingCaveat,
		example: `{"text":"canceled"}`,
		input: object(described("text", "A name, a value, or a few words of one", text), described("entity", "Look only in this one. Default: all", text),
			pageSize, pageToken).requiring("text"),
	}, {
		name: chartTool, title: "Chart an answer", safety: readOnly, app: appURI,
		summary: "What does it look like? Draws the answer to a request of aggregate_entity or query_entity, for the user to see.",
		returns: "a PNG, and as text `total`, `truncated`, `resultsFinal`, `population`, `freshness`, `coverage`, `notices` and `chart`, whose `caveats` say what the picture leaves out or marks.",
		caveats: "It returns no items: for figures to quote, send the same request to its own tool, and never read them off the picture. Pass on `notices` and `caveats`. " +
			"It draws every measure, and gathers the smaller series if there are too many. pageSize, if given, limits what is drawn. " +
			"A client with MCP Apps also shows the user the chart, its table and its caveats.",
		example: `{"request":{"entity":"orders","groupBy":[{"as":"month","formula":"startOf(orderedAt, 'month')"},{"formula":"customer.region"}],` +
			`"measures":[{"as":"revenue","formula":"sum(total)"}]},"title":"Revenue by region"}`,
		input: object(described("request", "The arguments of aggregate_entity or query_entity, without pageToken", object(entity, fields, filter, groupBy, measures, orderBy, pageSize).requiring("entity")),
			described("kind", "Default: chosen from the result's columns", choice(chart.Kinds()...)),
			described("x", "The column along the axis", text), described("y", "The columns to draw. Default: every measure", names),
			described("series", "The column whose values get a colour each", text), plain("title", text)).requiring("request"),
	}, {
		name: engine.CheckSourceTool, title: "Check the source files", safety: liveProbe,
		summary: "Do an entity's source files still equal its snapshot? This reads and hashes them now.",
		returns: "`content` (same, different, missing or notApplicable), `checkedAt`, `notChecked` and `freshness`.",
		caveats: "same means only that the files are unchanged, not that they are an up-to-date export. It reloads nothing: a person does that with candor refresh.",
		example: `{"entity":"orders"}`,
		input:   object(entity).requiring("entity"),
	}}
}
