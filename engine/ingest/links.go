package ingest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/ingest/internal/infer"
	"github.com/candor/candor/engine/internal/profile"
	"github.com/candor/candor/engine/internal/sqlgen"
)

// pairing is a relationship to measure. Keys are indexes of fields.
type pairing struct {
	from, to           *catalog.Snapshot
	own, theirs        []int
	declared, inferred bool
	// foreignKey means that the source declares it.
	foreignKey bool
}

// link measures the relationships that the new snapshots take part in, so that
// no query has to. It runs under the writers' lock: the partners must be the
// snapshots that will be current.
func (l *loader) link(ctx context.Context, fresh []*catalog.Snapshot, before *catalog.History) error {
	all := slices.Clone(fresh)
	for _, entry := range before.Entries {
		if entry.Current() && !slices.ContainsFunc(fresh, func(s *catalog.Snapshot) bool { return s.Entity == entry.Entity }) {
			if snap, err := before.Manifest(entry); err == nil {
				all = append(all, snap)
			}
		}
	}
	for _, p := range withForeignKeys(l.pairings(all), all, fresh) {
		holder := p.from
		if !slices.Contains(fresh, holder) {
			holder = p.to
		}
		if !slices.Contains(fresh, holder) {
			continue
		}
		link, err := l.measureLink(ctx, p)
		switch {
		case err != nil && (ctx.Err() != nil || slices.Contains(fresh, p.from) && slices.Contains(fresh, p.to)):
			return err
		case err == nil && (link.Inferred || p.declared || p.foreignKey): // an older snapshot's damage is not this load's failure
			holder.Links = append(holder.Links, link)
		}
	}
	return nil
}

func (l *loader) pairings(all []*catalog.Snapshot) (found []pairing) {
	for _, c := range infer.Candidates(all) {
		found = append(found, pairing{from: c.From, to: c.To, own: []int{c.FromField}, theirs: []int{c.ToField}, inferred: true})
	}
	for _, from := range all {
		declared := l.config.Entity(from.Entity).Relationships
		for _, name := range slices.Sorted(maps.Keys(declared)) {
			p, ok := l.declaredPairing(from, declared[name], all)
			i := slices.IndexFunc(found, func(q pairing) bool {
				return q.from == p.from && q.to == p.to && slices.Equal(q.own, p.own) && slices.Equal(q.theirs, p.theirs)
			})
			if ok && i >= 0 {
				found[i].declared = true
			} else if ok {
				found = append(found, p)
			}
		}
	}
	return found
}

// declaredPairing binds a declaration, if its keys are of like types. Any other is
// measured when a query uses it.
func (l *loader) declaredPairing(from *catalog.Snapshot, conf catalog.RelationshipConfig, all []*catalog.Snapshot) (pairing, bool) {
	to := catalog.Match(all, func(s *catalog.Snapshot) string { return s.Entity }, conf.To)
	if to < 0 {
		return pairing{}, false
	}
	p := pairing{from: from, to: all[to], declared: true}
	own, theirs := conf.Fields()
	own, theirs = p.from.StoredNames(l.config.Entity(p.from.Entity), own), p.to.StoredNames(l.config.Entity(p.to.Entity), theirs)
	for i := range own {
		a, b := fieldIndex(p.from, own[i]), fieldIndex(p.to, theirs[i])
		if a < 0 || b < 0 || p.from.Fields[a].Type != p.to.Fields[b].Type {
			return p, false
		}
		p.own, p.theirs = append(p.own, a), append(p.theirs, b)
	}
	return p, true
}

func fieldIndex(snap *catalog.Snapshot, name string) int {
	return catalog.Match(snap.Fields, func(f catalog.StoredField) string { return f.Name }, name)
}

func (l *loader) measureLink(ctx context.Context, p pairing) (link catalog.Link, err error) {
	for _, snap := range []*catalog.Snapshot{p.from, p.to} {
		if err := l.attach(ctx, snap); err != nil {
			return link, err
		}
	}
	link.From, link.To = catalog.LinkEnd{Entity: p.from.Entity, SnapshotID: p.from.ID}, catalog.LinkEnd{Entity: p.to.Entity, SnapshotID: p.to.ID}
	var targets, equal, present []string
	for i, own := range p.own {
		a, b := "a."+sqlgen.StoredColumn(own), sqlgen.StoredColumn(p.theirs[i])
		targets, equal, present = append(targets, b), append(equal, a+" = b."+b), append(present, a+" IS NOT NULL")
		link.From.Fields, link.To.Fields = append(link.From.Fields, p.from.Fields[own].Name), append(link.To.Fields, p.to.Fields[p.theirs[i]].Name)
		link.Unique = link.Unique || p.to.Fields[p.theirs[i]].Profile.Unique
	}
	if !link.Unique {
		if link.Unique, err = profile.Unique(ctx, l.relation(sqlgen.Table(p.to.ID)), targets...); err != nil {
			return link, err
		}
	}
	from, to, on := sqlgen.Table(p.from.ID)+" AS a", sqlgen.Table(p.to.ID)+" AS b", strings.Join(equal, " AND ")
	counted, err := l.db.Query(ctx, fmt.Sprintf("SELECT (SELECT count(*) FROM %s ANTI JOIN %s ON %s WHERE %s), (SELECT count(*) FROM %[2]s ANTI JOIN %[1]s ON %[3]s)",
		from, to, on, strings.Join(present, " AND ")))
	if err != nil {
		return link, err
	}
	defer counted.Release()
	link.Orphans, link.Covers = counted.Int(0, 0), counted.Int(0, 1) == 0
	link.Declared = p.foreignKey
	link.Inferred = p.inferred && 2*link.Orphans < p.from.Rows-p.from.Fields[p.own[0]].Profile.Nulls
	return link, nil
}

func (l *loader) attach(ctx context.Context, snap *catalog.Snapshot) (err error) {
	path, staged := l.staged[snap.ID]
	if !staged {
		if path, err = l.store.DataFile(snap); err != nil {
			return err
		}
	}
	l.attached = append(l.attached, snap.ID)
	return l.db.Attach(ctx, snap.ID, path)
}

// detach closes the files that link opened: Windows can't move an open one.
func (l *loader) detach(ctx context.Context) error {
	for _, id := range l.attached {
		if err := l.db.Detach(ctx, id); err != nil {
			return err
		}
	}
	return nil
}
