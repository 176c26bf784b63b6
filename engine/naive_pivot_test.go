package engine

import (
	"maps"
	"slices"

	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/query"
)

func (m *layout) pivot() {
	long, kept := m.groups, those(m.groups.keys, func(key string) bool { return key != m.Pivot })
	wide := &frame{keys: kept, defined: maps.Clone(long.defined), over: &relation{}}
	wide.rows = m.merged(long.rows, kept, func(cells map[string]cell) {
		if m.topKey == m.Pivot {
			delete(cells, restMark)
		}
	})
	if len(kept) == 0 && len(wide.rows) == 0 {
		wide.rows = []*record{newRecord()}
	}
	measures, heading, row := m.outputs[len(long.keys):], []string{m.Pivot}, marked(kept)
	if m.topKey == m.Pivot {
		heading, row = []string{restMark, m.Pivot}, append(slices.Clone(kept), levelMark)
	}
	m.outputs = slices.Clone(kept)
	finest := atLevel(long.rows, 0)
	if len(finest) == 0 { // a subtotal of no rows is still filled
		finest = long.rows
	}
	columns := m.measured(m.merged(finest, []string{m.Pivot}, func(cells map[string]cell) {
		if m.topKey != m.Pivot {
			delete(cells, restMark)
		}
	}))
	for _, column := range m.sorted(columns, columns.rows, mapped(heading, func(name string) formula.Order { return formula.Order{Node: nameNode(name)} })) {
		under := m.peers(long, long.rows, column, nameNodes(heading))
		for _, measure := range measures {
			as := m.heading(column, measure, len(measures) > 1)
			m.outputs, m.cellOfMeasure[as] = append(m.outputs, as), measure
			wide.over.fields = append(wide.over.fields, attribute{name: name{text: as, kind: long.kindOfName(measure)}})
			for _, g := range wide.rows {
				g.cells[as] = m.pivotCell(m.peers(long, under, g, nameNodes(row)), measure)
			}
			if c, measured := column.cells[measure]; measured && m.totals != nil {
				m.totals.cells[as] = c
			}
		}
	}
	for _, g := range wide.rows {
		g.cells[sizeMark] = cell{value: rat(len(g.members))}
	}
	m.tooWide, m.groups = len(m.outputs)-len(kept) > query.MaxPivotColumns, wide
	wide.rows = m.sorted(wide, wide.rows, m.byKeys())
}

func (m *layout) heading(column *record, measure string, several bool) string {
	text := "null"
	if v := column.cells[m.Pivot].value; v != nil {
		text = m.toText(v)
	} else if column.cells[restMark].value == true {
		text = "(other)"
	}
	if several {
		text += " " + measure
	}
	for text == "" || text[0] == '_' || slices.Contains(m.outputs, text) {
		text = m.Pivot + "=" + text
	}
	return text
}

func (m *layout) pivotCell(found []*record, measure string) cell {
	if len(found) > 0 {
		return found[0].cells[measure]
	}
	if slices.ContainsFunc(m.Measures, func(of query.Measure) bool { return of.As == measure && aggregateTwins[string(of.Function)].counts }) {
		return cell{value: rat(0)}
	}
	return cell{why: "noRows"}
}
