package mcp

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/candor/candor/engine"
)

// The six criteria of docs/honesty.md.
var criteria = []string{"population", "time window", "truncation", "freshness", "null and zero", "neighbouring facts"}

// cell is a way that a tool could mislead and what its answer must say to prevent that, or why it can't.
type cell struct {
	danger, request string
	// config is added to the store's for this cell.
	config string
	says   []string
	exempt string
}

const (
	auditConfig = `
roles: {auditor: {probe: true, entities: [orders, customers, empty, log, wide, sales], rowFilters: {customers: {field: region, operator: eq, value: EU}}}}
entities:
  orders: {timeField: orderedAt, maxAge: 24h}
`
	smallBudget = "limits: {maxResponseBytes: 1000}"
	outOfDate   = `"source":"changed","staleness":"stale"`
)

func says(fragments ...string) []string { return fragments }

var audit = map[string]map[string]cell{
	engine.ListTool: {
		"population":         {danger: "hidden entities and rows pass for all there is", request: `{}`, says: says(`"restricted":true,"entities"`, `"rows":1,"fieldCount":2,"restricted":true`)},
		"time window":        {danger: "the data seems to run to today", request: `{}`, says: says(`"dataThrough":"2025-06-10"`)},
		"truncation":         {danger: "a cut list seems whole", request: `{}`, config: smallBudget, says: says(`"total":5`, `"truncatedBy":"responseBytes"`)},
		"freshness":          {danger: "an old load passes for live data", request: `{}`, says: says(outOfDate)},
		"null and zero":      {danger: "an empty entity looks unmeasured", request: `{}`, says: says(`"name":"empty","description":"","rows":0`)},
		"neighbouring facts": {danger: "the time seems measured when it was only declared", request: `{}`, says: says(`"snapshotAtBasis":"declared"`)},
	},
	engine.DescribeTool: {
		"population":         {danger: "statistics of some rows pass for those of all", request: `{"entity":"customers"}`, says: says(`"rows":1,"restricted":true`, `"redactedFields":["email"]`)},
		"time window":        {danger: "the data's end is unknown", request: `{"entity":"orders"}`, says: says(`"max":"2025-06-10"`)},
		"truncation":         {danger: "some fields pass for all", request: `{"entity":"wide"}`, says: says(`"total":400`, `"truncated":true`)},
		"freshness":          {danger: "an old load passes for live data", request: `{"entity":"orders"}`, says: says(outOfDate)},
		"null and zero":      {danger: "no minimum reads as a minimum of nothing", request: `{"entity":"empty"}`, says: says(`"min":null`, `"min":"noRows"`)},
		"neighbouring facts": {danger: "a guess passes for a declaration", request: `{"entity":"orders"}`, says: says(`"origin":"inferred"`, `"code":"keptAsText"`)},
	},
	engine.QueryTool: {
		"population": {
			danger: "a slip in letter case reads as no such orders", request: `{"entity":"orders","filter":{"all":[{"field":"status","operator":"eq","value":"open"},{"field":"total","operator":"gt","value":6}]}}`,
			says: says(`"entityRows":4,"matchedRows":0`, `[{"path":"filter.all[0]","matches":0},{"path":"filter.all[1]","matches":3}]`, `"didYouMean":["Open"]`),
		},
		"time window": {
			danger: "a month that the data never reached reads as a month with no orders", request: `{"entity":"orders","filter":{"field":"orderedAt","operator":"gte","value":"2025-08-01"}}`,
			says: says(`"resultsFinal":false`, `"code":"outsideData"`, `"coverage":[{"field":"orderedAt","min":"2025-04-01","max":"2025-06-10","step":"day"}]`),
		},
		"truncation": {
			danger: "a page is counted as the whole, and one of several equals passes for the first", request: `{"entity":"orders","orderBy":[{"field":"customerId"}],"pageSize":1}`,
			says: says(`"total":4,"offset":0,"returned":1,"truncated":true`, `"tiedWithNext":true`),
		},
		"freshness": {danger: "an earlier snapshot passes for the latest", request: `{"entity":"orders","asOf":"OLD"}`, says: says(`"code":"newerSnapshot"`, `"staleness":"stale"`)},
		"null and zero": {
			danger: "unrated orders vanish, and a missing customer looks like a blank region", request: `{"entity":"orders","fields":["customers.region"],"filter":{"field":"rating","operator":"lt","value":9}}`,
			says: says(`"field":"rating","rows":2`, `"_nullBecause":{"customers.region":"noPartner"}`),
		},
		"neighbouring facts": {
			danger: "a guessed join and an order by text pass as sound", request: `{"entity":"orders","fields":["customers.region"],"orderBy":[{"field":"due"}]}`,
			says: says(`"code":"inferredRelationship"`, `"code":"comparedAsText"`, `"code":"unmatchedRows"`),
		},
	},
	engine.AggregateTool: {
		"population": {danger: "a count of nothing reads as a true zero", request: `{"entity":"empty"}`, says: says(`"code":"emptyEntity"`, `"entityRows":0`)},
		"time window": {
			danger: "an unfinished month reads as a fall", request: `{"entity":"orders","groupBy":[{"field":"orderedAt","grain":"month"}]}`,
			says: says(`"resultsFinal":false`, `"buckets":["2025-06-01"]`, `"_dataThrough":"2025-06-10"`),
		},
		"truncation": {
			danger:  "the top groups pass for all, and for larger than the next",
			request: `{"entity":"orders","groupBy":[{"field":"orderId"}],"orderBy":[{"field":"count","direction":"desc"}],"pageSize":2}`,
			says:    says(`"total":4,"offset":0,"returned":2,"truncated":true`, `"tiedWithNext":true`),
		},
		"freshness": {danger: "an old load passes for live data", request: `{"entity":"orders"}`, says: says(outOfDate)},
		"null and zero": {
			danger: "an average hides its nulls, and a sum of nothing reads as 0", request: `{"entity":"orders","groupBy":[{"field":"status"}],"measures":[{"function":"sum","field":"rating"}]}`,
			says: says(`"sum_rating":null,"_rows":1,"_skippedNulls":{"sum_rating":1},"_nullBecause":{"sum_rating":"allNull"}`),
		},
		"neighbouring facts": {danger: "a count leaves out the rows that never loaded", request: `{"entity":"log"}`, says: says(`"code":"rowsRejected"`, `"resultsFinal":false`)},
	},
	engine.CompareTool: {
		"population":         {danger: "changes out of scope pass for none", request: `{"entity":"customers"}`, says: says(`"total":0`, `"restricted":true`)},
		"time window":        {danger: "the period of the changes is unknown", request: `{"entity":"orders"}`, says: says(`"from":"OLD"`, `"dataThrough":"2025-04-01"`, `"dataThrough":"2025-06-10"`)},
		"truncation":         {danger: "a page of changes passes for all", request: `{"entity":"orders","pageSize":1}`, says: says(`"total":4,"offset":0,"returned":1,"truncated":true`, `"added":3,"removed":0,"changed":1`)},
		"freshness":          {danger: "changes since the last load pass for none", request: `{"entity":"orders"}`, says: says(outOfDate)},
		"null and zero":      {danger: "edits that can't be told read as no edits", request: `{"entity":"log"}`, says: says(`"changed":null`, `"changed":"noKey"`)},
		"neighbouring facts": {danger: "a withheld field's changes pass for none", request: `{"entity":"customers"}`, says: says(`"notCompared":["email"]`)},
	},
	engine.SearchTool: {
		"population": {
			danger: "a value out of scope reads as one that is nowhere", request: `{"text":"apac"}`,
			says: says(`"total":0`, `"restricted":true`, `"code":"noMatch"`, `{"entity":"customers","reason":"withheld","fields":["email"]}`),
		},
		"time window": {danger: "the search seems to cover rows up to today", request: `{"text":"open","entity":"orders"}`, says: says(`"dataFrom":"2025-04-01","dataThrough":"2025-06-10"`)},
		"truncation":  {danger: "the best matches pass for all", request: `{"text":"a","entity":"orders","pageSize":1}`, says: says(`"total":5,"offset":0,"returned":1,"truncated":true`)},
		"freshness":   {danger: "a value added since the load reads as absent", request: `{"text":"refunded"}`, says: says(`"total":0`, outOfDate)},
		"null and zero": {
			danger: "a field that was never read seems to have no match", request: `{"text":"eu"}`, config: "limits: {searchTime: 0s}",
			says: says(`"resultsFinal":false`, `"code":"searchIncomplete"`, `{"entity":"customers","reason":"timeBudget","fields":["region"]}`),
		},
		"neighbouring facts": {
			danger: "a near miss passes for the word, and numbers and lost rows for searched", request: `{"text":"warm","entity":"log"}`,
			says: says(`"value":"warn","rows":3,"match":"typo"`, `"reason":"notText","fields":["n"]`, `"code":"rowsRejected"`),
		},
	},
	chartTool: {
		"population": {
			danger: "the bars of some rows pass for those of all", request: `{"request":{"entity":"customers","groupBy":["region"]}}`,
			says: says(`"entityRows":1,"matchedRows":1,"restricted":true`),
		},
		"time window": {
			danger: "an unfinished month is drawn as a fall", request: `{"request":{"entity":"orders","groupBy":["startOf(orderedAt, 'month')"]}}`,
			says: says(`"resultsFinal":false`, `"code":"partialPeriod"`, `Jun 2025`),
		},
		"truncation": {
			danger: "the bars that are drawn pass for all", request: `{"request":{"entity":"orders","groupBy":["orderId"],"pageSize":2}}`,
			says: says(`"total":4,"offset":0,"returned":2,"truncated":true`, `2 of 4`),
		},
		"freshness": {danger: "an old load passes for live data", request: `{"request":{"entity":"orders","groupBy":["status"]}}`, says: says(outOfDate)},
		"null and zero": {
			danger: "an average hides its nulls", request: `{"request":{"entity":"orders","groupBy":["status"],"measures":["avg(rating)"]}}`,
			says: says(`2 nulls`),
		},
		"neighbouring facts": {
			danger: "the bars leave out the rows that never loaded", request: `{"request":{"entity":"log","groupBy":["level"]}}`,
			says: says(`"code":"rowsRejected"`, `"resultsFinal":false`),
		},
	},
	engine.CheckSourceTool: {
		"population":         {exempt: "It is about files, and returns no rows or counts."},
		"time window":        {danger: "the check seems to hold for all time", request: `{"entity":"orders"}`, says: says(`"checkedAt":"`, `"dataThrough"`)},
		"truncation":         {exempt: "It returns no list, and reads every file or fails."},
		"freshness":          {danger: "a changed file passes for the snapshot", request: `{"entity":"orders"}`, says: says(`"content":"different"`, outOfDate)},
		"null and zero":      {danger: "a file that is gone reads as one that differs", request: `{"entity":"empty"}`, says: says(`"content":"missing"`)},
		"neighbouring facts": {danger: "an unchanged file passes for an up-to-date export", request: `{"entity":"customers"}`, says: says(`"content":"same"`, `"notChecked":"Whether the files are an up-to-date export`)},
	},
}

