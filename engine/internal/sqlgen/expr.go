package sqlgen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// expr generates an expression, and adds the columns that it uses to need.
func (g *generator) expr(expr ir.Expr, need columns) string {
	switch e := expr.(type) {
	case *ir.Column:
		need[e] = true
		return g.name(e)
	case ir.Const:
		return fromText(g.param(e.Text), e.Of)
	case *ir.Set:
		return g.set(e)
	case ir.Int:
		return "(" + strconv.FormatInt(int64(e), 10) + ")"
	case ir.Bool:
		return strconv.FormatBool(bool(e))
	case ir.Word:
		return Quote(string(e))
	case ir.Null:
		return "NULL::" + Type(e.Type())
	case *ir.Call:
		if g.calls++; g.exceeded() {
			return ""
		}
		return hidingRange(e, apply(e.Fn, e.Of, g.list(e.Args, need)))
	case *ir.Reduce:
		return g.aggregated(e, true, need)
	case *ir.Window:
		if e.Fn == ir.CountRows && e.Where != nil { // with FILTER, DuckDB would count the whole frame anew for each row
			return "count(CASE WHEN " + g.expr(e.Where, need) + " THEN 1 END) OVER (" + g.window(e, need) + ")"
		}
		return g.aggregated(&e.Reduce, len(e.By) == 0, need) + " OVER (" + g.window(e, need) + ")"
	default:
		panic(fmt.Sprintf("sqlgen: no SQL for %T", expr))
	}
}

// aggregated generates an aggregate's call. unordered means that its rows come in no set order.
func (g *generator) aggregated(r *ir.Reduce, unordered bool, need columns) string {
	args := g.list(r.Args, need)
	if g.outerJoin && mayWrap(r) {
		args[0] = inFull(r.Args[0], args[0])
	}
	switch last := len(args) - 1; {
	case r.InOrder != nil:
		args[last] += " ORDER BY " + g.order(r.InOrder, need)
	case g.repeatable && unordered && r.AddsFloats:
		args[last] += " ORDER BY " + strings.Join(args, ", ")
	}
	sql := apply(r.Fn, r.Of, args)
	if r.Where != nil {
		sql += " FILTER (WHERE " + g.expr(r.Where, need) + ")"
	}
	return sql
}

func (g *generator) list(exprs []ir.Expr, need columns) []string {
	list := make([]string, len(exprs))
	for i, e := range exprs {
		list[i] = g.expr(e, need)
	}
	return list
}

func (g *generator) definitions(defs []ir.Definition, need columns) []string {
	list := make([]string, len(defs))
	for i, d := range defs {
		list[i] = g.expr(d.Expr, need) + " AS " + g.name(d.Column)
	}
	return list
}

func (g *generator) order(keys []ir.SortKey, need columns) string {
	list := make([]string, len(keys))
	for i, key := range keys {
		list[i] = g.expr(key.Expr, need)
		if key.Descending {
			list[i] += " DESC"
		}
		if key.NullsFirst {
			list[i] += " NULLS FIRST"
		} else {
			list[i] += " NULLS LAST"
		}
	}
	return strings.Join(list, ", ")
}

func (g *generator) window(w *ir.Window, need columns) string {
	var clauses []string
	if len(w.Per) > 0 {
		clauses = append(clauses, "PARTITION BY "+strings.Join(g.list(w.Per, need), ", "))
	}
	if len(w.By) > 0 {
		clauses = append(clauses, "ORDER BY "+g.order(w.By, need))
	}
	if f := w.Frame; f != nil {
		unit, first := "ROWS", frameBound(f.First)
		if f.ByValue {
			unit = "RANGE"
		}
		if f.FromStart {
			first = "UNBOUNDED PRECEDING"
		}
		clauses = append(clauses, unit+" BETWEEN "+first+" AND "+frameBound(f.Last))
	}
	return strings.Join(clauses, " ")
}

func frameBound(steps int) string {
	if steps > 0 {
		return fmt.Sprintf("(%d) FOLLOWING", steps)
	}
	return fmt.Sprintf("(%d) PRECEDING", -steps)
}

func (g *generator) param(text string) string {
	if g.positions[text] == 0 {
		g.params = append(g.params, text)
		g.positions[text] = len(g.params)
	}
	// This is the text itself. DuckDB plans a statement when it is prepared, and again once it has its values. It gives
	// up the first plan, which would be wasted, at a function such as repeat, whose type it can't yet tell.
	return fmt.Sprintf("repeat($%d, 1)", g.positions[text])
}

// fromText converts text that is spelled as [catalog.Value.Text].
func fromText(sql string, to catalog.Type) string {
	switch to.Kind {
	case catalog.String, catalog.JSON:
		return sql
	case catalog.Binary:
		return "from_base64(" + sql + ")"
	default:
		return sql + "::" + Type(to)
	}
}

// longSet is the size past which a set travels as one parameter: binding takes
// time that grows with the square of their number.
const longSet = 32

func (g *generator) set(s *ir.Set) string {
	if len(s.Texts) > longSet {
		list, _ := json.Marshal(s.Texts) // strings always encode
		return fmt.Sprintf(`(SELECT %s FROM unnest(from_json(%s, '["VARCHAR"]')) AS listed(item))`, fromText("item", s.Of), g.param(string(list)))
	}
	members := make([]string, len(s.Texts))
	for i, text := range s.Texts {
		members[i] = fromText(g.param(text), s.Of)
	}
	return "(" + strings.Join(members, ", ") + ")"
}

const maxLabel = 24

func (g *generator) name(c *ir.Column) string {
	if g.numbers[c] == 0 {
		g.numbers[c] = len(g.numbers) + 1
	}
	label := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, c.Label)
	return label[:min(len(label), maxLabel)] + "_" + strconv.Itoa(g.numbers[c])
}

// inOrder lists columns as they were first met, so that equal plans give equal SQL.
func (g *generator) inOrder(set columns) []*ir.Column {
	return slices.SortedFunc(maps.Keys(set), func(a, b *ir.Column) int { return cmp.Compare(g.numbers[a], g.numbers[b]) })
}

func (g *generator) names(set columns) []string {
	names := make([]string, 0, len(set))
	for _, c := range g.inOrder(set) {
		names = append(names, g.name(c))
	}
	return names
}
