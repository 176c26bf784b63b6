package engine

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// This is the language again, as slowly and plainly as it can be written, and with
// none of the planner's code. A value is nil, a bool, a string, a *big.Rat, a
// float64 or a moment.

type moment struct {
	time.Time
	kind catalog.Kind
}

type record struct {
	entity  string
	values  map[string]any
	why     map[string]string
	skipped map[string]int
}

func newRecord(entity string) *record {
	return &record{entity, map[string]any{}, map[string]string{}, map[string]int{}}
}

type naive struct {
	tables map[string][][]*string
	zone   *time.Location
	// tooLarge means that the engine may refuse: some value nears 38 digits, or there are very many gaps.
	tooLarge bool
}

func parse(kind catalog.Kind, text string) any {
	switch {
	case kind.Exact():
		n, _ := new(big.Rat).SetString(text)
		return n
	case kind == catalog.Float:
		f, _ := strconv.ParseFloat(text, 64)
		return f
	case kind.Dated():
		t, _ := catalog.Value{Kind: kind, Text: text}.Time()
		return moment{t, kind}
	case kind == catalog.Boolean:
		return text == "true"
	}
	return text
}

func (n *naive) scan(entity string) (rows []*record) {
	for _, cells := range n.tables[entity] {
		r := newRecord(entity)
		for i, field := range schemas[entity] {
			if r.values[field.text] = nil; cells[i] != nil {
				r.values[field.text] = parse(field.kind, *cells[i])
			}
		}
		rows = append(rows, r)
	}
	return rows
}

// walk follows a path to its last step, or returns nil.
func (n *naive) walk(r *record, path string) (*record, string) {
	step, rest, more := strings.Cut(path, ".")
	if !more || r == nil {
		return r, path
	}
	for _, target := range n.scan("u") {
		if order(target.values["k"], r.values[map[string]string{"parent": "k", "boss": "up"}[step]]) == 0 {
			return n.walk(target, rest)
		}
	}
	return nil, ""
}

func (n *naive) get(r *record, path string) any {
	if target, field := n.walk(r, path); target != nil {
		return target.values[field]
	}
	return nil
}

func asFloat(v any) float64 {
	if exact, ok := v.(*big.Rat); ok {
		v, _ = exact.Float64()
	}
	f, _ := v.(float64)
	return f
}

func isNaN(v any) bool { return math.IsNaN(asFloat(v)) }

func rat(n int) *big.Rat { return big.NewRat(int64(n), 1) }

// order puts NaN after numbers, and null after everything.
func order(a, b any) int {
	rank := func(v any) int { return map[bool]int{true: 2}[v == nil] + map[bool]int{true: 1}[isNaN(v)] }
	if rank(a)+rank(b) > 0 {
		return rank(a) - rank(b)
	}
	switch x := a.(type) {
	case *big.Rat:
		if y, ok := b.(*big.Rat); ok {
			return x.Cmp(y)
		}
	case moment:
		y, _ := b.(moment)
		return x.Compare(y.Time)
	case string, bool:
		return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
	}
	return cmp.Compare(asFloat(a), asFloat(b))
}

func directed(a, b any, direction query.Direction) int {
	if direction == query.Descending && a != nil && b != nil {
		return order(b, a)
	}
	return order(a, b)
}

// clock returns what the request's clocks show, placed in UTC.
func (n *naive) clock(m moment) time.Time {
	if m.kind != catalog.TimestampTZ {
		return m.Time
	}
	_, offset := m.In(n.zone).Zone()
	return m.UTC().Add(time.Duration(offset) * time.Second)
}

func (n *naive) day(m moment) time.Time { return n.clock(m).Truncate(24 * time.Hour) }

// against compares a value with a literal.
func (n *naive) against(v any, text string) int {
	switch x := v.(type) {
	case moment:
		if day, err := time.Parse(time.DateOnly, text); err == nil {
			return n.day(x).Compare(day)
		}
		return order(v, parse(x.kind, text))
	case *big.Rat:
		return order(v, parse(catalog.Decimal, text))
	case float64:
		return order(v, parse(catalog.Float, text))
	}
	return cmp.Compare(fmt.Sprint(v), text)
}

func like(text, pattern []rune) bool {
	switch {
	case len(pattern) == 0:
		return len(text) == 0
	case pattern[0] == '%':
		return like(text, pattern[1:]) || len(text) > 0 && like(text[1:], pattern)
	case len(text) == 0:
		return false
	case pattern[0] == '\\':
		return text[0] == pattern[1] && like(text[1:], pattern[2:])
	}
	return (pattern[0] == '_' || pattern[0] == text[0]) && like(text[1:], pattern[1:])
}

