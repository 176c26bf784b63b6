package bind

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
)

// grouping is the groups of a selection, and the names that can be used on them.
type grouping struct {
	*Groups
	rows     *selection
	keys     []*groupKey
	measures []*measure
	// ofMeasures means that names are those that a measure may use outside its aggregates.
	ofMeasures bool
}

func (b *binder) groups(req query.Groups) (applied query.Groups, err error) {
	s, err := b.selectRows(req.Selection)
	if err != nil {
		return applied, err
	}
	applied = query.Groups{Selection: s.applied, GroupBy: []query.Group{}, FillGaps: req.FillGaps}
	g := &grouping{rows: s}
	if err := cmp.Or(checkLength(len(req.GroupBy), "groupBy"), checkLength(len(req.Measures), "measures")); err != nil {
		return applied, err
	}
	for i, by := range req.GroupBy {
		if err := g.groupBy(&by, index("groupBy", i)); err != nil {
			return applied, err
		}
		applied.GroupBy = append(applied.GroupBy, by)
	}
	if applied.Measures, err = g.gather(req.Measures); err != nil {
		return applied, err
	}
	s.close()
	if err := g.aggregate(req.FillGaps); err != nil {
		return applied, err
	}
	b.query.Groups = g.Groups
	if applied.Derive, err = g.derive(req.Derive); err != nil {
		return applied, err
	}
	if err := g.having(req.Having); err != nil {
		return applied, err
	}
	applied.Having, b.query.Outputs = b.understoodAll(req.Having, "having"), g.defined
	applied.OrderBy, err = g.env().orderBy(req.OrderBy)
	return applied, err
}

func (g *grouping) env() env {
	return env{binder: g.rows.binder, frame: g.Frame, level: g, reached: ir.Always}
}

// gather binds the aggregates of the measures, and returns the measures as understood.
func (g *grouping) gather(requests []query.Measure) ([]query.Measure, error) {
	if len(requests) == 0 {
		requests = []query.Measure{{Function: "count"}}
	}
	var applied []query.Measure
	taken := g.keyNames()
	for i, req := range requests {
		m, err := g.rows.measure(req, index("measures", i), MeasureWhere, "", taken)
		if err != nil {
			return nil, err
		}
		g.measures, taken, applied = append(g.measures, m), append(taken, m.applied.As), append(applied, m.applied)
	}
	return applied, nil
}

// aggregate makes the groups, and names their keys and measures.
func (g *grouping) aggregate(fillGaps bool) error {
	q := g.rows.query
	a := &ir.Aggregate{Input: q.Selected}
	var identities []*ir.Key
	for _, key := range g.keys {
		identities = append(identities, key.ofRows.Identity)
	}
	g.Groups = &Groups{Frame: &Frame{Builder: ir.Builder{Node: a}, Name: "the groups", Key: ir.KeyFrom(identities...), OfGroups: true}}
	for _, key := range g.keys {
		g.Keys = append(g.Keys, ir.GroupKey(a.Group("key", key.ofRows.Expr)[0], key.ofRows, g.Key))
	}
	g.Order = ir.Ascending(ir.Exprs(g.Keys)...)

	all := funcs.Over{MayBeEmpty: len(g.keys) == 0 || fillGaps, Column: a.Measure}
	var sums []summed
	for _, m := range g.measures {
		s, err := m.sum(func(c *collective) funcs.Over {
			over := c.over(identities...)
			over.MayBeEmpty, over.Column = all.MayBeEmpty, all.Column
			return over
		})
		if err != nil {
			return err
		}
		sums = append(sums, s)
		for _, c := range m.aggregates {
			g.rows.weigh(c, g.rows.row, slices.Concat(identities, q.Filter.fixed()))
		}
	}
	g.Size = all.Count(nil)
	if fillGaps {
		if err := g.fillGaps(a); err != nil {
			return err
		}
	}
	return g.defineAll(sums)
}

func (g *grouping) defineAll(sums []summed) error {
	for i, key := range g.Keys {
		g.define(key, g.keys[i].as)
	}
	g.ofMeasures = true
	for _, s := range sums {
		if err := s.define(g.env()); err != nil {
			return err
		}
	}
	g.ofMeasures = false
	return nil
}

func (g *grouping) derive(requests []query.Derive) ([]query.Derive, error) {
	if err := checkLength(len(requests), "derive"); err != nil {
		return nil, err
	}
	var applied []query.Derive
	for i, req := range requests {
		path := index("derive", i)
		tree, err := g.lowerDerive(&req, path)
		if err != nil {
			return nil, err
		}
		if _, err := g.env().define(tree, req.As); err != nil {
			return nil, err
		}
		applied = append(applied, g.rows.understoodOp(req, path))
	}
	return applied, nil
}

func (g *grouping) having(filters []query.Filter) error {
	tree, err := lowerAll(filters, "having")
	if err != nil {
		return err
	}
	if g.Having, err = g.env().predicate(tree); err != nil {
		return err
	}
	g.rows.query.Filters = append(g.rows.query.Filters, FilterUse{Role: Having, Rows: g.Frame, Test: g.Having})
	for _, c := range g.Having.Conditions() {
		// In SQL, having count(*) > 5 tests each group's rows. Here it would keep all the groups, or none.
		if len(g.Keys) > 0 && c.Value.Uniform && c.Value.Collective && (c.Other == nil || c.Other.Uniform) && g.find(c.Value.Name) == nil {
			return c.Node.At().Blame(catalog.Errorf(catalog.InvalidRequest, "In having an aggregate covers all the groups, so %s is the same for each", catalog.Quote(c.Value.Name)).
				Fix("to test each group's own rows, put it in measures with a name, and test that name").Suggest("", ir.Names(g.defined)))
		}
	}
	return nil
}
