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
		inferred = append(inferred, inferredBetween(e, other)...)
		if other != e {
			inferred = append(inferred, inferredBetween(other, e)...)
		}
	}
	inferred = slices.DeleteFunc(inferred, func(r *Relationship) bool {
		return r.From != e || slices.ContainsFunc(declared, r.sameWay)
	})
	v.related[e] = append(declared, nameApart(declared, inferred)...)
	return v.related[e]
}

// inferredBetween returns both ways of each to-one relationship from many to one that a load
// inferred, or found as a foreign key.
func inferredBetween(many, one *Entity) (found []*Relationship) {
	for _, link := range linksBetween(many, one) {
		toOne := pairUp(many, one, link.From.Fields, link.To.Fields)
		if !link.Inferred && !link.Declared || toOne.Err != nil {
			continue
		}
		toOne.Name, toOne.Inferred = one.Name, !link.Declared
		toMany := toOne.inverse()
		toMany.Name = many.Name
		found = append(found, toOne, toMany)
	}
	return found
}

func (r *Relationship) sameWay(other *Relationship) bool {
	return r.ends == other.ends && r.ToMany == other.ToMany
}

// foreignKey returns the first key of the many side.
func (r *Relationship) foreignKey() *Field {
	if r.ToMany {
		return r.Keys[0][1]
	}
	return r.Keys[0][0]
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
			r.Name += "_by_" + r.foreignKey().Name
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
	r := &Relationship{From: from, To: to}
	var fromNames, toNames []string
	cleaned := false
	for i := range own {
		a, aErr := from.Field(own[i])
		b, bErr := to.Field(theirs[i])
		if err := cmp.Or(aErr, bErr); err != nil {
			r.Err = err
			if err.Code == UnknownField {
				r.Err = Errorf(BadConfig, "In candor.yaml, a relationship from %s to %s has a key that these snapshots lack",
					Quote(from.Name), Quote(to.Name)).
					Fix("correct its keys")
			}
			return r
		}
		r.Keys = append(r.Keys, [2]*Field{a, b})
		fromNames, toNames = append(fromNames, a.StoredName()), append(toNames, b.StoredName())
		cleaned = cleaned || a.Cleaning != nil || b.Cleaning != nil
	}
	r.ends = strings.Join(slices.Concat([]string{from.Name, to.Name}, fromNames, toNames), "\x00")
	for _, link := range linksBetween(from, to) {
		same := link.From.SnapshotID == from.Stamp.ID && link.To.SnapshotID == to.Stamp.ID &&
			slices.Equal(link.From.Fields, fromNames) && slices.Equal(link.To.Fields, toNames)
		if same && !cleaned && !from.Narrowed() && !to.Narrowed() {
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
