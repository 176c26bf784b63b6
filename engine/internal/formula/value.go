package formula

import "github.com/candor/candor/engine/query"

// value reads what an operator applies to.
func (p *parser) value() Node {
	t := p.peek(0)
	at := p.place(t)
	switch {
	case t.kind == wordToken:
		return p.word()
	case t.kind == pathToken:
		return p.name()
	case t.kind == textToken:
		return &Constant{at, Text, p.next().text}
	case t.kind == doubleQuotedToken:
		return &Constant{at, DoubleQuoted, p.next().text}
	case t.kind == numberToken:
		return &Constant{at, Number, p.next().text}
	case t.is("-", "+") && p.peek(1).kind == numberToken:
		return &Constant{at, Number, p.signedNumber()}
	case t.is("("):
		p.descend(p.next())
		defer p.ascend()
		inner := p.expression(loosest)
		p.expect(")", `an operator or ")"`)
		return inner
	case p.peek(-1).is("%"):
		return p.refuse(t, "a value", "write a percentage as a fraction, such as 0.05: % is the remainder")
	}
	return p.refuse(t, "a value", "write a field, a number, 'text' or a call here")
}

// signedNumber keeps a minus with its digits: the least integer has no positive twin to negate.
func (p *parser) signedNumber() string {
	if p.accept("-") {
		return "-" + p.next().text
	}
	p.accept("+")
	return p.next().text
}

func (p *parser) name() *Name {
	p.nameAt = p.at
	t := p.next()
	return &Name{p.place(t), t.text}
}

// word reads a value that starts with a word, which is a name unless what follows says otherwise.
func (p *parser) word() Node {
	t, next := p.peek(0), p.peek(1)
	at := p.place(t)
	switch {
	case p.accept("null"):
		return &Constant{Place: at, Form: Null}
	case t.is("true", "false"):
		return &Constant{at, Boolean, p.next().key}
	case t.is("case") && p.opensCase():
		return p.choice()
	case p.accept("current_date"):
		p.accept("(", ")")
		return newCall(at, "today")
	case t.is("current_timestamp"):
		return p.refuse(t, "a value", "write today() or snapshotDate()")
	case t.is("date", "timestamp", "timestamptz", "datetime", "time") && next.kind == textToken:
		p.next()
		return &Constant{at, Text, p.next().text}
	case p.intervalAt(0):
		return p.refuse(t, "a date, then + or -, before an interval", fixInterval)
	case p.seesSubquery():
		return p.refuse(t, "a value, not a query", fixSubquery)
	case next.is("("):
		return p.call()
	}
	return p.name()
}

func (p *parser) seesSubquery() bool {
	if p.sees("select") {
		everything := p.peek(1).is("*") && p.peek(2).is("from", ",")
		return everything || p.plainValueAt(1) || p.peek(1).is("distinct", "case", "(")
	}
	return p.sees("exists", "(") || p.sees("with") && p.plainValueAt(1) && p.peek(2).is("as")
}

func (p *parser) opensCase() bool {
	next := p.peek(1)
	switch {
	case next.is("when"):
		return true
	case next.is("end"):
		return p.openCases == 0
	case next.is("asc", "desc", "nulls"):
		return p.peek(2).is("when")
	}
	return p.startsValue(1)
}

// choice reads case … end as a call of if. The conditions of the simple form share their subject.
func (p *parser) choice() Node {
	t := p.next()
	p.descend(t)
	defer p.ascend()
	p.openCases++
	var subject Node
	if !p.sees("when") {
		subject = p.expression(loosest)
	}
	if !p.sees("when") {
		p.refuse(p.peek(0), `"when"`, fixCase+", and a field's name in brackets, as in [Case Number]")
	}
	call := newCall(p.place(t), "if")
	for p.sees("when") {
		when := p.next()
		condition := p.expression(loosest)
		if subject != nil {
			condition = p.compare(p.place(when), query.Eq, subject, condition)
		}
		p.expect("then", `"then"`)
		call.Args = append(call.Args, condition, p.expression(loosest))
	}
	expected := `"when", "else" or "end"`
	if p.accept("else") {
		call.Args = append(call.Args, p.expression(loosest))
		expected = `"end"`
	}
	p.expect("end", expected)
	p.openCases--
	return call
}
