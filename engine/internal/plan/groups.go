package plan

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// grouping is the groups of a selection, and the names that can be used on them.
type grouping struct {
	frame
	rows *selection
	keys []*groupKey
	// size counts each group's rows.
	size   Expr
	having *predicate
	// leftOut counts the groups that having drops for a null.
	leftOut *tally
	applied query.Groups
}

type groupKey struct {
	*operand
	// source is its value in each row.
	source Expr
	// axis is set for a time grain or a bin.
	axis *axis
	// stated means that groupBy itself gave it that.
	stated bool
}

// Groups plans a request for aggregates.
func Groups(view *catalog.View, req query.Groups, known Facts) (*Plan, error) {
	s, err := selectRows(view, req.Selection, known)
	if err != nil {
		return nil, err
	}
	g := &grouping{rows: s, applied: query.Groups{GroupBy: []query.Group{}, FillGaps: req.FillGaps}}
	if err := cmp.Or(checkLength(len(req.GroupBy), "groupBy"), checkLength(len(req.Measures), "measures")); err != nil {
		return nil, err
	}
	for i, by := range req.GroupBy {
		if err := g.groupBy(by, index("groupBy", i)); err != nil {
			return nil, err
		}
	}
	if err := g.aggregate(req.Measures); err != nil {
		return nil, err
	}
	if err := g.derive(req.Derive); err != nil {
		return nil, err
	}
	if g.having, err = s.where(g, req.Having, "having"); err != nil {
		return nil, err
	}
	p := &Plan{selection: s, groups: g}
	order, err := p.paging(g, req.Paging, &g.applied.Paging)
	if err != nil {
		return nil, err
	}
	p.layOutGroups(order)
	g.applied.Selection, g.applied.Having = s.understood(), g.having.understoodTerms()
	p.Applied = g.applied
	return p.finish(), nil
}

func (g *grouping) resolve(name, path string) (*operand, error) {
	if i := catalog.Match(g.defined, func(o *operand) string { return o.name }, name); i >= 0 {
		return g.defined[i], nil
	}
	if _, err := g.rows.root.entity.Field(name); err != nil && err.Code == catalog.RedactedField {
		return nil, err.At(path)
	}
	return nil, catalog.Errorf(catalog.UnknownField, "%s is not a group key, a measure or a derived value; use one of the allowed names.", catalog.Quote(name)).At(path).Suggest(name, g.definedNames())
}

func (g *grouping) keyNames() (list []string) {
	for _, key := range g.keys {
		list = append(list, key.name)
	}
	return list
}

func (g *grouping) groupBy(by query.Group, path string) error {
	x, err := required(g.rows, by.Field, path+".field")
	if err != nil {
		return err
	}
	if by.Field = x.name; by.As == "" || by.As == x.name {
		by.As, err = x.name, checkFree(x.name, path, g.keyNames())
	} else {
		err = checkAs(by.As, path, g.keyNames())
	}
	if err != nil {
		return err
	}
	key := &groupKey{operand: new(*x)}
	switch binned := by.BinWidth.Text() != ""; {
	case binned && len(by.Edges) > 0, by.Grain != "" && (binned || len(by.Edges) > 0):
		return catalog.Errorf(catalog.InvalidRequest, "A key takes one of grain, binWidth and edges; remove the others.").At(path)
	case by.Grain != "":
		if err = oneOf(by.Grain, path+".grain", query.Grains()...); err == nil {
			key.operand, err = g.rows.bucket(by.Grain, x, path+".field")
		}
	case binned || len(by.Edges) > 0:
		err = g.bin(key, by, path)
	}
	if err != nil {
		return err
	}
	key.stated = by.Grain != "" || key.axis != nil
	if unit, timed := grains[key.op]; timed {
		key.axis = unit.axis()
	} else if key.bucketed != nil {
		key.axis = countingAxis()
	}
	if by.Grain != "" {
		key.entity = x.entity // its operators still bind
	}
	g.rows.repeatable = g.rows.repeatable || key.unsteady
	key.name, key.source, key.why, key.skipped = by.As, key.expr, nil, nil
	g.keys, g.applied.GroupBy = append(g.keys, key), append(g.applied.GroupBy, by)
	return nil
}