// stagedAudit puts each danger where the last step can't see it: in an earlier stage, a join, a shape or a comparison's filter.
var stagedAudit = map[string]map[string]cell{
	engine.QueryTool: {
		"population": {
			danger:  "a slip in an earlier stage reads as a customer with no open orders",
			request: `{"with":[{"as":"open","entity":"orders","filter":"status = 'open'"}],"entity":"customers","filter":"customerId not in open.customerId"}`,
			says:    says(`"restricted":true`, `"stages":[{"as":"open","entityRows":4,"matchedRows":0,"total":0}]`, `"in":"open"`, `"didYouMean":["Open"]`),
		},
		"time window": {
			danger:  "a month that the data never reached reads as a month with no buyers",
			request: `{"with":[{"as":"late","entity":"orders","filter":"orderedAt >= '2025-08'"}],"entity":"customers","filter":"customerId in late.customerId"}`,
			says:    says(`"resultsFinal":false`, `"code":"outsideData"`, `"in":"late"`),
		},
		"truncation": {
			danger:  "one of several equals passes for the first",
			request: `{"with":[{"as":"one","entity":"orders","orderBy":[{"field":"customerId"}],"limit":1}],"entity":"one"}`,
			says:    says(`"matchedRows":4,"total":1}`, `"code":"tieCut"`),
		},
		"freshness": {
			danger:  "an earlier snapshot hides behind the name of a result",
			request: `{"with":[{"as":"then","entity":"orders","asOf":"OLD"}],"entity":"orders","filter":"orderId not in then.orderId"}`,
			says:    says(`"snapshotId":"OLD"`, `"code":"newerSnapshot"`, `"in":"then"`, outOfDate),
		},
		"null and zero": {
			danger:  "a field that one member of a union lacks looks blank",
			request: `{"with":[{"as":"both","union":["customers","orders"]}],"entity":"both","fields":["total"]}`,
			says:    says(`"code":"fieldAbsent"`, `{"total":null,"_nullBecause":{"total":"notInSource"}}`),
		},
		"neighbouring facts": {
			danger:  "rows without a partner vanish, and a join that does nothing seems to filter",
			request: `{"entity":"orders","joins":[{"as":"dearer","to":"orders","on":"dearer.total > total"},{"as":"idle","to":"log"}],"expand":[{"over":"dearer"}]}`,
			says:    says(`"entityRows":4,"matchedRows":6,"droppedRows":1`, `"code":"joinUnused"`),
		},
	},
	engine.AggregateTool: {
		"population": {
			danger:  "a count of groups passes for a count of rows, and some customers for all",
			request: `{"with":[{"as":"regions","entity":"orders","groupBy":["customers.region"]}],"entity":"regions"}`,
			says:    says(`"entityRows":2,"matchedRows":2,"restricted":true`, `"stages":[{"as":"regions","entityRows":4,"matchedRows":4,"total":2}]`),
		},
		"time window": {
			danger:  "an unfinished month drags down the monthly average",
			request: `{"with":[{"as":"months","entity":"orders","groupBy":["startOf(orderedAt, 'month')"]}],"entity":"months","measures":["avg(count)"]}`,
			says:    says(`"resultsFinal":false`, `"code":"partialPeriod"`, `"in":"months"`, `"buckets":["2025-06-01"]`),
		},
		"truncation": {
			danger:  "the top values pass for all, and the rest for a null key",
			request: `{"entity":"orders","groupBy":[{"field":"orderId","top":{"n":1}}],"totals":true}`,
			says:    says(`"code":"tieCut"`, `"totals":{"count":4,"_rows":4}`, `{"count":3,"_rows":3,"_other":3}`),
		},
		"freshness": {
			danger:  "an old load passes for live data, as only a join reads it",
			request: `{"entity":"customers","joins":[{"as":"o","to":"orders","keys":{"customerId":"customerId"}}],"expand":[{"over":"o"}]}`,
			says:    says(`{"entity":"orders","snapshotId"`, outOfDate),
		},
		"null and zero": {
			danger:  "an earlier average hides its nulls, and a subtotal passes for the group of nulls",
			request: `{"with":[{"as":"rated","entity":"orders","groupBy":["status"],"measures":[{"as":"stars","formula":"avg(rating)"}]}],"entity":"rated","groupBy":["stars"],"subtotals":true}`,
			says:    says(`"in":"rated","field":"stars","rows":2`, `{"stars":null,"count":1,"_rows":1}`, `{"count":2,"_rows":2,"_subtotal":["stars"]}`),
		},
		"neighbouring facts": {
			danger:  "a sum counts each row twice, and leaves out the rows that never loaded",
			request: `{"with":[{"as":"levels","entity":"log","groupBy":["n"],"subtotals":true}],"entity":"levels","measures":["sum(count)"]}`,
			says:    says(`"code":"totalRows"`, `"code":"rowsRejected"`, `"in":"levels"`, `"resultsFinal":false`),
		},
	},
	engine.CompareTool: {
		"population": {
			danger: "a slip in letter case reads as no changes", request: `{"entity":"orders","filter":"status = 'shipped'"}`,
			says: says(`"total":0`, `"code":"noMatch"`, `"didYouMean":["Shipped"]`),
		},
		"time window": {
			danger: "a month that the data never reached reads as a month with no changes", request: `{"entity":"orders","filter":"orderedAt >= '2025-08'"}`,
			says: says(`"resultsFinal":false`, `"code":"outsideData"`),
		},
		"truncation": {
			danger: "a page passes for all, and a row that left the filter for one that was removed", request: `{"entity":"orders","filter":"status = 'Open'","pageSize":1}`,
			says: says(`"total":2,"offset":0,"returned":1,"truncated":true`, `"added":1,"removed":0,"changed":1`),
		},
		"freshness": {danger: "changes since the last load pass for none", request: `{"entity":"orders","filter":"total > 6"}`, says: says(outOfDate)},
		"null and zero": {
			danger: "changes to unrated orders vanish", request: `{"entity":"orders","filter":"rating < 9"}`,
			says: says(`"code":"nullsNotCompared"`, `"field":"rating"`),
		},
		"neighbouring facts": {
			danger: "an order by text passes as sound", request: `{"entity":"orders","filter":"due > '02/02/2025'"}`,
			says: says(`"code":"comparedAsText"`),
		},
	},
}

