package bind

import (
	"slices"
	"strings"
	"sync"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/funcs"
	"github.com/candor/candor/engine/internal/ir"
)

// maxJoins bounds the relationships that one request follows.
const maxJoins = 64

// relationship is a way from the rows of one relation to those of another.
type relationship struct {
	Name string
	// Err says why it can't be used.
	Err error
	to  source
	// stored is set if it is the catalog's. own are then its keys on the near side, and facts any that hold of these rows.
	stored *catalog.Relationship
	own    []*ir.Value
	facts  *catalog.LinkFacts
	// join is set if the request defines it.
	join *join
}

// toMany reports whether it is known to lead to many rows. Whether a request's own join does depends on the data.
func (r *relationship) toMany() bool { return r.stored != nil && r.stored.ToMany }

func relationshipsOf(view *catalog.View, r *Relation) func() []*relationship {
	whole := *r
	return sync.OnceValue(func() []*relationship {
		var all []*relationship
		for _, stored := range view.Relationships(whole.Entity) {
			found := &relationship{Name: stored.Name, Err: stored.Err, to: source{entity: stored.To, view: view}, stored: stored, facts: stored.Facts}
			for _, pair := range stored.Keys {
				found.own = append(found.own, whole.stored(pair[0]))
			}
			all = append(all, found)
		}
		return all
	})
}

// firstStep finds the longest relationship's name that a path starts with. rest is what follows its dot.
func firstStep(all []*relationship, path string) (found *relationship, rest string) {
	const longestName = 1000
	for end := min(len(path), longestName); end > 0; end = strings.LastIndexByte(path[:end], '.') {
		i := catalog.Match(all, func(r *relationship) string { return r.Name }, path[:end])
		if i >= 0 && (end == len(path) || path[end] == '.') {
			return all[i], path[min(end+1, len(path)):]
		}
	}
	return nil, ""
}

// partners is one use of a relationship: the rows that it leads to, and how they pair up with a scope's.
type partners struct {
	*scope
	via *relationship
	// label is its whole path.
	label string
	// ownKeys must equal keys. own and theirs are the two in one type.
	ownKeys, keys []*ir.Value
	own, theirs   []ir.Expr
	// on, if not nil, is a further condition on both sides, which reads onValues.
	on       ir.Expr
	onValues []*ir.Value
}

func (p *partners) addKey(own, theirs *ir.Value, x, y ir.Expr) {
	p.ownKeys, p.keys = append(p.ownKeys, own), append(p.keys, theirs)
	p.own, p.theirs = append(p.own, x), append(p.theirs, y)
}

// test is true of a row and each of its partners.
func (p *partners) test() ir.Expr { return ir.AllOf(ir.Pairwise(ir.Equal, p.own, p.theirs), p.on) }

// reach accounts for the use of a relationship, and reads its target. name is its path in the scope.
func (s *scope) reach(r *relationship, name string) (*partners, error) {
	label := s.prefix + name
	to, err := s.openJoined(r.to, label+".")
	if err != nil {
		return nil, err
	}
	p := &partners{scope: s.scopeOf(to, label+"."), via: r, label: label}
	p.alias = r.Name
	if r.join != nil {
		return p, s.pair(r.join, p)
	}
	s.query.Followed = append(s.query.Followed, Followed{Label: label, Relationship: r.stored})
	for i, pair := range r.stored.Keys {
		key := to.stored(pair[1])
		own, theirs := funcs.AsKeys(r.own[i].Expr, key.Expr)
		p.addKey(r.own[i], key, own, theirs)
		s.touch(r.own[i], key)
	}
	return p, nil
}

func (b *binder) openJoined(to source, prefix string) (*Relation, error) {
	if b.spent.joins++; b.spent.joins > maxJoins {
		return nil, catalog.Errorf(catalog.LimitExceeded, "A request may follow %d relationships", maxJoins).Fix("split it")
	}
	return b.open(to, prefix)
}

// factsOf says how the rows of a step pair up with their partners, as far as that has been measured.
func (s *scope) factsOf(from *step, p *partners) catalog.LinkFacts {
	r := p.via
	if r.facts != nil {
		return *r.facts
	}
	targets := &ir.Aggregate{Input: ir.Filtered(p.Node, ir.Present(p.theirs...))}
	keys, n := targets.Group("key", p.theirs...), targets.Measure("n", ir.CountOf(nil))
	several := ir.CountOf(ir.Test(ir.Greater, n, ir.Int(1)))
	lookedUp := func(rows ir.Node) ir.Node {
		return &ir.Join{Kind: ir.Optional, Left: rows, Right: targets, On: ir.Pairwise(ir.Equal, p.own, keys)}
	}
	which := p.label + " of " + from.Root.Stamp.ID
	var repeats int64
	switch {
	case p.keysAreUnique():
	case r.stored != nil:
		repeats = s.counted("repeats of "+which, true, func() ir.Select { return ir.Summary(targets, several) })
	case p.on == nil:
		repeats = s.counted("repeats of "+which, true, func() ir.Select { return ir.Summary(lookedUp(s.Node), several) })
	default:
		repeats = s.counted("repeats of "+which, true, func() ir.Select {
			pairs := s.pairs(p, p.Node)
			return ir.Summary(pairs, ir.CountOf(ir.Test(ir.Greater, pairs.Measure("n", ir.CountOf(nil)), ir.Int(1))))
		})
	}
	facts := catalog.LinkFacts{Unique: repeats == 0, Orphans: 1}
	if r.stored != nil && from.Entity != nil && facts.Unique { // of snapshots alone, so worth knowing for later requests
		orphan := ir.AllOf(ir.Present(p.own...), ir.Test(ir.IsNull, n))
		facts.Orphans = s.counted("orphans of "+which, false, func() ir.Select { return ir.Summary(lookedUp(from.Node), ir.CountOf(orphan)) })
	}
	return facts
}

// keysAreUnique reports whether it is certain, without looking, that no two partners
// share their keys. Lineage is not asked: it takes declarations at their word.
func (p *partners) keysAreUnique() bool {
	var intact []*ir.Value
	for i, key := range p.keys {
		if key.Expr == p.theirs[i] || key.Kind().Exact() && p.theirs[i].Type().Kind.Exact() {
			intact = append(intact, key)
		}
	}
	given := func(v *ir.Value) bool { return slices.Contains(ir.Exprs(intact), v.Expr) }
	covered := func(key []*ir.Value) bool {
		return !slices.ContainsFunc(key, func(v *ir.Value) bool { return !given(v) })
	}
	return slices.ContainsFunc(p.root.uniqueKeys(), covered)
}

// pairs joins the scope's rows to some of their partners, and groups the pairs by the scope's row.
func (s *scope) pairs(p *partners, rows ir.Node) *ir.Aggregate {
	groups := &ir.Aggregate{Input: &ir.Join{Kind: ir.Each, Left: s.Node, Right: rows, On: p.test()}}
	groups.Group("row", s.rowIDs()...)
	return groups
}

// joinPairs gives each row its group of [scope.pairs].
func (s *scope) joinPairs(groups *ir.Aggregate) {
	var keys []ir.Expr
	for _, group := range groups.Groups {
		keys = append(keys, group.Column)
	}
	s.Node = &ir.Join{Kind: ir.Optional, Left: s.Node, Right: groups, On: ir.Pairwise(ir.Same, s.rowIDs(), keys), Lookup: s.rowIDs()}
}
