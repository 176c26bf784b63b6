package bind

import (
	"cmp"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
)

// lowerFilter returns a filter as a formula, or nil if it is absent.
func lowerFilter(f query.Filter, path string, depth int) (formula.Node, error) {
	all, some := !query.Filter{All: f.All}.IsZero(), !query.Filter{Any: f.Any}.IsZero()
	forms := 0
	for _, given := range []bool{all, some, f.IsCondition(), f.Formula != ""} {
		if given {
			forms++
		}
	}
	switch {
	case forms == 0:
		return nil, nil
	case forms > 1:
		return nil, catalog.Errorf(catalog.InvalidRequest, "A filter is one of a formula, a condition, all or any").Fix("to combine them, nest each inside all").At(path)
	case (all || some) && depth == query.MaxFilterDepth:
		return nil, catalog.Errorf(catalog.LimitExceeded, "A filter may be %d deep", query.MaxFilterDepth).Fix("flatten it").At(path)
	case all:
		return lowerTerms(f.All, false, path+".all", depth+1)
	case some:
		return lowerTerms(f.Any, true, path+".any", depth+1)
	case f.Formula != "":
		return formula.Parse(f.Formula, path+".formula")
	}
	return lowerCondition(f, path)
}

// lowerAll returns a where or a having as a formula, or nil if it is absent.
func lowerAll(filters []query.Filter, path string) (formula.Node, error) {
	if err := checkLength(len(filters), path); err != nil {
		return nil, err
	}
	return lowerTerms(filters, false, path, 0)
}

func lowerTerms(filters []query.Filter, some bool, path string, depth int) (formula.Node, error) {
	logic := &formula.Logic{Place: formula.Place{Path: path}, Any: some}
	for i, f := range filters {
		term, err := lowerFilter(f, index(path, i), depth)
		if err != nil {
			return nil, err
		}
		if term != nil {
			logic.Terms = append(logic.Terms, term)
		}
	}
	switch len(logic.Terms) {
	case 0:
		return nil, nil
	case 1:
		return logic.Terms[0], nil
	}
	return logic, nil
}

func lowerCondition(f query.Filter, path string) (formula.Node, error) {
	n := &formula.Comparison{Place: formula.Place{Path: path}, Operator: f.Operator, Left: nameAt(f.Field, path+".field")}
	spec, known := f.Operator.Spec()
	if !known { // the error lists those that fit the field
		return n, nil
	}
	switch {
	case f.OtherField != "":
		n.Right = append(n.Right, nameAt(f.OtherField, path+".otherField"))
	case spec.Operand == query.OneValue || spec.Operand == query.ValueOrField:
		n.Right = append(n.Right, lowerLiteral(f.Value, path+".value"))
	}
	for i, value := range f.Values {
		n.Right = append(n.Right, lowerLiteral(value, index(path+".values", i)))
	}
	return n, checkOperands(spec, f, path)
}

func lowerLiteral(l query.Literal, path string) *formula.Constant {
	n := &formula.Constant{Place: formula.Place{Path: path}, Form: formula.Text, Text: l.Text()}
	switch {
	case l.IsNull():
		n.Form = formula.Null
	case l.IsBoolean():
		n.Form = formula.Boolean
	case l.IsNumber():
		n.Form = formula.JSONNumber
	}
	return n
}

// checkOperands refuses what the operator does not take: ignoring it would
// answer a different question.
func checkOperands(spec query.OperatorSpec, f query.Filter, path string) error {
	wants := map[query.Operand]string{
		query.NoOperand: "no value", query.OneValue: "value", query.ValueOrField: "one of value and otherField",
		query.ValueList: "values, a list", query.ValuePair: "values, a list of two",
	}[spec.Operand]
	takesList := spec.Operand == query.ValueList || spec.Operand == query.ValuePair
	var extra string
	switch {
	case f.OtherField != "" && spec.Operand != query.ValueOrField:
		extra = "otherField"
	case len(f.Values) > 0 && !takesList:
		extra = "values"
	case f.Value.Text() != "" && (takesList || spec.Operand == query.NoOperand || f.OtherField != ""):
		extra = "value"
	case len(f.Values) > query.MaxValues:
		return catalog.Errorf(catalog.LimitExceeded, "values may hold %d entries", query.MaxValues).Fix("split the request").At(path + ".values")
	case takesList && len(f.Values) == 0, spec.Operand == query.ValuePair && len(f.Values) != 2:
		return catalog.Errorf(catalog.InvalidValue, "%s takes %s, and %d were given.", spec.Name, wants, len(f.Values)).At(path + ".values")
	default:
		return nil
	}
	return catalog.Errorf(catalog.InvalidRequest, "%s takes %s", spec.Name, wants).Fix("remove %s or change the operator", extra).At(path + "." + extra)
}

// understood returns a filter that has been bound, with the catalog's spellings and no blanks.
func (b *binder) understood(f query.Filter, path string) query.Filter {
	f.Field, f.OtherField = cmp.Or(b.spelled[path+".field"], f.Field), cmp.Or(b.spelled[path+".otherField"], f.OtherField)
	if spec, _ := f.Operator.Spec(); f.OtherField != "" || spec.Operand != query.OneValue && spec.Operand != query.ValueOrField {
		f.Value = query.Literal{}
	}
	f.All, f.Any = b.understoodAll(f.All, path+".all"), b.understoodAll(f.Any, path+".any")
	return f
}

func (b *binder) understoodAll(filters []query.Filter, path string) []query.Filter {
	var terms []query.Filter
	for i, f := range filters {
		if !f.IsZero() {
			terms = append(terms, b.understood(f, index(path, i)))
		}
	}
	return terms
}