func (n *naive) passes(r *record, f query.Filter) bool {
	if f.Any != nil {
		return slices.ContainsFunc(f.Any, func(term query.Filter) bool { return n.passes(r, term) })
	}
	if f.Field == "" {
		return !slices.ContainsFunc(f.All, func(term query.Filter) bool { return !n.passes(r, term) })
	}
	if positive := map[query.Operator]query.Operator{"ne": "eq", "notIn": "in", "notContains": "contains", "notLike": "like", "isNotNull": "isNull"}[f.Operator]; positive != "" {
		f.Operator = positive
		return !n.passes(r, f)
	}
	v, other := n.get(r, f.Field), n.get(r, f.OtherField)
	if v == nil || f.OtherField != "" && other == nil {
		return f.Operator == "isNull" || f.Operator == "eq" && f.OtherField != "" && v == nil && other == nil
	}
	text, _ := v.(string)
	switch lower, wanted := strings.ToLower(text), strings.ToLower(f.Value.Text()); f.Operator {
	case "isNull":
		return false
	case "in":
		return slices.ContainsFunc(f.Values, func(l query.Literal) bool { return n.against(v, l.Text()) == 0 })
	case "between":
		return !isNaN(v) && n.against(v, f.Values[0].Text()) >= 0 && n.against(v, f.Values[1].Text()) <= 0
	case "contains":
		return strings.Contains(lower, wanted)
	case "startsWith":
		return strings.HasPrefix(lower, wanted)
	case "endsWith":
		return strings.HasSuffix(lower, wanted)
	case "like":
		return like([]rune(text), []rune(f.Value.Text()))
	}
	c := order(v, other)
	if f.OtherField == "" {
		c = n.against(v, f.Value.Text())
	}
	return f.Operator == "eq" && c == 0 || !isNaN(v) && !isNaN(other) && map[query.Operator]bool{"lt": c < 0, "lte": c <= 0, "gt": c > 0, "gte": c >= 0}[f.Operator]
}

func (n *naive) keep(rows []*record, f query.Filter) []*record {
	return slices.DeleteFunc(slices.Clone(rows), func(r *record) bool { return !n.passes(r, f) })
}

// peers returns the rows that share some values with one.
func (n *naive) peers(rows []*record, of *record, per []string) []*record {
	return slices.DeleteFunc(slices.Clone(rows), func(r *record) bool {
		return slices.ContainsFunc(per, func(name string) bool { return order(n.get(r, name), n.get(of, name)) != 0 })
	})
}

func (n *naive) arithmetic(op query.Op, a, b any) any {
	x, exact := a.(*big.Rat)
	y, alsoExact := b.(*big.Rat)
	if !exact || !alsoExact {
		return map[query.Op]float64{"add": asFloat(a) + asFloat(b), "subtract": asFloat(a) - asFloat(b), "multiply": asFloat(a) * asFloat(b)}[op]
	}
	value := map[query.Op]func(x, y *big.Rat) *big.Rat{"add": new(big.Rat).Add, "subtract": new(big.Rat).Sub, "multiply": new(big.Rat).Mul}[op](x, y)
	n.tooLarge = n.tooLarge || math.Abs(asFloat(value)) > 1e19 // with up to 18 decimal places
	return value
}

func divide(a, b any) (any, string) {
	switch {
	case a == nil || b == nil:
		return nil, "nullInput"
	case asFloat(b) == 0:
		return nil, "divisionByZero"
	}
	return asFloat(a) / asFloat(b), ""
}

