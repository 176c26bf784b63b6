package formula

import (
	"strings"

	"github.com/candor/candor/engine/query"
)

var comparators = map[string]query.Operator{
	"=": query.Eq, "!=": query.Ne, "<": query.Lt, "<=": query.Lte, ">": query.Gt, ">=": query.Gte,
}

func (p *parser) seesComparison() bool {
	t := p.peek(0)
	return comparators[t.key] != "" || t.is("is", "not", "in", "between", "like", "ilike")
}

func (p *parser) refuseChain() {
	t := p.peek(0)
	if p.seesComparison() {
		p.refuse(t, `"and" or "or" between two comparisons`,
			"write b between a and c, or a < b and b < c: comparisons do not chain, and || joins texts")
	} else if _, isArithmetic := operatorWritten(t.key); isArithmetic {
		p.refuse(t, `"and" or "or" after a comparison`, "put the comparison in parentheses to use it as a value")
	}
}

func (p *parser) comparison(left Node) Node {
	at := p.place(p.peek(0))
	if op := comparators[p.peek(0).key]; op != "" {
		p.next()
		return p.compare(at, op, left, p.expression(concatenation))
	}
	if p.accept("is") {
		return p.isTest(at, left)
	}
	negated := p.accept("not")
	like := pick(negated, query.NotLike, query.Like)
	switch {
	case p.accept("in"):
		return p.inTest(at, left, negated)
	case p.accept("between"):
		return p.between(at, left, negated)
	case p.accept("like"):
		return p.compare(at, like, left, p.expression(concatenation))
	case p.accept("ilike"):
		start := p.peek(0)
		pattern, isConstant := p.expression(concatenation).(*Constant)
		if !isConstant || pattern.Form != Text {
			return p.refuse(start, "one pattern in single quotes after ilike", "write lower(x) like lower(pattern)")
		}
		pattern.Text = strings.ToLower(pattern.Text)
		return p.compare(at, like, newCall(at, "lower", left), pattern)
	}
	remedy := "write is not null, !=, or not before the whole condition"
	if strayWords[p.peek(0).key] == fixMatches {
		remedy = fixMatches
	}
	return p.refuse(p.peek(0), "in, between or like after not", remedy)
}

// compare refuses a null, with which SQL and Candor would keep different rows.
func (p *parser) compare(at Place, op query.Operator, left Node, right ...Node) Node {
	for _, side := range append([]Node{left}, right...) {
		if isNull(side) {
			test := pick(op == query.Ne || op == query.NotIn, "is not null", "is null")
			return p.fail(side.At(), mismatch("a value to compare", "null").Fix("test for it with x %s", test))
		}
	}
	return &Comparison{at, op, left, right}
}

func (p *parser) isTest(at Place, left Node) Node {
	negated := p.accept("not")
	var right Node
	switch {
	case p.peek(0).is("null", "true", "false"):
		right = p.value()
	case p.accept("distinct", "from"):
		negated = !negated
		right = p.expression(concatenation)
	default:
		return p.refuse(p.peek(0), "null, true, false or distinct from after is", "compare values with = or !=")
	}
	if isNull(right) {
		return &Comparison{Place: at, Operator: pick(negated, query.IsNotNull, query.IsNull), Left: left}
	}
	return p.compare(at, pick(negated, query.Ne, query.Eq), left, right)
}

func (p *parser) between(at Place, left Node, negated bool) Node {
	low := p.expression(concatenation)
	if !p.accept("and") {
		p.refuse(p.peek(0), `"and"`, "write x between low and high")
	}
	test := p.compare(at, query.Between, left, low, p.expression(concatenation))
	if negated {
		return &Not{at, test}
	}
	return test
}

func (p *parser) inTest(at Place, left Node, negated bool) Node {
	t := p.peek(0)
	if t.kind == pathToken && isFieldOfEntity(t.text) {
		return &Membership{at, left, p.name(), negated}
	}
	if !t.is("(") {
		return p.refuse(t, "a list in parentheses or result.field after in",
			"write x in ('a', 'b') or x in result.field, and has(list, x) or contains(text, x) to look inside a value")
	}
	p.descend(p.next())
	defer p.ascend()
	values := p.list()
	p.expect(")", `"," or ")"`)
	return p.compare(at, pick(negated, query.NotIn, query.In), left, values...)
}

// isFieldOfEntity tells a path from a list such as [1.5, 2] or ['a.b'], which lexes as a name.
func isFieldOfEntity(name string) bool {
	numbers := strings.Trim(name, "0123456789.,- ") == ""
	return strings.Contains(name, ".") && !numbers && name[0] != '\'' && name[0] != '"'
}

func (p *parser) list() []Node {
	values := []Node{p.expression(loosest)}
	for p.accept(",") {
		values = append(values, p.expression(loosest))
	}
	return values
}

func isNull(node Node) bool {
	constant, isConstant := node.(*Constant)
	return isConstant && constant.Form == Null
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
