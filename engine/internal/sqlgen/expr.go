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
	"github.com/candor/candor/engine/internal/plan"
)

// expr generates an expression, and adds the columns that it uses to need.
func (g *generator) expr(expr plan.Expr, need columns) string {
	switch e := expr.(type) {
	case *plan.Column:
		need[e] = true
		return g.name(e)
	case plan.Const:
		return fromText(g.param(e.Text), e.Of)
	case *plan.Set:
		return g.set(e)
	case plan.Int:
		return "(" + strconv.FormatInt(int64(e), 10) + ")"
	case plan.Bool:
		return strconv.FormatBool(bool(e))
	case plan.Word:
		return Quote(string(e))
	case plan.Null:
		return "NULL::" + Type(e.Type())
	case *plan.Call:
		return apply(e.Fn, e.Of, g.list(e.Args, need))
	case *plan.Reduce:
		sql := g.aggregated(e.Call, true, need)
		if e.Where != nil {
			sql += " FILTER (WHERE " + g.expr(e.Where, need) + ")"
		}
		return sql
	case *plan.Window:
		return g.aggregated(e.Call, len(e.By) == 0, need) + " OVER (" + g.window(e, need) + ")"
	default:
		panic(fmt.Sprintf("sqlgen: no SQL for %T", expr))
	}
}

// aggregated generates an aggregate's call. unordered means that its rows come in no set order.
func (g *generator) aggregated(c plan.Call, unordered bool, need columns) string {
	args := g.list(c.Args, need)
	if adds := c.Fn == plan.Sum || c.Fn == plan.Avg || c.Fn == plan.StdDev; adds && g.repeatable && unordered && c.Args[0].Type().Kind == catalog.Float {
		args[0] += " ORDER BY " + args[0]
	}
	return apply(c.Fn, c.Of, args)
}

func (g *generator) list(exprs []plan.Expr, need columns) []string {
	list := make([]string, len(exprs))
	for i, e := range exprs {
		list[i] = g.expr(e, need)
	}
	return list
}

func (g *generator) definitions(defs []plan.Definition, need columns) []string {
	list := make([]string, len(defs))
	for i, d := range defs {
		list[i] = g.expr(d.Expr, need) + " AS " + g.name(d.Column)
	}
	return list
}

func (g *generator) order(keys []plan.SortKey, need columns) string {
	list := make([]string, len(keys))
	for i, key := range keys {
		list[i] = g.expr(key.Expr, need)
		if key.Descending {
			list[i] += " DESC"
		}
		list[i] += " NULLS LAST"
	}
	return strings.Join(list, ", ")
}

func (g *generator) window(w *plan.Window, need columns) string {
	var clauses []string
	if len(w.Per) > 0 {
		clauses = append(clauses, "PARTITION BY "+strings.Join(g.list(w.Per, need), ", "))
	}
	if len(w.By) > 0 {
		clauses = append(clauses, "ORDER BY "+g.order(w.By, need))
	}
	if f := w.Frame; f != nil {
		unit, from := "ROWS", "UNBOUNDED"
		if f.ByValue {
			unit = "RANGE"
		}
		if f.From != nil {
			from = g.expr(f.From, need)
		}
		clauses = append(clauses, fmt.Sprintf("%s BETWEEN %s PRECEDING AND %s PRECEDING", unit, from, g.expr(f.To, need)))
	}
	return strings.Join(clauses, " ")
}

func (g *generator) param(text string) string {
	if g.positions[text] == 0 {
		g.params = append(g.params, text)
		g.positions[text] = len(g.params)
	}
	// Without the inner cast, DuckDB would infer the parameter's type from its first use.
	return fmt.Sprintf("$%d::VARCHAR", g.positions[text])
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

func (g *generator) set(s *plan.Set) string {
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

func (g *generator) name(c *plan.Column) string {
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
func (g *generator) inOrder(set columns) []*plan.Column {
	return slices.SortedFunc(maps.Keys(set), func(a, b *plan.Column) int { return cmp.Compare(g.numbers[a], g.numbers[b]) })
}

func (g *generator) names(set columns) []string {
	names := make([]string, 0, len(set))
	for _, c := range g.inOrder(set) {
		names = append(names, g.name(c))
	}
	return names
}
