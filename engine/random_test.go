package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/engine/ingest"
	"github.com/candor/candor/engine/query"
)

// samples are the values of random tables and requests. The floats add up exactly in any order.
var samples = map[catalog.Kind][]string{
	catalog.Integer: {"0", "1", "1", "2", "3", "-1", "-7", "10", "25"},
	"huge":          {"9223372036854775807", "-9223372036854775808", "9007199254740993", "9007199254740992", "5", "-1"},
	catalog.Decimal: {"0.00", "0.05", "1.50", "1.50", "-2.25", "2.00", "9.99", "-0.50", "99.95"},
	catalog.Float:   {"0", "0.5", "1.5", "-2.25", "2", "3", "3", "10", "NaN", "Infinity", "-Infinity"},
	catalog.String:  {"", "a", "a", "A", "ab", "b%", "a_c", "Émile", "émile", "日本語", "😀x", "it's", `a\`},
	catalog.Boolean: {"true", "false"},
	catalog.Date:    {"2024-02-29", "2024-12-30", "2025-01-01", "2025-01-05", "2025-01-06", "2025-03-09", "2025-03-31", "2025-11-02"},
	catalog.Timestamp: {
		"2024-12-31T23:59:59.999999999", "2025-01-01T00:00:00", "2025-01-01T00:30:00.5", "2025-01-01T03:00:00", "2025-03-09T02:30:00", "1969-12-31T23:59:59.999999999",
	},
	catalog.TimestampTZ: { // around the changes of clocks in New York and Berlin
		"2025-03-09T04:59:59Z", "2025-03-09T06:59:59Z", "2025-03-09T07:00:00Z", "2025-03-30T01:00:00Z", "2025-03-31T22:30:00Z",
		"2025-11-02T04:00:00Z", "2025-11-02T05:30:00Z", "2025-11-02T06:30:00Z", "2025-11-03T04:30:00Z", "2024-12-31T23:30:00Z",
	},
}

// name is something that a random request can use.
type name struct {
	text string
	kind catalog.Kind
	// fuzzy marks a float whose last digits depend on how it is worked out, and which is therefore only shown.
	fuzzy bool
}

var schemas = map[string][]name{
	"t": {
		{text: "k", kind: catalog.Integer}, {text: "i", kind: catalog.Integer}, {text: "huge", kind: catalog.Integer}, {text: "d", kind: catalog.Decimal},
		{text: "f", kind: catalog.Float}, {text: "s", kind: catalog.String}, {text: "b", kind: catalog.Boolean}, {text: "day", kind: catalog.Date},
		{text: "ts", kind: catalog.Timestamp}, {text: "at", kind: catalog.TimestampTZ},
	},
	"u": {{text: "k", kind: catalog.Integer}, {text: "up", kind: catalog.Integer}, {text: "s", kind: catalog.String}, {text: "d", kind: catalog.Decimal}},
}

const randomConfig = `
entities:
  t: {relationships: {parent: {to: u, keys: {k: k}, inverse: kids}}, timeField: at%s}
  u: {relationships: {boss: {to: u, keys: {up: k}}}}
`

type generator struct {
	*rand.Rand
	defined int
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

// table returns random rows as text, with nil for null. The first field of u is its key.
func (g *generator) table(entity string) (rows [][]*string) {
	nulls := oneOf(g, 0, 20, 20, 60)
	for i := range oneOf(g, 0, 1, 6, 6, 25, 25, 25) {
		var row []*string
		for column, field := range schemas[entity] {
			text := new(oneOf(g, samples[field.kind]...))
			switch {
			case entity == "u" && column == 0:
				*text = fmt.Sprint(i)
			case g.chance(nulls):
				text = nil
			case field.text == "huge":
				*text = oneOf(g, samples["huge"]...)
			}
			row = append(row, text)
		}
		rows = append(rows, row)
	}
	return rows
}

// loadRows loads a random table. Its line numbers keep a row of nulls from being a blank line.
func (f *fixture) loadRows(entity string, rows [][]*string) {
	opts, text := datasets.Options{Types: map[string]catalog.Kind{}, Drop: []string{"line"}}, "line"
	for _, field := range schemas[entity] {
		opts.Types[field.text], text = field.kind, text+","+field.text
	}
	for i, row := range rows {
		text += fmt.Sprint("\n", i)
		for _, cell := range row {
			if text += ","; cell != nil {
				text += `"` + *cell + `"`
			}
		}
	}
	must(ingest.Load(f.t.Context(), f.dir, ingest.Source{Name: entity, Stream: strings.NewReader(text), Options: opts, SnapshotAt: loadedAt}))(f.t)
}

func reachable(entity string) []name {
	all := slices.Clone(schemas[entity])
	for _, prefix := range map[string][]string{"t": {"parent.", "parent.boss."}, "u": {"boss."}}[entity] {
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

func (g *generator) filter(in []name, depth int) query.Filter {
	if depth > 0 && g.chance(35) {
		terms := []query.Filter{g.filter(in, depth-1), g.filter(in, depth-1)}
		return oneOf(g, query.Filter{All: terms}, query.Filter{Any: terms})
	}
	field, ok := g.pick(in, nil)
	if !ok {
		return query.Filter{}
	}
	spec := oneOf(g, slices.DeleteFunc(query.Operators(), func(s query.OperatorSpec) bool { return !s.Applies(field.kind) })...)
	f := query.Filter{Field: field.text, Operator: spec.Name}
	value := func() query.Literal {
		pool := slices.Clone(samples[field.kind])
		switch {
		case spec.Name == query.Like || spec.Name == query.NotLike:
			pool = []string{"a%", "%", "_", "_mile", `b\%`, `a\_c`, `%\\`, "%本%", "__"}
		case field.kind.Exact():
			pool = slices.Concat(pool, samples["huge"], []string{"2.5", "-0.001", "1e30"})
		case field.kind == catalog.Float && spec.Operand != query.ValueList && spec.Name != query.Eq && spec.Name != query.Ne:
			pool = slices.DeleteFunc(pool, func(text string) bool { return text == "NaN" })
		case field.kind.Dated():
			pool = append(pool, samples[catalog.Date]...)
		}
		return query.Text(oneOf(g, pool...))
	}
	switch spec.Operand {
	case query.NoOperand:
	case query.ValuePair:
		f.Values = []query.Literal{value(), value()}
	case query.ValueList:
		for range oneOf(g, 1, 3, 7, 40) {
			f.Values = append(f.Values, value())
		}
	default:
		if f.Value = value(); spec.Operand == query.ValueOrField && g.chance(30) {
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
	m := query.Measure{As: g.newName(), Function: oneOf(g, query.Functions()...), Where: g.where(in)}
	field, _ := g.pick(in, catalog.Kind.Numeric)
	made := name{text: m.As, kind: field.kind}
	switch m.Function {
	case "count", "countDistinct":
		if field, _ = g.pick(in, nil); m.Function == "count" && g.chance(50) {
			field = name{}
		}
		made.kind = catalog.Integer
	case "min", "max":
		field, _ = g.pick(in, catalog.Kind.Ordered)
		made.kind = field.kind
	case "sum":
	default:
		if made.kind, made.fuzzy = catalog.Float, true; m.Function == "percentile" {
			m.Fraction = query.Text(oneOf(g, "0", "0.25", "0.9", "1"))
		}
	}
	m.Field = field.text
	return m, made
}

// rowOp returns an operation on one row, if the names allow the one that it tries.
func (g *generator) rowOp(in []name, ops []query.Op) (d query.Derive, made name, ok bool) {
	d = query.Derive{As: g.newName(), Op: oneOf(g, ops...)}
	var kinds []catalog.Kind
	ok = true
	arg := func(test func(catalog.Kind) bool) {
		n, found := g.pick(in, test)
		d.Args, kinds, ok = append(d.Args, query.Arg{Name: n.text}), append(kinds, n.kind), ok && found
	}
	constant := func(kind catalog.Kind, text string) {
		d.Args, kinds = append(d.Args, query.Arg{Value: query.Text(text)}), append(kinds, kind)
	}
	timed := func(k catalog.Kind) bool { return k.Dated() && k != catalog.Date }
	made = name{text: d.As, kind: catalog.Integer}
	switch d.Op {
	case "add", "subtract", "multiply", "divide":
		if arg(catalog.Kind.Numeric); g.chance(30) {
			constant(catalog.Decimal, oneOf(g, "0.5", "-1.25"))
		} else {
			arg(catalog.Kind.Numeric)
		}
		if made.kind = min(kinds[0], kinds[1]); slices.Contains(kinds, catalog.Float) || d.Op == "divide" {
			made.kind, made.fuzzy = catalog.Float, true
		}
	case "abs", "round":
		if arg(catalog.Kind.Numeric); d.Op == "round" {
			constant(catalog.Integer, oneOf(g, "-1", "0", "1", "3"))
		}
		made.kind, made.fuzzy = kinds[0], kinds[0] == catalog.Float && d.Op == "round"
	case "coalesce":
		arg(nil)
		arg(func(k catalog.Kind) bool { return k == kinds[0] || k.Exact() && kinds[0].Exact() })
		made.kind = min(kinds[0], kinds[1])
	case "daysBetween":
		arg(catalog.Kind.Dated)
		arg(catalog.Kind.Dated)
	case "secondsBetween":
		arg(timed)
		arg(is(kinds[0]))
		made.kind = catalog.Decimal
	case "left", "lower", "length":
		if arg(is(catalog.String)); d.Op == "left" {
			constant(catalog.Integer, oneOf(g, "0", "1", "2"))
		}
		if d.Op != "length" {
			made.kind = catalog.String
		}
	case "hour", "minute", "hourOfDay":
		if arg(timed); d.Op != "hourOfDay" {
			made.kind = kinds[0]
		}
	default:
		if arg(catalog.Kind.Dated); !strings.Contains(string(d.Op), "Of") {
			made.kind = catalog.Date
		}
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

func (g *generator) selection() (s query.Selection, in []name) {
	s = query.Selection{Entity: oneOf(g, "t", "t", "t", "u"), TimeZone: oneOf(g, "", "America/New_York", "Europe/Berlin", "Asia/Kathmandu")}
	in = reachable(s.Entity)
	for range oneOf(g, 0, 0, 1, 2) {
		m, made := g.measure(reachable("t"))
		path := map[string][]string{"t": {"parent.kids"}, "u": {"kids", "boss.kids"}}[s.Entity]
		s.Rollups, in = append(s.Rollups, query.Rollup{Relationship: oneOf(g, path...), Measure: m}), append(in, made)
	}
	for range oneOf(g, 0, 1, 2, 3) {
		if m, made := g.measure(in); g.chance(30) {
			c := query.Compute{Derive: query.Derive{As: m.As, Op: m.Function, Per: g.some(in, 2)}, Fraction: m.Fraction, Where: m.Where}
			if m.Field != "" {
				c.Args = []query.Arg{{Name: m.Field}}
			}
			s.Compute, in = append(s.Compute, c), append(in, made)
		} else if d, made, ok := g.rowOp(in, append(query.RowOps(), query.Grains()...)); ok {
			s.Compute, in = append(s.Compute, query.Compute{Derive: d}), append(in, made)
		}
	}
	if g.chance(60) {
		s.Filter = g.filter(in, 2)
	}
	if by, _ := g.pick(in, nil); g.chance(20) {
		s.TopPer = query.TopPer{Per: g.some(in, 2), By: by.text, Direction: oneOf(g, query.Ascending, query.Descending), N: 1 + g.IntN(3), Ties: oneOf(g, "keep", "drop")}
	}
	return s, in
}

func (g *generator) paging(in []name) query.Paging {
	p := query.Paging{PageSize: oneOf(g, 7, 500, 500)}
	for _, text := range g.some(in, 2) {
		p.OrderBy = append(p.OrderBy, query.Order{Field: text, Direction: oneOf(g, query.Ascending, query.Descending)})
	}
	return p
}

func (g *generator) rows() query.Rows {
	s, in := g.selection()
	req := query.Rows{Selection: s, Paging: g.paging(in)}
	for _, n := range in {
		if g.chance(50) || strings.HasPrefix(n.text, "x") || req.Fields == nil {
			req.Fields = append(req.Fields, n.text)
		}
	}
	return req
}

func (g *generator) groups() query.Groups {
	s, in := g.selection()
	req, out, axes := query.Groups{Selection: s}, []name{}, 0
	for range oneOf(g, 0, 1, 1, 1, 2, 2) {
		field, _ := g.pick(in, nil)
		key, made := query.Group{Field: field.text, As: g.newName()}, field
		if d, bucket, ok := g.rowOp(in, query.Grains()); ok && g.chance(40) {
			key.Field, key.Grain, made, axes = d.Args[0].Name, d.Op, bucket, axes+1
		} else if field.kind.Numeric() && g.chance(40) {
			key.BinWidth, made.kind, axes = query.Text(oneOf(g, "2", "0.5", "10")), map[bool]catalog.Kind{true: catalog.Decimal, false: catalog.Float}[field.kind.Exact()], axes+1
		} else if field.kind.Numeric() && g.chance(40) {
			key.Edges, made.kind, axes = []query.Literal{query.Text("-1"), query.Text("1.5"), query.Text("2"), query.Text("10")}, catalog.Float, axes+1
		}
		made.text = key.As
		req.GroupBy, out = append(req.GroupBy, key), append(out, made)
	}
	keys := len(out)
	for range 1 + g.IntN(3) {
		m, made := g.measure(in)
		req.Measures, out = append(req.Measures, m), append(out, made)
	}
	for range oneOf(g, 0, 1, 2) {
		if d, made, ok := g.groupOp(req, out, keys); ok {
			req.Derive, out = append(req.Derive, d), append(out, made)
		}
	}
	req.Having, req.FillGaps, req.Paging = g.where(out), axes == 1 && g.chance(50), g.paging(out)
	return req
}

func (g *generator) groupOp(req query.Groups, out []name, keys int) (query.Derive, name, bool) {
	if g.chance(25) {
		return g.rowOp(out, query.RowOps())
	}
	x, ok := g.pick(out[keys:], catalog.Kind.Numeric)
	d := query.Derive{As: g.newName(), Op: oneOf(g, query.GroupOps()...), Args: []query.Arg{{Name: x.text}}}
	made := name{text: d.As, kind: x.kind}
	along := g.IntN(max(keys, 1))
	for i, key := range out[:keys] {
		if i != along {
			d.Per = append(d.Per, key.text)
		}
	}
	switch d.Op {
	case "rank", "rankAsc":
		made.kind = catalog.Integer
		return d, made, ok
	case "shareOfTotal":
		adds := slices.ContainsFunc(req.Measures, func(m query.Measure) bool { return m.As == x.text && (m.Function == "count" || m.Function == "sum") })
		return d, name{d.As, catalog.Float, true}, adds
	case "movingAvg", "percentChange":
		made.kind, made.fuzzy = catalog.Float, true
	}
	if d.Op != "runningSum" {
		d.Args = append(d.Args, query.Arg{Value: query.Text(oneOf(g, "1", "1", "2"))})
	}
	return d, made, ok && keys > 0
}
