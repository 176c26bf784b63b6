package bind

import (
	"fmt"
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
	*catalog.Relationship
	// own are the keys on the near side.
	own []*ir.Value
}

func (b *binder) relationshipsOf(r *Relation) func() []*relationship {
	view := b.View
	return sync.OnceValue(func() []*relationship {
		var all []*relationship
		for _, stored := range view.Relationships(r.Entity) {
			found := &relationship{Relationship: stored}
			for _, pair := range stored.Keys {
				found.own = append(found.own, r.stored(pair[0]))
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

// partners is one use of a relationship: the rows that it leads to, and the keys of both sides in one type.
type partners struct {
	*Relation
	keys        []*ir.Value
	own, theirs []ir.Expr
}

// reach accounts for the use of a relationship, and scans its target. label is its whole path.
func (b *binder) reach(r *relationship, label string) (*partners, error) {
	if b.joins++; b.joins > maxJoins {
		return nil, catalog.Errorf(catalog.LimitExceeded, "A request may follow %d relationships", maxJoins).Fix("split it")
	}
	b.query.Followed = append(b.query.Followed, Followed{Label: label, Relationship: r.Relationship})
	to, err := b.scan(r.To, label+".")
	if err != nil {
		return nil, err
	}
	p := &partners{Relation: to}
	for i, pair := range r.Keys {
		key := to.stored(pair[1])
		own, theirs := funcs.AsKeys(r.own[i].Expr, key.Expr)
		p.keys, p.own, p.theirs = append(p.keys, key), append(p.own, own), append(p.theirs, theirs)
	}
	return p, nil
}

// Facts holds what has been measured for a request's [Need]s, by their keys.
type Facts map[string]catalog.LinkFacts

// Need is a relationship that no commit measured on the rows being read. A request
// with needs must not be run: measure them, and bind it again.
type Need struct {
	Key string
	// Repeats and Orphans each yield a count. Repeats is nil if there are known to be none.
	Repeats *ir.Select
	Orphans ir.Select
}

// factsOf says how some rows pair up with their partners, or notes the need to find out.
func (b *binder) factsOf(r *relationship, from ir.Node, to *partners) catalog.LinkFacts {
	if r.Facts != nil {
		return *r.Facts
	}
	key := fmt.Sprint(b.policyLifted, r.From.Stamp.ID, " ", r.Name)
	if facts, ok := b.Known[key]; ok {
		return facts
	}
	targets := &ir.Aggregate{Input: ir.Filtered(to.Node, ir.Present(to.theirs...))}
	keys, n := targets.Group("key", to.theirs...), targets.Measure("n", ir.CountOf(nil))
	paired := &ir.Join{Kind: ir.Optional, Left: from, Right: targets, On: ir.Pairwise(ir.Equal, to.own, keys)}
	need := Need{Key: key, Orphans: ir.Summary(paired, ir.CountOf(ir.AllOf(ir.Present(to.own...), ir.Test(ir.IsNull, n))))}
	unique := func(k [2]*catalog.Field) bool {
		return k[0].Type == k[1].Type && k[1].Profile != nil && k[1].Profile.Unique
	}
	if !slices.ContainsFunc(r.Keys, unique) {
		need.Repeats = new(ir.Summary(targets, ir.CountOf(ir.Test(ir.Greater, n, ir.Int(1)))))
	}
	b.input.Needs = append(b.input.Needs, need)
	return catalog.LinkFacts{Unique: true}
}
