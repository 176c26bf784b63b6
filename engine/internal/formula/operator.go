package formula

// precedence is how tightly an operator binds.
type precedence int

const (
	loosest precedence = iota
	disjunction
	conjunction
	negation
	comparison
	concatenation
	sum
	product
	unary
	atom
)

// operator is a function that is written between its arguments.
type operator struct {
	symbol, function string
	precedence       precedence
	// chains means that a run of it is one call.
	chains bool
}

var operators = []operator{
	{"||", Append, concatenation, true},
	{"+", Add, sum, true},
	{"-", Subtract, sum, false},
	{"*", Multiply, product, true},
	{"/", Divide, product, false},
	{"%", Remainder, product, false},
}

func operatorWritten(symbol string) (operator, bool) {
	for _, op := range operators {
		if op.symbol == symbol {
			return op, true
		}
	}
	return operator{}, false
}

// expression reads a value whose operators all bind at least as tightly as floor.
func (p *parser) expression(floor precedence) Node {
	left := p.prefixed(floor)
	for {
		op, isArithmetic := operatorWritten(p.peek(0).key)
		switch {
		case isArithmetic && op.precedence >= floor:
			left = p.arithmetic(left, op)
		case p.seesComparison() && comparison >= floor:
			left = p.comparison(left)
			p.refuseChain()
		case p.sees("and") && conjunction >= floor:
			left = p.logic(left, "and", negation)
		case p.sees("or") && disjunction >= floor:
			left = p.logic(left, "or", conjunction)
		default:
			return left
		}
	}
}

func (p *parser) arithmetic(left Node, op operator) Node {
	shifts := func() bool { return op.precedence == sum && p.intervalAt(1) }
	if shifts() {
		return p.shift(left)
	}
	call := newCall(p.place(p.next()), op.function, left, p.expression(op.precedence+1))
	for op.chains && p.sees(op.symbol) && !shifts() {
		p.next()
		call.Args = append(call.Args, p.expression(op.precedence+1))
	}
	return call
}

func (p *parser) logic(left Node, word string, floor precedence) Node {
	logic := &Logic{Place: p.place(p.peek(0)), Any: word == "or", Terms: []Node{left}}
	for p.accept(word) {
		logic.Terms = append(logic.Terms, p.expression(floor))
	}
	return logic
}

// prefixed reads a value with any not or sign before it, and any casts after it.
func (p *parser) prefixed(floor precedence) Node {
	t := p.peek(0)
	switch {
	case t.is("not") && p.startsValue(1):
		if floor > negation {
			return p.refuse(t, "a value", "put it in parentheses with its condition, as in a = (not b)")
		}
		p.descend(p.next())
		defer p.ascend()
		return &Not{Place: p.place(t), Term: p.expression(negation)}
	case t.is("-") && p.peek(1).kind != numberToken:
		p.descend(p.next())
		defer p.ascend()
		return newCall(p.place(t), Negate, p.prefixed(unary))
	}
	value := p.value()
	for p.sees("::") {
		value = p.castTo(p.place(p.next()), value)
	}
	return value
}

func newCall(at Place, name string, args ...Node) *Call {
	return &Call{Place: at, Name: name, Args: args}
}
