package bind

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/literal"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// heading is a value of a pivot's key, and the names of its columns by those of their measures.
type heading struct {
	value  catalog.Value
	isRest bool
	names  map[string]string
}

// pivotKey finds the key whose values are to be columns, or returns nil if there is no pivot.
func (g *grouping) pivotKey(name string) (*groupKey, error) {
	if name == "" {
		return nil, nil
	}
	i := catalog.Match(g.keys, func(key *groupKey) string { return key.as }, name)
	if i < 0 {
		return nil, catalog.Errorf(catalog.UnknownField, "%s is not a key of %s", catalog.Quote(name), message.GroupBy).At("pivot").Suggest(name, g.keyNames())
	}
	return g.keys[i], nil
}

// beforePivot counts the entries of derive that are worked out before a pivot, and
// become its cells. They end at the first that has a name which only the pivot can give.
func (g *grouping) beforePivot(requests []query.Derive, pivot *groupKey) int {
	var defined []string
	var unknown func(formula.Node) bool
	unknown = func(node formula.Node) bool {
		if name, ok := node.(*formula.Name); ok {
			return !g.knows(name.Text) && !slices.Contains(defined, name.Text)
		}
		return slices.ContainsFunc(formula.Children(node), unknown)
	}
	for i, req := range requests {
		tree, err := g.lowerDerive(&req, "")
		if pivot != nil && err == nil && unknown(tree) {
			return i
		}
		defined = append(defined, req.As)
	}
	return len(requests)
}

// pivot returns the groups without a key, and with a column for each of its values and each measure.
func (g *grouping) pivot(key *groupKey) (*grouping, error) {
	b, v := g.rows.binder, g.Keys[slices.Index(g.keys, key)]
	rows, known := b.measured("pivot", false, func() ir.Select {
		values := &ir.Aggregate{Input: g.Node}
		keys := values.Group("key", ir.Convert(g.IsRest(v), ir.Boolean), v.Expr)
		return ir.Select{From: &ir.Sort{Input: values, By: ir.Ascending(keys...)}, Values: keys, Limit: query.MaxPivotColumns + 1}
	})
	if !known {
		return nil, b.pending()
	}
	measures := g.defined[len(g.Keys):]
	if len(rows)*len(measures) > query.MaxPivotColumns {
		return nil, catalog.Errorf(catalog.LimitExceeded, "A pivot may make %d columns, and %s has too many values for that", query.MaxPivotColumns, catalog.Quote(key.as)).
			Fix("give that key a %s or a coarser grain, or pivot by another", message.Top).At("pivot")
	}
	b.written(v)
	taken := ir.Names(g.defined)
	for _, row := range rows {
		h := heading{isRest: row[0].Text == "true", value: row[1], names: map[string]string{}}
		for _, m := range measures {
			name := h.text(b.clock)
			if len(measures) > 1 {
				name += " " + m.Name
			}
			for name == "" || strings.HasPrefix(name, "_") || slices.Contains(taken, name) {
				name = strings.TrimLeft(key.as, "_") + "=" + name
			}
			h.names[m.Name], taken = name, append(taken, name)
		}
		key.headings = append(key.headings, h)
	}
	b.query.Filters = append(b.query.Filters, FilterUse{Role: Having, Rows: g.Frame})
	return g.spread(key), nil
}

// text spells a heading as its value is written in an item.
func (h heading) text(clock *literal.Clock) string {
	switch value := h.value.In(clock.Zone); {
	case h.isRest:
		return "(other)"
	case value.IsNull(), value.Kind == catalog.Decimal:
		return strings.Trim(string(value.AppendJSON(nil)), `"`)
	default:
		return value.Text
	}
}

// spread groups the groups again, without a key whose headings are known.
func (g *grouping) spread(key *groupKey) *grouping {
	pivot := g.Keys[slices.Index(g.keys, key)]
	a := &ir.Aggregate{Input: g.Node}
	wide := &grouping{rows: g.rows, Groups: &Groups{Frame: &Frame{Builder: ir.Builder{Node: a}, Name: g.Name, Key: new(ir.Key), OfGroups: true}, Unpivoted: g.Groups}}
	var identities []*ir.Key
	carry := func(old *ir.Value) *ir.Value {
		v := ir.GroupKey(a.Group("key", old.Expr)[0], old, wide.Key)
		wide.Order, identities = append(wide.Order, ir.SortKey{Expr: v.Expr}), append(identities, v.Identity)
		return v
	}
	for i, old := range g.Keys {
		if old == pivot {
			continue
		}
		if g.IsRest(old) != ir.Never {
			wide.Rest = &Rest{Is: carry(g.Rest.Is)}
		}
		v := carry(old)
		if g.IsRest(old) != ir.Never {
			wide.Rest.Key = v
		}
		if slices.Contains(g.RolledUp, old) {
			wide.RolledUp = append(wide.RolledUp, v)
		}
		wide.keys, wide.Keys, wide.gathers = append(wide.keys, g.keys[i]), append(wide.Keys, v), append(wide.gathers, g.gathers[i])
	}
	if g.Level != nil {
		wide.Level = carry(g.Level)
	}
	wide.Key.FollowsFrom(identities...)
	wide.Size = funcs.Over{MayBeEmpty: true, Column: a.Measure}.Total(g.Size)
	wide.Flaws = g.Flaws.Grouped(a.Measure)
	wide.defineKeys()
	for _, h := range key.headings {
		for _, m := range g.defined[len(g.Keys):] {
			name := h.names[m.Name]
			wide.define(g.cell(a, m, pivot, h, ir.Grain{Label: name, Keys: identities}), name)
		}
	}
	return wide
}

// cell returns a measure of the group that has one value of the pivot's key.
func (g *grouping) cell(a *ir.Aggregate, m, pivot *ir.Value, h heading, grain ir.Grain) *ir.Value {
	own := ir.Test(ir.Equal, pivot.Expr, ir.Const{Text: h.value.Text, Of: pivot.Expr.Type()})
	switch {
	case h.isRest:
		own = g.IsRest(pivot)
	case h.value.IsNull():
		own = ir.AllOf(ir.Test(ir.IsNull, pivot.Expr), ir.Unless(g.IsRest(pivot)))
	}
	pick := func(e ir.Expr) ir.Expr {
		return a.Measure("cell", ir.Bounded(ir.Aggregated(ir.AnyValue, e.Type(), own, e), ir.Digits(e)))
	}
	v := ir.Cell(pick(m.Expr), m, pivot.Identity, grain)
	v.Flaws = m.Flaws.Through(func(_ string, e ir.Expr) ir.Expr { return pick(e) })
	if m.Skipped != nil {
		v.Skipped = pick(m.Skipped)
	}
	if g.counts(m) {
		v.Expr = ir.Bounded(ir.Apply(ir.Coalesce, ir.Integer, v.Expr, ir.Int(0)), ir.RowDigits)
		return v
	}
	v.Nullable, v.Why = true, ir.Word(result.NoRows)
	if m.Why != nil {
		v.Why = ir.Choose(ir.Present(pick(g.Size)), pick(m.Why), v.Why)
	}
	return v
}

// counts reports whether a value is a measure that is simply a count.
func (g *grouping) counts(v *ir.Value) bool {
	return slices.ContainsFunc(g.measures, func(m *measure) bool {
		return m.applied.As == v.Name && len(m.aggregates) == 1 && m.tree == m.aggregates[0].node && m.aggregates[0].Nulls == funcs.NeverNull
	})
}
