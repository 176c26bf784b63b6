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
	*partners
	owner    *step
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
		Fix("put it inside one, such as sum or max, or use the row's own fields in %s", message.Compute)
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
	found := &related{partners: to, owner: owner}
	*all = append(*all, found)
	return found, nil
}

// lastStep follows the to-one steps of a path, and returns the relationship that ends it, or nil if none does.
func (s *scope) lastStep(path string) (*step, *relationship, error) {
	at := s.root
	for {
		r, rest := firstStep(at.ways(), path)
		switch {
		case r == nil || r.toMany() && rest != "":
			return at, nil, nil
		case r.Err != nil || rest == "":
			return at, r, r.Err
		}
		next, err := s.stepBy(at, r)
		if err != nil {
			return nil, nil, err
		}
		at, path = next, rest
	}
}

// toMany is lastStep for a path that must end in a relationship that can lead to many rows.
func (s *scope) toMany(path string) (*step, *relationship, error) {
	at, r, err := s.lastStep(path)
	many := func(r *relationship) bool { return r.toMany() || r.join != nil }
	switch {
	case err != nil || r != nil && many(r):
		return at, r, err
	case r == nil && len(at.wayNames(many)) == 0:
		err = catalog.Errorf(catalog.UnknownField, "There is no relationship %s", catalog.Quote(path)).Fix("define one %s, or %s", message.InJoins, message.Link)
	case r == nil:
		err = catalog.Errorf(catalog.UnknownField, "There is no relationship %s", catalog.Quote(path)).
			Fix("%s, which lead to many rows, or %s", message.UseAllowed("ones"), message.Link).Suggest(path, at.wayNames(many))
	default:
		err = catalog.Errorf(catalog.InvalidRequest, "A rollup's relationship is any to-one steps and then one to-many, which %s is not", catalog.Quote(path)).
			Fix("for a to-one, use a path such as name.field").Suggest(path, at.wayNames(many))
	}
	return nil, nil, err
}

func (at *step) wayNames(wanted func(*relationship) bool) []string {
	var names []string
	for _, r := range at.ways() {
		if r.Err == nil && wanted(r) {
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
			s.weigh(c, r.Key, nil, r.Node, ir.Identities(r.keys)...)
		}
	}
	rows, facts := ir.Filtered(r.Node, ir.AnyOf(wanted...)), r.via.facts
	total := ir.AnyOf(wanted...) == ir.Always && facts != nil && facts.Covers && r.owner.total
	total = total && (r.owner.Entity != nil || !slices.ContainsFunc(r.ownKeys, func(key *ir.Value) bool { return key.Nullable }))
	groups, grain := &ir.Aggregate{Input: rows}, r.grain(s.Key)
	if r.on == nil {
		on := ir.Pairwise(ir.Equal, r.own, groups.Group("key", r.theirs...))
		s.Node = &ir.Join{Kind: joinKind(total), Left: s.Node, Right: groups, On: on, Lookup: r.own, Few: fewGroups(r.keys)}
	} else {
		groups = s.pairs(r.partners, rows)
		s.joinPairs(groups)
	}
	for _, m := range r.measures {
		sums[m], err = m.sum(s.Frame, func(c *collective) funcs.Over {
			over := c.over(grain)
			over.Grain.Label, over.Grain.Holder = m.applied.As, r.holder()
			over.MayBeEmpty, over.Column = !total, groups.Measure
			if len(wanted) == 1 {
				over.Where = nil // the filter has seen to it
			}
			return over
		})
		if err != nil {
			return err
		}
		for _, v := range sums[m].given {
			r.owner.rolledUp(v)
		}
	}
	return nil
}

// grain identifies what has one set of related rows. row identifies the rows that get the rollups.
func (r *related) grain(row *ir.Key) *ir.Key {
	grain := ir.KeyFrom(r.determinants(row)...)
	for _, key := range r.determinants(row) {
		key.FollowsFrom(grain)
	}
	if r.on == nil {
		grain.FollowsFrom(ir.Identities(r.keys)...)
	}
	// A declared relationship is taken at its word, unless its owners are known to share their keys.
	if facts := r.via.facts; r.via.stored != nil && r.owner.Entity != nil && (facts == nil || facts.Unique) {
		r.owner.Key.FollowsFrom(grain)
	}
	return grain
}

// holder names the entity that has one value of a rollup in each row, if the catalog says that one does.
func (r *related) holder() string {
	if r.via.stored == nil {
		return ""
	}
	return r.via.stored.From.Name
}

// rolledUp makes an aggregate of a step's related rows as the scope's rows have it.
func (at *step) rolledUp(v *ir.Value) {
	v.Hazards = append(v.Hazards, at.pairing.Hazards...)
	if at.path != "" && v.Why != nil {
		v.Why = at.unlessMissing(v.Why)
	}
}
