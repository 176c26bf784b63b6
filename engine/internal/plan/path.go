package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// maxJoins bounds the relationships that one request follows.
const maxJoins = 64

// link is one step along a to-one relationship. A nil link is the scope's own entity.
type link struct {
	// name is the whole path up to here.
	name         string
	from         *link
	relationship *catalog.Relationship
	to           *table
	// orphan is true of a row that has a key and no partner. It is nil if there are none.
	orphan Expr
	// total means that every row has a partner.
	total bool
}

func (s *scope) tableAt(l *link) *table {
	if l == nil {
		return s.root
	}
	return l.to
}

func (l *link) path(name string) string {
	if l == nil {
		return name
	}
	return l.name + "." + name
}

// chain lists the steps that lead to a link, and the link.
func (l *link) chain() []*link {
	if l == nil {
		return nil
	}
	return append(l.from.chain(), l)
}

// follow resolves a field or a path, from the entity that a link leads to.
func (s *scope) follow(at *link, name string) (*operand, error) {
	t := s.tableAt(at)
	f, unknown := t.entity.Field(name)
	if unknown == nil {
		o := t.operand(f)
		o.name, o.links = at.path(f.Name), at.chain()
		if at != nil && !at.total {
			o.nullable, o.why = true, choose(test(IsNull, t.rowID), Word(result.NoPartner))
		}
		return o, nil
	}
	r, rest := s.firstStep(t.entity, name)
	if first, _, dotted := strings.Cut(name, "."); r == nil && dotted && unknown.Code == catalog.UnknownField {
		if other, err := s.view.Name(first); err == nil && !slices.ContainsFunc(s.view.Relationships(t.entity), func(r *catalog.Relationship) bool { return r.To.Name == other }) {
			unknown = catalog.Errorf(catalog.UnknownField, "No relationship leads from %s to %s: none is declared in candor.yaml, and one is inferred only to a unique field that holds most of the values; use one of the allowed names.",
				catalog.Quote(t.entity.Name), catalog.Quote(other))
		}
	}
	switch {
	case unknown.Code != catalog.UnknownField || r == nil && at == nil:
		return nil, unknown
	case r == nil:
		return nil, unknown.Suggest(at.path(name), s.choices(at))
	case r.Err != nil:
		return nil, r.Err
	case r.ToMany:
		return nil, catalog.Errorf(catalog.InvalidRequest, "%s leads to many rows, so it can't be in a path; sum them up with rollups, or ask of %s instead.", catalog.Quote(r.Name), catalog.Quote(r.To.Name))
	}
	next, err := s.step(at, r)
	if err != nil {
		return nil, err
	}
	return s.follow(next, rest)
}

// firstStep finds the longest relationship's name that a path starts with. rest is what follows its dot.
func (s *scope) firstStep(e *catalog.Entity, path string) (found *catalog.Relationship, rest string) {
	const longestName = 1000
	all := s.view.Relationships(e)
	for end := min(len(path), longestName); end > 0; end = strings.LastIndexByte(path[:end], '.') {
		if i := catalog.Match(all, func(r *catalog.Relationship) string { return r.Name }, path[:end]); i >= 0 && (end == len(path) || path[end] == '.') {
			return all[i], path[min(end+1, len(path)):]
		}
	}
	return nil, ""
}

// choices lists what might have been meant: an entity's fields, and those one step on.
func (s *scope) choices(at *link) (list []string) {
	e := s.tableAt(at).entity
	for _, f := range e.Fields {
		list = append(list, at.path(f.Name))
	}
	for _, r := range s.view.Relationships(e) {
		if r.Err == nil && !r.ToMany {
			for _, f := range r.To.Fields {
				list = append(list, at.path(r.Name+"."+f.Name))
			}
		}
	}
	return list
}

// step joins the target of a to-one relationship, once however often it is named.
func (s *scope) step(from *link, r *catalog.Relationship) (*link, error) {
	if i := slices.IndexFunc(s.links, func(l *link) bool { return l.from == from && l.relationship == r }); i >= 0 {
		return s.links[i], nil
	}
	l := &link{name: from.path(r.Name), from: from, relationship: r}
	var err error
	if l.to, err = s.reach(r, s.prefix+l.name); err != nil {
		return nil, err
	}
	source := s.tableAt(from)
	own, theirs := keysOf(r, source, l.to)
	facts := s.factsOf(r, source, l.to)
	if !facts.Unique {
		return nil, catalog.Errorf(catalog.AmbiguousRelationship, "Some rows of %s share the keys of %s, so following it would multiply rows; declare it with keys that are unique, or use rollups.", catalog.Quote(r.To.Name), catalog.Quote(l.name))
	}
	l.total = facts.Orphans == 0 && (from == nil || from.total) && !slices.ContainsFunc(r.Keys, func(k [2]*catalog.Field) bool { return source.operand(k[0]).nullable })
	if facts.Orphans > 0 {
		l.orphan = allOf(present(own), test(IsNull, l.to.rowID))
	}
	s.node, s.links = &Join{Left: s.node, Right: l.to.node, On: pairwise(Equal, own, theirs), Total: l.total}, append(s.links, l)
	return l, nil
}

