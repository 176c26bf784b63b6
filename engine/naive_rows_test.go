package engine

import (
	"cmp"
	"slices"

	"github.com/candor/candor/engine/query"
)

func (n *naive) rows(req query.Rows) (items []*record) {
	in, selected := n.selection(req.Selection)
	n.use(in, nameNodes(req.Fields)...)
	for _, r := range n.inOrder(in, selected, req.OrderBy) {
		item := newRecord()
		for _, name := range req.Fields {
			item.cells[name] = n.lookUp(r, name)
		}
		items = append(items, item)
	}
	return items
}

// inOrder sorts a result, and notes which of its rows tie with the next.
func (n *naive) inOrder(in *frame, rows []*record, orderBy []query.Order) []*record {
	by := n.sortedBy(in, orderBy...)
	rows, n.tied = n.sorted(in, rows, by), make([]bool, len(rows))
	for i := 1; i < len(rows); i++ {
		n.tied[i-1] = len(by) > 0 && n.compareRows(in, rows[i-1], rows[i], by) == 0
	}
	return rows
}

// selection returns the rows in scope, and those of them that the request is about.
func (n *naive) selection(s query.Selection) (*frame, []*record) {
	n.useCalendar(s)
	in := cmp.Or(n.input, n.scan(s.Entity, ""))
	for _, rollup := range s.Rollups {
		n.rollUp(in, rollup)
	}
	for _, c := range s.Compute {
		n.compute(in, c.As, lowerCompute(c))
	}
	test := n.test(site{in: in}, lowerFilter(s.Filter, "filter"))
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
	kids := n.scan("t", rollup.Relationship+".")
	n.measure(in, rollup.As, lowerMeasure(rollup.Measure), members{in: kids, via: via, tested: kids.rows, of: func(r *record) ([]*record, bool) {
		owner := n.partner(r, via)
		if owner == nil {
			return nil, false
		}
		return n.peers(kids, kids.rows, owner, nameNodes([]string{"k"})), true
	}})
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
