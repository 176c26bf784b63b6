package formula

import (
	"strconv"
	"strings"
)

// dateParts maps the parts of extract to functions. Dialects number dow differently, so it is left out.
var dateParts = map[string]string{
	"year": "year", "quarter": "quarter", "month": "month", "week": "week", "isoweek": "week", "day": "day",
	"hour": "hour", "minute": "minute", "doy": "dayOfYear", "dayofyear": "dayOfYear", "isodow": "dayOfWeek",
}

// extract reads the rest of extract(part from x).
func (p *parser) extract(at Place) Node {
	const expected = "year, quarter, month, week, day, hour, minute, doy or isodow"
	t := p.next()
	part := Key(t.text)
	switch {
	case part == "dow" || part == "dayofweek":
		return p.refuse(t, expected,
			"write dayOfWeek(t) for Monday 1 to Sunday 7, or dayOfWeek(t) % 7 for Sunday 0")
	case part == "epoch":
		return p.refuse(t, expected, "write secondsBetween(from, to)")
	case dateParts[part] == "":
		return p.refuse(t, expected, "write a call such as year(t) or formatDate(t, '%S'), or regexExtract for text")
	}
	if !p.accept("from") {
		p.refuse(p.peek(0), `"from"`, "write "+dateParts[part]+"(t)")
	}
	call := newCall(at, dateParts[part], p.expression(loosest))
	p.expect(")", `an operator or ")"`)
	return call
}

// intervalAt reports whether the token that far ahead starts an interval, and is not a field of that name.
func (p *parser) intervalAt(ahead int) bool {
	if !p.peek(ahead).is("interval") {
		return false
	}
	next := p.peek(ahead + 1)
	if next.is("-", "+") {
		return p.peek(ahead+2).kind == numberToken && unitNamed(p.peek(ahead+3).key) != ""
	}
	return next.is("(") || p.plainValueAt(ahead+1) && !next.is("as", "from", "for", "nulls")
}

// shift reads + or - and an interval, as a call of dateAdd.
func (p *parser) shift(moment Node) Node {
	sign, first := p.next(), p.next()
	amount := p.peek(0)
	var words []string
	if amount.kind == textToken {
		words = strings.Fields(p.next().text)
	} else {
		words = []string{p.signedNumber()}
	}
	if len(words) == 1 && p.plainValueAt(0) {
		words = append(words, p.next().key)
	}
	literal := amount.kind == textToken || amount.kind == numberToken || amount.is("-", "+")
	if !literal || len(words) != 2 || !isInteger(words[0]) || unitNamed(words[1]) == "" {
		found := p.quote(first, p.peek(-1))
		return p.fail(p.place(first), mismatch("an interval such as '3 days'", found).Fix(fixInterval))
	}
	if p.peek(0).is("*", "/", "%", "to") {
		return p.refuse(p.peek(0), "the end of the interval", fixInterval)
	}
	count, _ := strconv.ParseInt(words[0], 10, 64)
	if sign.is("-") {
		count = -count
	}
	at := p.place(amount)
	return newCall(p.place(sign), "dateAdd", moment,
		&Constant{at, Number, strconv.FormatInt(count, 10)}, &Constant{at, Text, unitNamed(words[1])})
}

// unitNamed returns the unit that a word names, or nothing.
func unitNamed(word string) string {
	switch unit := strings.TrimSuffix(strings.ToLower(word), "s"); unit {
	case "year", "quarter", "month", "week", "day", "hour", "minute", "second":
		return unit
	}
	return ""
}

// isInteger leaves a bit spare, so that the number can be negated.
func isInteger(text string) bool {
	_, err := strconv.ParseInt(text, 10, 63)
	return err == nil
}
