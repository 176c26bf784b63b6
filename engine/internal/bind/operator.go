package bind

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// permits reports whether the entities that a value comes from allow an operator on it.
func permits(v *ir.Value, op query.Operator) bool {
	permitted := v.Operators()
	return permitted == nil || slices.Contains(permitted, string(op))
}

// checkOperator refuses an operator that can't test a value, or may not. The value may be nil.
func checkOperator(n *formula.Comparison, v *ir.Value) error {
	if v == nil {
		return nil
	}
	op := n.Operator
	allowed := query.OperatorNames(v.Operators(), v.Kind())
	spec, known := op.Spec()
	var err *catalog.Error
	switch {
	case slices.Contains(allowed, string(op)):
		return nil
	case op == "":
		err = catalog.Errorf(catalog.InvalidRequest, "A condition needs an operator").Fix("%s", message.UseAllowed("ones"))
	case !known:
		err = catalog.Errorf(catalog.UnknownOperator, "There is no operator %s", catalog.Quote(string(op))).Fix("%s", message.UseAllowed("ones"))
	case !spec.Applies(v.Kind()):
		err = catalog.Errorf(catalog.UnknownOperator, "%s does not apply to %s, whose type is %s", op, catalog.Quote(v.Name), v.Kind()).
			Fix("%s", message.UseAllowed("operators"))
	default:
		err = notOffered(v, op, allowed)
	}
	at := n.Place
	if at.Position == 0 {
		at.Path += ".operator"
	}
	return at.Blame(err.Suggest(cmp.Or(commonSpellings[op], string(op)), allowed))
}

func notOffered(v *ir.Value, op query.Operator, allowed []string) *catalog.Error {
	return catalog.Errorf(catalog.UnknownOperator, "%s is not offered on %s", op, catalog.Quote(v.Name)).
		Fix("%s", message.UseAllowed("operators")).Suggest("", allowed)
}

// commonSpellings puts the operator that was meant first among the suggestions.
var commonSpellings = map[query.Operator]string{
	"=": "eq", "==": "eq", "equals": "eq", "!=": "ne", "<>": "ne", "neq": "ne",
	"<": "lt", "<=": "lte", "le": "lte", ">": "gt", ">=": "gte", "ge": "gte", "nin": "notIn", "ilike": "contains",
}
