package bind

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/formula"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// join is a relationship that a request defines. It is bound anew at each use, since each has its own rows.
type join struct {
	query.Join
	path string
	// given are the own values of its latest use that a row must have to be looking for a partner.
	given []ir.Expr
	// binding means that a use is being bound, and used that one has been.
	binding, used bool
}

func (s *selection) defineJoins(requests []query.Join) error {
	if err := checkLength(len(requests), "joins"); err != nil {
		return err
	}
	var taken []string
	for i, req := range requests {
		path := index("joins", i)
		to, err := s.source(req.To, path+".to")
		if err != nil {
			return err
		}
		req.As, req.To = cmp.Or(req.As, to.name()), to.name()
		if err := cmp.Or(checkAs(req.As, path, taken), checkLength(len(req.Keys), path+".keys")); err != nil {
			return err
		}
		if len(req.Latest) > 1 {
			return catalog.Errorf(catalog.InvalidRequest, "latest takes one pair").Fix("%s", message.OneLatest).At(path + ".latest")
		}
		taken, s.applied.Joins = append(taken, req.As), append(s.applied.Joins, req)
		s.root.own = append(s.root.own, &relationship{Name: req.As, to: to, join: &join{Join: req, path: path}})
	}
	return nil
}

// checkIdleJoins binds the joins that nothing uses, to find their faults, and records only that they are idle.
func (s *selection) checkIdleJoins() error {
	uses, node, hazards := s.query.Uses, s.Node, s.Hazards
	for _, r := range s.root.own {
		if r.join == nil || r.join.used {
			continue
		}
		if _, err := s.reach(r, r.Name); err != nil {
			return err
		}
		uses.IdleJoins = append(uses.IdleJoins, r.Name)
	}
	s.query.Uses, s.Node, s.Hazards = uses, node, hazards
	return nil
}

// pair binds how a scope's rows pair up with the partners of a join.
func (s *scope) pair(j *join, p *partners) error {
	if j.binding {
		return catalog.Errorf(catalog.InvalidRequest, "The keys of the join %s depend on the join itself", catalog.Quote(j.As)).
			Fix("put own fields on the left of keys, and theirs, without a prefix, on the right").At(j.path + ".keys")
	}
	left := s.root.Relation
	j.binding, j.used, s.root.Relation = true, true, s.root.whole()
	defer func() { j.binding, s.root.Relation = false, left }()
	s.input.Joins = append(s.input.Joins, j.As)
	s.query.Filters = append(s.query.Filters, FilterUse{Role: Joined, Rows: p.Frame})

	for _, text := range slices.Sorted(maps.Keys(j.Keys)) {
		own, theirs, err := s.sides(p, text, j.Keys[text], j.path+".keys", query.Eq)
		if err != nil {
			return inPair(err, j.path+".keys", text, j.Keys[text])
		}
		x, y, err := funcs.JoinKeys(s.clock, own, theirs)
		if err != nil {
			return inPair(catalog.AsError(err).At(j.path+".keys"), j.path+".keys", text, j.Keys[text])
		}
		p.addKey(own, theirs, x, y)
	}
	j.given = slices.Clone(p.own)
	if err := s.bindOn(j, p); err != nil {
		return err
	}
	for own, theirs := range j.Latest {
		if err := s.latest(j, p, own, theirs); err != nil {
			return inPair(err, j.path+".latest", own, theirs)
		}
	}
	s.query.Repeatable = s.query.Repeatable || !stable(slices.Concat(p.ownKeys, p.keys, p.onValues)...)
	return nil
}

// inPair names the pair that is at fault, which the path of a join's keys or latest does not.
func inPair(err error, path, own, theirs string) error {
	failure, explained := errors.AsType[*catalog.Error](err)
	if !explained || failure.Path != path || failure.Code == catalog.BadConfig {
		return err
	}
	named := *failure
	named.Parts.Fact = message.Phrasef("In the pair %s = %s: %s", catalog.Quote(own), catalog.Quote(theirs), failure.Parts.Fact)
	named.Message = named.Parts.String()
	return &named
}

// sides binds an own value and one of the partners', which an operator is to compare.
func (s *scope) sides(p *partners, ownText, theirText, path string, op query.Operator) (own, theirs *ir.Value, err error) {
	if own, err = s.nameOrFormula(ownText, path); err != nil {
		return nil, nil, err
	}
	if theirs, err = p.nameOrFormula(theirText, path); err != nil {
		return nil, nil, err
	}
	for _, v := range []*ir.Value{own, theirs} {
		if err := checkOperator(&formula.Comparison{Place: formula.Place{Path: path, Position: 1}, Operator: op}, v); err != nil {
			return nil, nil, err
		}
		s.zoned = s.zoned || v.Kind() == catalog.TimestampTZ && own.Kind() != theirs.Kind()
	}
	return own, theirs, nil
}

// nameOrFormula binds text that is a name as it stands, whatever is in it, or else a formula.
func (s *scope) nameOrFormula(text, path string) (*ir.Value, error) {
	tree, err := formula.Parse(text, path)
	if s.knows(text) || err != nil && !strings.ContainsAny(text, "([") {
		tree, err = nameAt(text, path), nil
	}
	if err != nil {
		return nil, err
	}
	return s.env().operand(tree)
}

// latest finds, for each row, the greatest of the partners' values that is at most
// its own. That is then one more key.
func (s *scope) latest(j *join, p *partners, ownText, theirText string) error {
	path := j.path + ".latest"
	own, theirs, err := s.sides(p, ownText, theirText, path, query.Lte)
	if err != nil {
		return err
	}
	x, y, err := funcs.OrderedKeys(s.clock, own, theirs)
	if err != nil {
		return catalog.AsError(err).At(path)
	}
	x, y = withoutNaN(own, x), withoutNaN(theirs, y)
	s.query.Compared = append(s.query.Compared, own, theirs)
	greatest := ir.Aggregated(ir.Max, theirs.Expr.Type(), nil, theirs.Expr)
	var best ir.Expr
	if p.on == nil {
		values := &ir.Aggregate{Input: ir.Filtered(p.Node, ir.Present(y))}
		on := ir.AllOf(ir.Pairwise(ir.Equal, p.own, values.Group("key", p.theirs...)), ir.Test(ir.AtLeast, x, values.Group("since", y)[0]))
		best = values.Measure("latest", greatest)
		s.Node = &ir.Join{Kind: ir.Latest, Left: s.Node, Right: values, On: on}
	} else {
		earlier := *p
		earlier.on = ir.AllOf(p.on, ir.Test(ir.AtLeast, x, y))
		pairs := s.pairs(&earlier, p.Node)
		best = pairs.Measure("latest", greatest)
		s.joinPairs(pairs)
	}
	found := ir.Scalar(best, ir.ScalarUse{Meaning: ir.Classifies, Inputs: slices.Concat(p.ownKeys, p.onValues, []*ir.Value{own})})
	found.Nullable = true
	p.addKey(found, theirs, best, theirs.Expr)
	j.given = append(j.given, own.Expr)
	return nil
}

// withoutNaN makes a value's key null where the value is NaN, which is neither less nor more than anything.
func withoutNaN(v *ir.Value, key ir.Expr) ir.Expr {
	if !v.MayBeNaN() {
		return key
	}
	return ir.Choose(ir.Test(ir.NotNaN, v.Expr), key)
}
