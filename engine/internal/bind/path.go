package bind

import (
	"cmp"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/ir"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/message"
)

// step is a relation that each row of a scope has at most one row of.
type step struct {
	*Relation
	// path leads here, and ends in a dot. It is "" for the scope's own relation.
	path string
	via  *relationship
	// own are the relationships that the request adds, which come before the relation's.
	own []*relationship
	// turned is the relation before an unpivot took some of its fields, or nil.
	turned *Relation
	// total means that every row has a partner here.
	total bool
	// pairing holds what the pairing on the way adds to each value: its hazards, and whether it is stable.
	pairing ir.Pairing
	values  map[*ir.Value]*ir.Value
}

// ways lists the relationships that lead on from the step.
func (at *step) ways() []*relationship { return slices.Concat(at.own, at.relationships()) }

// whole is the relation as joins see it, since they come before an unpivot.
func (at *step) whole() *Relation { return cmp.Or(at.turned, at.Relation) }

func (at *step) next(r *relationship, to *Relation) *step {
	return &step{Relation: to, path: at.path + r.Name + ".", via: r, pairing: at.pairing, values: map[*ir.Value]*ir.Value{}}
}

// value returns one of the relation's fields as the scope's rows have it.
func (at *step) value(field *ir.Value) *ir.Value {
	if at.path == "" {
		return field
	}
	if at.values[field] == nil {
		v := ir.Partner(field, at.pairing, !at.total)
		v.Name, v.Flaws = at.path+field.Name, v.Flaws.With(at.Flaws.Of(catalog.TotalRows)...)
		if !at.total {
			v.Nullable, v.Why = true, at.unlessMissing(v.Why)
		}
		at.values[field] = v
	}
	return at.values[field]
}

// unlessMissing returns a reason for a null, which may be nil, or else that there is no partner.
func (at *step) unlessMissing(why ir.Expr) ir.Expr {
	cases := []ir.Expr{ir.Test(ir.IsNull, at.Present), ir.Word(result.NoPartner)}
	if why != nil {
		cases = append(cases, why)
	}
	return ir.Choose(cases...)
}

// stepBy joins the target of a to-one relationship, once however often it is named.
func (s *scope) stepBy(from *step, r *relationship) (*step, error) {
	if i := slices.IndexFunc(s.steps, func(have *step) bool { return have.via == r }); i >= 0 {
		return s.steps[i], nil
	}
	name := from.path + r.Name
	p, err := s.reach(r, name)
	if err != nil {
		return nil, err
	}
	facts := s.factsOf(from, p)
	if !facts.Unique {
		return nil, ambiguous(p, name)
	}
	next := from.next(r, p.root.Relation)
	next.total = from.total && facts.Orphans == 0 && !slices.ContainsFunc(p.ownKeys, func(key *ir.Value) bool { return key.Nullable })
	if facts.Orphans > 0 {
		orphan := ir.AllOf(ir.Present(p.given()...), ir.Test(ir.IsNull, next.Present))
		hazard := &ir.Hazard{Kind: ir.NoPartner, Label: p.label, Target: next.Name, When: orphan}
		next.pairing.Hazards, s.Hazards = append(slices.Clip(next.pairing.Hazards), hazard), append(s.Hazards, hazard)
	}
	if r.join != nil {
		next.pairing = next.pairing.By(slices.Concat(p.ownKeys, p.onValues))
	}
	p.relate(from.Key)
	p.Key.FollowsFrom(p.determinants(s.Key)...)

	s.Node = &ir.Join{Kind: joinKind(next.total), Left: s.Node, Right: p.Node, On: p.test()}
	s.steps = append(s.steps, next)
	return next, nil
}

func ambiguous(p *partners, name string) error {
	if p.via.join != nil {
		return catalog.Errorf(catalog.AmbiguousRelationship, "Some rows have several partners by the join %s, so a path through it would multiply rows", catalog.Quote(name)).
			Fix("give it more keys, or sum the partners up with %s, or get a row for each with %s", message.Rollups, message.Expand)
	}
	return catalog.Errorf(catalog.AmbiguousRelationship, "Some rows of %s share the keys of %s, so following it would multiply rows", catalog.Quote(p.Name), catalog.Quote(name)).
		Fix("declare it with keys that are unique, or use %s", message.Rollups)
}

// given lists the own keys that a row must have to be looking for a partner.
func (p *partners) given() []ir.Expr {
	if p.via.join != nil {
		return p.via.join.given
	}
	return p.own
}

// determinants are the keys that determine which partners a row has.
func (p *partners) determinants(row *ir.Key) []*ir.Key {
	if p.on != nil {
		return []*ir.Key{row}
	}
	return ir.Identities(p.ownKeys)
}

// relate records that a partner determines the keys that lead to it, and so perhaps the row that has them.
func (p *partners) relate(row *ir.Key) {
	for i, key := range p.ownKeys {
		if key.Kind() != p.keys[i].Kind() {
			continue // several values may convert to one
		}
		key.Identity.FollowsFrom(p.Key)
		if key.Profile != nil && key.Profile.Unique && p.via.stored != nil { // rows whose key is null have no partner to share
			row.FollowsFrom(p.Key)
		}
	}
}

func joinKind(total bool) ir.JoinKind {
	if total {
		return ir.Certain
	}
	return ir.Optional
}