// reach accounts for the use of a relationship, and scans its target.
func (b *binder) reach(r *catalog.Relationship, name string) (*table, error) {
	if b.joins++; b.joins > maxJoins {
		return nil, catalog.Errorf(catalog.LimitExceeded, "A request may follow %d relationships; split it.", maxJoins)
	}
	if r.Inferred {
		b.notify(result.Notice{
			Code: result.InferredRelationship, Relationship: name,
			Message: fmt.Sprintf("%s was inferred from names and values (%s = %s of %s), not declared; say that the answer assumes it, or have it declared in candor.yaml.",
				catalog.Quote(name), catalog.Quote(r.Keys[0][0].Name), catalog.Quote(r.Keys[0][1].Name), catalog.Quote(r.To.Name)),
		})
	}
	return b.scan(r.To)
}

func keysOf(r *catalog.Relationship, from, to *table) (own, theirs []Expr) {
	for _, pair := range r.Keys {
		a, b := unify(from.columns[pair[0].Index], to.columns[pair[1].Index])
		own, theirs = append(own, a), append(theirs, b)
	}
	return own, theirs
}

// unify gives two values one type, so that they can be joined and grouped.
func unify(x, y Expr) (Expr, Expr) {
	a, b, common := x.Type(), y.Type(), text
	switch exact, fits := catalog.CommonExact(a, b); {
	case a == b:
		return x, y
	case a.Kind.Exact() && b.Kind.Exact() && fits:
		common = exact
	case a.Kind.Numeric() && b.Kind.Numeric():
		common = float
	case a.Kind.Dated() && b.Kind.Dated():
		return nanosOf(x), nanosOf(y)
	case a.Scale+b.Scale > 0 || a == float || b == float: // a number has forgotten how it was padded
		return call(TrimZeros, text, cast(x, text)), call(TrimZeros, text, cast(y, text))
	}
	return cast(x, common), cast(y, common)
}

func pairwise(fn Fn, left, right []Expr) Expr {
	tests := make([]Expr, len(left))
	for i := range left {
		tests[i] = test(fn, left[i], right[i])
	}
	return allOf(tests...)
}

func present(values []Expr) Expr {
	tests := make([]Expr, len(values))
	for i, value := range values {
		tests[i] = test(NotNull, value)
	}
	return allOf(tests...)
}

// Facts holds what has been measured for a request's [Need]s, by their keys.
type Facts map[string]catalog.LinkFacts

// Need is a relationship that no commit measured on the rows being read. A plan
// with needs must not be run: measure them, and plan again.
type Need struct {
	Key string
	// Repeats and Orphans each yield a count. Repeats is nil if there are known to be none.
	Repeats *Select
	Orphans Select
}

func (b *binder) factsOf(r *catalog.Relationship, from, to *table) catalog.LinkFacts {
	if r.Facts != nil {
		return *r.Facts
	}
	key := fmt.Sprint(b.unbound, r.From.Stamp.ID, " ", r.Name)
	if facts, ok := b.known[key]; ok {
		return facts
	}
	own, theirs := keysOf(r, from, to)
	targets := &Aggregate{Input: filtered(to.node, present(theirs))}
	keys, n := targets.group("key", theirs...), targets.measure("n", countOf(nil))
	need := Need{Key: key, Orphans: summary(&Join{Left: from.node, Right: targets, On: pairwise(Equal, own, keys)}, countOf(allOf(present(own), test(IsNull, n))))}
	if !slices.ContainsFunc(r.Keys, func(k [2]*catalog.Field) bool {
		return k[0].Type == k[1].Type && k[1].Profile != nil && k[1].Profile.Unique
	}) {
		need.Repeats = new(summary(targets, countOf(test(Greater, n, Int(1)))))
	}
	b.needs = append(b.needs, need)
	return catalog.LinkFacts{Unique: true}
}
