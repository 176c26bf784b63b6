package engine

import (
	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

func (g *generator) selection() (s query.Selection, in []name) {
	s = g.dating(oneOf(g, "t", "t", "t", "u"))
	in = reachable(s.Entity)
	for range oneOf(g, 0, 0, 1, 2) {
		m, made := g.measure(reachable("t"))
		if g.writes() {
			m, made = g.formulaMeasure(scope{members: reachable("t"), aggregates: true})
		}
		s.Rollups, in = append(s.Rollups, query.Rollup{Relationship: oneOf(g, toManyPaths[s.Entity]...), Measure: m}), append(in, made)
	}
	return g.narrowed(s, in)
}

// narrowed adds compute, a filter and topPer.
func (g *generator) narrowed(s query.Selection, in []name) (query.Selection, []name) {
	for range oneOf(g, 0, 1, 2, 3) {
		if g.writes() {
			d, made := g.formulaDerive(overRows(in))
			s.Compute, in = append(s.Compute, query.Compute{Derive: d}), append(in, made)
		} else if m, made := g.measure(in); g.chance(30) {
			c := query.Compute{Derive: query.Derive{As: m.As, Op: m.Function, Per: g.some(in, 2)}, Fraction: m.Fraction, Where: m.Where}
			if m.Field != "" {
				c.Args = []query.Arg{{Name: m.Field}}
			}
			s.Compute, in = append(s.Compute, c), append(in, made)
		} else if d, made, ok := g.rowOp(in, append(query.RowOps(), query.Grains()...)); ok {
			s.Compute, in = append(s.Compute, query.Compute{Derive: d}), append(in, made)
		}
	}
	if g.chance(60) {
		if s.Filter = g.filter(in, 2); g.writes() {
			s.Filter = g.formulaFilter(overRows(in))
		}
	}
	if by, _ := g.pick(in, nil); g.chance(20) {
		s.TopPer = query.TopPer{Per: g.some(in, 2), By: by.text, Direction: oneOf(g, query.Ascending, query.Descending), N: 1 + g.IntN(3), Ties: oneOf(g, "keep", "drop")}
	}
	return s, in
}

func (g *generator) paging(in []name) query.Paging {
	p := query.Paging{PageSize: oneOf(g, 7, 500, 500)}
	for _, text := range g.some(in, 2) {
		p.OrderBy = append(p.OrderBy, query.Order{Field: text, Direction: oneOf(g, query.Ascending, query.Descending)})
	}
	return p
}

func (g *generator) rows() query.Rows { return g.rowsOf(g.selection()) }

func (g *generator) groups() query.Groups { return g.groupsOf(g.selection()) }

func (g *generator) rowsOf(s query.Selection, in []name) query.Rows {
	req := query.Rows{Selection: s, Paging: g.paging(in)}
	for _, n := range in {
		if g.chance(50) || isDefinedName(n.text) || req.Fields == nil {
			req.Fields = append(req.Fields, n.text)
		}
	}
	return req
}

func (g *generator) groupsOf(s query.Selection, in []name) query.Groups {
	req, out, axes := query.Groups{Selection: s}, []name{}, 0
	for range oneOf(g, 0, 1, 1, 1, 2, 2) {
		key, made := g.key(in)
		if g.writes() {
			key, made = g.formulaKey(in)
			axes += 2 // it may be one
		}
		if key.Grain != "" || key.Edges != nil || !key.BinWidth.IsNull() {
			axes++
		}
		if made.date != "" && g.chance(50) {
			kin := those(in, func(n name) bool { return n.text == made.date || n.date == made.date })
			req.Filter = g.filter(kin, 1)
		}
		req.GroupBy, out = append(req.GroupBy, key), append(out, made)
	}
	keys := len(out)
	for range 1 + g.IntN(3) {
		m, made := g.measure(in)
		if g.writes() {
			m, made = g.formulaMeasure(overMembers(out, keys, in))
		}
		req.Measures, out = append(req.Measures, m), append(out, made)
	}
	if keys == 1 && g.chance(20) { // chance alone seldom adds up distinct counts
		counted, _ := g.pick(in, nil)
		m := query.Measure{As: g.newName(), Function: "countDistinct", Field: counted.text}
		d := query.Derive{As: g.newName(), Op: oneOf[query.Op](g, "runningSum", "shareOfTotal"), Args: []query.Arg{{Name: m.As}}}
		req.Measures, req.Derive = append(req.Measures, m), append(req.Derive, d)
	}
	for range oneOf(g, 0, 1, 2) {
		if g.writes() {
			d, made := g.formulaDerive(overGroups(out, keys))
			req.Derive, out = append(req.Derive, d), append(out, made)
		} else if d, made, ok := g.groupOp(out, keys); ok {
			req.Derive, out = append(req.Derive, d), append(out, made)
		}
	}
	req.Having, req.FillGaps, req.Paging = g.where(out), axes == 1 && g.chance(50), g.paging(out)
	if req.Having != nil && g.writes() {
		req.Having[0] = g.formulaFilter(overGroups(out, keys))
	}
	return req
}

func (g *generator) key(in []name) (query.Group, name) {
	field, _ := g.pick(in, nil)
	key, made := query.Group{Field: field.text, As: g.newName()}, field
	d, bucket, bucketed := g.rowOp(in, query.Grains())
	switch {
	case bucketed && g.chance(40):
		key.Field, key.Grain, made = d.Args[0].Name, d.Op, bucket
	case field.kind.Numeric() && g.chance(40):
		key.BinWidth, made.kind = query.Text(oneOf(g, "2", "0.5", "10")), widerKind(field.kind, catalog.Decimal)
	case field.kind.Numeric() && g.chance(50):
		key.Edges, made.kind = []query.Literal{query.Text("-1"), query.Text("1.5"), query.Text("2"), query.Text("10")}, catalog.Float
	}
	made.text, made.addsUp = key.As, false
	return key, made
}

var shareable = []query.Op{"count", "countDistinct", "sum"}

func (g *generator) groupOp(out []name, keys int) (query.Derive, name, bool) {
	if g.chance(25) {
		return g.rowOp(out, query.RowOps())
	}
	x, ok := g.pick(out[keys:], catalog.Kind.Numeric)
	d := query.Derive{As: g.newName(), Op: oneOf(g, query.GroupOps()...), Args: []query.Arg{{Name: x.text}}}
	made := name{text: d.As, kind: x.kind}
	along := g.IntN(max(keys, 1))
	for i, key := range out[:keys] {
		if i != along {
			d.Per = append(d.Per, key.text)
		}
	}
	switch d.Op {
	case "rank", "rankAsc":
		made.kind = catalog.Integer
		return d, made, ok
	case "shareOfTotal":
		return d, name{text: d.As, kind: catalog.Float, fuzzy: true}, x.addsUp
	case "movingAvg", "percentChange":
		made.kind, made.fuzzy = catalog.Float, true
	}
	if d.Op != "runningSum" {
		d.Args = append(d.Args, query.Arg{Value: query.Text(oneOf(g, "1", "1", "2"))})
	}
	return d, made, ok && keys > 0
}
