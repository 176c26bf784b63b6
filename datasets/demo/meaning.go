package demo

import "strings"

const (
	ordersMeasures = `    measures:
      revenue: {formula: sum(total where status != 'Cancelled'), unit: EUR, description: The total of the orders that were not cancelled}
`
	costsAndRequests = `  costs:
    caveats:
      - {text: A cost leaves out freight and duty, fields: [cost]}
views:
  customer_spend:
    description: "` + Label + `each customer's orders and revenue"
    entity: orders
    groupBy: [{field: customerId}]
    measures: [{as: orderCount, formula: count()}, {as: spent, formula: revenue}]
questions:
  - question: What was the revenue in each month?
    request: {entity: orders, groupBy: [{field: orderedAt, grain: month}], measures: [{formula: revenue}]}
  - question: What does a typical customer spend, in each region?
    request: {entity: customer_spend, groupBy: [{field: customer.region}], measures: [{as: typical, formula: median(spent)}]}
`
)

// ConfigWithMeaning returns [Config] with a named measure, a caveat, a view and two saved questions. It is what candor demo writes.
func ConfigWithMeaning() string {
	const afterOrders, afterEntities = "  order_lines:\n", "roles:\n"
	return strings.NewReplacer(afterOrders, ordersMeasures+afterOrders, afterEntities, costsAndRequests+afterEntities).Replace(Config)
}
