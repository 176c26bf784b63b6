package funcs

import "slices"

// keepUnit are the functions whose result is certain to be in the unit of their values. A product is not among them: it may rescale.
var keepUnit = []string{
	"add", "subtract", "negate", "abs", "round", "floor", "ceil", "bin", "if", "coalesce", "nullIf", "least", "greatest", "toFloat", "toDecimal",
	"sum", "avg", "min", "max", "first", "last", "median", "percentile", "mode", "stddev", "stddevPop", "weightedAvg",
	"previous", "next", "change", "runningSum", "runningMin", "runningMax", "movingAvg", "movingSum",
}

// Unit returns that of the call's result, or "" if it has none or it is not certain.
func (c *Call) Unit() string {
	if !slices.Contains(keepUnit, c.Name) {
		return ""
	}
	var units []string
	for i, v := range c.Values {
		if !v.Constant && c.takes(i) != Condition && (c.Scalar() || i == 0) {
			units = append(units, v.Unit)
		}
	}
	if units = slices.Compact(units); len(units) != 1 {
		return ""
	}
	return units[0]
}
