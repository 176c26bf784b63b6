package plan

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

func (c *Comparison) place(e Expr) position { return position(c.Result.Add(e) + 1) }

// byKey pairs each row with the one that has its key. Null is a key like any other.
func (c *Comparison) byKey() {
	var was, now []Expr
	var order []SortKey
	for _, key := range c.keys {
		a, b := unify(key.before.expr, key.after.expr)
		was, now, order = append(was, a), append(now, b), append(order, SortKey{Expr: call(Coalesce, b.Type(), b, a)})
	}
	for side, t := range []*table{c.before, c.after} {
		if !slices.ContainsFunc(c.keys, func(key *pair) bool {
			return key.before.expr.Type() == key.after.expr.Type() && []*operand{key.before, key.after}[side].field.Profile.Identifies()
		}) {
			groups := &Aggregate{Input: t.node}
			groups.group("key", [][]Expr{was, now}[side]...)
			c.Repeats = append(c.Repeats, summary(groups, countOf(test(Greater, groups.measure("n", countOf(nil)), Int(1)))))
		}
	}
	var differences []Expr
	for _, p := range slices.Concat(c.keys, c.pairs) {
		if p.before != nil && p.was == 0 {
			p.was = c.place(p.before.expr)
		}
		if p.after != nil && p.now == 0 {
			p.now = c.place(p.after.expr)
		}
		if p.inBoth() && !slices.Contains(c.keys, p) {
			a, b := unify(p.before.expr, p.after.expr)
			differences = append(differences, test(Not, test(Same, a, b)))
			p.differs = c.place(differences[len(differences)-1])
		}
	}
	f := frame{node: &Join{Left: c.after.node, Right: c.before.node, On: pairwise(Same, now, was), Full: true}}
	change := f.column("change", choose(test(IsNull, c.before.rowID), Word(added), test(IsNull, c.after.rowID), Word(removed), anyOf(differences...), Word(changed), Word(unchanged)))
	is := func(kind Word) Expr { return countOf(test(Equal, change, kind)) }
	c.Counts = summary(f.node, is(added), is(changed), is(removed), is(unchanged))
	c.list(c.wanted(f.node, change), change, order)
}

// byRow compares how many times each distinct row occurs.
func (c *Comparison) byRow() {
	before, after := &Aggregate{Input: c.before.node}, &Aggregate{Input: c.after.node}
	var was, now []Expr
	var order []SortKey
	for _, p := range c.pairs {
		if !p.inBoth() {
			continue
		}
		a, b := unify(p.before.expr, p.after.expr)
		keyA, keyB := before.group("was", a)[0], after.group("now", b)[0]
		was, now, order = append(was, keyA), append(now, keyB), append(order, SortKey{Expr: call(Coalesce, b.Type(), keyB, keyA)})
		if a != p.before.expr || b != p.after.expr { // each side shows its own spelling
			keyA, keyB = before.measure("was", reduce(Min, p.before.expr.Type(), nil, p.before.expr)), after.measure("now", reduce(Min, p.after.expr.Type(), nil, p.after.expr))
		}
		p.was, p.now = c.place(keyA), c.place(keyB)
	}
	had, has := (&measure{}).addTo(before, always, true).expr, (&measure{}).addTo(after, always, true).expr
	f := frame{node: &Join{Left: after, Right: before, On: pairwise(Same, now, was), Full: true}}
	gain := f.column("gain", call(Subtract, integer, has, had))
	change := f.column("change", choose(test(Greater, gain, Int(0)), Word(added), test(Less, gain, Int(0)), Word(removed), Word(unchanged)))
	size, sum := call(Abs, integer, gain), func(where, e Expr) Expr { return cast(reduce(Sum, sumType(integer), where, e), integer) }
	c.Counts = summary(f.node, sum(test(Equal, change, Word(added)), size), countOf(never), sum(test(Equal, change, Word(removed)), size), sum(nil, choose(test(Less, has, had), has, had)))
	f.node = c.wanted(f.node, change)
	order = append(order, SortKey{Expr: f.column("copy", call(Series, integer, Int(1), size))})
	c.list(f.node, change, order)
}

func (c *Comparison) wants(kind string) bool {
	return len(c.Applied.Change) == 0 || slices.Contains(c.Applied.Change, kind)
}

func (c *Comparison) wanted(rows Node, change Expr) Node {
	var tests []Expr
	for _, kind := range []string{added, changed, removed} {
		if c.wants(kind) {
			tests = append(tests, test(Equal, change, Word(kind)))
		}
	}
	return filtered(rows, anyOf(tests...))
}

func (c *Comparison) list(rows Node, change Expr, order []SortKey) {
	c.change, c.Result.From = c.place(change), &Sort{Input: rows, By: append([]SortKey{{Expr: change}}, order...)}
}

// Count reads the row of Counts. total is the number of items.
func (c *Comparison) Count(row []catalog.Value) (counts result.Counts, total int64) {
	counts = result.Counts{Added: count(row[0]), Changed: new(count(row[1])), Removed: count(row[2]), Unchanged: count(row[3])}
	if len(c.keys) == 0 {
		counts.Changed, counts.NullBecause = nil, map[string]result.Reason{changed: result.NoKey}
	}
	for i, kind := range []string{added, changed, removed} {
		if c.wants(kind) {
			total += count(row[i])
		}
	}
	return counts, total
}

// Columns returns the keys of an item.
func (*Comparison) Columns() []result.Column {
	return []result.Column{{Name: "change", Kind: catalog.String}, {Name: "key", Kind: catalog.JSON}, {Name: "before", Kind: catalog.JSON}, {Name: "after", Kind: catalog.JSON}}
}

// Item turns a row of the result into an item.
func (c *Comparison) Item(values Values) result.Row {
	change := values.at(c.change)
	side := func(pairs []*pair, later, onlyDiffering bool) catalog.Value {
		var names []string
		var held []catalog.Value
		for _, p := range pairs {
			at := p.was
			if later {
				at = p.now
			}
			if at > 0 && (!onlyDiffering || values.at(p.differs).Text == "true") {
				names, held = append(names, p.name), append(held, values.at(at))
			}
		}
		return result.Object(names, held)
	}
	row := []catalog.Value{change, side(c.keys, change.Text != removed, false), {}, {}}
	if change.Text != added {
		row[2] = side(c.pairs, false, change.Text == changed)
	}
	if change.Text != removed {
		row[3] = side(c.pairs, true, change.Text == changed)
	}
	return result.Row{Values: row}
}