// trapAudit puts each danger in what the data means.
var trapAudit = map[string]map[string]cell{
	engine.DescribeTool: {
		"population":    {danger: "excluded rows seem never to have been there", request: `{"entity":"sales"}`, config: noTotals, says: says(`"rows":15`, excluded)},
		"time window":   {danger: "monthly readings pass for daily ones with holes", request: `{"entity":"sales","fields":["month"]}`, says: says(`"step":"month"`)},
		"truncation":    {danger: "the first findings pass for all", request: `{"entity":"sales","fields":["note","region"]}`, config: "limits: {maxResponseBytes: 3000}", says: says(`"findingsCount":`)},
		"freshness":     {danger: "a load that broke off passes for today's data", request: `{"entity":"sales"}`, says: says(`"code":"snapshotShrank"`, `"previousRows":40`)},
		"null and zero": {danger: "a field with no nulls seems complete", request: `{"entity":"sales"}`, says: says(`"code":"placeholderValues"`, `"value":"NA"`)},
		"neighbouring facts": {
			danger: "a finding that is expected is never heard of", request: `{"entity":"sales"}`, config: "  sales: {expect: [totalRows]}",
			says: says(`"expectedFindings":[{"code":"totalRows"`),
		},
	},
	engine.AggregateTool: {
		"population": {danger: "excluded rows seem never to have been there", request: `{"entity":"sales"}`, config: noTotals, says: says(`"excludedRows":1`, excluded)},
		"time window": {
			danger: "a month that is missing reads as one with no sales", request: `{"entity":"sales","filter":"month >= '2023-08' and month <= '2023-09'"}`,
			says: says(`"resultsFinal":false`, `"code":"gapInData"`, `"from":"2023-08-01"`),
		},
		"truncation": {danger: "one spelling passes for the whole value", request: `{"entity":"sales","filter":"region = 'North'"}`, says: says(`"spellings":[{"value":"North","count":14},{"value":"north","count":1}]`)},
		"freshness":  {danger: "a load that broke off passes for today's data", request: `{"entity":"sales"}`, says: says(`"code":"snapshotShrank"`)},
		"null and zero": {
			danger: "a placeholder is counted as a value", request: `{"entity":"sales","measures":["count(note)"]}`,
			says: says(`"code":"placeholderValues"`, `"fix":{"filter":"note != 'NA'"`),
		},
		"neighbouring facts": {
			danger: "a total is added to its parts, and thousands are read as ones", request: `{"entity":"sales","measures":["sum(amount)"]}`,
			config: "  sales: {fields: {amount: {description: In thousands}}}", says: says(`"code":"totalRows"`, `"overlap":false`, `"fieldNotes":{"amount":"In thousands"}`),
		},
	},
}