func (g *grouping) bin(key *groupKey, by query.Group, path string) (err error) {
	x := key.operand
	if err := expect(x.kind().Numeric(), "A bin", x, "a number", path+".field"); err != nil {
		return err
	}
	var edge Expr
	if len(by.Edges) > 0 {
		edge, key.axis, err = g.rows.bands(x, by.Edges, path+".edges")
	} else {
		edge, key.axis, err = evenBins(x, by.BinWidth, path+".binWidth")
	}
	if err == nil {
		key.operand = derived(edge, x)
		key.entity = x.entity
	}
	return err
}

// aggregate binds the measures, and makes the groups.
func (g *grouping) aggregate(requests []query.Measure) error {
	if len(requests) == 0 {
		requests = []query.Measure{{Function: "count"}}
	}
	measures, taken := make([]*measure, len(requests)), g.keyNames()
	for i, req := range requests {
		path := index("measures", i)
		m, err := g.rows.measure(req, path, path+".field")
		if err != nil {
			return err
		}
		m.understood.As = cmp.Or(req.As, catalog.Shorten(defaultName(m), maxNameBytes/4))
		if err := checkAs(m.understood.As, path, taken); err != nil {
			return err
		}
		measures[i], taken, g.applied.Measures = m, append(taken, m.understood.As), append(g.applied.Measures, m.understood)
		g.rows.sites = append(g.rows.sites, &site{rows: g.rows.scope, given: g.rows.filter, test: m.where})
	}
	selected, _ := g.rows.rows()
	a := &Aggregate{Input: selected}
	for _, key := range g.keys {
		key.expr = a.group("key", key.source)[0]
	}
	mayBeEmpty := len(g.keys) == 0 || g.applied.FillGaps
	values := make([]*operand, len(measures))
	for i, m := range measures {
		values[i] = m.addTo(a, m.where.expr(), mayBeEmpty)
	}
	g.node, g.size = a, (&measure{}).addTo(a, always, mayBeEmpty).expr
	if g.applied.FillGaps {
		if err := g.fillGaps(a); err != nil {
			return err
		}
	}
	for _, key := range g.keys {
		g.define(key.operand, key.name)
	}
	for i, m := range measures {
		g.define(values[i], m.understood.As)
	}
	return nil
}

// layOutGroups applies having, and adds to each item what the envelope needs.
func (p *Plan) layOutGroups(order []SortKey) {
	g := p.groups
	f := g.frame
	overAll := func(label string, fn Fn, of catalog.Type, args ...Expr) position {
		return p.place(f.column(label, cast(&Window{Call: Call{Fn: fn, Args: args, Of: of}}, integer)))
	}
	if p.size = p.place(g.size); p.selection.filter != nil && p.selection.rank == nil {
		if p.matched = p.size; len(g.keys) > 0 {
			p.matched = overAll("matched", Sum, sumType(integer), g.size)
		}
	}
	g.leftOut = newTally(g.having)
	g.leftOut.countNulls(nil, g.having, "", "group", nil)
	for _, where := range g.leftOut.counts[1:] {
		g.leftOut.inResult = append(g.leftOut.inResult, overAll("nulls", Count, integer, choose(where, Int(1))))
	}
	if f.node = filtered(f.node, g.having.expr()); len(g.keys) > 0 {
		p.total = overAll("total", CountRows, integer)
	} else {
		p.total = p.place(Int(1))
	}
	for i, key := range g.keys {
		for _, cut := range p.selection.cutBuckets(key.operand) {
			inResult := &Window{Call: Call{Fn: Max, Args: []Expr{test(Equal, key.expr, cut.bucket)}, Of: boolean}}
			cut.key, cut.inResult = i, p.place(f.column("cut", inResult))
			p.cut = append(p.cut, cut)
		}
	}
	p.output(g.defined)
	if slices.ContainsFunc(g.having.conditions(), (*condition).unsteady) {
		p.Steadiness = VariesAnywhere
	}
	for _, key := range g.keys {
		order, p.identity = append(order, SortKey{Expr: key.expr}), append(p.identity, p.place(key.expr))
	}
	p.Result.From = &Sort{Input: f.node, By: order}
}
