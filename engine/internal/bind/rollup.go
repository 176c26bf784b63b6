package bind

import (
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/internal/message"
)

// related is the rows at the end of a to-many relationship, and the rollups of them.
// They are grouped once and then joined, so no row is multiplied.
type related struct {
	*scope
	partners *partners
	owner    *step
	via      *relationship
	measures []*measure
}

func (s *selection) rollups(requests []query.Rollup) error {
	if err := checkLength(len(requests), "rollups"); err != nil {
		return err
	}
	var all []*related
	var measures []*measure
	taken := s.taken()
	for i, req := range requests {
		path := index("rollups", i)
		r, err := s.relatedBy(req.Relationship, &all)
		if err != nil {
			return nameAt("", path+".relationship").Blame(err)
		}
		name := strings.TrimSuffix(r.prefix, ".")
		m, err := r.measure(req.Measure, path, RollupWhere, strings.TrimLeft(name, "_")+"_", taken)
		if err != nil {
			return err
		}
		if m.aggregates == nil {
			return m.tree.At().Blame(needsAggregate(m.applied.Formula))
		}
		taken, measures, r.measures = append(taken, m.applied.As), append(measures, m), append(r.measures, m)
		s.applied.Rollups = append(s.applied.Rollups, query.Rollup{Relationship: name, Measure: m.applied})
	}
	sums := map[*measure]summed{}
	for _, r := range all {
		if err := s.rollUp(r, sums); err != nil {
			return err
		}
	}
	e := s.env()
	e.level = earlierRollups{s.scope}
	for _, m := range measures {
		if err := sums[m].define(e); err != nil {
			return err
		}
	}
	return nil
}

// earlierRollups are the only names outside a rollup's aggregates: a field there could be of either side.
type earlierRollups struct{ *scope }

func (r earlierRollups) resolve(name string) (*ir.Value, error) {
	if v := r.definedAs(name); v != nil {
		return v, nil
	}
	return nil, needsAggregate(name)
}

func needsAggregate(text string) error {
	return catalog.Errorf(catalog.InvalidRequest, "A rollup sums up the related rows, and %s is outside any aggregate", catalog.Quote(text)).
		Fix("put it inside one, such as sum or max, or use the row's own fields in compute")
}

// relatedBy follows a rollup's relationship, or finds it among those already followed.
func (s *scope) relatedBy(path string, all *[]*related) (*related, error) {
	owner, r, err := s.toMany(path)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(*all, func(have *related) bool { return have.via == r }); i >= 0 {
		return (*all)[i], nil
	}
	name := owner.path + r.Name
	to, err := s.reach(r, name)
	if err != nil {
		return nil, err
	}
	found := &related{scope: s.scopeOf(to.Relation, name+"."), partners: to, owner: owner, via: r}
	*all = append(*all, found)
	return found, nil
}

// toMany follows any to-one steps of a path, and returns the to-many one that ends it.
func (s *scope) toMany(path string) (*step, *relationship, error) {
	at, rest := s.root, path
	for {
		r, after := firstStep(at.relationships(), rest)
		var err error
		switch {
		case r == nil:
			err = catalog.Errorf(catalog.UnknownField, "There is no relationship %s", catalog.Quote(path)).
				Fix("%s, which lead to many rows", message.UseAllowed("ones")).Suggest(path, at.toManyNames())
		case r.Err != nil:
			err = r.Err
		case r.ToMany != (after == ""):
			err = catalog.Errorf(catalog.InvalidRequest, "A rollup's relationship is any to-one steps and then one to-many, which %s is not", catalog.Quote(path)).
				Fix("for a to-one, use a path such as name.field").Suggest(path, at.toManyNames())
		case r.ToMany:
			return at, r, nil
		default:
			at, err = s.stepBy(at, r)
			rest = after
		}
		if err != nil {
			return nil, nil, err
		}
	}
}

func (at *step) toManyNames() []string {
	var names []string
	for _, r := range at.relationships() {
		if r.Err == nil && r.ToMany {
			names = append(names, at.path+r.Name)
		}
	}
	return names
}

// rollUp groups the related rows that any rollup wants, and joins the groups.
func (s *scope) rollUp(r *related, sums map[*measure]summed) (err error) {
	var wanted []ir.Expr
	for _, m := range r.measures {
		for _, c := range m.aggregates {
			wanted = append(wanted, c.where.Expr())
			s.weigh(c, r.Key, ir.Identities(r.partners.keys))
		}
	}
	groups := &ir.Aggregate{Input: ir.Filtered(r.Node, ir.AnyOf(wanted...))}
	keys, facts, grain := groups.Group("key", r.partners.theirs...), r.via.Facts, r.grain()
	total := ir.AnyOf(wanted...) == ir.Always && facts != nil && facts.Covers && r.owner.total
	for _, m := range r.measures {
		sums[m], err = m.sum(func(c *collective) funcs.Over {
			over := c.over(grain)
			over.Grain.Label, over.Grain.Holder = m.applied.As, r.owner.Name
			over.MayBeEmpty, over.Column = !total, groups.Measure
			if len(wanted) == 1 {
				over.Where = nil // the filter has seen to it
			}
			return over
		})
		if err != nil {
			return err
		}
		for node, v := range sums[m].given {
			sums[m].given[node] = r.owner.rolledUp(v)
		}
	}
	s.Node = &ir.Join{Kind: joinKind(total), Left: s.Node, Right: groups, On: ir.Pairwise(ir.Equal, r.partners.own, keys), Lookup: r.partners.own}
	return nil
}

// grain identifies what has one set of related rows: the owner, unless several are known to share their keys.
func (r *related) grain() *ir.Key {
	grain := r.owner.Key
	if facts := r.via.Facts; facts != nil && !facts.Unique {
		grain = ir.KeyFrom(ir.Identities(r.via.own)...)
	}
	grain.FollowsFrom(ir.Identities(r.partners.keys)...)
	return grain
}

// rolledUp returns an aggregate of a step's related rows as the scope's rows have it.
func (at *step) rolledUp(v *ir.Value) *ir.Value {
	v.Hazards = append(v.Hazards, at.hazards...)
	if at.path != "" && v.Why != nil {
		v.Why = at.unlessMissing(v.Why)
	}
	return v
}