func (n *naive) rowOp(op query.Op, args []any) (any, string) {
	if op == "coalesce" {
		return cmp.Or(args...), "nullInput"
	}
	if slices.Contains(args, nil) {
		return nil, "nullInput"
	}
	text, _ := args[0].(string)
	from, _ := args[0].(moment)
	to, _ := args[len(args)-1].(moment)
	switch op {
	case "add", "subtract", "multiply":
		return n.arithmetic(op, args[0], args[1]), ""
	case "divide":
		return divide(args[0], args[1])
	case "abs":
		return n.arithmetic("multiply", args[0], rat(int(math.Copysign(1, asFloat(args[0]))))), ""
	case "round":
		unit := parse(catalog.Decimal, "1e"+fmt.Sprint(asFloat(args[1])))
		if x, exact := n.arithmetic("multiply", args[0], unit).(*big.Rat); exact {
			return parse(catalog.Decimal, x.FloatString(0)+"e"+fmt.Sprint(-asFloat(args[1]))), ""
		}
		return math.Round(asFloat(args[0])*asFloat(unit)) / asFloat(unit), ""
	case "left":
		return string([]rune(text)[:min(len([]rune(text)), int(asFloat(args[1])))]), ""
	case "length":
		return rat(len([]rune(text))), ""
	case "lower":
		return strings.ToLower(text), ""
	case "daysBetween":
		return rat(int(n.day(to).Sub(n.day(from)).Hours() / 24)), ""
	case "secondsBetween":
		return big.NewRat(to.Sub(from.Time).Nanoseconds(), 1e9), ""
	}
	return n.bucket(op, from), ""
}

func (n *naive) bucket(grain query.Op, m moment) any {
	clock, day := n.clock(m), n.day(m)
	weekday := (int(day.Weekday()) + 6) % 7
	switch grain {
	case "monthOfYear":
		return rat(int(day.Month()))
	case "dayOfWeek":
		return rat(weekday + 1)
	case "hourOfDay":
		return rat(clock.Hour())
	case "hour":
		return moment{m.Add(-clock.Sub(clock.Truncate(time.Hour))), m.kind}
	case "minute":
		return moment{m.Truncate(time.Minute), m.kind}
	case "week":
		return moment{day.AddDate(0, 0, -weekday), catalog.Date}
	}
	for grain != "day" && (day.Day() > 1 || grain == "quarter" && day.Month()%3 != 1 || grain == "year" && day.Month() > 1) {
		day = day.AddDate(0, 0, -1)
	}
	return moment{day, catalog.Date}
}

func (n *naive) args(r *record, args []query.Arg) (values []any) {
	for _, arg := range args {
		if arg.Name != "" {
			values = append(values, n.get(r, arg.Name))
		} else {
			values = append(values, parse(catalog.Decimal, arg.Value.Text()))
		}
	}
	return values
}

func (n *naive) selection(s query.Selection) (rows []*record) {
	n.zone, _ = time.LoadLocation(s.TimeZone)
	rows = n.scan(s.Entity)
	for _, rollup := range s.Rollups {
		for _, r := range rows {
			owner, _ := n.walk(r, rollup.Relationship)
			if owner == nil {
				n.measure(r, rollup.Measure, nil)
				r.why[rollup.As] = "noPartner"
				continue
			}
			n.measure(r, rollup.Measure, n.peers(n.scan("t"), owner, []string{"k"}))
		}
	}
	for _, c := range s.Compute {
		for _, r := range rows {
			if slices.Contains(query.Functions(), c.Op) {
				n.measure(r, query.Measure{As: c.As, Function: c.Op, Field: append(c.Args, query.Arg{})[0].Name, Fraction: c.Fraction, Where: c.Where}, n.peers(rows, r, c.Per))
			} else {
				r.values[c.As], r.why[c.As] = n.rowOp(c.Op, n.args(r, c.Args))
			}
		}
	}
	rows = n.keep(rows, s.Filter)
	return slices.DeleteFunc(slices.Clone(rows), func(r *record) bool {
		ahead, top := 0, s.TopPer
		for _, peer := range n.peers(rows, r, top.Per) {
			c := directed(n.get(peer, top.By), n.get(r, top.By), top.Direction)
			if c < 0 || c == 0 && top.Ties == "drop" && slices.Index(rows, peer) < slices.Index(rows, r) {
				ahead++
			}
		}
		return top.N > 0 && ahead >= top.N
	})
}

func (n *naive) sort(rows []*record, orders []query.Order) []*record {
	for _, by := range slices.Backward(orders) {
		slices.SortStableFunc(rows, func(a, b *record) int { return directed(n.get(a, by.Field), n.get(b, by.Field), by.Direction) })
	}
	return rows
}

func (n *naive) rows(req query.Rows) (items []*record) {
	for _, r := range n.sort(n.selection(req.Selection), req.OrderBy) {
		item := newRecord("")
		for _, name := range req.Fields {
			item.values[name], item.why[name], item.skipped[name] = n.get(r, name), r.why[name], r.skipped[name]
			if target, _ := n.walk(r, name); target == nil {
				item.why[name] = "noPartner"
			}
		}
		items = append(items, item)
	}
	return items
}