const (
	noTotals = `  sales: {exclude: "region = 'Total'"}`
	excluded = `"definitions":{"sales.exclude":"region = 'Total' (leaves out 1 row)"}`
)

func (c *client) loadTraps() {
	rows := "region,month,amount,note\nTotal,,150,NA\nnorth,2024-04-01,10,ok\n"
	for month := range 15 {
		if month != 7 {
			rows += fmt.Sprintf("North,%d-%02d-01,10,ok\n", 2023+month/12, 1+month%12)
		}
	}
	c.load("sales", "region\n"+strings.Repeat("North\n", 40))
	c.load("sales", rows)
}

func TestEveryToolMeetsEveryCriterion(t *testing.T) {
	c := newClient(t, "auditor")
	const header = "orderId,customerId,status,orderedAt,total,rating,due\n"
	c.load("orders", header+"A1,1,Open,2025-04-01,5.00,,01/02/2025\n")
	old := regexp.MustCompile(`"snapshotId":"(\w+)"`).FindStringSubmatch(c.as("").call(engine.ListTool, `{}`))[1]
	c.load("orders", header+"A1,1,Shipped,2025-04-01,5.00,4,01/02/2025\nA2,2,Shipped,2025-05-03,7.50,5,03/02/2025\nA3,1,Shipped,2025-05-09,8.00,,\nA4,1,Open,2025-06-10,9.00,,\n")
	c.write("orders", header)
	c.load("customers", "customerId,region,email\n1,EU,a@example.com\n2,US,b@example.com\n")
	c.load("customers", "customerId,region,email\n1,EU,c@example.com\n2,APAC,b@example.com\n")
	c.load("log", "level,n\nwarn,1\nwarn,1\n")
	c.load("log", "level,n\nwarn,1\nwarn,1,extra\nwarn,1\nwarn,2\n")
	c.load("empty", "a,b\n")
	check(t, os.Remove(c.write("empty", "")))
	c.load("hidden", "a\n1\n")
	wide := "f"
	for i := range 399 {
		wide += fmt.Sprint(",f", i)
	}
	c.load("wide", wide+"\n")

	hold := func(tool string, cells map[string]cell) {
		for _, criterion := range criteria {
			cell := cells[criterion]
			if cell.exempt != "" {
				continue
			}
			if cell.danger == "" || len(cell.says) == 0 {
				t.Errorf("%s has not been audited for %s", tool, criterion)
				continue
			}
			c.config(auditConfig + cell.config)
			text := strings.ReplaceAll(c.call(tool, strings.ReplaceAll(cell.request, "OLD", old)), old, "OLD")
			for _, fragment := range cell.says {
				if !strings.Contains(text, fragment) {
					t.Errorf("%s, %s: without %s, %s:\n%.2500s", tool, criterion, fragment, cell.danger, text)
				}
			}
		}
	}
	for _, tool := range registry() {
		hold(tool.name, audit[tool.name])
	}
	for tool, cells := range stagedAudit {
		hold(tool, cells)
	}
	c.loadTraps()
	for tool, cells := range trapAudit {
		hold(tool, cells)
	}
}

