package bind

import (
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
)

// stepBy joins the target of a to-one relationship, once however often it is named.
func (s *scope) stepBy(from *step, r *relationship) (*step, error) {
	if i := slices.IndexFunc(s.steps, func(have *step) bool { return have.via == r }); i >= 0 {
		return s.steps[i], nil
	}
	name := from.path + r.Name
	to, err := s.reach(r, s.prefix+name)
	if err != nil {
		return nil, err
	}
	facts := s.factsOf(r, from.Node, to)
	if !facts.Unique {
		return nil, catalog.Errorf(catalog.AmbiguousRelationship, "Some rows of %s share the keys of %s, so following it would multiply rows", catalog.Quote(to.Name), catalog.Quote(name)).
			Fix("declare it with keys that are unique, or use rollups")
	}
	next := &step{Relation: to.Relation, path: name + ".", via: r, hazards: from.hazards, values: map[*ir.Value]*ir.Value{}}
	next.total = from.total && facts.Orphans == 0 && !slices.ContainsFunc(r.own, func(key *ir.Value) bool { return key.Nullable })
	if facts.Orphans > 0 {
		orphan := ir.AllOf(ir.Present(to.own...), ir.Test(ir.IsNull, to.RowID))
		hazard := &ir.Hazard{Kind: ir.NoPartner, Label: s.prefix + name, Target: to.Name, When: orphan}
		next.hazards, s.Hazards = append(slices.Clip(next.hazards), hazard), append(s.Hazards, hazard)
	}
	relate(from.Key, r.own, to.Key)

	join := &ir.Join{Kind: joinKind(next.total), Left: s.Node, Right: to.Node, On: ir.Pairwise(ir.Equal, to.own, to.theirs)}
	s.Node, s.steps = join, append(s.steps, next)
	return next, nil
}

// relate records that some keys of a row determine its partner, and that the partner determines them.
func relate(row *ir.Key, keys []*ir.Value, partner *ir.Key) {
	partner.FollowsFrom(ir.Identities(keys)...)
	for _, key := range keys {
		key.Identity.FollowsFrom(partner)
		if key.Profile != nil && key.Profile.Unique { // rows whose key is null have no partner to share
			row.FollowsFrom(partner)
		}
	}
}

func joinKind(total bool) ir.JoinKind {
	if total {
		return ir.Certain
	}
	return ir.Optional
}
