package bind

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// top returns the rows with the one key that has a top made null beyond it, and rewrites that as understood.
func (g *grouping) top(rows ir.Node, requests []query.Group) (ir.Node, error) {
	hasTop := func(by query.Group) bool { return by.Top != query.Top{} }
	i := slices.IndexFunc(requests, hasTop)
	if i < 0 {
		return rows, nil
	}
	req, key, path := &requests[i].Top, g.keys[i], index("groupBy", i)+".top"
	switch {
	case req.N < 1:
		return nil, catalog.Errorf(catalog.InvalidValue, "n must be at least 1.").At(path + ".n")
	case slices.ContainsFunc(requests[i+1:], hasTop):
		return nil, catalog.Errorf(catalog.InvalidRequest, "Only one key may have a top").Fix("take the other's in %s", message.AnEntry).At(path)
	}
	// Ranking says nothing of the answer's own figures, so the statistics are not kept on record.
	q := g.rows.query
	statistics := q.Statistics
	values, err := g.regroup(rows, key)
	if err != nil {
		return nil, err
	}
	q.Statistics = statistics
	req.By = cmp.Or(req.By, g.measures[0].applied.As)
	by := values.find(req.By)
	if by == nil || by == values.Keys[0] {
		return nil, catalog.Errorf(catalog.UnknownField, "%s is not a measure that each value of %s has by itself", catalog.Quote(req.By), catalog.Quote(key.as)).
			At(path+".by").Suggest(req.By, ir.Names(values.defined[1:]))
	}
	if err := g.rows.sortable(by); err != nil {
		return nil, err.At(path + ".by")
	}
	req.By, q.Repeatable = by.Name, q.Repeatable || !stable(by)

	g.rows.shared++
	g.parts = &ir.Parts{Rows: rows, Number: g.rows.shared}
	for _, key := range g.keys {
		g.parts.Keys = append(g.parts.Keys, key.ofRows.Expr)
	}
	values.made.Parts = g.parts
	g.rows.shareGroups(values.Groups)
	largest := []ir.SortKey{{Expr: by.Expr, Descending: true}}
	order := slices.Concat(largest, values.Order)
	q.Cuts = append(q.Cuts, Cut{Label: key.as, N: req.N, By: []*ir.Value{by}, Ties: tiesAt(req.N, values.Node, largest, order)})
	kept := ir.Builder{Node: &ir.Limit{Input: values.Node, By: order, N: req.N}}
	isKept := ir.Present(kept.Column("kept", ir.Always))
	joined := ir.Builder{Node: &ir.Join{Kind: ir.Optional, Left: rows, Right: kept.Node, On: ir.Test(ir.Same, key.all.Expr, values.Keys[0].Expr)}}
	key.isRest = joined.Column("rest", ir.Test(ir.Not, isKept))
	key.ofRows = ir.Gathered(joined.Column("key", ir.Bounded(ir.Choose(isKept, key.all.Expr), ir.Digits(key.all.Expr))), key.all)
	return joined.Node, nil
}

// countRest counts the values of a key, null included, that each group of the rest gathers.
func (g *grouping) countRest(key *ir.Value, isRest ir.Expr, all funcs.Over) {
	distinct := ir.Aggregated(ir.CountDistinct, ir.Integer, isRest, key.Expr)
	if g.parts != nil {
		g.made.Parts, g.parts.CountsRest = g.parts, distinct
	}
	null := ir.Choose(ir.Test(ir.Greater, ir.CountOf(ir.Test(ir.IsNull, key.Expr)), ir.Int(0)), ir.Int(1), ir.Int(0))
	g.markRest(all.Column("values", ir.Apply(ir.Add, ir.Integer, distinct, null)))
}

// markRest gives the groups of the rest their count of values, which is null in one that fills a gap.
func (g *Groups) markRest(values ir.Expr) {
	count := ir.Apply(ir.Coalesce, ir.Integer, values, ir.Int(0))
	g.Rest.Values = g.mark(otherField, ir.Bounded(ir.Choose(g.Rest.Is.Expr, count), ir.RowDigits))
	g.Rest.Values.Nullable = true
}

// recountRest counts the values in each group of the rest after a pivot. One value may be under several columns, so it goes back to the rows.
func (g *grouping) recountRest(rows ir.Node, subtotals bool) error {
	if g.Rest == nil {
		return nil
	}
	counts := &grouping{rows: g.rows, keys: g.keys}
	if _, _, err := counts.aggregate(rows, g.rolledUp(subtotals, nil), false); err != nil {
		return err
	}
	g.Node = &ir.Join{Kind: ir.Optional, Left: g.Node, Right: counts.Node, On: ir.Pairwise(ir.Same, ir.SortedBy(g.Order), ir.SortedBy(counts.Order))}
	g.markRest(counts.Rest.Values.Expr)
	return nil
}

// Cut is a place where only the first of some rows are kept.
type Cut struct {
	// Label is the key that has a top, or "" for a limit.
	Label string
	N     int
	By    []*ir.Value
	// Ties yields 1 if the first row that was cut ties with the last that was kept, and else 0.
	Ties ir.Select
}

// cutAt records that the query keeps only its first rows.
func (q *Query) cutAt(n int, rows ir.Node) {
	if len(q.SortedBy) > 0 {
		q.Cuts = append(q.Cuts, Cut{N: n, By: q.SortedBy, Ties: tiesAt(n, rows, q.OrderBy, q.Order())})
	}
}

func tiesAt(n int, rows ir.Node, by, order []ir.SortKey) ir.Select {
	first := ir.Builder{Node: &ir.Limit{Input: rows, By: order, N: n + 1}}
	rank := first.Column("rank", &ir.Window{Reduce: *ir.Aggregated(ir.Rank, ir.Integer, nil), By: by})
	number := first.Column("number", &ir.Window{Reduce: *ir.Aggregated(ir.RowNumber, ir.Integer, nil), By: order})
	return ir.Summary(first.Node, ir.CountOf(ir.AllOf(ir.Test(ir.Greater, number, ir.Int(n)), ir.Test(ir.AtMost, rank, ir.Int(n)))))
}