func TestOrdinaryQuestionsDrawNoNotice(t *testing.T) {
	c := newClient(t, "").withDemo()
	for _, request := range []string{
		`{"entity":"orders"}`,
		`{"entity":"orders","filter":{"field":"status","operator":"in","values":["Open","Shipped"]}}`,
		`{"entity":"orders","filter":{"field":"orderId","operator":"ne","value":"A100"}}`,
		`{"entity":"orders","filter":{"field":"orderedAt","operator":"gte","value":"2025-01-01"}}`,
		`{"entity":"orders","filter":{"all":[{"field":"status","operator":"eq","value":"Shipped"},{"field":"shippedOn","operator":"lt","value":"2025-01-01"}]}}`,
		`{"entity":"orders","filter":{"any":[{"field":"rating","operator":"gt","value":3},{"field":"rating","operator":"isNull"}]}}`,
		`{"entity":"orders","filter":{"field":"orderedAt","operator":"between","values":["2025-01-01","2025-03-31T23:59:59"]},"groupBy":[{"field":"orderedAt","grain":"month"}],"timeZone":"Europe/Berlin"}`,
		`{"entity":"order_lines","groupBy":[{"field":"order.customer.region"},{"field":"product.category"}]}`,
		`{"entity":"customers","groupBy":[{"field":"referrer.region"},{"field":"signedUpOn","grain":"year"}]}`,
		`{"with":[{"as":"spend","entity":"orders","groupBy":["customerId"],"measures":[{"as":"spent","formula":"sum(total)"}]}],"entity":"spend","groupBy":["customer.region"],"measures":["median(spent)","sum(spent)"]}`,
		`{"with":[{"as":"open","entity":"orders","filter":"status = 'Open'"}],"entity":"customers","filter":"customerId not in open.customerId"}`,
		`{"with":[{"as":"norm","entity":"orders","measures":[{"as":"mean","formula":"avg(total)"}]}],"entity":"orders","joins":[{"to":"norm"}],"filter":"total > norm.mean"}`,
		`{"with":[{"as":"small","entity":"orders","filter":"total < 10"},{"as":"large","entity":"orders","filter":"total > 300"},{"as":"both","union":["small","large"],"label":"size"}],"entity":"both","groupBy":["size","customer.region"],"measures":["sum(total)"]}`,
		`{"entity":"order_lines","joins":[{"as":"c","to":"costs","keys":{"productId":"item"},"latest":{"order.orderedAt":"since"}}],"measures":["sum(quantity * c.cost)"]}`,
		`{"entity":"customers","expand":[{"over":"orders"}],"groupBy":["region"],"measures":["sum(orders.total)","countDistinct(customerId)"]}`,
		`{"entity":"customers","expand":[{"over":"referrer","index":"depth","repeat":true}],"groupBy":["depth"]}`,
		`{"entity":"budget","unpivot":{"except":["department"]},"groupBy":["name"],"measures":["sum(value)"],"totals":true}`,
		`{"entity":"orders","groupBy":["customer.region",{"field":"status","top":{"n":1}}],"measures":["sum(total)"],"subtotals":true}`,
		`{"entity":"orders","groupBy":["customer.region","status"],"pivot":"status","totals":true}`,
		`{"entity":"orders","filter":"orderedAt between '2025-01' and '2025-03'","groupBy":[{"field":"orderedAt","grain":"day","from":"2025-01","to":"2025-03"}],"fillGaps":true}`,
	} {
		c.expect(engine.AggregateTool, request, `"resultsFinal":true`, `"notices":[]`)
	}
	c.expect(engine.CompareTool, `{"entity":"orders","filter":"status = 'Open'"}`, `"resultsFinal":true`, `"notices":[]`)
}
