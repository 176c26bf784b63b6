package plan

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
)

// selection is the rows that a request is about.
type selection struct {
	*scope
	filter *predicate
	// rank numbers each row within its topPer group, of which the first few are kept.
	rank    *Window
	applied query.Selection
}

func selectRows(view *catalog.View, req query.Selection, known Facts) (*selection, error) {
	b := &binder{view: view, known: known}
	var err error
	if b.zone, err = zoneNamed(req.TimeZone); err != nil {
		return nil, err
	}
	if err := view.ReadAsOf(req.Entity, req.AsOf, b.zone); err != nil {
		return nil, err
	}
	entity, err := view.Entity(req.Entity)
	if err != nil {
		return nil, err
	}
	s := &selection{applied: query.Selection{TimeZone: req.TimeZone, AsOf: req.AsOf}}
	if s.scope, err = b.open(entity); err != nil {
		return nil, err
	}
	if err := s.rollups(req.Rollups); err != nil {
		return nil, err
	}
	if err := s.compute(req.Compute); err != nil {
		return nil, err
	}
	if s.filter, err = b.filter(s, req.Filter, "filter", 0); err != nil {
		return nil, err
	}
	s.applied.Filter, s.sites = s.filter.understood(), slices.Insert(s.sites, 0, &site{rows: s.scope, test: s.filter})
	b.repeatable = slices.ContainsFunc(s.filter.conditions(), (*condition).unsteady)
	return s, s.topPer(req.TopPer)
}

func (s *selection) topPer(req query.TopPer) error {
	if len(req.Per) == 0 && req.By == "" && req.Direction == "" && req.N == 0 && req.Ties == "" {
		return nil
	}
	per, err := resolveAll(s, req.Per, "topPer.per")
	if err != nil {
		return err
	}
	order := query.Order{Field: req.By, Direction: req.Direction}
	by, key, err := s.sortKey(s, &order, "topPer.by", "topPer.direction")
	if err != nil {
		return err
	}
	if req.N < 0 {
		return catalog.Errorf(catalog.InvalidValue, "n must be at least 1.").At("topPer.n")
	}
	s.applied.TopPer = query.TopPer{Per: namesOf(per), By: order.Field, Direction: order.Direction, N: max(req.N, 1), Ties: cmp.Or(req.Ties, "keep")}
	s.rank = &Window{Call: Call{Fn: Rank, Of: integer}, Per: exprsOf(per), By: []SortKey{key}}
	if req.Ties == "drop" {
		s.rank.Fn, s.rank.By = RowNumber, append(s.rank.By, SortKey{Expr: s.root.rowID})
	}
	s.repeatable = s.repeatable || derived(always, append(per, by)...).unsteady
	return oneOf(s.applied.TopPer.Ties, "topPer.ties", "keep", "drop")
}

// matching returns the rows that pass a test. Call it once every name has been resolved.
func (s *selection) matching(keep Expr) Node { return filtered(narrow(s.node, keep), keep) }

// rows returns the selected rows. Under topPer, matched counts all that passed the filter.
func (s *selection) rows() (selected Node, matched Expr) {
	f := frame{node: s.matching(s.filter.expr())}
	if s.rank == nil {
		return f.node, nil
	}
	matched = f.column("matched", &Window{Call: Call{Fn: CountRows, Of: integer}})
	rank := f.column("rank", s.rank)
	return filtered(f.node, test(AtMost, rank, Int(s.applied.TopPer.N))), matched
}

// understood returns the selection, with the default zone if it shaped the answer.
func (s *selection) understood() query.Selection {
	if s.zoned {
		s.applied.TimeZone = s.zone.String()
	}
	return s.applied
}
