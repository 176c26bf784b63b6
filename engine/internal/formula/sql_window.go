package formula

import "github.com/candor/candor/catalog"

// runningSpellings covers the aggregates that SQL makes cumulative when over has an order.
// A by clause would not, so taking one for the other would silently change the answer.
var runningSpellings = map[string]string{
	"sum":   "write runningSum(x per k by d)",
	"min":   "write runningMin(x per k by d)",
	"max":   "write runningMax(x per k by d)",
	"count": "write rowNumber(per k by d), or runningSum(if(x is null, 0, 1) per k by d)",
	"avg":   "write movingAvg(x, n per k by d), or runningSum(x by d) / rowNumber(by d)",
	"last":  fixLast, "lastvalue": fixLast,
}

const (
	fixLast  = "write last(x per k by d) for the last of the whole partition"
	fixFrame = "write movingAvg(x, 7 by d) or movingSum(x, 7 by d) for the last 7 rows, or runningSum(x by d)"
)

// isRanking reports whether a function numbers rows, and so needs no argument.
func isRanking(function string) bool {
	switch function {
	case "rownumber", "rank", "rankasc", "denserank", "percentrank", "cumedist":
		return true
	}
	return false
}

// followsOrder reports whether an order in over means to a function what a by clause does.
func followsOrder(function string) bool {
	switch function {
	case "ntile", "lag", "lead", "previous", "next", "first", "firstvalue", "change", "percentchange",
		"runningsum", "runningmin", "runningmax", "movingavg", "movingsum":
		return true
	}
	return isRanking(function)
}

// suffixes reads what SQL writes after a call into the call's clauses.
func (p *parser) suffixes(call *Call) {
	if p.sees("within", "group") {
		p.refuse(p.peek(0), "an operator after the call",
			"write percentile(x, 0.95), median(x), mode(x) or joinText(x, ', ' by x)")
	}
	if p.sees("filter", "(") {
		if call.Where != nil {
			p.refuse(p.peek(0), "one where clause", "join the conditions with and")
		}
		p.accept("filter", "(")
		p.expect("where", `"where"`)
		call.Where = p.expression(loosest)
		p.expect(")", `an operator or ")"`)
	}
	if p.sees("over") {
		p.over(call)
	}
}

func (p *parser) over(call *Call) {
	over := p.next()
	if call.Per != nil || call.By != nil {
		p.refuse(over, "either per and by or over", fixClauses)
	}
	if !p.accept("(") {
		p.refuse(p.peek(0), `"(" after over`, fixClauses)
	}
	if p.accept("partition", "by") || p.accept("per") {
		call.Per = p.list()
	}
	if p.accept("order", "by") || p.accept("by") {
		call.By = p.orders()
	}
	p.refuseFrame()
	p.expect(")", `partition by, then order by, then ")"`)

	function := Key(call.Name)
	switch {
	case followsOrder(function):
	case call.By != nil:
		remedy, known := runningSpellings[function]
		if !known {
			remedy = "leave out the order to cover the whole partition, or use runningSum, runningMin or runningMax"
		}
		p.fail(call.Place, mismatch("a window function before over (order by …)", catalog.Quote(call.Name)).
			Fix("%s", remedy))
	case call.Per == nil:
		p.fail(p.place(over), mismatch("partition by or order by", "an empty over ()").
			Fix("drop it, and put the aggregate in compute to cover all rows, or in derive to cover all groups"))
	}
}

func (p *parser) refuseFrame() {
	if p.peek(0).is("rows", "range", "groups") && (p.peek(1).is("between") || p.plainValueAt(1)) {
		p.fail(p.place(p.peek(0)), mismatch(`")"`, "a window frame").Fix(fixFrame))
	}
}
