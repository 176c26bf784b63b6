package bind

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// expand gives each row one for each element of a list, or each partner of a relationship.
func (s *selection) expand(requests []query.Expansion) error {
	if err := checkLength(len(requests), "expand"); err != nil {
		return err
	}
	for i, req := range requests {
		path := index("expand", i)
		owner, r, err := s.lastStep(req.Over)
		switch {
		case err != nil:
			err = nameAt("", path+".over").Blame(err)
		case r != nil && !s.root.has(req.Over) && s.definedAs(req.Over) == nil:
			err = s.expandPartners(&req, owner, r, path)
		case req.Repeat:
			err = catalog.Errorf(catalog.InvalidRequest, "repeat follows a relationship, and %s is none", catalog.Quote(req.Over)).
				At(path+".over").Suggest(req.Over, s.root.wayNames(func(*relationship) bool { return true }))
		default:
			err = s.suggestWays(s.expandList(&req, path), req.Over)
		}
		if err != nil {
			return err
		}
		s.input.Joins, s.applied.Expand = append(s.input.Joins, req.As), append(s.applied.Expand, req)
	}
	return nil
}

// suggestWays makes the error for an unknown name offer what can be expanded.
func (s *selection) suggestWays(err error, over string) error {
	failure, refused := errors.AsType[*catalog.Error](err)
	if !refused || failure.Code != catalog.UnknownField || strings.Contains(over, "(") {
		return err
	}
	choices := s.root.wayNames(func(*relationship) bool { return true })
	all, _ := s.everything(false) // without them there are fewer choices
	for _, v := range all {
		if v.Kind() == catalog.JSON {
			choices = append(choices, v.Name)
		}
	}
	return failure.Suggest(over, choices)
}

// multiply gives the frame a new key, for rows that may share the old one, which it
// returns. part, if not nil, tells apart the rows that do.
func (s *selection) multiply(part *ir.Key) (before *ir.Key) {
	before, s.Key = s.Key, new(ir.Key)
	before.FollowsFrom(s.Key)
	if part != nil {
		s.Key.FollowsFrom(before, part)
		part.FollowsFrom(s.Key)
	}
	s.query.Multiplied, s.Flaws = true, s.Flaws.Multiplied()
	return before
}

// unnest repeats each row for the values of some lists, side by side.
func (f *Frame) unnest(lists ...ir.Expr) []ir.Expr {
	project := &ir.Project{Input: f.Node}
	var columns []ir.Expr
	for _, list := range lists {
		c := ir.NewColumn("element", list)
		project.Adds, columns = append(project.Adds, ir.Definition{Column: c, Expr: list}), append(columns, c)
	}
	f.Node = project
	return columns
}

func (s *selection) expandPartners(req *query.Expansion, owner *step, r *relationship, path string) error {
	req.Over, req.As = owner.path+r.Name, cmp.Or(req.As, r.Name)
	expanded := &relationship{Name: req.As, to: r.to}
	for _, have := range s.steps {
		if have.path == req.As+"." && slices.Contains(s.expansions, have) {
			return checkFree(req.As, path, []string{req.As})
		}
	}
	if err := checkAs(req.As, path, nil); err != nil {
		return err
	}
	p, err := s.reach(r, req.As)
	if err != nil {
		return err
	}
	rows, right, on := s.Order, p.Node, p.test()
	var counter ir.Expr
	order := ir.Ascending(p.root.RowID)
	if req.Repeat {
		walk, err := s.walk(owner, p, path)
		if err != nil {
			return err
		}
		right, on, counter, order = walk.rows, walk.on, walk.depth, walk.order
	}
	kind := ir.EachOrNone
	if !req.KeepEmpty {
		kind = ir.Each
		s.query.Dropped = append(s.query.Dropped, ir.Summary(&ir.Join{Kind: ir.Anti, Left: s.Node, Right: right, On: on}, ir.CountOf(nil)))
	}
	s.Node, s.Order = &ir.Join{Kind: kind, Left: s.Node, Right: right, On: on}, slices.Concat(rows, order)
	if !req.Repeat {
		p.relateExpanded(owner)
	}
	s.Flaws = s.Flaws.With(p.Flaws.Only(ir.Present(p.root.Present))...)
	s.multiply(p.Key)

	next := s.root.next(expanded, p.root.Relation)
	next.total, next.pairing = !req.KeepEmpty, owner.pairing
	s.steps, s.expansions = append(s.steps, next), append(s.expansions, next)
	s.root.own = slices.Insert(s.root.own, 0, expanded)
	s.Level = cmp.Or(s.Level, next.Level)
	if counter == nil {
		number := &ir.Window{Reduce: *ir.Aggregated(ir.RowNumber, ir.Integer, nil), Per: ir.SortedBy(rows), By: order}
		counter = ir.Choose(ir.Present(next.Present), number)
	}
	return s.defineIndex(*req, counter, result.NoPartner, path)
}

// relateExpanded records what the catalog says of the two sides: that the many have one partner each.
func (p *partners) relateExpanded(owner *step) {
	p.relate(owner.Key)
	switch r := p.via; {
	case r.stored == nil || r.facts != nil && !r.facts.Unique:
	case !r.toMany():
		p.Key.FollowsFrom(ir.Identities(p.ownKeys)...)
	case owner.Entity != nil:
		owner.Key.FollowsFrom(p.Key)
	}
}

func (s *selection) defineIndex(req query.Expansion, counter ir.Expr, whyNone result.Reason, path string) error {
	if req.Index == "" {
		return nil
	}
	if err := checkName(req.Index, path+".index", s.taken()); err != nil {
		return err
	}
	v := ir.Element(ir.Bounded(counter, ir.RowDigits), ir.Grain{Label: req.Index, Keys: []*ir.Key{s.Key}})
	v.Nullable, v.Why = req.KeepEmpty, ir.Word(whyNone)
	s.define(v, req.Index)
	return nil
}
