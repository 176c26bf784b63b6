package plan

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// condition is one bound test of a field.
type condition struct {
	path       string
	understood query.Filter
	spec       query.OperatorSpec
	field      *operand
	// other is set for otherField, and values otherwise.
	other  *operand
	values []span
	test   Expr
}

func (b *binder) condition(in names, f query.Filter, path string) (*condition, error) {
	field, err := required(in, f.Field, path+".field")
	if err != nil {
		return nil, err
	}
	c := &condition{path: path, field: field, understood: query.Filter{Field: field.name, Operator: f.Operator}}
	if c.spec, err = operatorFor(field, f.Operator, path); err != nil {
		return nil, err
	}
	if err := checkOperands(c.spec, f, path); err != nil {
		return nil, err
	}
	positive := cmp.Or(c.spec.Negates, c.spec.Name)
	if f.OtherField != "" {
		if c.other, err = in.resolve(f.OtherField, path+".otherField"); err != nil {
			return nil, err
		}
		if _, err := operatorFor(c.other, f.Operator, path); err != nil {
			return nil, err
		}
		c.understood.OtherField = c.other.name
		c.test, err = b.compareFields(positive, field, c.other, path+".otherField")
	} else if err = b.readValues(c, f); err == nil {
		c.test, err = b.compareValues(positive, field, c.values, path+".value")
	}
	for _, o := range c.operands() {
		if orders(c.spec.Name) {
			b.ordered(o)
		}
		if _, having := in.(*grouping); !having {
			b.dated(o)
		}
	}
	if err == nil && c.spec.Negates != "" {
		c.test = complement(c.test, field.nullable || c.other != nil)
	}
	return c, err
}

func (c *condition) operands() []*operand {
	if c.other != nil {
		return []*operand{c.field, c.other}
	}
	return []*operand{c.field}
}

func (c *condition) unsteady() bool { return derived(always, c.operands()...).unsteady }

// complement keeps exactly the rows that a test drops. Where nothing is null,
// plain negation says the same and leaves DuckDB more to optimize.
func complement(e Expr, nullable bool) Expr {
	if c, ok := e.(*Call); ok && c.Fn == IsNull {
		return test(NotNull, c.Args...)
	}
	if _, constant := e.(Bool); nullable || constant {
		return not(e)
	}
	return test(Not, e)
}

// required resolves a name that must be given.
func required(in names, name, path string) (*operand, error) {
	if name == "" {
		return nil, catalog.Errorf(catalog.InvalidRequest, "A field's name is required here.").At(path)
	}
	return in.resolve(name, path)
}

func operatorFor(field *operand, op query.Operator, path string) (query.OperatorSpec, error) {
	var permitted []string
	if field.entity != nil {
		permitted = field.entity.Operators
	}
	allowed := query.OperatorNames(permitted, field.kind())
	spec, known := op.Spec()
	var err *catalog.Error
	switch {
	case slices.Contains(allowed, string(op)):
		return spec, nil
	case op == "":
		err = catalog.Errorf(catalog.InvalidRequest, "A condition needs an operator; use one of the allowed ones.")
	case !known:
		err = catalog.Errorf(catalog.UnknownOperator, "There is no operator %s; use one of the allowed ones.", catalog.Quote(string(op)))
	case !spec.Applies(field.kind()):
		err = catalog.Errorf(catalog.UnknownOperator, "%s does not apply to %s, whose type is %s; use one of the allowed operators.", op, catalog.Quote(field.name), field.kind())
	default:
		err = catalog.Errorf(catalog.UnknownOperator, "%s is not offered on %s; use one of the allowed operators.", op, catalog.Quote(field.name))
	}
	return spec, err.At(path+".operator").Suggest(cmp.Or(commonSpellings[op], string(op)), allowed)
}

// commonSpellings puts the operator that was meant first among the suggestions.
var commonSpellings = map[query.Operator]string{
	"=": "eq", "==": "eq", "equals": "eq", "!=": "ne", "<>": "ne", "neq": "ne",
	"<": "lt", "<=": "lte", "le": "lte", ">": "gt", ">=": "gte", "ge": "gte", "nin": "notIn", "ilike": "contains",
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
		return catalog.Errorf(catalog.LimitExceeded, "values may hold %d entries; split the request.", query.MaxValues).At(path + ".values")
	case takesList && len(f.Values) == 0, spec.Operand == query.ValuePair && len(f.Values) != 2:
		return catalog.Errorf(catalog.InvalidValue, "%s takes %s, and %d were given.", spec.Name, wants, len(f.Values)).At(path + ".values")
	default:
		return nil
	}
	return catalog.Errorf(catalog.InvalidRequest, "%s takes %s; remove %s or change the operator.", spec.Name, wants, extra).At(path + "." + extra)
}

func (b *binder) readValues(c *condition, f query.Filter) error {
	literals, at := f.Values, func(i int) string { return index(c.path+".values", i) }
	c.understood.Values = f.Values
	if c.spec.Operand == query.OneValue || c.spec.Operand == query.ValueOrField {
		literals, at = []query.Literal{f.Value}, func(int) string { return c.path + ".value" }
		c.understood.Value = f.Value
	}
	for i, literal := range literals {
		value, err := b.read(literal, c.field.expr.Type())
		if err != nil {
			return err.At(at(i))
		}
		if orders(c.spec.Name) && value.first.value.Text == "NaN" && c.field.kind() == catalog.Float {
			return catalog.Errorf(catalog.InvalidValue, "NaN is neither less nor more than anything; find it with eq.").At(at(i))
		}
		c.values = append(c.values, value)
	}
	return nil
}

// orders reports whether an operator is an ordering comparison.
func orders(op query.Operator) bool {
	return slices.Contains([]query.Operator{query.Lt, query.Lte, query.Gt, query.Gte, query.Between}, op)
}
