package bind

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/internal/traps"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// grouping is some groups of a selection, and the names that can be used on them.
type grouping struct {
	*Groups
	rows     *selection
	keys     []*groupKey
	measures []*measure
	// parts is set if a key has a top.
	parts *ir.Parts
	// ofMeasures means that names are those that a measure may use outside its aggregates.
	ofMeasures bool
	// onTrial means that a named measure is being tried, with none of the keys that a request will give it.
	onTrial bool
}

func (b *binder) groups(from *Relation, req query.Groups) (s *selection, applied query.Groups, err error) {
	if s, err = b.selectRows(from, req.Selection); err != nil {
		return nil, applied, err
	}
	applied = query.Groups{Selection: s.applied, FillGaps: req.FillGaps, Totals: req.Totals, Subtotals: req.Subtotals}
	g := &grouping{rows: s}
	if err := cmp.Or(checkLength(len(req.GroupBy), "groupBy"), checkLength(len(req.Measures), "measures"), checkLength(len(req.Derive), "derive")); err != nil {
		return nil, applied, err
	}
	applied.GroupBy = append([]query.Group{}, req.GroupBy...)
	for i := range applied.GroupBy {
		if err := g.groupBy(&applied.GroupBy[i], index("groupBy", i)); err != nil {
			return nil, applied, err
		}
	}
	if applied.Measures, err = g.gather(req.Measures); err != nil {
		return nil, applied, err
	}
	if err := s.close(); err != nil {
		return nil, applied, err
	}
	return s, applied, g.summarize(req, &applied)
}

// summarize makes the groups, and does all that follows from them.
func (g *grouping) summarize(req query.Groups, applied *query.Groups) error {
	q := g.rows.query
	pivot, err := g.pivotKey(req.Pivot)
	if err != nil {
		return err
	}
	for _, key := range g.keys {
		g.rows.split(traps.Grouping, q.Selected, key.all)
	}
	rows, err := g.top(q.Selected, applied.GroupBy)
	if err != nil {
		return err
	}
	a, sums, err := g.aggregate(rows, g.rolledUp(req.Subtotals, pivot), req.FillGaps)
	if err != nil {
		return err
	}
	if err := g.fillGaps(a, req); err != nil {
		return err
	}
	if err := g.defineAll(sums); err != nil {
		return err
	}
	early := g.beforePivot(req.Derive, pivot)
	if applied.Derive, err = g.derive(req.Derive[:early], 0); err != nil {
		return err
	}
	long := g
	if pivot != nil {
		applied.Pivot = pivot.as
		if g, err = long.pivot(pivot); err != nil {
			return err
		}
		if err := g.recountRest(rows, req.Subtotals); err != nil {
			return err
		}
	}
	late, err := g.derive(req.Derive[early:], early)
	if err != nil {
		return err
	}
	applied.Derive = append(applied.Derive, late...)
	if (req.Totals || req.Subtotals) && q.Name == "" {
		if q.Totals, err = long.totals(rows, pivot); err != nil {
			return err
		}
	}
	q.Groups, q.Outputs = g.Groups, g.defined
	if err := g.having(req.Having); err != nil {
		return err
	}
	applied.Having = g.rows.understoodAll(req.Having, "having")
	applied.OrderBy, err = g.env().orderBy(req.OrderBy)
	g.placeMarked(q)
	return err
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

// derive binds some entries of derive, of which the first is at an offset in the request.
func (g *grouping) derive(requests []query.Derive, offset int) ([]query.Derive, error) {
	var applied []query.Derive
	for i, req := range requests {
		path := index("derive", offset+i)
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
		sameForAll := !slices.ContainsFunc(c.Values(), func(v *ir.Value) bool { return !v.Uniform })
		if len(g.Keys) > 0 && sameForAll && c.Value.Collective && g.find(c.Value.Name) == nil {
			return c.Node.At().Blame(catalog.Errorf(catalog.InvalidRequest, "In having an aggregate covers all the groups, so %s is the same for each", catalog.Quote(c.Value.Name)).
				Fix("to test each group's own rows, put it in %s with a name, and test that name", message.Measures).Suggest("", ir.Names(g.defined)))
		}
	}
	return nil
}
