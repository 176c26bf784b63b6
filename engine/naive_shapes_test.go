package engine

import (
	"cmp"
	"slices"

	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// These cells tell subtotals and the rest of a key from other groups. restMark is the evaluator's own.
const (
	levelMark = "_level"
	otherMark = "_other"
	restMark  = "_rest"
	sizeMark  = "_rows"
)

// layout is the groups of a request that may have totals, subtotals, a top or a pivot.
type layout struct {
	*stage
	query.Groups
	rowsIn, groups *frame
	// topKey is the key that has a top, and rolled are those that subtotals roll up.
	topKey string
	rolled []string
}

// summarize returns the groups in their order, or false if they are too many to check.
func (s *stage) summarize(req query.Groups) ([]*record, bool) {
	in, selected := s.selection(req.Selection)
	m := &layout{stage: s, Groups: req, rowsIn: in, groups: s.group(in, selected, req.GroupBy)}
	m.gatherRest()
	if req.Subtotals {
		m.rolled = those(m.groups.keys, func(key string) bool { return key != req.Pivot })
	}
	if !m.addLevels() {
		return nil, false
	}
	m.measureAll(m.groups)
	m.deriveByLevel()
	s.outputs = slices.Concat(m.groups.keys, m.measureNames(), mapped(req.Derive, func(d query.Derive) string { return d.As }))
	if req.Totals || req.Subtotals {
		s.totals = m.total(selected)
	}
	if req.Pivot != "" {
		m.pivot()
	}
	m.countRest()
	test := s.test(site{in: m.groups}, lowerTerms(req.Having, false, "having"))
	s.use(m.groups, test)
	s.having, s.rolled = rowTest{in: m.groups, rows: m.groups.rows, test: test}, m.rolled
	return s.passing(m.groups, m.ordered(), test), true
}

func (m *layout) measureNames() []string {
	return mapped(m.Measures, func(measure query.Measure) string { return measure.As })
}

// marked lists some keys, and the marks that set groups apart.
func marked(keys []string) []string { return append(slices.Clone(keys), restMark, levelMark) }

// merged gathers the groups that are alike in some keys and the marks, once each has been relabelled.
func (m *layout) merged(groups []*record, keys []string, relabel func(cells map[string]cell)) []*record {
	into := &frame{keys: marked(keys)}
	for _, g := range groups {
		keyed := &record{cells: map[string]cell{}, links: map[string]link{}}
		for _, key := range into.keys {
			keyed.cells[key] = g.cells[key]
		}
		relabel(keyed.cells)
		like := m.groupLike(into, keyed)
		like.members = append(like.members, g.members...)
	}
	return into.rows
}

func (m *layout) measureAll(groups *frame) {
	own := members{in: m.rowsIn, tested: m.matched, of: func(g *record) ([]*record, bool) { return g.members, true }}
	for _, measure := range append(slices.Clone(m.Measures), query.Measure{As: sizeMark, Function: "count"}) {
		m.measure(groups, measure.As, lowerMeasure(measure), own)
	}
}

// measured gives some groups their measures, and leaves no trace.
func (m *layout) measured(groups []*record) *frame {
	before, f := m.trace, &frame{rows: groups, defined: map[string]definition{}}
	m.measureAll(f)
	m.trace = before
	return f
}

func (m *layout) total(rows []*record) *record {
	all := newRecord()
	all.members = rows
	m.measured([]*record{all})
	return all
}

func (m *layout) gatherRest() {
	i := slices.IndexFunc(m.GroupBy, func(key query.Group) bool { return key.Top.N > 0 })
	if i < 0 {
		return
	}
	key, top := m.GroupBy[i].As, m.GroupBy[i].Top
	by := cmp.Or(top.By, m.Measures[0].As)
	values := m.measured(m.merged(m.groups.rows, []string{key}, func(map[string]cell) {}))
	ranked := m.sorted(values, values.rows, lowerOrders(query.Order{Field: by, Direction: query.Descending}, query.Order{Field: key}))
	if len(ranked) > top.N && equal(ranked[top.N-1].cells[by].value, ranked[top.N].cells[by].value) {
		m.notices.require(factOf(result.Notice{Code: result.TieCut, Field: key}))
	}
	m.topKey, m.groups.rows = key, m.merged(m.groups.rows, m.groups.keys, func(cells map[string]cell) {
		rank := slices.IndexFunc(ranked, func(r *record) bool { return equal(r.cells[key].value, cells[key].value) })
		if cells[restMark] = (cell{value: rank >= top.N}); rank >= top.N {
			cells[key] = cell{why: "other"}
		}
	})
}

func (m *layout) countRest() {
	if m.topKey == "" || m.topKey == m.Pivot {
		return
	}
	m.outputs = append(m.outputs, otherMark)
	for _, g := range m.groups.rows {
		if g.cells[otherMark] = (cell{}); g.cells[restMark].value == true {
			values := mapped(g.members, func(r *record) any { return m.valueOf(m.rowsIn, r, lowerKey(m.keyNamed(m.topKey))) })
			g.cells[otherMark] = cell{value: rat(len(distinct(values)))}
		}
	}
}

func (m *layout) keyNamed(as string) query.Group {
	return those(m.GroupBy, func(key query.Group) bool { return key.As == as })[0]
}

// addLevels adds the subtotals, and fills the gaps of each level.
func (m *layout) addLevels() bool {
	var all []*record
	for level := range len(m.rolled) + 1 {
		gone := m.rolled[len(m.rolled)-level:]
		rollUp := func(cells map[string]cell) {
			cells[levelMark] = cell{value: rat(level)}
			for _, key := range gone {
				if cells[key] = (cell{why: "subtotal"}); key == m.topKey {
					cells[restMark] = cell{value: false}
				}
			}
		}
		groups := &frame{keys: marked(m.groups.keys), rows: m.merged(m.groups.rows, m.groups.keys, rollUp)}
		if len(groups.rows) == 0 && level == len(m.groups.keys) {
			groups.rows = m.merged([]*record{newRecord()}, m.groups.keys, rollUp)
		}
		if m.FillGaps && !slices.Contains(gone, axisOf(m.GroupBy).As) {
			if m.blank = nil; len(groups.rows) == 0 && len(m.groups.keys)-level == 1 { // no other key needs a value
				m.blank = m.merged([]*record{newRecord()}, m.groups.keys, rollUp)
			}
			if !m.fill(groups, m.GroupBy) {
				return false
			}
		}
		all = append(all, groups.rows...)
	}
	m.groups.rows = m.sorted(m.groups, all, m.byKeys())
	return true
}

// byKeys is the order of the keys, in which the rest follows the top.
func (m *layout) byKeys() (by []formula.Order) {
	for _, key := range m.groups.keys {
		if key == m.topKey {
			by = append(by, formula.Order{Node: nameNode(restMark)})
		}
		by = append(by, formula.Order{Node: nameNode(key)})
	}
	return by
}

func atLevel(groups []*record, level int) []*record {
	return those(groups, func(g *record) bool { return asInt(g.cells[levelMark].value) == level })
}

func (m *layout) deriveByLevel() {
	all := m.groups.rows
	for _, d := range m.Derive {
		node := lowerDerive(d)
		if call, ok := node.(*formula.Call); ok && slices.Contains(d.Per, m.topKey) {
			call.Per = append(call.Per, nameNode(restMark))
		}
		for level := range len(m.rolled) + 1 {
			m.groups.rows = atLevel(all, level)
			m.compute(m.groups, d.As, node)
		}
	}
	m.groups.rows = all
}

func (m *layout) ordered() []*record {
	by := m.sortedBy(m.groups, m.OrderBy...)
	if len(m.rolled) > 0 {
		whole := atLevel(m.groups.rows, len(m.rolled))
		return append(m.runs(m.groups.rows, 0, by), whole...)
	}
	if i := slices.IndexFunc(m.OrderBy, func(o query.Order) bool { return o.Field == m.topKey || !slices.Contains(m.groups.keys, o.Field) }); i >= 0 && m.topKey != m.Pivot {
		by = slices.Insert(by, i, formula.Order{Node: nameNode(restMark)})
	}
	return m.sorted(m.groups, m.groups.rows, by)
}

// runs orders the groups that share their first keys: each run goes where its subtotal sorts, and ends with it.
func (m *layout) runs(groups []*record, depth int, by []formula.Order) (items []*record) {
	if depth == len(m.rolled) {
		return nil
	}
	key := m.rolled[depth]
	own := those(by, func(o formula.Order) bool { return nameOf(o.Node) == key || !slices.Contains(m.rolled, nameOf(o.Node)) })
	shared := nameNodes([]string{key})
	if key == m.topKey {
		own, shared = slices.Insert(own, 0, formula.Order{Node: nameNode(restMark)}), append(shared, nameNode(restMark))
	}
	for _, head := range m.sorted(m.groups, atLevel(groups, len(m.rolled)-1-depth), own) {
		items = append(append(items, m.runs(m.peers(m.groups, groups, head, shared), depth+1, by)...), head)
	}
	return items
}
