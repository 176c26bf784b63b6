package formula

// conversions maps SQL's types to the functions that convert to them.
var conversions = map[string]string{
	"int": "toInteger", "integer": "toInteger", "bigint": "toInteger", "smallint": "toInteger",
	"tinyint": "toInteger", "hugeint": "toInteger", "int4": "toInteger", "int8": "toInteger",
	"int64": "toInteger", "signed": "toInteger",
	"decimal": "toDecimal", "numeric": "toDecimal",
	"float": "toFloat", "double": "toFloat", "real": "toFloat", "float4": "toFloat", "float8": "toFloat",
	"float64": "toFloat",
	"text":    "toText", "varchar": "toText", "nvarchar": "toText", "string": "toText",
	"date":      "toDate",
	"timestamp": "toTimestamp", "timestamptz": "toTimestamp", "datetime": "toTimestamp",
}

const fixConvert = "write toInteger(x), toDecimal(x, digits), toFloat(x), toText(x), toDate(x) or toTimestamp(x)"

// cast reads the rest of cast(x as type).
func (p *parser) cast(at Place) Node {
	value := p.expression(loosest)
	if !p.accept("as") {
		p.refuse(p.peek(0), `"as" and a type`, fixConvert)
	}
	converted := p.castTo(at, value)
	if !p.accept(")") {
		p.refuse(p.peek(0), `")" after the type`, fixConvert)
	}
	return converted
}

// castTo reads a type, and converts a value to it.
func (p *parser) castTo(at Place, value Node) Node {
	t := p.next()
	function, known := conversions[t.key]
	if !known {
		return p.refuse(t, "a number, text, date or timestamp type",
			pick(t.is("interval"), fixInterval, fixConvert))
	}
	if t.is("double") {
		p.accept("precision")
	}
	call := newCall(at, function, value)
	switch {
	case function == "toInteger" && !isWhole(value):
		// PostgreSQL and DuckDB round where SQLite and SQL Server cut, so either guess would mislead someone.
		return p.fail(at, mismatch("a conversion that says how to treat a fraction", "a cast to "+p.quote(t, t)).
			Fix("write toInteger(x) to cut toward zero or to read text, or toInteger(round(x)) to round"))
	case function == "toDecimal" && p.accept("("):
		call.Args = append(call.Args, p.scale())
	case p.sees("("):
		return p.refuse(p.peek(0), "a type without a size", "leave the size out, and shorten text with left(text, n)")
	}
	return call
}

// scale reads the rest of decimal(p, s) or decimal(p), which rounds to s places or to none.
func (p *parser) scale() Node {
	digits := &Constant{p.place(p.size()), Number, "0"}
	if p.accept(",") {
		t := p.size()
		digits = &Constant{p.place(t), Number, t.text}
	}
	p.expect(")", `")"`)
	return digits
}

func (p *parser) size() token {
	t := p.next()
	if t.kind != numberToken {
		p.refuse(t, "a number of digits", "write toDecimal(x, digits)")
	}
	return t
}

// isWhole reports whether a value has no fraction, whatever its fields hold.
func isWhole(value Node) bool {
	switch n := value.(type) {
	case *Name:
		return false
	case *Constant:
		return isInteger(n.Text)
	case *Call:
		switch Key(n.Name) {
		case "round":
			return len(n.Args) == 1
		case "floor", "ceil", "ceiling", "count", "countdistinct", "length",
			"year", "quarter", "month", "week", "day", "hour", "minute", "dayofweek", "dayofyear":
			return true
		}
		return false
	}
	// The rest are conditions.
	return true
}
