package bind

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
)

// selection is the rows that a query is about.
type selection struct {
	*scope
	// rank numbers each row within its topPer group, of which the first few are kept.
	rank *ir.Window
	// fewRanked means that the rank keeps few rows, of few groups.
	fewRanked bool
	// row identifies the rows that are selected.
	row     *ir.Key
	applied query.Selection
}

func (b *binder) selectRows(from *Relation, req query.Selection) (s *selection, err error) {
	s = &selection{scope: b.scopeOf(from, ""), applied: query.Selection{TimeZone: req.TimeZone, AsOf: req.AsOf}}
	q := b.query
	q.From, q.Rows = from, s.Frame
	if err := s.defineJoins(req.Joins); err != nil {
		return nil, err
	}
	if err := s.unpivot(req.Unpivot); err != nil {
		return nil, err
	}
	if err := s.expand(req.Expand); err != nil {
		return nil, err
	}
	if err := s.rollups(req.Rollups); err != nil {
		return nil, err
	}
	if err := s.compute(req.Compute); err != nil {
		return nil, err
	}
	s.filtersAll = from.Result == nil && !q.Multiplied
	q.Filter, err = s.env().filter(req.Filter)
	if s.filtersAll = false; err != nil {
		return nil, err
	}
	s.applied.Filter, s.row = b.understood(req.Filter, "filter"), ir.KeyFrom(s.Key)
	q.Filters = slices.Insert(q.Filters, 0, FilterUse{Role: Selects, Rows: s.Frame, Test: q.Filter})
	q.Repeatable = q.Repeatable || !q.Filter.Stable()
	return s, s.topPer(req.TopPer)
}

func (s *selection) compute(requests []query.Compute) error {
	if err := checkLength(len(requests), "compute"); err != nil {
		return err
	}
	for i, req := range requests {
		path := index("compute", i)
		tree, err := s.lowerCompute(&req, path)
		if err != nil {
			return err
		}
		if _, err := s.env().define(tree, req.As); err != nil {
			return err
		}
		req.Derive, req.Where = s.understoodOp(req.Derive, path), s.understoodAll(req.Where, path+".where")
		s.applied.Compute = append(s.applied.Compute, req)
	}
	return nil
}

// lowerCompute returns an entry of compute as a formula, and settles its name.
func (s *selection) lowerCompute(req *query.Compute, path string) (tree formula.Node, err error) {
	clauses := len(req.Per) > 0 || !query.Filter{All: req.Where}.IsZero()
	if req.Formula != "" {
		if tree, err = parse(req.Formula, path, req.Op != "" || len(req.Args) > 0 || clauses); err != nil {
			return nil, err
		}
		req.As, err = nameFormula(req.As, req.Formula, tree, path, s.taken())
		return tree, err
	}
	ops := slices.Concat(query.RowOps(), query.Grains(), query.Functions())
	if err := cmp.Or(needsFormula(req.Op == "", path), oneOf(req.Op, path+".op", ops...), checkAs(req.As, path, s.taken())); err != nil {
		return nil, err
	}
	switch {
	case slices.Contains(query.Functions(), req.Op):
		return lowerAcross(*req, path)
	case clauses:
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s works on one row, so it takes neither per nor where", req.Op).
			Fix("remove them, or use a function such as sum").At(path)
	}
	return s.env().lowerOp(req.Derive, path)
}

func needsFormula(missing bool, path string) error {
	if missing {
		return catalog.Errorf(catalog.InvalidRequest, "A formula is required here").Fix(`give one, as in {"as":"n","formula":"…"}`).At(path + ".formula")
	}
	return nil
}

func (s *selection) topPer(req query.TopPer) error {
	if len(req.Per) == 0 && req.By == "" && req.Direction == "" && req.N == 0 && req.Ties == "" {
		return nil
	}
	per, err := s.env().names(req.Per, "topPer.per")
	if err != nil {
		return err
	}
	order := query.Order{Field: req.By, Direction: req.Direction}
	by, key, err := s.env().sortKey(&order, "topPer.by", "topPer.direction")
	if err != nil {
		return err
	}
	if req.N < 0 {
		return catalog.Errorf(catalog.InvalidValue, "n must be at least 1.").At("topPer.n")
	}
	top := query.TopPer{Per: ir.Names(per), By: order.Field, Direction: order.Direction, N: max(req.N, 1), Ties: cmp.Or(req.Ties, "keep")}
	s.applied.TopPer = top
	s.rank = &ir.Window{Reduce: *ir.Aggregated(ir.Rank, ir.Integer, nil), Per: ir.Exprs(per), By: []ir.SortKey{key}}
	s.fewRanked = top.N <= maxContenders && fewGroups(per)
	if top.Ties == "drop" {
		s.rank.Fn, s.rank.By = ir.RowNumber, append(s.rank.By, s.Order...)
	}
	if top.Ties == "drop" && top.N == 1 {
		s.row.FollowsFrom(ir.Identities(per)...)
	}
	s.query.Repeatable = s.query.Repeatable || !stable(append(per, by)...)
	return oneOf(top.Ties, "topPer.ties", "keep", "drop")
}

// close applies the filter and topPer. Call it once every name has been resolved.
func (s *selection) close() error {
	q := s.query
	rows := ir.Builder{Node: ir.Filtered(s.Node, q.Filter.Expr())}
	if s.rank != nil {
		if s.fewRanked && ir.OneScan(rows.Node) {
			rows.Node, q.Matched = contenders(rows.Node, s.rank, s.applied.TopPer.N)
		} else {
			q.Matched = rows.Column("matched", ir.Over(ir.CountOf(nil)))
		}
		rank := rows.Column("rank", s.rank)
		rows.Node = ir.Filtered(rows.Node, ir.Test(ir.AtMost, rank, ir.Int(s.applied.TopPer.N)))
	}
	q.Selected = rows.Node
	return s.checkIdleJoins()
}
