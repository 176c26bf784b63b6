package ir

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Printer writes trees for a person to read. It numbers columns as it meets them,
// so one printer can write several things that belong together.
type Printer struct {
	columns map[*Column]int
	nodes   map[Node]int
	out     strings.Builder
}

// Print returns a statement, with a line for each node.
func Print(s Select) string { return new(Printer).Select(s) }

// Select returns a statement, with a line for each node.
func (p *Printer) Select(s Select) string {
	text := "select " + p.list(s.Values)
	if s.Limit > 0 {
		text += fmt.Sprint(" limit ", s.Limit)
	}
	return text + "\n" + p.Node(s.From)
}

// Node returns a tree. A node that was written before is only referred to.
func (p *Printer) Node(n Node) string {
	p.out.Reset()
	p.node(n, "")
	return strings.TrimSuffix(p.out.String(), "\n")
}

// node writes a node's first input below it, and any others indented before that.
func (p *Printer) node(n Node, indent string) {
	if p.nodes == nil {
		p.nodes = map[Node]int{}
	}
	if number, seen := p.nodes[n]; seen {
		fmt.Fprintf(&p.out, "%s(as at %d)\n", indent, number)
		return
	}
	p.nodes[n] = len(p.nodes) + 1
	fmt.Fprintf(&p.out, "%s%d %s\n", indent, p.nodes[n], p.heading(n))
	if inputs := n.Inputs(); len(inputs) > 0 {
		for _, side := range inputs[1:] {
			p.node(side, indent+"    ")
		}
		p.node(inputs[0], indent)
	}
}

func (p *Printer) heading(node Node) string {
	switch n := node.(type) {
	case *Scan:
		used := slices.DeleteFunc(append(slices.Collect(maps.Keys(n.Stored)), n.RowID), func(c *Column) bool { return p.columns[c] == 0 })
		slices.SortFunc(used, func(a, b *Column) int { return cmp.Compare(p.columns[a], p.columns[b]) })
		return strings.TrimSpace("scan " + n.SnapshotID + " " + join(used, func(c *Column) string { return p.Expr(c) }))
	case *Filter:
		return "filter " + p.Expr(n.Keep)
	case *Project:
		return "project " + p.definitions(n.Adds)
	case *Join:
		return fmt.Sprintf("%s join on %s", n.Kind, p.Expr(n.On))
	case *Aggregate:
		if n.Level != nil {
			return fmt.Sprintf("subtotals %s [%s] %s", p.Expr(n.Level), p.definitions(n.Groups), p.definitions(n.Measures))
		}
		return fmt.Sprintf("aggregate [%s] %s", p.definitions(n.Groups), p.definitions(n.Measures))
	case *Sort:
		return "sort " + p.order(n.By)
	case *Shared:
		return fmt.Sprint("result ", n.Number)
	case *Use:
		return "use " + p.definitions(met(p, n.Columns, func(e Expr) Expr { return e }))
	case *Limit:
		return fmt.Sprintf("limit %d by %s", n.N, p.order(n.By))
	case *Union:
		return "union " + p.definitions(met(p, n.Columns, func(each []Expr) Expr { return Apply("each", Text, each...) }))
	case *Recursion:
		return fmt.Sprintf("recursion from %s to %s", p.list(n.First), p.list(n.Next))
	case *State:
		return "state " + join(n.Columns, func(c *Column) string { return p.Expr(c) })
	default:
		return fmt.Sprintf("%T", n)
	}
}

// met returns the definitions of those columns that have been written, in that order.
func met[V any](p *Printer, columns map[*Column]V, valueOf func(V) Expr) []Definition {
	var defs []Definition
	for c, value := range columns {
		if p.columns[c] > 0 {
			defs = append(defs, Definition{c, valueOf(value)})
		}
	}
	slices.SortFunc(defs, func(a, b Definition) int { return cmp.Compare(p.columns[a.Column], p.columns[b.Column]) })
	return defs
}

// Expr returns an expression.
func (p *Printer) Expr(expr Expr) string {
	switch e := expr.(type) {
	case *Column:
		if p.columns == nil {
			p.columns = map[*Column]int{}
		}
		if p.columns[e] == 0 {
			p.columns[e] = len(p.columns) + 1
		}
		return fmt.Sprintf("%s#%d", e.Label, p.columns[e])
	case Const:
		return strconv.Quote(e.Text)
	case *Set:
		return fmt.Sprintf("%q", e.Texts)
	case Null:
		return "null"
	case *Call:
		if e.Fn == Cast || e.Fn == TryCast {
			return fmt.Sprintf("%s(%s as %s)", e.Fn, p.list(e.Args), e.Of.Kind)
		}
		return fmt.Sprintf("%s(%s)", e.Fn, p.list(e.Args))
	case *Reduce:
		return fmt.Sprintf("%s(%s)", e.Fn, p.reduced(e))
	case *Window:
		return fmt.Sprintf("%s(%s) over (%s)", e.Fn, p.reduced(&e.Reduce), p.window(e))
	default:
		return fmt.Sprint(e)
	}
}

func (p *Printer) reduced(r *Reduce) string {
	text := p.list(r.Args)
	if r.Where != nil {
		text += " where " + p.Expr(r.Where)
	}
	return strings.TrimSpace(text + clause(" by ", p.order(r.InOrder)))
}

func (p *Printer) window(w *Window) string {
	text := clause("per ", p.list(w.Per)) + clause(" by ", p.order(w.By))
	switch f := w.Frame; {
	case f == nil:
	case f.FromStart:
		text += fmt.Sprintf(" rows up to %d", f.Last)
	case f.ByValue:
		text += fmt.Sprintf(" steps %d to %d", f.First, f.Last)
	default:
		text += fmt.Sprintf(" rows %d to %d", f.First, f.Last)
	}
	return strings.TrimSpace(text)
}

func clause(keyword, text string) string {
	if text == "" {
		return ""
	}
	return keyword + text
}

func (p *Printer) list(exprs []Expr) string { return join(exprs, p.Expr) }

func (p *Printer) definitions(defs []Definition) string {
	return join(defs, func(d Definition) string { return p.Expr(d.Column) + " = " + p.Expr(d.Expr) })
}

func (p *Printer) order(keys []SortKey) string {
	return join(keys, func(key SortKey) string {
		if key.Descending {
			return p.Expr(key.Expr) + " desc"
		}
		return p.Expr(key.Expr)
	})
}

func join[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}
