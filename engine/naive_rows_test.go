package engine

import (
	"slices"
	"time"

	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
)

func (n *naive) rows(req query.Rows) (items []*record) {
	in, selected := n.selection(req.Selection)
	n.use(in, nameNodes(req.Fields)...)
	for _, r := range n.sorted(in, selected, n.sortedBy(in, req.OrderBy...)) {
		item := newRecord()
		for _, name := range req.Fields {
			item.cells[name] = n.lookUp(r, name)
		}
		items = append(items, item)
	}
	return items
}

// selection returns the rows in scope, and those of them that the request is about.
func (n *naive) selection(s query.Selection) (*frame, []*record) {
	n.zone, _ = time.LoadLocation(s.TimeZone)
	in := n.scan(s.Entity, "")
	for _, rollup := range s.Rollups {
		n.rollUp(in, rollup)
	}
	for _, c := range s.Compute {
		n.compute(in, c.As, lowerCompute(c))
	}
	test := lowerFilter(s.Filter, "filter")
	n.use(in, test)
	n.filter = rowTest{in: in, rows: in.rows, test: test}
	n.matched = n.passing(in, in.rows, test)
	if s.TopPer.N == 0 {
		return in, n.matched
	}
	return in, n.top(in, n.matched, s.TopPer)
}

// rollUp follows any to-one steps and then kids, the one to-many relationship.
func (n *naive) rollUp(in *frame, rollup query.Rollup) {
	via, _ := splitPath(rollup.Relationship)
	kids, call := n.scan("t", rollup.Relationship+"."), lowerMeasure(rollup.Measure)
	n.define(in, rollup.As, definition{node: call, in: kids, via: via}, kids.rows)
	for _, r := range in.rows {
		at, owner := cursor{in: in, row: r, membersIn: kids}, n.partner(r, via)
		if owner != nil {
			at.members = n.peers(kids, kids.rows, owner, nameNodes([]string{"k"}))
		}
		c := n.eval(at, call)
		if owner == nil && c.value == nil {
			c.why = "noPartner"
		}
		r.cells[rollup.As] = c
	}
}

func (n *naive) compute(in *frame, as string, node formula.Node) {
	n.define(in, as, definition{node: node, in: in}, in.rows)
	for _, r := range in.rows {
		r.cells[as] = n.eval(cursor{in: in, row: r}, node)
	}
}

func (n *naive) top(in *frame, rows []*record, top query.TopPer) []*record {
	per, by := nameNodes(top.Per), n.sortedBy(in, query.Order{Field: top.By, Direction: top.Direction})
	n.use(in, per...)
	return those(rows, func(r *record) bool {
		peers := n.sorted(in, n.peers(in, rows, r, per), by)
		if top.Ties == "drop" {
			return slices.Index(peers, r) < top.N
		}
		return len(those(peers, func(peer *record) bool { return n.compareRows(in, peer, r, by) < 0 })) < top.N
	})
}
