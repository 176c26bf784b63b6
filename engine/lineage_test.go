package engine

import "testing"

func TestMeaningSurvivesComputation(t *testing.T) {
	newFixture(t).csv(
		"customers", "customerId,region\n1,EU\n2,US\n3,EU\n",
		"orders", `orderId,customerId,total,orderedAt
1,1,10.00,2025-01-05T10:00:00Z
2,1,20.00,2025-01-25T10:00:00Z
3,2,30.00,2025-01-28T10:00:00Z
4,1,40.00,2025-02-10T10:00:00Z
5,3,50.00,2025-03-31T10:00:00Z
`,
		"lines", "lineId,orderId,qty\n1,1,1\n2,1,2\n3,1,3\n4,2,1\n5,3,2\n",
		"invoices", "invoiceId,orderId\n1,1\n2,2\n3,4\n",
		"drafts", "draftId,orderId\n1,1\n2,\n3,\n",
		"staff", "staffId,team,salary\n1,a,90\n2,a,150\n3,b,200\n",
		"rates", "rate\n9%\n10%\n60%\n",
		"words", "word\nΟΔΟΣ\nοδος\nΟΔΟΣΤΡΩΜΑ\nStraße\nSTRASSE\n",
		"readings", "value\n1\n2\nNaN\nNaN\nNaN\n6\n7\n",
		"large", "id,n\n1,9223372036854775807\n2,9223372036854775806\n",
		"prices", "price\n1.00\n1.01\n",
	).config(`
entities:
  orders: {relationships: {customer: {to: customers, keys: {customerId: customerId}, inverse: orders}}}
  lines: {relationships: {order: {to: orders, keys: {orderId: orderId}, inverse: lines}}}
  invoices: {relationships: {order: {to: orders, keys: {orderId: orderId}}}}
  drafts: {relationships: {order: {to: orders, keys: {orderId: orderId}}}}
  staff: {operators: [eq]}
`).runGolden("lineage.txt")
}
