package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// related is the rows at the end of a to-many relationship, and the rollups of them.
// They are grouped once and then joined, so no row is multiplied.
type related struct {
	*scope
	owner        *link
	relationship *catalog.Relationship
	measures     []*measure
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
			failure := *catalog.AsError(err)
			return failure.At(path + ".relationship")
		}
		m, err := r.measure(req.Measure, path, path+".field")
		if err != nil {
			return err
		}
		name := strings.TrimSuffix(r.prefix, ".")
		m.understood.As = cmp.Or(req.As, strings.TrimLeft(name, "_")+"_"+defaultName(m))
		if err := checkAs(m.understood.As, path, taken); err != nil {
			return err
		}
		taken, measures, r.measures = append(taken, m.understood.As), append(measures, m), append(r.measures, m)
		s.applied.Rollups = append(s.applied.Rollups, query.Rollup{Relationship: name, Measure: m.understood})
		s.sites = append(s.sites, &site{rows: r.scope, test: m.where, own: true})
	}
	values := map[*measure]*operand{}
	for _, r := range all {
		s.rollUp(r, values)
	}
	for _, m := range measures {
		s.define(values[m], m.understood.As)
	}
	return nil
}

func defaultName(m *measure) string {
	if m.of == nil {
		return string(m.function)
	}
	return string(m.function) + "_" + m.of.name
}

// relatedBy follows a rollup's relationship, or finds it among those already followed.
func (s *scope) relatedBy(path string, all *[]*related) (*related, error) {
	for at, rest := (*link)(nil), path; ; {
		r, after := s.firstStep(s.tableAt(at).entity, rest)
		switch {
		case r != nil && r.Err != nil:
			return nil, r.Err
		case r == nil:
			return nil, catalog.Errorf(catalog.UnknownField, "There is no relationship %s; use one of the allowed ones, which lead to many rows.", catalog.Quote(path)).Suggest(path, s.toMany(at))
		case r.ToMany != (after == ""):
			return nil, catalog.Errorf(catalog.InvalidRequest, "A rollup's relationship is any to-one steps and then one to-many, which %s is not; for a to-one, use a path such as name.field.", catalog.Quote(path)).Suggest(path, s.toMany(at))
		case !r.ToMany:
			next, err := s.step(at, r)
			if err != nil {
				return nil, err
			}
			at, rest = next, after
			continue
		}
		if i := slices.IndexFunc(*all, func(have *related) bool { return have.owner == at && have.relationship == r }); i >= 0 {
			return (*all)[i], nil
		}
		t, err := s.reach(r, at.path(r.Name))
		if err != nil {
			return nil, err
		}
		*all = append(*all, &related{scope: s.scopeOf(t, at.path(r.Name)+"."), owner: at, relationship: r})
		return (*all)[len(*all)-1], nil
	}
}

func (s *scope) toMany(at *link) (list []string) {
	for _, r := range s.view.Relationships(s.tableAt(at).entity) {
		if r.Err == nil && r.ToMany {
			list = append(list, at.path(r.Name))
		}
	}
	return list
}

func (s *scope) rollUp(r *related, values map[*measure]*operand) {
	var wanted []Expr
	for _, m := range r.measures {
		wanted = append(wanted, m.where.expr())
	}
	owner := s.tableAt(r.owner)
	own, theirs := keysOf(r.relationship, owner, r.root)
	a := &Aggregate{Input: filtered(r.node, anyOf(wanted...))}
	keys := a.group("key", theirs...)
	total := anyOf(wanted...) == always && r.relationship.Facts != nil && r.relationship.Facts.Covers && (r.owner == nil || r.owner.total)
	for i, m := range r.measures {
		if len(wanted) == 1 {
			wanted[i] = always // the filter has seen to it
		}
		o := m.addTo(a, wanted[i], !total)
		if o.links = r.owner.chain(); r.owner != nil && o.why != nil {
			o.why = choose(test(IsNull, owner.rowID), Word(result.NoPartner), o.why)
		}
		values[m] = o
	}
	s.node = &Join{Left: s.node, Right: a, On: pairwise(Equal, own, keys), Total: total, Lookup: own}
}
