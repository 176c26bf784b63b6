package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// mostRows is the most rows of a stage that are worth checking.
const mostRows = 160

func (s *stage) expand(e query.Expansion) {
	if w, related := s.in.ways[e.Over]; related {
		s.expandPartners(e, w)
	} else {
		s.expandList(e)
	}
	if e.Index != "" {
		s.in.fields = append(s.in.fields, attribute{name: name{text: e.Index, kind: catalog.Integer}})
	}
}

// multiply replaces each row by those that are made of it. One that has none is dropped, or else emptied.
func (s *stage) multiply(e query.Expansion, made func(*record) []*record, whyNone string, empty func(*record)) {
	var rows []*record
	for _, r := range s.in.rows {
		some := made(r)
		if len(some) == 0 && e.KeepEmpty {
			some = []*record{r}
			r.cells[e.Index] = cell{why: whyNone}
			empty(r)
		} else if len(some) == 0 {
			s.dropped++
		}
		rows = append(rows, some...)
	}
	s.in.rows = rows
}

func (s *stage) expandList(e query.Expansion) {
	in, over := s.in.frame(""), parsed(e.Over, "")
	elements := func(r *record) []string { return mapped(asList(s.valueOf(in, r, over)), unquoted) }
	all, kind := slices.Concat(mapped(s.in.rows, elements)...), catalog.String
	if len(all) > 0 && len(those(all, isDateText)) == len(all) {
		kind = catalog.Date
	}
	s.multiply(e, func(r *record) (made []*record) {
		for i, element := range elements(r) {
			made = append(made, r.clone())
			made[i].cells[e.As], made[i].cells[e.Index] = cell{value: parse(kind, element)}, cell{value: rat(i + 1)}
		}
		return made
	}, "noElement", func(r *record) { r.cells[e.As] = cell{why: "noElement"} })
	s.in.fields = append(s.in.fields, attribute{name: name{text: e.As, kind: kind}})
}

func isDateText(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

// arrival is a partner, and its index.
type arrival struct {
	at    *record
	index int
}

func (s *stage) expandPartners(e query.Expansion, w way) {
	as, cycles := cmp.Or(e.As, e.Over), int64(0)
	s.multiply(e, func(r *record) []*record {
		var arrivals []arrival
		for i, p := range r.links[e.Over].partners {
			arrivals = append(arrivals, arrival{p, i + 1})
		}
		if e.Repeat {
			var circles bool
			if arrivals, circles = s.walk(e.Over, r); circles {
				cycles++
			}
		}
		return mapped(arrivals, func(a arrival) *record {
			made := r.clone()
			made.links[as], made.cells[e.Index] = link{partners: []*record{a.at}}, cell{value: rat(a.index)}
			return made
		})
	}, "noPartner", func(r *record) { r.links[as] = link{} })
	s.in.ways[as], s.expanded = way{to: w.to}, append(s.expanded, as)
	if cycles > 0 {
		s.notices.require(factOf(result.Notice{Code: result.Cycle, Relationship: as, Rows: cycles}))
	}
}

// itself is the link from a row of a stage to the row of the relation that it was made from.
const itself = ""

// walk lists the end of each way from a row, by depth and then source order. A way stops before a row that it has passed.
func (s *stage) walk(relationship string, from *record) (arrivals []arrival, circles bool) {
	onward := func(r *record) []*record {
		if j, joined := s.joinNamed(relationship); joined {
			return s.partnersBy(j, r).partners
		}
		return r.links[relationship].partners
	}
	var visit func(next, passed []*record)
	visit = func(next, passed []*record) {
		for _, r := range next {
			if slices.Contains(passed, r) {
				circles = true
			} else if len(arrivals) <= mostRows {
				arrivals = append(arrivals, arrival{r, len(passed)})
				visit(onward(r), append(slices.Clip(passed), r))
			}
		}
	}
	visit(from.links[relationship].partners, from.links[itself].partners)
	rows := s.in.ways[relationship].to.rows
	slices.SortFunc(arrivals, func(a, b arrival) int {
		return cmp.Or(a.index-b.index, slices.Index(rows, a.at)-slices.Index(rows, b.at))
	})
	return arrivals, circles
}
