package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

var (
	toOnePaths  = map[string][]string{"t": {"parent.", "parent.boss."}, "u": {"boss."}}
	toManyPaths = map[string][]string{"t": {"parent.kids"}, "u": {"kids", "boss.kids"}}
)

func reachable(entity string) []name {
	all := slices.Clone(schemas[entity])
	first := toOnePaths[entity][0]
	all = append(all, name{text: first + "day", kind: catalog.Date}, name{text: first + doubtfulField, kind: catalog.String})
	for _, prefix := range toOnePaths[entity] {
		all = append(all, name{text: prefix + "s", kind: catalog.String}, name{text: prefix + "d", kind: catalog.Decimal})
	}
	return all
}

// pick returns a name whose kind passes a test, preferring those defined last.
func (g *generator) pick(in []name, is func(catalog.Kind) bool) (name, bool) {
	fitting := slices.DeleteFunc(slices.Clone(in), func(n name) bool { return n.fuzzy || is != nil && !is(n.kind) })
	if len(fitting) == 0 {
		return name{}, false
	}
	if g.chance(25) {
		return fitting[len(fitting)-1], true
	}
	return oneOf(g, fitting...), true
}

func is(kind catalog.Kind) func(catalog.Kind) bool {
	return func(k catalog.Kind) bool { return k == kind }
}

func (g *generator) newName() string {
	g.defined++
	return fmt.Sprint("x", g.defined)
}

func isDefinedName(text string) bool { return strings.HasPrefix(text, "x") }

// widerKind returns the kind that holds values of two like kinds.
func widerKind(a, b catalog.Kind) catalog.Kind {
	if a == catalog.Integer || b == catalog.Float {
		return b
	}
	return a
}

func (g *generator) filter(in []name, depth int) query.Filter {
	if depth > 0 && g.chance(35) {
		terms := []query.Filter{g.filter(in, depth-1), g.filter(in, depth-1)}
		return oneOf(g, query.Filter{All: terms}, query.Filter{Any: terms})
	}
	field, ok := g.pick(in, nil)
	if !ok {
		return query.Filter{}
	}
	if g.writes() {
		return g.formulaFilter(scope{names: in})
	}
	spec := oneOf(g, slices.DeleteFunc(query.Operators(), func(s query.OperatorSpec) bool { return !s.Applies(field.kind) })...)
	f := query.Filter{Field: field.text, Operator: spec.Name}
	value := func() query.Literal { return query.Text(g.valueFor(field, spec)) }
	switch spec.Operand {
	case query.NoOperand:
	case query.ValuePair:
		f.Values = []query.Literal{value(), value()}
	case query.ValueList:
		for range oneOf(g, 1, 3, 7, 40) {
			f.Values = append(f.Values, value())
		}
	default:
		f.Value = value()
		if spec.Operand == query.ValueOrField && g.chance(30) {
			other, _ := g.pick(in, func(k catalog.Kind) bool { return k == field.kind || k.Exact() && field.kind.Exact() })
			f.Value, f.OtherField = query.Literal{}, other.text
		}
	}
	return f
}

func (g *generator) where(in []name) []query.Filter {
	if g.chance(30) {
		return []query.Filter{g.filter(in, 1)}
	}
	return nil
}

func (g *generator) measure(in []name) (query.Measure, name) {
	m := query.Measure{As: g.newName(), Function: oneOf(g, append(query.Functions(), "sum", "countDistinct")...), Where: g.where(in)}
	field, _ := g.pick(in, catalog.Kind.Numeric)
	made := name{text: m.As, kind: field.kind}
	switch m.Function {
	case "count", "countDistinct":
		field, _ = g.pick(in, nil)
		if m.Function == "count" && g.chance(50) {
			field = name{}
		}
		made.kind = catalog.Integer
	case "min", "max":
		field, _ = g.pick(in, catalog.Kind.Ordered)
		made.kind = field.kind
	case "sum":
	default:
		made.kind, made.fuzzy = catalog.Float, true
		if m.Function == "percentile" {
			m.Fraction = query.Text(oneOf(g, "0", "0.25", "0.9", "1"))
		}
	}
	m.Field, made.addsUp = field.text, slices.Contains(shareable, m.Function)
	return m, made
}

// rowOp returns an operation on one row, if the names allow the one that it tries.
func (g *generator) rowOp(in []name, ops []query.Op) (d query.Derive, made name, ok bool) {
	d = query.Derive{As: g.newName(), Op: oneOf(g, ops...)}
	var kinds []catalog.Kind
	var date string
	ok = true
	arg := func(test func(catalog.Kind) bool) {
		n, found := g.pick(in, test)
		d.Args, kinds, ok = append(d.Args, query.Arg{Name: n.text}), append(kinds, n.kind), ok && found
		date = cmp.Or(n.date, n.text)
	}
	constant := func(kind catalog.Kind, text string) {
		d.Args, kinds = append(d.Args, query.Arg{Value: query.Text(text)}), append(kinds, kind)
	}
	timed := func(k catalog.Kind) bool { return k.Dated() && k != catalog.Date }
	made = name{text: d.As, kind: catalog.Integer}
	switch d.Op {
	case "add", "subtract", "multiply", "divide":
		arg(catalog.Kind.Numeric)
		if g.chance(30) {
			constant(catalog.Decimal, oneOf(g, "0.5", "-1.25"))
		} else {
			arg(catalog.Kind.Numeric)
		}
		made.kind = widerKind(kinds[0], kinds[1])
		if made.kind == catalog.Float || d.Op == "divide" {
			made.kind, made.fuzzy = catalog.Float, true
		}
	case "abs", "round":
		arg(catalog.Kind.Numeric)
		if d.Op == "round" {
			constant(catalog.Integer, oneOf(g, "-1", "0", "1", "3"))
		}
		made.kind, made.fuzzy = kinds[0], kinds[0] == catalog.Float && d.Op == "round"
	case "coalesce":
		arg(nil)
		arg(func(k catalog.Kind) bool { return k == kinds[0] || k.Exact() && kinds[0].Exact() })
		made.kind = widerKind(kinds[0], kinds[1])
	case "daysBetween":
		arg(catalog.Kind.Dated)
		arg(catalog.Kind.Dated)
	case "secondsBetween":
		arg(timed)
		arg(is(kinds[0]))
		made.kind = catalog.Decimal
	case "left", "lower", "length":
		arg(is(catalog.String))
		if d.Op == "left" {
			constant(catalog.Integer, oneOf(g, "0", "1", "2"))
		}
		if d.Op != "length" {
			made.kind = catalog.String
		}
	case "hour", "minute", "hourOfDay":
		arg(timed)
		if d.Op != "hourOfDay" {
			made.kind = kinds[0]
		}
	default:
		arg(catalog.Kind.Dated)
		if !strings.Contains(string(d.Op), "Of") {
			made.kind = catalog.Date
		}
	}
	if slices.Contains(query.Grains(), d.Op) && made.kind.Dated() {
		made.date = date
	}
	return d, made, ok
}

func (g *generator) some(in []name, most int) (texts []string) {
	for range g.IntN(most + 1) {
		if n, ok := g.pick(in, nil); ok && !slices.Contains(texts, n.text) {
			texts = append(texts, n.text)
		}
	}
	return texts
}
