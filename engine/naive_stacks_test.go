package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// layer is one of the fields that a union or an unpivot puts in one column.
type layer struct {
	attribute
	of *relation
}

func (l layer) values() []any {
	return present(mapped(l.of.rows, func(r *record) any { return r.cells[l.text].value }))
}

func (s *stage) union(e query.Entry) *relation {
	members := mapped(e.Union, func(name string) *relation { return s.relations[name] })
	u := &relation{name: e.As, ways: maps.Clone(members[0].ways)}
	var absences [][]*relation
	for _, field := range slices.Concat(mapped(members, (*relation).fieldNames)...) {
		if u.has(field) {
			continue
		}
		u.fields = append(u.fields, s.widened(field, mapped(those(members, func(m *relation) bool { return m.has(field) }), func(m *relation) layer {
			a, _ := m.resolve(field)
			return layer{a, m}
		})))
		lacking := those(members, func(m *relation) bool { return !m.has(field) })
		if len(lacking) > 0 && !slices.ContainsFunc(absences, func(have []*relation) bool { return slices.Equal(have, lacking) }) {
			absences = append(absences, lacking)
			s.notices.require(factOf(result.Notice{Code: result.FieldAbsent, Field: field}))
		}
	}
	for _, m := range members {
		maps.DeleteFunc(u.ways, func(name string, w way) bool { return m.ways[name] != w })
		for _, r := range m.rows {
			stacked := newRecord()
			for _, a := range u.fields {
				if stacked.cells[a.text] = s.converted(r.cells[a.text], a.kind); !m.has(a.text) {
					stacked.cells[a.text] = cell{why: "notInSource"}
				}
			}
			stacked.cells[e.Label] = cell{value: m.name}
			stacked.own()
			u.rows = append(u.rows, stacked)
		}
	}
	if e.Label != "" {
		u.fields = append(u.fields, attribute{name: name{text: e.Label, kind: catalog.String}})
	}
	u.linkRows()
	return u
}

func (s *stage) unpivot(u query.Unpivot) {
	turned := u.Fields
	if turned == nil {
		turned = those(s.in.fieldNames(), func(field string) bool { return !slices.Contains(u.Except, field) })
	}
	value := s.widened(cmp.Or(u.Value, "value"), mapped(turned, func(field string) layer {
		a, _ := s.in.resolve(field)
		return layer{a, s.in}
	}))
	value.grain = ""
	label := attribute{name: name{text: cmp.Or(u.Name, "name"), kind: catalog.String}}
	var rows []*record
	for _, r := range s.in.rows {
		for _, field := range turned {
			made := r.clone()
			made.cells[label.text], made.cells[value.text] = cell{value: field}, s.converted(r.cells[field], value.kind)
			maps.DeleteFunc(made.cells, func(name string, _ cell) bool { return slices.Contains(turned, name) })
			rows = append(rows, made)
		}
	}
	s.in.rows = rows
	s.in.fields = append(those(s.in.fields, func(a attribute) bool { return !slices.Contains(turned, a.text) }), label, value)
}

// widened returns the field that holds some others without loss.
func (s *stage) widened(as string, layers []layer) attribute {
	all := func(test func(layer) bool) bool { return len(those(layers, test)) == len(layers) }
	a := attribute{name: name{text: as, kind: layers[0].kind, fuzzy: !all(func(l layer) bool { return !l.fuzzy })}}
	switch {
	case all(func(l layer) bool { return l.kind == a.kind }):
		if all(func(l layer) bool { return l.grain == layers[0].grain }) {
			a.grain = layers[0].grain
		}
	case all(func(l layer) bool { return l.kind.Exact() }):
		a.kind = catalog.Decimal
	case all(func(l layer) bool { return l.kind.Numeric() && !s.tooLongForAFloat(l) }):
		a.kind, a.fuzzy = catalog.Float, a.fuzzy || !all(func(l layer) bool { return l.kind != catalog.Decimal })
	case all(func(l layer) bool { return l.kind == catalog.Date || l.kind == catalog.Timestamp }):
		a.kind = catalog.Timestamp
	default:
		// The last digits of a float would show, and text that is always null may count as having no type.
		s.unsure = s.unsure || a.fuzzy || !all(func(l layer) bool { return l.kind != catalog.String || len(l.values()) > 0 })
		a.kind = catalog.String
		s.notices.require(factOf(result.Notice{Code: result.WidenedToText, Field: layers[0].text}))
	}
	return a
}

// tooLongForAFloat reports whether some exact number has more than the 15 digits that always survive as one.
func (s *stage) tooLongForAFloat(l layer) bool {
	return l.kind.Exact() && slices.ContainsFunc(l.values(), func(v any) bool {
		return len(strings.Trim(strings.ReplaceAll(s.toText(v), ".", ""), "-0")) > 15
	})
}

// converted keeps of a cell only its value and the reason for a null.
func (s *stage) converted(c cell, to catalog.Kind) cell {
	switch {
	case c.value == nil:
		return cell{why: c.why}
	case to == catalog.String:
		return cell{value: s.toText(c.value)}
	case to == catalog.Float:
		return cell{value: asFloat(c.value)}
	case to == catalog.Timestamp:
		return cell{value: moment{asMoment(c.value).Time, to}}
	}
	return cell{value: c.value}
}
