package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
)

// groups reports false if the result is too large to check.
func (n *naive) groups(req query.Groups) ([]*record, bool) {
	in, selected := n.selection(req.Selection)
	groups := n.group(in, selected, req.GroupBy)
	if req.FillGaps && !n.fill(groups, req.GroupBy) {
		return nil, false
	}
	var byKeys []formula.Order
	for _, key := range groups.keys {
		byKeys = append(byKeys, formula.Order{Node: nameNode(key)})
	}
	groups.rows = n.sorted(groups, groups.rows, byKeys)
	own := members{in: in, tested: n.matched, of: func(g *record) ([]*record, bool) { return g.members, true }}
	for _, m := range append(slices.Clone(req.Measures), query.Measure{As: "_rows", Function: "count"}) {
		n.measure(groups, m.As, lowerMeasure(m), own)
	}
	for _, d := range req.Derive {
		n.compute(groups, d.As, lowerDerive(d))
	}
	test := n.test(site{in: groups}, lowerTerms(req.Having, false, "having"))
	n.use(groups, test)
	n.having = rowTest{in: groups, rows: groups.rows, test: test}
	return n.inOrder(groups, n.passing(groups, groups.rows, test), req.OrderBy), true
}

func (n *naive) group(in *frame, rows []*record, by []query.Group) *frame {
	groups := &frame{defined: map[string]definition{}}
	for _, key := range by {
		groups.keys = append(groups.keys, key.As)
		n.define(groups, key.As, definition{node: n.parted(site{in: in, whole: key.As}, lowerKey(key)), in: in}, in.rows)
	}
	if len(by) == 0 {
		groups.rows = []*record{newRecord()}
	}
	for _, r := range rows {
		keyed := newRecord()
		for _, key := range groups.keys {
			keyed.cells[key] = cell{value: n.valueOf(in, r, groups.defined[key].node)}
		}
		g := n.groupLike(groups, keyed)
		g.members = append(g.members, r)
	}
	return groups
}

// groupLike returns the group with a record's keys. If there is none, the record becomes it.
func (n *naive) groupLike(groups *frame, keyed *record) *record {
	if found := n.peers(groups, groups.rows, keyed, nameNodes(groups.keys)); len(found) > 0 {
		return found[0]
	}
	groups.rows = append(groups.rows, keyed)
	return keyed
}

// mostGroups is the most groups that are worth checking.
const mostGroups = 300

// fill adds the empty buckets, and reports false if there are too many.
func (n *naive) fill(groups *frame, by []query.Group) bool {
	axis := axisOf(by)
	var buckets []any
	for _, g := range groups.rows {
		v := g.cells[axis.As].value
		if belowTheEdges := axis.Edges != nil && asFloat(v) < 0; finite(v) || belowTheEdges {
			buckets = append(buckets, v)
		}
	}
	first, last := n.rangeEnd(axis, axis.From, false), n.rangeEnd(axis, axis.To, true)
	if n.filled = axis; len(buckets) > 0 {
		first, last = cmp.Or(first, slices.MinFunc(buckets, order)), cmp.Or(last, slices.MaxFunc(buckets, order))
	}
	if first == nil || last == nil {
		return true
	}
	for _, g := range slices.Concat(groups.rows, n.blank) {
		for v := first; order(v, last) <= 0; v = n.nextBucket(axis, v) {
			keyed := &record{cells: maps.Clone(g.cells), links: g.links}
			keyed.cells[axis.As] = cell{value: v}
			n.groupLike(groups, keyed)
			if len(groups.rows) > mostGroups {
				return false
			}
		}
	}
	return true
}

func (n *naive) nextBucket(axis query.Group, v any) any {
	if m, timed := v.(moment); timed {
		return stepped(m, string(axis.Grain), 1)
	}
	for _, edge := range axis.Edges {
		if n.against(v, edge.Text()) < 0 {
			return parse(catalog.Float, edge.Text())
		}
	}
	if axis.BinWidth.IsNull() {
		return n.add(v, rat(1))
	}
	return n.add(v, parse(catalog.Decimal, axis.BinWidth.Text()))
}

// havingSumsUp reports whether having reads an aggregate of all the groups or rows, which may be the same for each group.
func (n *naive) havingSumsUp() bool {
	return slices.ContainsFunc(n.having.in.ancestors(n.having.test), func(c column) bool {
		inMeasure := c.in.defined[c.name].in != c.in && !slices.Contains(c.in.keys, c.name)
		return isAggregate(c.acrossRows()) && c.acrossRows().Per == nil && !inMeasure
	})
}
