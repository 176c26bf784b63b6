package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Relationship is a way from an entity's rows to another's.
type Relationship struct {
	Name     string
	From, To *Entity
	// Keys are pairs of a field of From and a field of To.
	Keys             [][2]*Field
	ToMany, Inferred bool
	// Facts is nil unless they were measured on these very rows. They read from the many side to the one.
	Facts *LinkFacts
	// Err says why it can't be used. Such a relationship is not listed.
	Err error

	// ends names the two entities and their keys, from the many side to the one.
	ends string
}

// Relationships returns an entity's relationships to those that the role may see,
// declared ones first.
func (v *View) Relationships(e *Entity) []*Relationship {
	if found, ok := v.related[e]; ok {
		return found
	}
	declared := v.declared(e)
	var inferred []*Relationship
	for _, name := range v.Names() {
		other, err := v.Entity(name)
		if name == e.Name {
			other = e
		} else if err != nil {
			continue
		}
		for _, pair := range [][2]*Entity{{e, other}, {other, e}}[:2-boolInt(other == e)] {
			for _, link := range linksBetween(pair[0], pair[1]) {
				one := pairUp(pair[0], pair[1], link.From.Fields, link.To.Fields)
				if !link.Inferred || one.Err != nil {
					continue
				}
				one.Inferred = true
				for _, r := range []*Relationship{one, one.inverse()} {
					replaced := slices.ContainsFunc(declared, func(d *Relationship) bool { return d.ends == r.ends && d.ToMany == r.ToMany })
					if r.Name = r.To.Name; r.From == e && !replaced {
						inferred = append(inferred, r)
					}
				}
			}
		}
	}
	v.related[e] = append(declared, nameApart(declared, inferred)...)
	return v.related[e]
}

func boolInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// nameApart renames the inferred relationships whose names clash.
func nameApart(declared, inferred []*Relationship) []*Relationship {
	uses := map[string]int{}
	for _, r := range slices.Concat(declared, inferred) {
		uses[r.Name]++
	}
	taken := map[string]bool{}
	for _, r := range inferred {
		if uses[r.Name] > 1 {
			r.Name += "_by_" + r.Keys[0][boolInt(r.ToMany)].Name
		}
		if taken[r.Name] { // the two ways of a self-reference
			r.Name += "_inverse"
		}
		taken[r.Name] = true
	}
	return inferred
}

func (v *View) declared(e *Entity) (found []*Relationship) {
	for _, key := range slices.Sorted(maps.Keys(v.config.Entities)) {
		relationships := v.config.Entities[key].Relationships
		for _, name := range slices.Sorted(maps.Keys(relationships)) {
			conf := relationships[name]
			if v.means(key, e.Name) {
				found = v.appendDeclared(found, e, conf.To, name, conf, false)
			}
			if v.means(conf.To, e.Name) && conf.Inverse != "" {
				found = v.appendDeclared(found, e, key, conf.Inverse, conf, true)
			}
		}
	}
	return found
}

func (v *View) appendDeclared(found []*Relationship, e *Entity, otherName, name string, conf RelationshipConfig, inverse bool) []*Relationship {
	otherName, err := v.Name(otherName)
	if err != nil {
		return found // hidden or not loaded, and the two must look alike
	}
	other := e
	if otherName != e.Name {
		if other, err = v.Entity(otherName); err != nil {
			return append(found, &Relationship{Name: name, Err: err})
		}
	}
	own, theirs := conf.Fields()
	r := pairUp(e, other, own, theirs)
	if inverse {
		r = pairUp(other, e, own, theirs).inverse()
	}
	r.Name = name
	if i := slices.IndexFunc(found, func(have *Relationship) bool { return have.Name == name }); i >= 0 {
		found[i].Err = Errorf(BadConfig, "In candor.yaml, %s has two relationships named %s", Quote(e.Name), Quote(name)).
			Fix("rename one")
		return found
	}
	return append(found, r)
}

// Fields returns the keys, in a fixed order, as two lists.
func (c RelationshipConfig) Fields() (own, theirs []string) {
	own = slices.Sorted(maps.Keys(c.Keys))
	for _, name := range own {
		theirs = append(theirs, c.Keys[name])
	}
	return own, theirs
}

// pairUp returns the to-one relationship on some keys.
func pairUp(from, to *Entity, own, theirs []string) *Relationship {
	r, ends := &Relationship{From: from, To: to}, [2][]string{}
	for i := range own {
		a, aErr := from.Field(own[i])
		b, bErr := to.Field(theirs[i])
		if err := cmp.Or(aErr, bErr); err != nil {
			if r.Err = err; err.Code == UnknownField {
				r.Err = Errorf(BadConfig, "In candor.yaml, a relationship from %s to %s has a key that these snapshots lack",
					Quote(from.Name), Quote(to.Name)).
					Fix("correct its keys")
			}
			return r
		}
		r.Keys, ends = append(r.Keys, [2]*Field{a, b}), [2][]string{append(ends[0], a.Name), append(ends[1], b.Name)}
	}
	r.ends = strings.Join(slices.Concat([]string{from.Name, to.Name}, ends[0], ends[1]), "\x00")
	for _, link := range linksBetween(from, to) {
		same := link.From.SnapshotID == from.Stamp.ID && link.To.SnapshotID == to.Stamp.ID && slices.Equal(link.From.Fields, ends[0]) && slices.Equal(link.To.Fields, ends[1])
		if same && from.RowFilter == nil && to.RowFilter == nil {
			r.Facts = &link.LinkFacts
		}
	}
	return r
}

func (r *Relationship) inverse() *Relationship {
	back := &Relationship{From: r.To, To: r.From, ToMany: true, Inferred: r.Inferred, Facts: r.Facts, Err: r.Err, ends: r.ends}
	for _, pair := range r.Keys {
		back.Keys = append(back.Keys, [2]*Field{pair[1], pair[0]})
	}
	return back
}

// linksBetween returns what was measured when the later of two entities was loaded.
func linksBetween(from, to *Entity) (links []Link) {
	later := from
	if to.entry.From > from.entry.From {
		later = to
	}
	for _, link := range later.links {
		if link.From.Entity == from.Name && link.To.Entity == to.Name {
			links = append(links, link)
		}
	}
	return links
}
