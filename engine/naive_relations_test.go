package engine

import (
	"maps"
	"slices"
	"strings"
)

// relation is an entity, a named result or a union, with all its rows worked out.
type relation struct {
	name   string
	fields []attribute
	rows   []*record
	ways   map[string]way
	// keys name the keys of an aggregate, and pivoted means that values name some of its fields.
	keys    []string
	pivoted bool
}

// attribute is a field of a relation.
type attribute struct {
	name
	// grain is set if its values are calendar buckets.
	grain string
}

// way is a relationship. own and theirs are its keys, if the catalog has it.
type way struct {
	to          *relation
	own, theirs string
	many        bool
}

// link is where a relationship leads from one row.
type link struct {
	partners []*record
	// keyed means that the row has all that it needs to look for a partner.
	keyed bool
}

// entities returns the random tables as relations.
func entities(tables map[string][][]*string) (t, u *relation) {
	n := newOwning(tables)
	t, u = &relation{name: "t", rows: n.tables["t"]}, &relation{name: "u", rows: n.tables["u"], keys: []string{"k"}}
	t.ways = map[string]way{"parent": {to: u, own: "k", theirs: "k"}}
	u.ways = map[string]way{"boss": {to: u, own: "up", theirs: "k"}, "kids": {to: t, own: "k", theirs: "k", many: true}}
	for _, r := range []*relation{t, u} {
		r.fields = mapped(schemas[r.name], func(n name) attribute { return attribute{name: n} })
		r.linkRows()
	}
	return t, u
}

// newOwning returns an evaluator whose stored values know their rows.
func newOwning(tables map[string][][]*string) *naive {
	n := newNaive(tables)
	for _, r := range slices.Concat(n.tables["t"], n.tables["u"]) {
		r.own()
	}
	return n
}

// own makes a row the owner of those of its values that have none.
func (r *record) own() {
	for name, c := range r.cells {
		if c.owner == nil {
			c.owner = r
			r.cells[name] = c
		}
	}
}

func (r *record) clone() *record {
	twin := &record{cells: maps.Clone(r.cells), members: r.members, links: map[string]link{}}
	maps.Copy(twin.links, r.links)
	return twin
}

func (r *relation) linkRows() {
	for _, row := range r.rows {
		row.links = map[string]link{}
		for name, w := range r.ways {
			key := row.cells[w.own].value
			partners := those(w.to.rows, func(other *record) bool { return key != nil && equal(key, other.cells[w.theirs].value) })
			row.links[name] = link{partners: partners, keyed: key != nil}
		}
	}
}

// follow reads a field, whose name may have dots in it, or else a path.
func (r *record) follow(path string) cell {
	step, rest, dotted := strings.Cut(path, ".")
	if c, held := r.cells[path]; held || !dotted {
		return c
	}
	if partners := r.links[step].partners; len(partners) > 0 {
		return partners[0].follow(rest)
	}
	return cell{why: "noPartner"}
}

// resolve returns a field or a path, and the steps that lead to it.
func (r *relation) resolve(path string) (found attribute, steps []string) {
	if i := slices.IndexFunc(r.fields, func(a attribute) bool { return a.text == path }); i >= 0 {
		return r.fields[i], nil
	}
	step, rest, _ := strings.Cut(path, ".")
	if r.ways[step].to == nil {
		return attribute{}, nil
	}
	found, steps = r.ways[step].to.resolve(rest)
	found.text = path
	return found, append([]string{step}, steps...)
}

func (r *relation) has(field string) bool { return slices.Contains(r.fieldNames(), field) }

func (r *relation) fieldNames() []string {
	return mapped(r.fields, func(a attribute) string { return a.text })
}

func (r *relation) names() []name { return mapped(r.fields, func(a attribute) name { return a.name }) }

// copied returns a relation that can be changed, and whose rows can.
func (r *relation) copied() *relation {
	twin := *r
	twin.fields, twin.rows, twin.ways = slices.Clone(r.fields), mapped(r.rows, (*record).clone), map[string]way{}
	maps.Copy(twin.ways, r.ways)
	return &twin
}

func (r *relation) frame(prefix string) *frame {
	return &frame{rows: r.rows, defined: map[string]definition{}, entity: r.name, prefix: prefix, over: r}
}
