package chart

import (
	"cmp"
	"strings"

	"github.com/candor/candor/engine/query"
)

var operatorWords = map[query.Operator]string{
	query.Eq: "=", query.Ne: "!=", query.Lt: "<", query.Lte: "<=", query.Gt: ">", query.Gte: ">=", query.NotIn: "not in",
	query.NotContains: "does not contain", query.StartsWith: "starts with", query.EndsWith: "ends with", query.NotLike: "not like",
	query.IsNull: "is null", query.IsNotNull: "is not null",
}

// conditions words a filter for the reader of a picture, who has not seen the request.
func conditions(f query.Filter) string {
	if f.IsCondition() {
		values := []string{f.Value.Text() + f.OtherField}
		for _, value := range f.Values {
			values = append(values, value.Text())
		}
		if len(f.Values) > 0 {
			values = values[1:]
		}
		operand := some(values)
		if f.Operator == query.Between {
			operand = strings.Join(values, " and ")
		}
		return strings.TrimSpace(f.Field + " " + cmp.Or(operatorWords[f.Operator], string(f.Operator)) + " " + operand)
	}
	parts, joint := f.All, " and "
	if len(f.Any) > 0 {
		parts, joint = f.Any, " or "
	}
	var terms []string
	for _, part := range parts {
		text := conditions(part)
		if len(parts) > 1 && strings.Contains(strings.ToLower(text), " or ") {
			text = "(" + text + ")"
		}
		terms = append(terms, text)
	}
	return cmp.Or(f.Formula, strings.Join(terms, joint))
}
