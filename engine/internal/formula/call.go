package formula

// call reads a word, its parentheses and whatever SQL puts after them.
func (p *parser) call() Node {
	t := p.next()
	p.descend(t)
	defer p.ascend()
	p.next()
	switch {
	case t.is("and", "or"):
		return p.spreadsheetLogic(t)
	case isKeyword(t.key):
		return p.misplacedKeyword(t)
	case t.is("cast", "try_cast", "safe_cast"):
		return p.cast(p.place(t))
	case t.is("extract"):
		return p.extract(p.place(t))
	}
	call := newCall(p.place(t), t.text)
	p.arguments(call)
	p.clauses(call)
	p.expect(")", `"," or ")"`)
	p.suffixes(call)
	return call
}

// spreadsheetLogic reads the rest of and(a, b) or of or(a, b).
func (p *parser) spreadsheetLogic(word token) Node {
	terms := p.list()
	p.expect(")", `"," or ")"`)
	if len(terms) < 2 {
		return p.misplacedKeyword(word)
	}
	return &Logic{p.place(word), word.is("or"), terms}
}

func (p *parser) arguments(call *Call) {
	function := Key(call.Name)
	switch {
	case p.sees(")"), p.opensWithClause(function):
		return
	case p.sees("*"):
		if function != "count" {
			p.refuse(p.peek(0), "a value", "name a field: only count takes *")
		}
		p.next()
		return
	case p.sees("distinct") && p.startsValue(1):
		if function != "count" {
			p.refuse(p.peek(0), "a value", "only count takes distinct, so group by the value in a with entry first")
		}
		p.next()
		call.Name = "countDistinct"
	}
	// In position(a in b), the in is no comparison.
	first := p.expression(pick(function == "position", concatenation, loosest))
	call.Args = []Node{first}
	switch {
	case function == "position" && p.accept("in"):
		call.Args = []Node{p.expression(concatenation), first}
	case (function == "substring" || function == "substr") && p.accept("from"):
		call.Args = append(call.Args, p.expression(loosest))
		if p.accept("for") {
			call.Args = append(call.Args, p.expression(loosest))
		}
	case p.accept(","):
		call.Args = append(call.Args, p.list()...)
	}
}

// opensWithClause tells count(where late) from count(where), whose argument is a field.
func (p *parser) opensWithClause(function string) bool {
	if p.sees("order", "by") || p.sees("partition", "by") {
		// In first(order by placedAt) the function needs an argument, so order is a field.
		return isRanking(function) || function == "count"
	}
	return p.peek(0).is("where", "per", "by") && p.startsValue(1)
}

func (p *parser) clauses(call *Call) {
	if p.accept("where") {
		call.Where = p.expression(loosest)
	}
	if p.accept("per") || p.accept("partition", "by") {
		call.Per = p.list()
	}
	if p.accept("by") || p.accept("order", "by") {
		call.By = p.orders()
	}
	if p.peek(0).is("where", "per", "by") || p.sees("partition", "by") || p.sees("order", "by") {
		p.refuse(p.peek(0), `")"`, "write each clause once, in the order where, per, by")
	}
	p.refuseFrame()
}

func (p *parser) orders() []Order {
	var orders []Order
	for {
		order := Order{Node: p.expression(loosest)}
		if p.peek(0).is("asc", "desc", "ascending", "descending") {
			order.Descending = p.next().is("desc", "descending")
		}
		if p.accept("nulls") && !p.accept("last") {
			p.refuse(p.peek(0), `"last" after nulls`, "write by x is not null, x to put the nulls first")
		}
		orders = append(orders, order)
		if !p.accept(",") {
			return orders
		}
	}
}
